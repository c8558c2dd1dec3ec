use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Build, Color, Material, Primitive};
use spinney_graph::eval::Failure;

use super::{Beside, Raw, failed};
use crate::picture;

pub fn read(bytes: &[u8], beside: Beside<'_>) -> Result<Vec<Primitive>, Failure> {
    let text = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
    // An OBJ often travels without its material library, and is then plain grey.
    let library = |name: &std::path::Path| {
        let bytes = beside(&name.to_string_lossy()).map_err(|_| tobj::LoadError::OpenFileFailed)?;
        tobj::load_mtl_buf(&mut text(&bytes).as_bytes())
    };
    let (models, library) =
        tobj::load_obj_buf(&mut text(bytes).as_bytes(), &tobj::GPU_LOAD_OPTIONS, library).map_err(failed)?;
    let materials = library
        .unwrap_or_default()
        .iter()
        .map(|given| material(given, beside).map(Arc::new))
        .collect::<Result<Vec<_>, _>>()?;
    let vectors = |numbers: &[f32]| numbers.as_chunks().0.iter().copied().map(Vec3::from).collect();
    let piece = |tobj::Model { mesh, .. }| {
        let raw = Raw {
            positions: vectors(&mesh.positions),
            normals: vectors(&mesh.normals),
            // OBJ counts V from the bottom of the image.
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
            colors: vectors(&mesh.vertex_color),
            indices: mesh.indices,
        };
        raw.checked(
            mesh.material_id
                .and_then(|id| materials.get(id).cloned())
                .unwrap_or_else(|| Arc::new(Material::plain("mesh", Color([200; 3])))),
        )
    };
    models.into_iter().map(piece).collect()
}

fn material(given: &tobj::Material, beside: Beside<'_>) -> Result<Material, Failure> {
    let Some(name) = &given.diffuse_texture else {
        return Ok(Material::plain(&given.name, Vec3::from(given.diffuse.unwrap_or([0.6; 3])).into()));
    };
    let map = picture::decode(&beside(name)?, name)?.bled();
    let build = if map.is_opaque() { Build::Solid } else { Build::Sheet };
    Ok(Material { color_map: Some(Arc::new(map)), build, ..Material::plain(&given.name, Color::WHITE) })
}
