//! Copies a model to the graphics adapter. It may run on any thread.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use spinney_core::plant::Placement;
use spinney_core::{Bounds, Digest, Image, Material, Model, Primitive};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::pipelines::{Layouts, bind};
use crate::sky::SkyReach;
use crate::{Gpu, texture};

/// One primitive at all its placements.
pub(crate) struct Draw {
    /// Positions, normals, UVs and tints.
    pub attributes: [wgpu::Buffer; 4],
    pub indices: wgpu::Buffer,
    pub placements: Arc<wgpu::Buffer>,
    pub surface: wgpu::BindGroup,
    pub triangles: u32,
    pub instances: u32,
    pub thin: bool,
    pub textured: bool,
}

/// A model on the graphics adapter.
pub struct Uploaded {
    /// The box around the whole model.
    pub bounds: Bounds,
    pub(crate) draws: Vec<Draw>,
    pub(crate) sky: wgpu::TextureView,
    pub(crate) sky_box: Bounds,
}

impl Uploaded {
    /// The triangles that are drawn: fewer than the model's if it is too much for the adapter.
    pub fn triangles(&self) -> u64 {
        self.draws.iter().map(|draw| u64::from(draw.triangles) * u64::from(draw.instances)).sum()
    }
}

/// Uploads models, keeping the textures that one shares with the next.
pub struct Uploader {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    sampler: wgpu::Sampler,
    white: Image,
    textures: HashMap<Digest, wgpu::TextureView>,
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
        Self { gpu, layouts, sampler, white: Image::new([1, 1], vec![255; 4]), textures: HashMap::new() }
    }

    /// Uploads as much of `model` as the adapter can draw in a frame.
    pub fn upload(&mut self, model: &Model) -> Uploaded {
        let primitives = || model.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let images: HashMap<Digest, &Image> = primitives()
            .filter_map(|p| p.material.color_map.as_deref())
            .chain([&self.white])
            .map(|image| (image.digest, image))
            .collect();
        self.textures.retain(|digest, _| images.contains_key(digest));
        for (digest, image) in images {
            self.textures.entry(digest).or_insert_with(|| texture::mipmapped(&self.gpu, image));
        }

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

        let bounds = model.bounds();
        let sky = SkyReach::of(model, bounds);
        let [width, height, depth_or_array_layers] = sky.size.to_array().map(|cells| cells as u32);
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            dimension: wgpu::TextureDimension::D3,
            ..texture::flat([1, 1], wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let sky_box = Bounds { min: sky.origin, max: sky.origin + sky.size.as_vec3() * sky.cell };
        Uploaded { bounds, draws, sky: texture::filled(&self.gpu, &descriptor, &sky.shares), sky_box }
    }

    /// The most items of this many bytes that one buffer can hold.
    fn most_items(&self, bytes: usize) -> usize {
        usize::try_from(self.gpu.device.limits().max_buffer_size).unwrap_or(usize::MAX) / bytes
    }

    /// The first `share` of a primitive, unless even that is too large for a buffer.
    fn draw(
        &self,
        primitive: &Primitive,
        share: f64,
        placements: &Arc<wgpu::Buffer>,
        instances: usize,
    ) -> Option<Draw> {
        let triangles = &primitive.triangles[..(primitive.triangles.len() as f64 * share) as usize];
        let vertices =
            if share < 1.0 { *triangles.as_flattened().iter().max()? as usize + 1 } else { primitive.positions.len() };
        if vertices.max(triangles.len()) > self.most_items(size_of::<Vec3>()) {
            return None;
        }
        let untinted = vec![[255; 4]; if primitive.tints.is_empty() { vertices } else { 0 }];
        Some(Draw {
            attributes: [
                self.buffer(&primitive.positions[..vertices], BufferUsages::VERTEX),
                self.buffer(&primitive.normals[..vertices], BufferUsages::VERTEX),
                self.buffer(&primitive.uvs[..vertices], BufferUsages::VERTEX),
                self.buffer(primitive.tints.get(..vertices).unwrap_or(&untinted), BufferUsages::VERTEX),
            ],
            indices: self.buffer(triangles, BufferUsages::INDEX),
            placements: placements.clone(),
            surface: self.surface(&primitive.material),
            triangles: triangles.len() as u32,
            instances: instances as u32,
            thin: primitive.material.thin,
            textured: primitive.material.color_map.is_some(),
        })
    }

    /// The shaders' `Surface`, with its texture. The texture must have been uploaded.
    pub(crate) fn surface(&self, material: &Material) -> wgpu::BindGroup {
        let [red, green, blue] = material.color.linear().to_array();
        let uniform = self.buffer(
            &[red, green, blue, material.roughness, material.translucency, 0.0, 0.0, 0.0],
            BufferUsages::UNIFORM,
        );
        let map = &self.textures[&material.color_map.as_deref().unwrap_or(&self.white).digest];
        bind(
            &self.gpu.device,
            &self.layouts.surface,
            [uniform.as_entire_binding(), TextureView(map), Sampler(&self.sampler)],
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
