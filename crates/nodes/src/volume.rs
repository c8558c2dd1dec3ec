//! The inside of a closed mesh.

use glam::{Vec2, Vec3, Vec3Swizzles};
use spinney_core::{Bounds, Cancel, Digest, Error, Primitive};

/// Upright lines along each side of the mesh's box.
const LINES: usize = 128;

/// For a grid of upright lines, the heights at which each crosses the mesh.
pub struct Volume {
    bounds: Bounds,
    crossings: Vec<Vec<f32>>,
}

impl Volume {
    pub fn of(pieces: &[Primitive], cancel: &Cancel) -> Result<Self, Error> {
        let bounds = pieces.iter().map(|piece| piece.bounds).fold(Bounds::EMPTY, Bounds::union);
        let mut volume = Self { bounds, crossings: vec![Vec::new(); LINES * LINES] };
        for corners in pieces.iter().flat_map(|piece| piece.triangles.iter().map(|&triangle| piece.corners(triangle))) {
            cancel.check()?;
            let [a, b, c] = corners.map(|corner| volume.on_grid(corner));
            let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
            for z in low.y as usize..(high.y as usize).min(LINES) {
                for x in low.x as usize..(high.x as usize).min(LINES) {
                    // Off centre, so that a line does not run along a box's diagonal and cross it twice.
                    let line = Vec2::new(x as f32 + 0.4871, z as f32 + 0.5213);
                    let weights = Vec3::new(
                        (b - line).perp_dot(c - line),
                        (c - line).perp_dot(a - line),
                        (a - line).perp_dot(b - line),
                    );
                    if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                        volume.crossings[z * LINES + x]
                            .push(weights.dot(Vec3::from(corners.map(|corner| corner.y))) / weights.element_sum());
                    }
                }
            }
        }
        Ok(volume)
    }

    fn on_grid(&self, place: Vec3) -> Vec2 {
        (place - self.bounds.min).xz() / self.bounds.size().xz().max(Vec2::splat(1e-6)) * LINES as f32
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Equal for equal volumes.
    pub fn digest(&self) -> Digest {
        let corners = self.bounds.min.to_array().into_iter().chain(self.bounds.max.to_array());
        let lines = self.crossings.iter().flat_map(|heights| heights.iter().copied().chain([f32::INFINITY]));
        Digest::of(corners.chain(lines).map(f32::to_bits).collect::<Vec<_>>())
    }

    /// Whether it reaches into a box, by up to five lines a side through what that shares with its own bounds.
    #[inline]
    pub fn touches(&self, region: Bounds) -> bool {
        let (min, max) = (region.min.max(self.bounds.min), region.max.min(self.bounds.max));
        if !min.cmple(max).all() {
            return false;
        }
        let [low, high] =
            [min, max].map(|corner| self.on_grid(corner).to_array().map(|line| (line as usize).min(LINES - 1)));
        let lines = |axis: usize| (low[axis]..=high[axis]).step_by((high[axis] - low[axis]).div_ceil(4).max(1));
        lines(1).flat_map(|z| lines(0).map(move |x| &self.crossings[z * LINES + x])).any(|heights| {
            let above = |level: f32| heights.iter().filter(|&&height| height > level).count();
            above(region.max.y) % 2 == 1 || above(region.min.y) > above(region.max.y)
        })
    }

    /// Counts the crossings above `place`, so that a mesh with no floor works too.
    pub fn holds(&self, place: Vec3) -> bool {
        let cell = self.on_grid(place);
        let above = || {
            self.crossings[cell.y as usize * LINES + cell.x as usize].iter().filter(|&&height| height > place.y).count()
        };
        cell.min_element() >= 0.0 && cell.max_element() < LINES as f32 && above() % 2 == 1
    }
}
