//! Painting a surface texel by texel, and turning that into a material's maps.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::lanes::{LANES, Numbers, numbers};
use spinney_core::{Cancel, Error, Image, Texel};
use spinney_mesh::normal_texel;

use crate::tiling::Uvs;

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
        Self::in_lanes(size, cancel, |[u, v]| {
            let paint = &paint;
            move |lane| paint(Vec2::new(u.as_array()[lane], v.as_array()[lane]))
        })
    }

    /// The same for a run of texels at a time. `run` gives what is then asked for each lane.
    pub fn in_lanes<F: Fn(usize) -> Paint>(
        size: [u32; 2],
        cancel: &Cancel,
        run: impl Fn(Uvs) -> F + Sync,
    ) -> Result<Self, Error> {
        let mut texels = vec![Paint::opaque(Vec3::ZERO, 0.0); size[0] as usize * size[1] as usize];
        texels.par_chunks_mut(size[0] as usize).enumerate().try_for_each(|(y, row)| {
            for (texels, x) in row.chunks_mut(LANES).zip((0..).step_by(LANES)) {
                let u = (numbers(|lane| lane as f32 + 0.5) + x as f32) / size[0] as f32;
                let paint = run([u, Numbers::splat((y as f32 + 0.5) / size[1] as f32)]);
                texels.iter_mut().enumerate().for_each(|(lane, texel)| *texel = paint(lane));
            }
            cancel.check()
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
            let (column, wrapped) =
                ((at as u32 % self.size[0]) as usize, |at: usize, end: usize| if at < end { at } else { at - end });
            let beside = |step: usize| self.texels[at - column + wrapped(column + step, width)].height;
            let below = |step: usize| self.texels[wrapped(at + step, count)].height;
            normal_texel(Vec3::new(
                beside(width - 1) - beside(1),
                below(width) - below(count - width),
                2.0 / width as f32,
            ))
        })
    }
}
