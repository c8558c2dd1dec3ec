//! One triangle on its way into a picture: which pixels it covers, and where its material cuts it away.

use glam::{Affine3A, Vec2, Vec3A, Vec3Swizzles};
use spinney_core::{Image, Primitive, Texel};

/// One of a primitive's triangles, with its corners in columns, rows and depth. Larger depths are nearer.
#[derive(Clone, Copy)]
pub struct Facet<'a> {
    pub piece: &'a Primitive,
    pub triangle: [u32; 3],
    pub corners: [Vec3A; 3],
}

/// The three corners' weights over a picture.
#[derive(Clone, Copy)]
pub struct Weights {
    first: [u32; 2],
    at_first: Vec3A,
    rightward: Vec3A,
    downward: Vec3A,
}

impl Weights {
    #[inline]
    pub fn at(&self, x: u32, y: u32) -> Vec3A {
        self.at_first + self.rightward * (x - self.first[0]) as f32 + self.downward * (y - self.first[1]) as f32
    }
}

impl<'a> Facet<'a> {
    /// All the triangles of `pieces`.
    pub fn all(pieces: &'a [Primitive], to_pixels: Affine3A) -> impl Iterator<Item = Self> {
        pieces
            .iter()
            .flat_map(move |piece| piece.triangles.iter().map(move |&triangle| Self::new(piece, triangle, to_pixels)))
    }

    #[inline]
    pub fn new(piece: &'a Primitive, triangle: [u32; 3], to_pixels: Affine3A) -> Self {
        let [a, b, c] = piece.corners(triangle);
        let placed = |corner: glam::Vec3| to_pixels.transform_point3a(corner.into());
        Self { piece, triangle, corners: [placed(a), placed(b), placed(c)] }
    }

    /// Its corners' U, and their V.
    #[inline]
    pub fn uvs(&self) -> [Vec3A; 2] {
        let [p, q, r] = self.triangle.map(|corner| self.piece.uvs[corner as usize]);
        [Vec3A::new(p.x, q.x, r.x), Vec3A::new(p.y, q.y, r.y)]
    }

    /// Visits each of `pixels` whose centre it covers, with its depth there, which is minus infinity where it is cut
    /// away. A visitor that does not branch on that runs several times as fast.
    #[inline]
    pub fn cover<T>(&self, pixels: &mut [T], size: [u32; 2], mut visit: impl FnMut(&mut T, f32)) -> Option<Weights> {
        let [a, b, c] = self.corners;
        let (low, high) = (a.min(b).min(c) + 0.5, a.max(b).max(c) + 0.5);
        let (columns, rows) = (low.x as u32..(high.x as u32).min(size[0]), low.y as u32..(high.y as u32).min(size[1]));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if columns.is_empty() || rows.is_empty() || !area.is_normal() {
            return None;
        }
        let first = Vec2::new(columns.start as f32, rows.start as f32) + 0.5;
        let (xs, ys) = (Vec3A::new(a.x, b.x, c.x) - first.x, Vec3A::new(a.y, b.y, c.y) - first.y);
        let at_first = (xs.yzx() * ys.zxy() - xs.zxy() * ys.yzx()) / area;
        let (rightward, downward) = ((ys.yzx() - ys.zxy()) / area, (xs.zxy() - xs.yzx()) / area);
        let weights = Weights { first: [columns.start, rows.start], at_first, rightward, downward };

        let material = &*self.piece.material;
        let map = material.color_map.as_deref().filter(|_| material.is_thin());
        let (texels, map_size): (&[Texel], _) = map.map_or((&[[255; 4]], [1, 1]), |map| (map.texels(), map.size()));
        let (least, [us, vs], depths) = (material.cutoff * 255.0, self.uvs(), Vec3A::new(a.z, b.z, c.z));
        let (steps, deeper) = ([us, vs].map(|along| Image::wrapped(along.dot(rightward))), depths.dot(rightward));
        // Each weight crosses zero once in a row, and bounds it on one side. The slack closes cracks.
        let (across, last) = (-(rightward + 1e-20).recip(), (columns.len() - 1) as f32);
        let opens = across.cmplt(Vec3A::ZERO);
        for y in rows {
            let crossings = (weights.at(columns.start, y) + 1e-5) * across;
            let from = (Vec3A::select(opens, crossings, Vec3A::ZERO).max_element() + 0.99999) as u32;
            let to = (Vec3A::select(opens, Vec3A::splat(last), crossings).min(Vec3A::splat(last)).min_element() + 1.0)
                as u32;
            if from >= to {
                continue;
            }
            let start = weights.at(columns.start + from, y);
            let (mut u, mut v, mut depth) =
                (Image::wrapped(us.dot(start)), Image::wrapped(vs.dot(start)), depths.dot(start));
            for pixel in &mut pixels[(y * size[0] + columns.start) as usize..][from as usize..to as usize] {
                let alpha = texels[Image::index_at(map_size, [u, v])][3];
                visit(pixel, std::hint::select_unpredictable(f32::from(alpha) >= least, depth, f32::NEG_INFINITY));
                (u, v, depth) = (u.wrapping_add(steps[0]), v.wrapping_add(steps[1]), depth + deeper);
            }
        }
        Some(weights)
    }
}
