use std::sync::Arc;

use base64::Engine;
use glam::{Affine2, Affine3A, Mat4, Vec2, Vec3};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Gltf, Semantic, buffer, texture};
use spinney_core::{Build, Image, Material, Primitive, limits};
use spinney_graph::eval::Failure;

use super::raw::{Beside, Raw, failed};
use super::vetting::{check_layout, own_buffer, parsed};
use crate::picture;

/// The default scene, with its nodes' transforms applied.
pub fn read(bytes: &[u8], beside: Beside<'_>) -> Result<Vec<Primitive>, Failure> {
    let file = parsed(bytes)?;
    let placed = placed_primitives(&file)?;
    let size = |(primitive, _): &(gltf::Primitive<'_>, _)| {
        let corners = primitive.indices().into_iter().chain(primitive.get(&Semantic::Positions));
        corners.map(|list| list.count()).max().unwrap_or(0) as f64
            / if primitive.mode() == Mode::Triangles { 3.0 } else { 1.0 }
    };
    let buffer = |buffer: gltf::Buffer<'_>| match buffer.source() {
        buffer::Source::Bin => Ok(file.blob.clone().unwrap_or_default().into()),
        buffer::Source::Uri(uri) => fetch(uri, &|name| beside(own_buffer(name)?)),
    };
    let buffers: Vec<Arc<[u8]>> = file.buffers().map(buffer).collect::<Result<_, _>>()?;
    check_layout(&file, &buffers)?;
    limits::TRIANGLES.check(placed.iter().map(size).sum(), "the size of the mesh")?;

    let (mut reader, mut pieces) = (Reader { file: &file, buffers, beside, materials: Vec::new() }, Vec::new());
    for (primitive, affine) in placed {
        Primitive::gather(&mut pieces, &[reader.primitive(&primitive)?], affine);
    }
    if pieces.iter().flat_map(|piece| &piece.positions).all(|position| position.length() < 1e7) {
        Ok(pieces)
    } else {
        Err(failed("a node's transform is too large"))
    }
}

fn placed_primitives(file: &Gltf) -> Result<Vec<(gltf::Primitive<'_>, Affine3A)>, Failure> {
    let roots = file.default_scene().or_else(|| file.scenes().next()).into_iter().flat_map(|scene| scene.nodes());
    let mut waiting: Vec<_> = roots.map(|node| (node, Affine3A::IDENTITY)).collect();
    let (mut placed, mut visited) = (Vec::new(), vec![false; file.nodes().len()]);
    while let Some((node, outer)) = waiting.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(failed("a node has two parents, or is its own ancestor"));
        }
        let affine = outer * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        placed.extend(node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|primitive| (primitive, affine)));
        limits::INSTANCES.check(placed.len() as f64, "the number of its objects")?;
        waiting.extend(node.children().map(|child| (child, affine)));
    }
    Ok(placed)
}

fn fetch(uri: &str, beside: Beside<'_>) -> Result<Arc<[u8]>, Failure> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, encoded)) => base64::engine::general_purpose::STANDARD.decode(encoded).map(Into::into).map_err(failed),
        None => beside(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

/// A material's colour and its map, in either of glTF's two ways to say them.
fn base_color<'a>(material: &gltf::Material<'a>) -> ([f32; 4], Option<texture::Info<'a>>) {
    let usual = material.pbr_metallic_roughness();
    let older = material.pbr_specular_glossiness().map(|surface| (surface.diffuse_factor(), surface.diffuse_texture()));
    older.unwrap_or((usual.base_color_factor(), usual.base_color_texture()))
}

struct Reader<'a> {
    file: &'a Gltf,
    buffers: Vec<Arc<[u8]>>,
    beside: Beside<'a>,
    /// Those read so far, by their index in the file.
    materials: Vec<(Option<usize>, Arc<Material>)>,
}

impl Reader<'_> {
    fn primitive(&mut self, primitive: &gltf::Primitive<'_>) -> Result<Primitive, Failure> {
        let material = self.material(&primitive.material())?;
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|bytes| &**bytes));
        let positions: Vec<Vec3> = reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        let order: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..positions.len() as u32).collect(), |order| order.into_u32().collect());
        let indices = match primitive.mode() {
            Mode::Triangles => order,
            Mode::TriangleStrip => {
                order.windows(3).enumerate().flat_map(|(at, run)| [run[at % 2], run[1 - at % 2], run[2]]).collect()
            }
            Mode::TriangleFan => order.windows(2).skip(1).flat_map(|pair| [order[0], pair[0], pair[1]]).collect(),
            _ => Vec::new(),
        };
        let map = base_color(&primitive.material()).1;
        let moved = map.as_ref().and_then(texture::Info::texture_transform);
        let uv_set = moved.as_ref().and_then(|moved| moved.tex_coord()).or(map.as_ref().map(texture::Info::tex_coord));
        let to_map = moved.map_or(Affine2::IDENTITY, |moved| {
            Affine2::from_scale_angle_translation(moved.scale().into(), -moved.rotation(), moved.offset().into())
        });
        let uvs = reader.read_tex_coords(uv_set.unwrap_or(0)).into_iter().flat_map(|uvs| uvs.into_f32());
        let raw = Raw {
            normals: reader.read_normals().into_iter().flatten().map(Vec3::from).collect(),
            uvs: uvs.map(|uv| to_map.transform_point2(Vec2::from(uv))).collect(),
            colors: reader
                .read_colors(0)
                .into_iter()
                .flat_map(|colors| colors.into_rgb_f32())
                .map(Vec3::from)
                .collect(),
            positions,
            indices,
        };
        raw.checked(material)
    }

    fn material(&mut self, given: &gltf::Material<'_>) -> Result<Arc<Material>, Failure> {
        if let Some((_, known)) = self.materials.iter().find(|(index, _)| *index == given.index()) {
            return Ok(known.clone());
        }
        let (surface, cut_out) = (given.pbr_metallic_roughness(), given.alpha_mode() != AlphaMode::Opaque);
        let map = |texture: Option<gltf::Texture<'_>>| texture.map(|texture| self.image(&texture.source())).transpose();
        let (color, color_map) = base_color(given);
        let material = Arc::new(Material {
            color_map: map(color_map.map(|info| info.texture()))?,
            normal_map: map(given.normal_texture().map(|info| info.texture()))?,
            roughness_map: map(surface.metallic_roughness_texture().map(|info| info.texture()))?,
            roughness: surface.roughness_factor().clamp(0.0, 1.0),
            build: if cut_out || given.double_sided() { Build::Sheet } else { Build::Solid },
            cutoff: if cut_out { given.alpha_cutoff().unwrap_or(0.5).clamp(0.0, 1.0) } else { 0.0 },
            ..Material::plain(given.name().unwrap_or("mesh"), Vec3::from_slice(&color).into())
        });
        self.materials.push((given.index(), material.clone()));
        Ok(material)
    }

    fn image(&self, image: &gltf::Image<'_>) -> Result<Arc<Image>, Failure> {
        let inside = format!("number {} inside it", image.index());
        let given = &self.file.as_json().images[image.index()];
        let decoded = match (&given.uri, given.buffer_view.and_then(|view| self.file.views().nth(view.value()))) {
            (_, Some(view)) => {
                picture::decode(&self.buffers[view.buffer().index()][view.offset()..][..view.length()], &inside)
            }
            (Some(uri), _) => {
                picture::decode(&fetch(uri, self.beside)?, if uri.starts_with("data:") { &inside } else { uri })
            }
            _ => Err(failed(format!("the image {inside} has no data"))),
        };
        decoded.map(Arc::new)
    }
}
