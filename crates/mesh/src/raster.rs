//! The CPU rasteriser: draws geometry as seen along -Z, without light, for baking.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use spinney_core::{Cancel, Error, Primitive};

use crate::finish::texture_axes;

/// The nearest surface under a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its Z; larger is nearer.
    pub depth: f32,
    /// Its base colour, in sRGB levels.
    pub color: [u8; 3],
    /// Its normal in the geometry's own axes, turned to face the viewer, times 127.
    pub normal: [i8; 3],
}

/// A picture of samples, top row first.
pub struct Raster {
    size: [u32; 2],
    samples: Vec<Sample>,
}

impl Raster {
    /// Draws `pieces`. `to_pixels` takes them to columns, rows and depth.
    pub fn draw(size: [u32; 2], pieces: &[Primitive], to_pixels: Affine3A, cancel: &Cancel) -> Result<Self, Error> {
        let nothing = Sample { depth: f32::NEG_INFINITY, color: [0; 3], normal: [0; 3] };
        let mut raster = Self { size, samples: vec![nothing; size[0] as usize * size[1] as usize] };
        for piece in pieces {
            for &triangle in &piece.triangles {
                cancel.check()?;
                raster.triangle(piece, triangle.map(|corner| corner as usize), to_pixels);
            }
        }
        Ok(raster)
    }

    /// What was drawn at a column and row.
    #[inline]
    pub fn at(&self, x: u32, y: u32) -> Option<&Sample> {
        Some(&self.samples[(y * self.size[0] + x) as usize]).filter(|sample| sample.depth.is_finite())
    }

    fn triangle(&mut self, piece: &Primitive, vertices: [usize; 3], to_pixels: Affine3A) {
        let [a, b, c] = vertices.map(|vertex| to_pixels.transform_point3(piece.positions[vertex]));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if !area.is_normal() {
            return;
        }
        let material = &piece.material;
        let (normals, uvs) = (vertices.map(|vertex| piece.normals[vertex]), vertices.map(|vertex| piece.uvs[vertex]));
        // Tints are linear; their square roots are near enough in sRGB.
        let colors = vertices.map(|vertex| material.color.levels() * piece.tint(vertex).factors().map(f32::sqrt));
        let [rightward, upward] =
            texture_axes(vertices.map(|vertex| piece.positions[vertex]), uvs).map(Vec3::normalize_or_zero);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
        for y in low.y as u32..(high.y as u32).min(self.size[1]) {
            for x in low.x as u32..(high.x as u32).min(self.size[0]) {
                let centre = Vec2::new(x as f32, y as f32) + 0.5;
                let opposite = |from: Vec3, to: Vec3| (from.xy() - centre).perp_dot(to.xy() - centre);
                let weights = Vec3::new(opposite(b, c), opposite(c, a), opposite(a, b)) / area;
                let (depth, sample) =
                    (weights.dot(Vec3::new(a.z, b.z, c.z)), &mut self.samples[(y * self.size[0] + x) as usize]);
                if weights.min_element() < 0.0 || depth <= sample.depth {
                    continue;
                }
                let uv = uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z;
                let [red, green, blue, alpha] =
                    material.color_map.as_ref().map_or([255; 4], |map| map.sample(uv.x, uv.y));
                if material.is_thin() && f32::from(alpha) < material.cutoff * 255.0 {
                    continue;
                }
                let blend = |values: [Vec3; 3]| values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
                let (color, mut normal) =
                    (blend(colors) * Vec3::new(red.into(), green.into(), blue.into()) / 255.0, blend(normals));
                if let Some(map) = &material.normal_map {
                    let [x, y, z, _] = map.sample(uv.x, uv.y).map(|level| f32::from(level) / 127.5 - 1.0);
                    normal = rightward * x + upward * y + normal * z;
                }
                *sample = Sample {
                    depth,
                    color: color.to_array().map(|level| (level + 0.5) as u8),
                    normal: (normal * 127f32.copysign(normal.z)).to_array().map(|level| level as i8),
                };
            }
        }
    }
}
