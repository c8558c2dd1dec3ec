//! The measure of a level of detail, written plainly and apart from the product's own.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use spinney::{Build, Color, Model};

const PIXELS: usize = 256;

/// A model from eight sides.
pub struct Seen {
    cells: Vec<f32>,
    light: f32,
}

impl Seen {
    /// Framed around `full`, and starting from an azimuth in degrees.
    pub fn of(model: &Model, full: &Model, first_azimuth: f32) -> Self {
        let (centre, side) = (full.bounds().centre(), 1.05 * full.bounds().size().max_element());
        let mut seen = Self { cells: vec![0.0; 8 * 256], light: 0.0 };
        for view in 0..8 {
            let turn = Mat3::from_rotation_y((first_azimuth + 45.0 * view as f32).to_radians());
            let nearest = draw(model, |point| (turn * (point - centre) / side + 0.5) * PIXELS as f32);
            for (pixel, (_, light)) in nearest.into_iter().enumerate().filter(|(_, (depth, _))| depth.is_finite()) {
                seen.cells[view * 256 + pixel / PIXELS / 16 * 16 + pixel % PIXELS / 16] += 1.0;
                seen.light += light;
            }
        }
        seen
    }

    /// The error, and the coverage and the brightness as shares of the full plant's.
    pub fn against(&self, full: &Self) -> [f32; 3] {
        let [area, full_area] = [self, full].map(|seen| seen.cells.iter().sum::<f32>());
        let difference: f32 = self.cells.iter().zip(&full.cells).map(|(own, full)| (own - full).abs()).sum();
        [difference / full_area, area / full_area, (self.light / area) / (full.light / full_area)]
    }
}

/// The depth and the unlit luminance under each pixel.
fn draw(model: &Model, to_pixels: impl Fn(Vec3) -> Vec3) -> Vec<(f32, f32)> {
    let mut nearest = vec![(f32::NEG_INFINITY, 0.0); PIXELS * PIXELS];
    let linear: Vec<f32> = (0..=255).map(|level| Color([level; 3]).linear().x).collect();
    for (mesh, placement) in
        model.meshes.iter().flat_map(|mesh| mesh.placements.iter().map(move |at| (mesh, at.affine())))
    {
        for piece in &mesh.primitives {
            let (material, color) = (&piece.material, piece.material.color.linear());
            for &triangle in &piece.triangles {
                let [a, b, c] = piece.corners(triangle).map(|corner| to_pixels(placement.transform_point3(corner)));
                let (area, low, high) = ((b - a).xy().perp_dot((c - a).xy()), a.min(b).min(c), a.max(b).max(c) + 1.0);
                if area <= 0.0 && matches!(material.build, Build::Solid | Build::OneFace) {
                    continue;
                }
                for (x, y) in (low.y as usize..(high.y as usize).min(PIXELS))
                    .flat_map(|y| (low.x as usize..(high.x as usize).min(PIXELS)).map(move |x| (x, y)))
                {
                    let at = Vec2::new(x as f32, y as f32) + 0.5;
                    let weights =
                        Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p.xy() - at).perp_dot(q.xy() - at) / area));
                    let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
                    if weights.cmpge(Vec3::ZERO).all() && depth > nearest[y * PIXELS + x].0 {
                        let uv: Vec2 =
                            (0..3).map(|corner| piece.uvs[triangle[corner] as usize] * weights[corner]).sum();
                        let texel = material.color_map.as_ref().map_or([255; 4], |map| map.sample(uv.x, uv.y));
                        let light = Vec3::from_slice(&texel.map(|level| linear[usize::from(level)]))
                            * color
                            * piece.tint(triangle[0] as usize).factors();
                        if !material.is_thin() || f32::from(texel[3]) >= 255.0 * material.cutoff {
                            nearest[y * PIXELS + x] = (depth, light.dot(Vec3::new(0.21, 0.72, 0.07)));
                        }
                    }
                }
            }
        }
    }
    nearest
}
