use std::f32::consts::TAU;

use glam::{Quat, Vec3};

/// A solid around one stretch of a trunk or limb. It is never drawn as part of the plant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The ends of its axis.
    pub ends: [Vec3; 2],
    /// Its radius at each. A capsule has the same at both, and half a ball beyond each.
    pub radii: [f32; 2],
    /// Whether it is a six-sided prism, and not a capsule.
    pub convex: bool,
}

impl Collider {
    /// The sides of a prism.
    pub const SIDES: u32 = 6;

    /// The middle of its axis.
    pub fn centre(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The length of its axis.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// As a capsule: its radius, and its height from end to end.
    pub fn capsule(&self) -> (f32, f32) {
        (self.radii[0], self.length() + 2.0 * self.radii[0])
    }

    /// Takes Y to its axis.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_arc(Vec3::Y, (self.ends[1] - self.ends[0]).normalize_or(Vec3::Y)).normalize()
    }

    /// The prism's corners about its centre, with Y along its axis: the lower ring, and then the upper.
    pub fn corners(&self) -> Vec<Vec3> {
        let corner = |index: u32| {
            let (end, (sine, cosine)) = (index / Self::SIDES, libm::sincosf(TAU * index as f32 / Self::SIDES as f32));
            (Vec3::new(cosine, 0.0, -sine) * self.radii[end as usize]).with_y((end as f32 - 0.5) * self.length())
        };
        (0..2 * Self::SIDES).map(corner).collect()
    }

    /// The triangles between those corners, wound outward.
    pub fn faces() -> Vec<[u32; 3]> {
        let (sides, next) = (Self::SIDES, |side: u32| (side + 1) % Self::SIDES);
        let walls = (0..sides)
            .flat_map(|side| [[side, next(side), sides + side], [next(side), sides + next(side), sides + side]]);
        walls
            .chain((2..sides).flat_map(|last| [[0, last, last - 1], [sides, sides + last - 1, sides + last]]))
            .collect()
    }
}
