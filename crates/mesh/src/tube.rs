//! A stem as a closed tube.
//!
//! A tube that continues another starts on its parent's last ring, vertex for vertex and with the
//! same normals. So a fork has no gap however the children differ; they pass through one another
//! only inside the wood.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};
use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use spinney_core::plant::Point;

use crate::primitive::{Size, Writer};

/// A last segment longer than this many radii narrows to a point; a shorter one gets a cap.
const SLENDER: f32 = 4.0;
/// The height of that cap, in radii.
const CAP_HEIGHT: f32 = 0.5;

/// The tube that another continues.
#[derive(Clone, Copy)]
pub struct Collar<'a> {
    pub points: &'a [Point],
    pub sides: u8,
}

pub struct Tube<'a> {
    pub points: &'a [Point],
    pub sides: u8,
    pub collar: Option<Collar<'a>>,
    /// Whether other tubes go on from its tip, which is then left open.
    pub continued: bool,
}

/// One corner of a ring.
struct Spoke {
    /// Cosine and sine of its angle.
    direction: Vec2,
    /// The share of the way round.
    around: f32,
    /// Rises and falls again by about that share, ending where it began.
    there_and_back: f32,
}

/// The corners of a ring, with the first repeated at the end for the texture's seam.
fn spokes(sides: u8) -> &'static [Spoke] {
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

/// A ring that has been written.
#[derive(Clone, Copy)]
struct Ring {
    first: u32,
    sides: u32,
}

impl Tube<'_> {
    /// Whether the last point is the apex itself, and has no ring.
    fn pointed(&self) -> bool {
        let [.., before, last] = self.points else { return false };
        !self.continued && last.distance - before.distance > SLENDER * last.radius
    }

    fn rings(&self) -> usize {
        self.points.len() - usize::from(self.pointed())
    }

    pub fn size(&self) -> Size {
        let sides = usize::from(self.sides);
        let base_sides = self.collar.map_or(sides, |collar| collar.sides.into());
        let (bands, capped, closed) =
            (self.rings() - 1, usize::from(self.collar.is_none()), usize::from(!self.continued));
        let (wall, last_sides) =
            if bands == 0 { (0, base_sides) } else { (base_sides + sides * (2 * bands - 1), sides) };
        Size {
            vertices: base_sides + 1 + bands * (sides + 1) + capped * sides + closed,
            triangles: wall + capped * (sides - 2) + closed * last_sides,
        }
    }

    /// How far from its axis at `point` the wood is sure to reach, in any direction.
    pub fn inner_radius(&self, point: &Point) -> f32 {
        let [.., before, last] = self.points else { return 0.0 };
        let narrowing =
            if self.pointed() { (last.distance - point.distance) / (last.distance - before.distance) } else { 1.0 };
        // A lower bound on the cosine that takes a polygon's corners to the middles of its sides.
        let half_angle = PI / f32::from(self.sides);
        point.radius * narrowing.min(1.0) * (1.0 - half_angle * half_angle / 2.0)
    }

    /// V runs along the stem and U around it, both in tiles. U closes on a whole number of tiles; on
    /// a stem too thin for one it runs there and back, so that twigs keep the grain's size.
    pub fn write(&self, writer: &mut Writer<'_>, base_distance: f32, tile_size: f32) {
        let tiles_around = |point: &Point| TAU * point.radius / tile_size;
        let girth = tiles_around(&self.points[self.points.len() / 2]);
        let repeats = if girth < FRAC_1_SQRT_2 { 0.0 } else { (girth + 0.5) as u32 as f32 };
        let v_at = |distance: f32| -(base_distance + distance) / tile_size;
        let mut ring = |points: &[Point], index: usize, sides: u8, distance: f32| {
            let point = &points[index];
            let (front, (outward, forward)) = (point.heading.cross(point.side), lean(points, index));
            let (folded, v) = (if repeats == 0.0 { tiles_around(point) } else { 0.0 }, v_at(distance));
            let first = writer.vertices(spokes(sides).iter().map(|spoke| {
                let radial = point.side * spoke.direction.x + front * spoke.direction.y;
                let uv = Vec2::new(spoke.around * repeats + spoke.there_and_back * folded, v);
                (point.position + radial * point.radius, radial * outward + point.heading * forward, uv)
            }));
            Ring { first, sides: sides.into() }
        };

        let base = match self.collar {
            Some(Collar { points, sides }) => ring(points, points.len() - 1, sides, 0.0),
            None => ring(self.points, 0, self.sides, 0.0),
        };
        let rings = self.rings();
        let mut upper = base;
        for index in 1..rings {
            upper = ring(self.points, index, self.sides, self.points[index].distance);
        }
        let mut lower = base;
        for _ in 1..rings {
            let next = Ring { first: lower.first + lower.sides + 1, sides: self.sides.into() };
            join(writer, lower, next);
            lower = next;
        }
        if let (false, Some(tip)) = (self.continued, self.points.last()) {
            let rise = if rings == self.points.len() { tip.radius * CAP_HEIGHT } else { 0.0 };
            let uv = Vec2::new(repeats / 2.0, v_at(tip.distance + tip.radius));
            let apex = writer.vertices([(tip.position + tip.heading * rise, tip.heading, uv)].into_iter());
            for (triangle, corner) in writer.triangles(upper.sides as usize).iter_mut().zip(upper.first..) {
                *triangle = [corner, corner + 1, apex];
            }
        }
        if self.collar.is_none() {
            cap_base(writer, &self.points[0], self.sides, tile_size);
        }
    }
}

/// A ring's normal as its outward and forward parts: a narrowing stem faces a little forward.
#[inline]
fn lean(points: &[Point], index: usize) -> (f32, f32) {
    let (before, after) = (&points[index.saturating_sub(1)], &points[(index + 1).min(points.len() - 1)]);
    let normal = Vec2::new(after.distance - before.distance, before.radius - after.radius).normalize_or(Vec2::X);
    (normal.x, normal.y)
}

/// The wall between two rings, which may differ in their number of sides.
#[inline]
fn join(writer: &mut Writer<'_>, lower: Ring, upper: Ring) {
    let triangles = writer.triangles((lower.sides + upper.sides) as usize);
    if lower.sides == upper.sides {
        for ((quad, below), above) in triangles.chunks_exact_mut(2).zip(lower.first..).zip(upper.first..) {
            quad.copy_from_slice(&[[below, below + 1, above + 1], [below, above + 1, above]]);
        }
        return;
    }
    let (mut low, mut high) = (0, 0);
    for triangle in triangles {
        let (below, above) = (lower.first + low, upper.first + high);
        // Advance along whichever ring's next side has its middle first.
        if (2 * low + 1) * upper.sides <= (2 * high + 1) * lower.sides {
            (*triangle, low) = ([below, below + 1, above], low + 1);
        } else {
            (*triangle, high) = ([below, above + 1, above], high + 1);
        }
    }
}

fn cap_base(writer: &mut Writer<'_>, base: &Point, sides: u8, tile_size: f32) {
    let front = base.heading.cross(base.side);
    let first = writer.vertices(spokes(sides)[1..].iter().map(|Spoke { direction, .. }| {
        let radial: Vec3 = base.side * direction.x + front * direction.y;
        (base.position + radial * base.radius, -base.heading, *direction * base.radius / tile_size)
    }));
    for (triangle, corner) in writer.triangles(usize::from(sides) - 2).iter_mut().zip(first + 1..) {
        *triangle = [first, corner + 1, corner];
    }
}
