//! Copies a model to the graphics adapter. It may run on any thread.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Quat, Vec3};
use spinney_core::plant::Placement;
use spinney_core::{
    Bounds, Build, Collider, Digest, Give, Image, Joint, Material, Model, Primitive, Skeleton, Stroke, Tint,
};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::motion::Movements;
use crate::pipelines::{Layouts, bind};
use crate::{Gpu, Playable, sky, texture};

/// One primitive at all its placements.
pub(crate) struct Draw {
    /// Positions, normals, UVs, tints and tangents.
    pub attributes: [wgpu::Buffer; 5],
    /// What the wind reads; none if the model has no wind.
    pub gives: Option<wgpu::Buffer>,
    /// Skins and closing offsets; none if it has no rig.
    pub skins: Option<[wgpu::Buffer; 2]>,
    pub indices: wgpu::Buffer,
    pub placements: Arc<wgpu::Buffer>,
    pub surface: wgpu::BindGroup,
    pub triangles: u32,
    /// How often each counts.
    pub faces: u64,
    pub instances: u32,
    pub build: Build,
    pub textured: bool,
}

/// Instances of one of the shapes in strokes.wgsl.
pub(crate) struct Strokes {
    pub shader: &'static str,
    pub corners: u32,
    pub instances: wgpu::Buffer,
    pub count: u32,
}

/// A model or a skeleton on the graphics adapter.
pub struct Uploaded {
    /// The box around the whole model.
    pub bounds: Bounds,
    pub(crate) draws: Vec<Draw>,
    pub(crate) skeleton: Vec<Strokes>,
    pub(crate) bones: Option<Strokes>,
    pub(crate) colliders: Option<Strokes>,
    pub(crate) movements: Movements,
    pub(crate) sky: wgpu::TextureView,
    pub(crate) sky_box: Bounds,
}

impl Uploaded {
    /// Its clips, and then its wind.
    pub fn playables(&self) -> Vec<Playable> {
        self.movements.playables()
    }

    /// Whether it has any to show.
    pub fn has_colliders(&self) -> bool {
        self.colliders.is_some()
    }

    /// The joints of its rig.
    pub fn joints(&self) -> usize {
        self.movements.rig.as_ref().map_or(0, |rig| rig.joints.len())
    }

    /// The internodes and leaves that are drawn: fewer than the skeleton's if it is too much for the adapter.
    pub fn strokes(&self) -> usize {
        self.skeleton.iter().map(|strokes| strokes.count as usize).sum()
    }

    /// The triangles that are drawn: fewer than the model's if it is too much for the adapter.
    pub fn triangles(&self) -> u64 {
        self.draws.iter().map(|draw| u64::from(draw.triangles) * draw.faces * u64::from(draw.instances)).sum()
    }
}

/// Uploads models, keeping the textures that one shares with the next.
pub struct Uploader {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    sampler: wgpu::Sampler,
    /// Stand-ins for a colour, a normal and a roughness map.
    blanks: [Image; 3],
    textures: HashMap<Digest, wgpu::TextureView>,
    /// The textures that the model being uploaded has used so far.
    used: HashSet<Digest>,
}

impl Uploader {
    pub(crate) fn new(gpu: Gpu, layouts: Arc<Layouts>) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::FilterMode::Linear,
            anisotropy_clamp: if gpu.is_software() { 1 } else { 8 },
            ..Default::default()
        });
        let blanks = [[255; 4], [128, 128, 255, 255], [255; 4]].map(|texel| Image::new([1, 1], vec![texel]));
        Self { gpu, layouts, sampler, blanks, textures: HashMap::new(), used: HashSet::new() }
    }

    /// Uploads as much of `model` as the adapter can draw in a frame.
    pub fn upload(&mut self, model: &Model) -> Uploaded {
        let share = (self.gpu.triangle_budget() as f64 / model.triangles() as f64).min(1.0);
        let mut draws = Vec::new();
        for mesh in &model.meshes {
            // Whole copies are left out first, and then the later triangles of the last.
            let allowed = mesh.placements.len() as f64 * share;
            let instances = (allowed as usize).clamp(1, self.most_items(28));
            let packed = |placement: &Placement| {
                placement.rotation.to_array().into_iter().chain(placement.translation.to_array())
            };
            let placements: Vec<f32> = mesh.placements[..instances].iter().flat_map(packed).collect();
            let placements = Arc::new(self.buffer(&placements, BufferUsages::VERTEX));
            draws.extend(
                mesh.primitives
                    .iter()
                    .filter_map(|primitive| self.draw(primitive, allowed.min(1.0), &placements, instances)),
            );
        }

        let used = std::mem::take(&mut self.used);
        self.textures.retain(|key, _| used.contains(key));

        let bounds = model.bounds();
        let shade = sky::shade(model, bounds);
        let shares: Vec<u8> = shade.cells().1.iter().map(|share| (share * 255.0 + 0.5) as u8).collect();
        let [width, height, depth_or_array_layers] = shade.cells().0.to_array().map(|cells| cells as u32);
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            dimension: wgpu::TextureDimension::D3,
            ..texture::flat([1, 1], wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::TEXTURE_BINDING)
        };

        let colliders: Vec<Stroke> = model.colliders.iter().map(solid).collect();
        let bones = model.rig.as_ref().map(|rig| Vec::from_iter(rig.joints.iter().map(bone)));
        Uploaded {
            bounds,
            draws,
            skeleton: Vec::new(),
            bones: bones.map(|bones| self.strokes("bone_vertex", 14, &bones)),
            colliders: (!colliders.is_empty()).then(|| self.strokes("collider_vertex", 14, &colliders)),
            movements: Movements::of(model),
            sky: texture::filled(&self.gpu, &descriptor, &shares),
            sky_box: shade.bounds(),
        }
    }

    /// Uploads as much of `skeleton` as the adapter can draw in a frame.
    pub fn upload_skeleton(&mut self, skeleton: &Skeleton) -> Uploaded {
        let kinds = [("internode_vertex", 14, &skeleton.internodes), ("leaf_vertex", 4, &skeleton.leaves)];
        let kinds = kinds.into_iter().filter(|(.., strokes)| !strokes.is_empty());
        let strokes = kinds.map(|(shader, corners, strokes)| self.strokes(shader, corners, strokes)).collect();
        // The plant's textures are kept for when it is shown again.
        self.used.extend(self.textures.keys());
        Uploaded { bounds: skeleton.bounds, skeleton: strokes, ..self.upload(&Model::default()) }
    }

    fn strokes(&self, shader: &'static str, corners: u32, strokes: &[Stroke]) -> Strokes {
        let drawable = (self.gpu.triangle_budget() / u64::from(corners - 2)) as usize;
        let strokes = &strokes[..strokes.len().min(drawable).min(self.most_items(size_of::<Stroke>()))];
        Strokes { shader, corners, instances: self.buffer(strokes, BufferUsages::VERTEX), count: strokes.len() as u32 }
    }

    /// The most items of this many bytes that one buffer can hold.
    fn most_items(&self, bytes: usize) -> usize {
        usize::try_from(self.gpu.device.limits().max_buffer_size).unwrap_or(usize::MAX) / bytes
    }

    /// The first `share` of a primitive, unless even that is too large for a buffer.
    fn draw(
        &mut self,
        primitive: &Primitive,
        share: f64,
        placements: &Arc<wgpu::Buffer>,
        instances: usize,
    ) -> Option<Draw> {
        let triangles = &primitive.triangles[..(primitive.triangles.len() as f64 * share) as usize];
        let vertices =
            if share < 1.0 { *triangles.as_flattened().iter().max()? as usize + 1 } else { primitive.positions.len() };
        if vertices.max(triangles.len()) > self.most_items(size_of::<Give>()) {
            return None;
        }
        let untinted = vec![Tint::NONE; if primitive.tints.is_empty() { vertices } else { 0 }];
        // In eight bits, so that a plant with no normal map pays little for them.
        let mut tangents: Vec<[i8; 4]> =
            primitive.tangents.iter().take(vertices).map(|tangent| tangent.map(|part| (part * 127.0) as i8)).collect();
        tangents.resize(vertices, [0; 4]);
        let skins = primitive.skins.get(..vertices).map(|skins| {
            let open = vec![Vec3::ZERO; if primitive.closings.is_empty() { vertices } else { 0 }];
            let closings = primitive.closings.get(..vertices).unwrap_or(&open);
            [self.buffer(skins, BufferUsages::VERTEX), self.buffer(closings, BufferUsages::VERTEX)]
        });
        Some(Draw {
            gives: primitive.gives.get(..vertices).map(|gives| self.buffer(gives, BufferUsages::VERTEX)),
            skins,
            attributes: [
                self.buffer(&primitive.positions[..vertices], BufferUsages::VERTEX),
                self.buffer(&primitive.normals[..vertices], BufferUsages::VERTEX),
                self.buffer(&primitive.uvs[..vertices], BufferUsages::VERTEX),
                self.buffer(primitive.tints.get(..vertices).unwrap_or(&untinted), BufferUsages::VERTEX),
                self.buffer(&tangents, BufferUsages::VERTEX),
            ],
            indices: self.buffer(triangles, BufferUsages::INDEX),
            placements: placements.clone(),
            surface: self.surface(&primitive.material),
            triangles: triangles.len() as u32,
            faces: primitive.material.faces(),
            instances: instances as u32,
            build: primitive.material.build,
            textured: primitive.material.color_map.is_some(),
        })
    }

    /// The shaders' `Surface`, with its textures.
    pub(crate) fn surface(&mut self, material: &Material) -> wgpu::BindGroup {
        let maps = [
            (&material.color_map, wgpu::TextureFormat::Rgba8UnormSrgb, material.is_thin().then_some(material.cutoff)),
            (&material.normal_map, wgpu::TextureFormat::Rgba8Unorm, None),
            (&material.roughness_map, wgpu::TextureFormat::Rgba8Unorm, None),
        ];
        let keys: [Digest; 3] = std::array::from_fn(|slot| {
            let (map, format, cutoff) = maps[slot];
            let image = map.as_deref().unwrap_or(&self.blanks[slot]);
            let key = Digest::of((image.digest(), format, cutoff.map(f32::to_bits)));
            self.textures.entry(key).or_insert_with(|| texture::mipmapped(&self.gpu, image, format, cutoff));
            key
        });
        self.used.extend(keys);
        let ([red, green, blue], translucency) =
            (material.color.linear().to_array(), if material.is_thin() { material.translucency } else { 0.0 });
        let uniform = self.buffer(
            &[red, green, blue, material.roughness, translucency, material.cutoff, material.specular(), 0.0],
            BufferUsages::UNIFORM,
        );
        let [color, normal, roughness] = keys.map(|key| TextureView(&self.textures[&key]));
        bind(
            &self.gpu.device,
            &self.layouts.surface,
            [uniform.as_entire_binding(), color, normal, roughness, Sampler(&self.sampler)],
        )
    }

    fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.gpu.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }
}

fn stroke(ends: [Vec3; 2], radii: [f32; 2], rotation: Quat) -> Stroke {
    let side = (rotation * Vec3::X * 127.0).extend(0.0).to_array().map(|part| part as i8);
    Stroke { from: ends[0], from_radius: radii[0], to: ends[1], to_radius: radii[1], side, measures: [0; 4] }
}

fn bone(joint: &Joint) -> Stroke {
    let from = joint.rest.translation;
    stroke([from, joint.end], [0.035 * from.distance(joint.end), 0.0], joint.rest.rotation)
}

fn solid(collider: &Collider) -> Stroke {
    stroke(collider.ends, collider.radii, collider.rotation())
}
