use glam::{UVec2, Vec2, Vec3};

use crate::Bounds;

/// Heights on a rectangle about the origin, with two triangles to a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Metres along X and Z.
    pub size: Vec2,
    /// Cells along each, at least one.
    pub cells: UVec2,
    /// One for each corner, in rows along X from the lowest Z. A hole is not a number.
    pub heights: Vec<f32>,
}

impl Grid {
    /// A level square at height zero.
    pub fn flat(size: f32, cells: u32) -> Self {
        Self { size: Vec2::splat(size), cells: UVec2::splat(cells), heights: vec![0.0; (cells as usize + 1).pow(2)] }
    }

    #[inline]
    fn height(&self, corner: UVec2) -> f32 {
        self.heights[corner.y as usize * (self.cells.x as usize + 1) + corner.x as usize]
    }

    /// Where the corner in this column and row lies.
    pub fn corner(&self, corner: UVec2) -> Vec3 {
        let place = (corner.as_vec2() / self.cells.as_vec2() - 0.5) * self.size;
        Vec3::new(place.x, self.height(corner), place.y)
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [low, high] = [f32::min, f32::max].map(|pick| self.heights.iter().copied().fold(f32::NAN, pick));
        let half = self.size / 2.0;
        Bounds { min: Vec3::new(-half.x, low, -half.y), max: Vec3::new(half.x, high, half.y) }
    }

    #[inline]
    pub(super) fn height_at(&self, place: Vec2) -> Option<f32> {
        let across = place / self.size + 0.5;
        if !(across - 0.5).abs().cmple(Vec2::splat(0.500_001)).all() {
            return None;
        }
        let at = across * self.cells.as_vec2();
        let cell = at.min((self.cells - 1).as_vec2()).as_ivec2();
        let (share, row) = (at - cell.as_vec2(), self.cells.x as usize + 1);
        let corners = &self.heights[cell.y as usize * row + cell.x as usize..][..row + 2];
        let (most, least) = (share.max_element(), share.min_element());
        let aside = std::hint::select_unpredictable(share.x > share.y, 1, row);
        let height = corners[0] * (1.0 - most) + corners[aside] * (most - least) + corners[row + 1] * least;
        (!height.is_nan()).then_some(height)
    }
}
