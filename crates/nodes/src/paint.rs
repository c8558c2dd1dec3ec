//! Painting a surface texel by texel, and turning that into a material's maps.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Cancel, Error, Image, Key, Texel};
use spinney_mesh::normal_texel;

/// One texel of a surface.
#[derive(Clone, Copy)]
pub struct Paint {
    /// In sRGB levels.
    pub color: Vec3,
    pub opacity: f32,
    /// In widths of the image.
    pub height: f32,
    pub roughness: f32,
}

impl Paint {
    pub fn opaque(color: Vec3, height: f32) -> Self {
        Self { color, opacity: 1.0, height, roughness: 1.0 }
    }
}

pub struct Painting {
    size: [u32; 2],
    texels: Vec<Paint>,
}

impl Painting {
    /// Asks `paint` for the middle of each texel, by UV.
    pub fn new(size: [u32; 2], cancel: &Cancel, paint: impl Fn(Vec2) -> Paint + Sync) -> Result<Self, Error> {
        let mut texels = vec![Paint::opaque(Vec3::ZERO, 0.0); size[0] as usize * size[1] as usize];
        texels.par_chunks_mut(size[0] as usize).enumerate().try_for_each(|(y, row)| {
            let uv = |x: usize| (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(size[0] as f32, size[1] as f32);
            cancel.check().map(|()| row.iter_mut().enumerate().for_each(|(x, texel)| *texel = paint(uv(x))))
        })?;
        Ok(Self { size, texels })
    }

    fn image(&self, texel: impl Fn(usize) -> Texel + Sync + Send) -> Option<Arc<Image>> {
        Some(Arc::new(Image::new(self.size, (0..self.texels.len()).into_par_iter().map(texel).collect())))
    }

    pub fn color_map(&self) -> Option<Arc<Image>> {
        self.image(|at| {
            (self.texels[at].color.extend(self.texels[at].opacity * 255.0) + 0.5).to_array().map(|level| level as u8)
        })
    }

    pub fn roughness_map(&self) -> Option<Arc<Image>> {
        self.image(|at| [255, (self.texels[at].roughness * 255.0 + 0.5) as u8, 0, 255])
    }

    /// The slopes of the heights, which wrap at the edges.
    pub fn normal_map(&self) -> Option<Arc<Image>> {
        let (width, count) = (self.size[0] as usize, self.texels.len());
        self.image(|at| {
            let beside = |step: usize| self.texels[at - at % width + (at + step) % width].height;
            let below = |step: usize| self.texels[(at + step) % count].height;
            normal_texel(Vec3::new(
                beside(width - 1) - beside(1),
                below(width) - below(count - width),
                2.0 / width as f32,
            ))
        })
    }
}

/// Random patterns that repeat with each whole unit of UV.
#[derive(Clone, Copy)]
pub struct Tiling(pub Key);

impl Tiling {
    /// Another, unrelated.
    #[inline]
    pub fn layer(self, layer: u64) -> Self {
        Self(self.0.with(layer))
    }

    /// The cell of a lattice that holds `uv`, the place within it, and the key of any cell by its offset.
    #[inline]
    fn lattice(self, uv: Vec2, [across, along]: [u32; 2]) -> (Vec2, impl Fn(i32, i32) -> Key) {
        let point = (uv + 4.0) * Vec2::new(across as f32, along as f32);
        let (x, y) = (point.x as u32, point.y as u32);
        let around = |cell: u32, count: u32| {
            let here = cell % count;
            [here.checked_sub(1).unwrap_or(count - 1), here, if here + 1 == count { 0 } else { here + 1 }]
                .map(u64::from)
        };
        let (columns, rows) = (around(x, across), around(y, along));
        let key =
            move |right: i32, down: i32| self.0.with(columns[(right + 1) as usize] << 32 | rows[(down + 1) as usize]);
        (point - Vec2::new(x as f32, y as f32), key)
    }

    /// Smooth noise from about -1 to 1, with so many features across and along.
    #[inline]
    pub fn noise(self, uv: Vec2, cells: [u32; 2]) -> f32 {
        let (within, key) = self.lattice(uv, cells);
        let corner = |x: i32, y: i32| key(x, y).signed3().truncate().dot(within - Vec2::new(x as f32, y as f32));
        let ease = within * within * (3.0 - 2.0 * within);
        let edge = |y: i32| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
        2.0 * (edge(0) + (edge(1) - edge(0)) * ease.y)
    }

    /// Layers of noise, each twice as fine and a little over half as strong.
    #[inline]
    pub fn rough(self, uv: Vec2, cells: [u32; 2], layers: u32) -> f32 {
        let layer = |layer: u32| self.layer(layer.into()).noise(uv, cells.map(|count| count << layer));
        (0..layers).rev().fold(0.0, |finer, index| layer(index) + 0.55 * finer) * 0.75
    }

    /// Irregular cells: how far `uv` lies inside its own, in halves of a cell's width, and that cell's key.
    #[inline]
    pub fn cells(self, uv: Vec2, cells: [u32; 2]) -> (f32, Key) {
        let (within, key) = self.lattice(uv, cells);
        let seeds: [(Vec2, Key); 9] = std::array::from_fn(|index| {
            let (right, down) = (index as i32 % 3 - 1, index as i32 / 3 - 1);
            (
                Vec2::new(right as f32, down as f32) + 0.5 + 0.45 * key(right, down).signed3().truncate() - within,
                key(right, down),
            )
        });
        let (own, cell) = seeds
            .into_iter()
            .reduce(|a, b| if b.0.length_squared() < a.0.length_squared() { b } else { a })
            .unwrap_or_default();
        // Measured on the image and not in the stretched lattice, so that cracks are equally wide all round.
        let squash = Vec2::new(1.0, cells[1] as f32 / cells[0] as f32);
        let to_border = |&(other, _): &(Vec2, Key)| {
            (other.length_squared() - own.length_squared()) / ((other - own) * squash).length()
        };
        (seeds.iter().filter(|seed| seed.0 != own).map(to_border).fold(2.0, f32::min), cell.with(0))
    }
}
