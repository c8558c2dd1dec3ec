//! The outline of a cut across a tube.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use spinney_core::plant::{End, Point};

use super::Tube;
use crate::rings::foot;

/// One corner of a ring.
pub struct Spoke {
    /// Cosine and sine of its angle, from the side vector.
    pub direction: Vec2,
    /// The share of the way round.
    pub around: f32,
    /// Rises and falls again by about that share, ending where it began.
    pub there_and_back: f32,
}

/// The corners of a ring, with the first repeated at the end for the texture's seam.
#[inline]
pub fn spokes(sides: u8) -> &'static [Spoke] {
    static RINGS: [OnceLock<Vec<Spoke>>; 256] = [const { OnceLock::new() }; 256];
    RINGS[usize::from(sides)].get_or_init(|| {
        let (count, rising, falling) = (f32::from(sides), f32::from(sides.div_ceil(2)), f32::from(sides / 2));
        let spoke = |index: u8| {
            let (sine, cosine) = libm::sincosf(TAU * f32::from(index % sides) / count);
            let tent = (f32::from(index) / rising).min(f32::from(sides - index) / falling);
            let there_and_back = tent * (rising * falling).sqrt() / count;
            Spoke { direction: Vec2::new(cosine, sine), around: f32::from(index) / count, there_and_back }
        };
        (0..=sides).map(spoke).collect()
    })
}

/// `direction` turned `times` times as far from X as it is.
fn multiplied(direction: Vec2, times: u8) -> Vec2 {
    (0..times).fold(Vec2::X, |turned, _| turned.rotate(direction))
}

impl Tube<'_> {
    /// How deep the foot's lobes are at `point`.
    #[inline]
    fn lobe_depth(&self, point: &Point) -> f32 {
        if self.stem.parent.is_some() || self.style.lobes.count == 0 {
            return 0.0;
        }
        self.style.lobes.depth * foot(point.distance, 1.8 * self.points[0].radius / (1.0 + self.style.flare))
    }

    /// Whether the outline at `point` is more than a circle.
    #[inline]
    pub(super) fn is_ridged(&self, point: &Point) -> bool {
        (self.style.ribs.count > 0 && self.style.ribs_at(point.radius).sides() > 0) || self.lobe_depth(point) > 0.01
    }

    #[inline]
    pub(super) fn sides_at(&self, point: &Point) -> u8 {
        self.style.sides_at(point.radius).max(if self.lobe_depth(point) > 0.01 { self.style.lobes.sides() } else { 0 })
    }

    /// The radius in a direction, as a share of the point's, and its change by the angle.
    pub(super) fn ridge(&self, point: &Point, direction: Vec2) -> (f32, f32) {
        let (ribs, lobes, depth) = (self.style.ribs_at(point.radius), self.style.lobes.count, self.lobe_depth(point));
        let phase = |wave: u64| self.stem.key.with(wave).signed3().truncate().normalize_or(Vec2::X);
        // Lobes are two waves, so that no two are alike.
        let waves = [
            (ribs.count, ribs.depth / 2.0, Vec2::X),
            (lobes, 0.7 * depth, phase(0)),
            (lobes.div_ceil(2), 0.3 * depth, phase(1)),
        ];
        let sunk = if ribs.count > 0 { ribs.depth / 2.0 } else { 0.0 };
        waves.into_iter().filter(|&(count, ..)| count > 0).fold(
            (1.0 - sunk, 0.0),
            |(radius, slope), (count, height, phase)| {
                let wave = multiplied(direction, count).rotate(phase);
                (radius + height * wave.x, slope - height * f32::from(count) * wave.y)
            },
        )
    }

    /// How far its end reaches past its last point.
    #[inline]
    pub fn overhang(&self) -> f32 {
        let radii = match self.stem.end {
            End::Domed if !self.continued => 1.0,
            End::Pointed if !self.continued && !self.ends_in_apex => 0.5,
            _ => 0.0,
        };
        radii * self.points[self.points.len() - 1].radius
    }

    /// How far from its axis at `point` the wood is sure to reach, towards `outward`.
    #[inline(always)]
    pub fn reach(&self, point: &Point, outward: Vec3) -> f32 {
        let [.., before, last] = self.points else { return 0.0 };
        let narrowing =
            if self.ends_in_apex { (last.distance - point.distance) / (last.distance - before.distance) } else { 1.0 };
        // A lower bound on the cosine that takes a polygon's corners to the middles of its sides. The
        // next ring up is thinner, and may have fewer.
        let half_angle = PI / f32::from(self.style.sides_at(0.6 * point.radius));
        let direction =
            || Vec2::new(outward.dot(point.side), outward.dot(point.heading.cross(point.side))).normalize_or(Vec2::X);
        let ridge =
            if self.is_ridged(point) { self.ridge(point, direction()).0 - 0.15 * self.lobe_depth(point) } else { 1.0 };
        point.radius * ridge * narrowing.min(1.0) * (1.0 - half_angle * half_angle / 2.0)
    }
}
