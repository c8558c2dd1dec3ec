//! Rings, the bands between them, and their UVs.
//!
//! V runs along the stem and U around it, both in tiles. U closes on a whole number of tiles, which
//! steps down as the stem narrows; on a stem too thin for one it runs there and back. So the grain
//! has about one size from trunk to twig, and no seam along the stem.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3A};
use spinney_core::Tint;
use spinney_core::plant::Point;

use super::Tube;
use super::collar::Rim;
use super::section::{Spoke, spokes};
use crate::batch::{Sink, Vertex};
use crate::motion::Hold;

/// How far a tile may be squeezed or stretched around a stem before the count changes.
const STRETCH: std::ops::Range<f32> = 0.6..1.6;

#[derive(Clone, Copy)]
pub struct Ring<'a> {
    /// Whose outline it has.
    pub tube: Tube<'a>,
    pub point: Point,
    /// How far along the wall it lies. On a ring borrowed from a parent, that is not its point's distance.
    pub distance: f32,
    /// Its normal's outward and forward parts, at any scale.
    pub lean: Vec2,
    pub sides: u8,
    pub splintered: bool,
    /// Whether its outline is more than a circle.
    pub is_ridged: bool,
}

impl<'a> Ring<'a> {
    #[inline(always)]
    pub fn new(tube: Tube<'a>, point: Point, lean: Vec2) -> Self {
        Self {
            tube,
            point,
            distance: point.distance,
            lean: lean.normalize_or(Vec2::X),
            sides: tube.sides_at(&point),
            splintered: false,
            is_ridged: tube.is_ridged(&point),
        }
    }

    /// The position, normal and tint of one corner.
    #[inline(always)]
    pub fn corner(&self, spoke: &Spoke) -> (Vec3, Vec3, Tint) {
        let (heading, side) = (Vec3A::from(self.point.heading), Vec3A::from(self.point.side));
        let radial = side * spoke.direction.x + heading.cross(side) * spoke.direction.y;
        let normal = radial * self.lean.x + heading * self.lean.y;
        if self.splintered || self.is_ridged {
            self.rough_corner(spoke, radial.into(), normal.into())
        } else {
            ((Vec3A::from(self.point.position) + radial * self.point.radius).into(), normal.into(), self.point.tint)
        }
    }

    #[cold]
    fn rough_corner(&self, spoke: &Spoke, radial: Vec3, normal: Vec3) -> (Vec3, Vec3, Tint) {
        let Point { position, heading, radius, tint, .. } = self.point;
        let (share, slope) = self.tube.ridge(&self.point, spoke.direction);
        let splinter = if self.splintered {
            self.tube.stem.key.with(spoke.direction.x.to_bits().into()).with(spoke.direction.y.to_bits().into()).unit()
        } else {
            0.0
        };
        let normal = (normal * share - heading.cross(radial) * (slope * self.lean.x)).normalize_or(normal);
        // Grooves are in their own shade.
        let shade = (1.0 - 2.5 * (1.0 - share)).clamp(0.4, 1.0);
        (
            position + (radial * share + heading * (2.0 * splinter * splinter)) * radius,
            normal,
            tint.times(Vec3::splat(shade)),
        )
    }
}

/// A tube's surface as it grows ring by ring.
pub struct Wall<'a> {
    base_distance: f32,
    tiles_per_metre: f32,
    /// Tiles around it; zero for there and back.
    repeats: f32,
    /// The radius without the foot's flare, which stretches the bark as it does on a tree.
    widest: f32,
    /// The last ring, unless it lies on a parent.
    ring: Option<Ring<'a>>,
    /// Its first vertex and its sides.
    rim: (u32, u32),
}

impl<'a> Wall<'a> {
    #[inline]
    pub fn new(tube: &Tube<'a>, base_distance: f32) -> Self {
        let widest =
            if tube.stem.parent.is_none() { tube.points[0].radius / (1.0 + tube.style.flare) } else { f32::MAX };
        let mut wall = Self {
            base_distance,
            tiles_per_metre: 1.0 / tube.style.material.tile_size,
            repeats: 0.0,
            widest,
            ring: None,
            rim: (0, 0),
        };
        wall.repeats = wall.repeats_for((tube.points[0].radius + tube.points[1].radius) / 2.0);
        wall
    }

    #[inline]
    fn repeats_for(&self, radius: f32) -> f32 {
        let girth = TAU * radius.min(self.widest) * self.tiles_per_metre;
        match girth / self.repeats {
            stretch if STRETCH.contains(&stretch) => self.repeats,
            _ if girth < 0.8 => 0.0,
            // A little tight, since the stem will narrow.
            _ => ((0.9 * girth + 0.5) as u32).max(1) as f32,
        }
    }

    /// The UV of a corner of `ring` that lies `distance` along the wall.
    #[inline(always)]
    fn uv(&self, ring: &Ring<'_>, spoke: &Spoke, distance: f32) -> Vec2 {
        let folded = if self.repeats == 0.0 { TAU * ring.point.radius * self.tiles_per_metre } else { 0.0 };
        Vec2::new(
            spoke.around * self.repeats + spoke.there_and_back * folded,
            -(self.base_distance + distance) * self.tiles_per_metre,
        )
    }

    #[inline(always)]
    pub fn start(&mut self, sink: &mut impl Sink, ring: Ring<'a>) {
        let spokes = spokes(ring.sides);
        let first = sink.vertices(spokes.len(), ring.tube.hold(&ring.point), |index| {
            let (position, normal, tint) = ring.corner(&spokes[index]);
            Vertex { position, normal, uv: self.uv(&ring, &spokes[index], ring.distance), tint }
        });
        (self.rim, self.ring) = ((first, ring.sides.into()), Some(ring));
    }

    /// Starts with `ring` moved, corner by corner, to where `rim` says.
    pub fn start_on_rim(&mut self, sink: &mut impl Sink, ring: &Ring<'_>, rim: impl Fn(Vec2) -> Rim) {
        let mut first = u32::MAX;
        for spoke in spokes(ring.sides) {
            let Rim { position, normal, distance, hold } = rim(spoke.direction);
            let vertex = |_| Vertex { position, normal, uv: self.uv(ring, spoke, distance), tint: ring.point.tint };
            first = first.min(sink.vertices(1, hold, vertex));
        }
        self.rim = (first, ring.sides.into());
    }

    #[inline]
    pub fn extend(&mut self, sink: &mut impl Sink, ring: Ring<'a>) {
        self.retile(sink, ring.point.radius);
        let lower = self.rim;
        self.start(sink, ring);
        join(sink, lower, self.rim);
    }

    /// Writes the last ring again with other UVs, if the band up to this radius needs them.
    #[inline]
    fn retile(&mut self, sink: &mut impl Sink, radius: f32) {
        let Some(last) = &self.ring else { return };
        let repeats = self.repeats_for((last.point.radius + radius) / 2.0);
        if repeats != self.repeats {
            let last = *last;
            self.repeats = repeats;
            self.start(sink, last);
        }
    }

    #[inline]
    pub fn close(mut self, sink: &mut impl Sink, apex: &Point, hold: Hold) {
        let radius = self.ring.map_or(0.0, |last| last.point.radius);
        self.retile(sink, radius);
        let (first, sides) = self.rim;
        let uv =
            Vec2::new(self.repeats / 2.0, -(self.base_distance + apex.distance + radius / 2.0) * self.tiles_per_metre);
        let apex =
            sink.vertices(1, hold, |_| Vertex { position: apex.position, normal: apex.heading, uv, tint: apex.tint });
        sink.triangles(sides as usize, |index| [first + index, first + index + 1, apex]);
    }
}

/// The band between two rings, each given by its first vertex and its sides, which may differ.
#[inline]
fn join(sink: &mut impl Sink, (lower, lower_sides): (u32, u32), (upper, upper_sides): (u32, u32)) {
    if lower_sides == upper_sides {
        return sink.triangles(2 * lower_sides as usize, |index| {
            let (below, above, is_second) = (lower + index / 2, upper + index / 2, index % 2);
            [below + is_second, if is_second == 1 { above + 1 } else { below + 1 }, above]
        });
    }
    let (mut low, mut high) = (0, 0);
    sink.triangles((lower_sides + upper_sides) as usize, |_| {
        let (below, above) = (lower + low, upper + high);
        // Advance along whichever ring's next side has its middle first.
        if (2 * low + 1) * upper_sides <= (2 * high + 1) * lower_sides {
            low += 1;
            [below, below + 1, above]
        } else {
            high += 1;
            [below, above + 1, above]
        }
    });
}
