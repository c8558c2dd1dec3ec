//! The ground that things stand on.

mod facets;
mod grid;

use std::sync::Arc;

use glam::{Vec2, Vec3};

pub use facets::Facets;
pub use grid::Grid;

use crate::{Bounds, Color, Key, Material, Site};

/// The shape of the ground.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    /// Heights at even steps.
    Grid(Grid),
    /// Any triangles.
    Facets(Facets),
}

/// How the ground is coloured.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    /// What it wears.
    pub material: Arc<Material>,
    /// Multiplies that on low, high and steep ground. With none, the material is left as it is.
    pub colors: Option<[Color; 3]>,
}

/// Ground, with its colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// Its shape.
    pub surface: Surface,
    /// The box around it.
    pub bounds: Bounds,
    /// The heights that count as altitudes 0 and 1. Where they are equal, all is at one half.
    pub span: [f32; 2],
    /// Its look.
    pub cover: Cover,
    /// Whether exports hold it, or only what stands on it.
    pub exported: bool,
}

impl Terrain {
    /// Ground of this shape, whose altitudes count from the bottom of `span`.
    pub fn new(surface: Surface, span: [f32; 2], cover: Cover) -> Self {
        let bounds = match &surface {
            Surface::Grid(grid) => grid.bounds(),
            Surface::Facets(facets) => Bounds::around(facets.positions.iter().copied()),
        };
        Self { surface, bounds, span, cover, exported: true }
    }

    /// The span of ground that has these heights. It is rounded, and passes over the extremes, so that one new hill does
    /// not change the altitude of everything else.
    pub fn span_of(heights: impl Iterator<Item = f32>) -> [f32; 2] {
        let mut heights: Vec<f32> = heights.filter(|height| !height.is_nan()).collect();
        let Some(last) = heights.len().checked_sub(1) else { return [0.0; 2] };
        let [low, high] =
            [last / 50, last - last / 50].map(|rank| *heights.select_nth_unstable_by(rank, f32::total_cmp).1);
        let step = libm::exp2f(libm::log2f((high - low).max(1e-3)).floor()) / 4.0;
        [(low / step).floor() * step, (high / step).ceil() * step]
    }

    /// The height of its highest triangle at a place in X and Z; none beyond its edge or in a hole.
    #[inline]
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        match &self.surface {
            Surface::Grid(grid) => grid.height_at(place),
            Surface::Facets(facets) => facets.height_at(place),
        }
    }

    /// The unit normal of the ground within `reach` of a point on it.
    #[inline]
    pub fn normal_at(&self, point: Vec3, reach: f32) -> Vec3 {
        let rise = |way: Vec2| {
            let [ahead, behind] = [reach, -reach].map(|far| self.height_at(Vec2::new(point.x, point.z) + way * far));
            let run = reach * if ahead.is_some() && behind.is_some() { 2.0 } else { 1.0 };
            (ahead.unwrap_or(point.y) - behind.unwrap_or(point.y)) / run
        };
        Vec3::new(-rise(Vec2::X), 1.0, -rise(Vec2::Y)).normalize_or(Vec3::Y)
    }

    /// What fields can know of a point on it.
    #[inline]
    pub fn site(&self, key: Key, position: Vec3, normal: Vec3) -> Site {
        let slope = libm::acosf(normal.y.abs().min(1.0)).to_degrees();
        Site { key, position, slope, altitude: self.altitude(position.y), ..Site::default() }
    }

    /// Where a height lies within its span, from 0 to 1.
    #[inline]
    pub fn altitude(&self, height: f32) -> f32 {
        let [low, high] = self.span;
        if high > low { ((height - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 }
    }

    /// Where a ray first meets it.
    pub fn hit(&self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let below = |far: f32| {
            let point = from + way * far;
            self.height_at(Vec2::new(point.x, point.z)).is_some_and(|height| point.y <= height)
        };
        let furthest = from.distance(self.bounds.centre()) + self.bounds.size().length();
        let mut steps = std::iter::successors(Some([0.0, 0.05]), |&[_, far]| Some([far, far * 1.01 + 0.05]));
        let mut ends = steps.find(|&[_, far]| below(far) || far > furthest).filter(|&[_, far]| below(far))?;
        for _ in 0..12 {
            let middle = ends[0].midpoint(ends[1]);
            ends[usize::from(below(middle))] = middle;
        }
        Some(from + way * ends[1])
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        match &self.surface {
            Surface::Grid(grid) => size_of_val(&grid.heights[..]),
            Surface::Facets(facets) => 12 * facets.positions.len() + 32 * facets.triangles.len(),
        }
    }
}
