use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::buckets::Buckets;
use crate::{Bounds, Error, limits};

/// A mesh as ground, with its triangles sorted into square buckets in X and Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Facets {
    /// As they were given, duplicates and all.
    pub positions: Vec<Vec3>,
    /// Each names three of them.
    pub triangles: Vec<[u32; 3]>,
    origin: Vec2,
    side: f32,
    buckets: UVec2,
    members: Buckets<u32>,
}

impl Facets {
    /// The same as [`Facets::new`], for a mesh that nothing has checked.
    pub fn checked(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        limits::TRIANGLES.check(triangles.len() as f64, "the size of the terrain")?;
        let why = if triangles.is_empty() {
            "the terrain has no triangles"
        } else if triangles.as_flattened().iter().any(|&corner| corner as usize >= positions.len()) {
            "a triangle of the terrain names a vertex that is not there"
        } else if !positions.iter().all(|position| position.abs().cmplt(Vec3::splat(1e7)).all()) {
            "a vertex of the terrain is not a number, or lies too far away"
        } else {
            return Ok(Self::new(positions, triangles));
        };
        Err(Error::Invalid(why.into()))
    }

    /// Every corner of `triangles` must be one of `positions`.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::around(positions.iter().copied());
        let (origin, size, count) = (bounds.min.xz(), bounds.size().xz(), triangles.len().max(1) as f32);
        let boxes: Vec<Bounds> =
            triangles.iter().map(|corners| Bounds::around(corners.map(|corner| positions[corner as usize]))).collect();
        // Buckets as large as the mean triangle's box keep the lists short, however long and thin triangles are.
        let mean = |measure: fn(Vec2) -> f32| {
            (boxes.iter().map(|bounds| f64::from(measure(bounds.size().xz()))).sum::<f64>() / f64::from(count)) as f32
        };
        let spread = (size.element_product() / count).sqrt().max(size.max_element() / count);
        let side = mean(Vec2::element_product).sqrt().max(mean(Vec2::max_element) / 4.0).max(spread).max(1e-6);
        let buckets = (size / side).as_uvec2() + 1;
        let covered = |bounds: &Bounds| {
            let [from, to] = [bounds.min, bounds.max].map(|at| ((at.xz() - origin) / side).as_uvec2().min(buckets - 1));
            (from.y..=to.y).flat_map(move |row| (from.x..=to.x).map(move |column| (row * buckets.x + column) as usize))
        };
        let placed =
            boxes.iter().zip(0..).flat_map(|(bounds, triangle)| covered(bounds).map(move |bucket| (bucket, triangle)));
        let members = Buckets::of(buckets.element_product() as usize, placed);
        Self { positions, triangles, origin, side, buckets, members }
    }

    pub(super) fn height_at(&self, place: Vec2) -> Option<f32> {
        let bucket = ((place - self.origin) / self.side).as_uvec2().min(self.buckets - 1);
        let bucket = (bucket.y * self.buckets.x + bucket.x) as usize;
        let height = |&triangle: &u32| {
            let [a, b, c] = self.triangles[triangle as usize].map(|corner| self.positions[corner as usize]);
            let (first, second, to) = ((b - a).xz(), (c - a).xz(), place - a.xz());
            let shares = Vec2::new(to.perp_dot(second), first.perp_dot(to)) / first.perp_dot(second);
            (shares.cmpge(Vec2::splat(-1e-4)).all() && shares.element_sum() <= 1.0001)
                .then_some(a.y + shares.x * (b.y - a.y) + shares.y * (c.y - a.y))
        };
        self.members.between(bucket, bucket).iter().filter_map(height).reduce(f32::max)
    }
}
