//! A field's blades, flowers and plots, ready for the graphics adapter. It may be made on any thread.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use spinney_core::{Blade, Grass, Meadow, Primitive, Tint};
use wgpu::BufferUsages;

use super::LEVELS;
use crate::Gpu;
use crate::compute::IndirectDraw;
use crate::piece::Piece;

pub const NO_SPRINGS: u32 = u32::MAX;

/// The shaders' `Plot`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Plot {
    rotation: Quat,
    pub translation: Vec3,
    first_blade: u32,
    blades: u32,
    flowers: u32,
    pub first_spring: u32,
    pub born: u32,
}

pub(crate) struct Sown {
    pub meadow: Arc<Meadow>,
    /// What the blades wear, and the tufts.
    pub surfaces: [wgpu::BindGroup; 2],
    pub flowers: Vec<Vec<Piece>>,
    pub blades: wgpu::Buffer,
    pub plots: Vec<Plot>,
    /// The blades and flowers of the fullest tile.
    pub most_blades: u32,
    /// Of a ball about a plot's middle that holds all its blades.
    pub plot_radius: f32,
    /// With no instances: one for each level, and then one for each piece of each flower.
    pub no_draws: Vec<IndirectDraw>,
}

impl Sown {
    pub fn new(gpu: &Gpu, grass: &Grass, surfaces: [wgpu::BindGroup; 2], flowers: Vec<Vec<Piece>>) -> Self {
        let corners = Meadow::SEGMENTS.map(|segments| 2 * segments + 1).into_iter().chain([4]);
        let mut no_draws: Vec<IndirectDraw> = corners.map(|corners| [corners, 0, 0, 0, 0]).collect();
        let mut kinds = Vec::new();
        for (kind, pieces) in flowers.iter().enumerate() {
            // In place of a colour, a flower has its list, its number of draws and the first of them.
            let [low, high] = (no_draws.len() as u16).to_le_bytes();
            let height = Primitive::bounds_of(&grass.flowers[kind]).max.y.max(1e-3);
            kinds.push((height, Tint([(LEVELS + kind) as u8, pieces.len() as u8, low, high])));
            no_draws.extend(pieces.iter().map(|piece| [3 * piece.triangles, 0, 0, 0, 0]));
        }
        let (mut blades, mut plots) = (Vec::<Blade>::new(), Vec::new());
        for tile in &grass.meadow.tiles {
            let plot = Plot {
                first_blade: blades.len() as u32,
                blades: tile.blades.len() as u32,
                flowers: tile.flowers.len() as u32,
                first_spring: NO_SPRINGS,
                ..Plot::zeroed()
            };
            plots.extend(tile.plots.iter().map(|at| Plot {
                rotation: at.rotation,
                translation: at.translation,
                ..plot
            }));
            blades.extend(&tile.blades);
            blades.extend(tile.flowers.iter().map(|flower| {
                let (height, color) = kinds[flower.plant as usize];
                Blade { color, ..flower.as_blade(height) }
            }));
            blades.extend(tile.tufts());
        }
        Self {
            meadow: grass.meadow.clone(),
            most_blades: plots.iter().map(|plot| plot.blades + plot.flowers).max().unwrap_or(1),
            plot_radius: blades.iter().map(|blade| blade.root.length() + 1.3 * blade.length).fold(0.0, f32::max),
            blades: gpu.filled(&blades, BufferUsages::STORAGE),
            surfaces,
            flowers,
            plots,
            no_draws,
        }
    }
}
