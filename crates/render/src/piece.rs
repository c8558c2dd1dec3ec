//! One primitive on the graphics adapter.

use glam::Vec3;
use spinney_core::{Build, Give, Primitive, Tint};
use wgpu::BufferUsages;

use crate::Gpu;
use crate::motion::Gait;

pub(crate) struct Piece {
    /// Positions, normals, UVs, tints and tangents.
    attributes: [wgpu::Buffer; 5],
    /// What the wind reads; none if the model has no wind.
    gives: Option<wgpu::Buffer>,
    /// Skins and closing offsets; none if it has no rig.
    skins: Option<[wgpu::Buffer; 2]>,
    indices: wgpu::Buffer,
    surface: wgpu::BindGroup,
    pub triangles: u32,
    /// How often each counts.
    pub faces: u64,
    pub build: Build,
    /// Whether its texture cuts holes in it.
    pub is_cut: bool,
}

impl Piece {
    /// The first `share` of a primitive, unless even that is too large for a buffer.
    pub fn new(gpu: &Gpu, primitive: &Primitive, share: f64, surface: wgpu::BindGroup) -> Option<Self> {
        let triangles = &primitive.triangles[..(primitive.triangles.len() as f64 * share) as usize];
        let vertices =
            if share < 1.0 { *triangles.as_flattened().iter().max()? as usize + 1 } else { primitive.positions.len() };
        if vertices.max(triangles.len()) > gpu.most_items(size_of::<Give>()) {
            return None;
        }
        let untinted = vec![Tint::NONE; if primitive.tints.is_empty() { vertices } else { 0 }];
        // In eight bits, so that a plant with no normal map pays little for them.
        let mut tangents: Vec<[i8; 4]> =
            primitive.tangents.iter().take(vertices).map(|tangent| tangent.map(|part| (part * 127.0) as i8)).collect();
        tangents.resize(vertices, [0; 4]);
        let usage = BufferUsages::VERTEX;
        let skins = primitive.skins.get(..vertices).map(|skins| {
            let open = vec![Vec3::ZERO; if primitive.closings.is_empty() { vertices } else { 0 }];
            [gpu.filled(skins, usage), gpu.filled(primitive.closings.get(..vertices).unwrap_or(&open), usage)]
        });
        Some(Self {
            gives: primitive.gives.get(..vertices).map(|gives| gpu.filled(gives, usage)),
            skins,
            attributes: [
                gpu.filled(&primitive.positions[..vertices], usage),
                gpu.filled(&primitive.normals[..vertices], usage),
                gpu.filled(&primitive.uvs[..vertices], usage),
                gpu.filled(primitive.tints.get(..vertices).unwrap_or(&untinted), usage),
                gpu.filled(&tangents, usage),
            ],
            indices: gpu.filled(triangles, BufferUsages::INDEX),
            surface,
            triangles: triangles.len() as u32,
            faces: primitive.material.faces(),
            build: primitive.material.build,
            is_cut: primitive.material.is_thin() && primitive.material.color_map.is_some(),
        })
    }

    /// `gait`, or standing still if it lacks what that reads.
    pub fn gait(&self, gait: Gait) -> Gait {
        match gait {
            Gait::Blown if self.gives.is_none() => Gait::Still,
            Gait::ScatteredBlown if self.gives.is_none() => Gait::Scattered,
            other => other,
        }
    }

    /// Readies the pass to draw it at `instances`.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>, gait: Gait, instances: wgpu::BufferSlice<'_>) {
        let moving = match gait {
            Gait::Blown | Gait::ScatteredBlown => self.gives.as_slice(),
            Gait::Posed => self.skins.as_slice().as_flattened(),
            _ => &[],
        };
        let own = self.attributes.iter().map(|buffer| buffer.slice(..));
        for (slice, slot) in own.chain([instances]).chain(moving.iter().map(|buffer| buffer.slice(..))).zip(0..) {
            pass.set_vertex_buffer(slot, slice);
        }
        pass.set_bind_group(1, &self.surface, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}
