//! Where a side branch meets its parent: a wider ring that lies on the parent's surface and has its normals.

use std::ops::Range;

use glam::{Vec2, Vec3};
use spinney_core::plant::Point;

use super::Tube;
use super::section::spokes;
use crate::motion::Hold;

/// A branch closer than this sine to its parent's direction would need a collar too long to follow it.
const LEAST_SINE: f32 = 0.25;

/// A place on the parent's bark.
pub struct Rim {
    pub position: Vec3,
    pub normal: Vec3,
    /// How far along the child its bark is there.
    pub distance: f32,
    pub hold: Hold,
}

pub struct Collar<'a> {
    parent: Tube<'a>,
    /// On the parent's axis.
    seat: Point,
    /// The child where it leaves the parent.
    pub exit: Point,
    /// The child's first ring of its own, clear of the parent on all sides.
    pub neck: Point,
    radius: f32,
}

impl<'a> Collar<'a> {
    /// None for a twig, on which it would not show, or a stem that hardly leaves its parent.
    #[inline]
    pub fn of(child: &Tube<'a>, parent: Tube<'a>) -> Option<Self> {
        let (base, length) = (&child.points[0], child.length());
        if child.style.sides_at(base.radius) < 4 || child.style.collar == 0.0 {
            return None;
        }
        let seat = parent.body.point_at(parent.stem, child.stem.parent?.place);
        let sine = seat.heading.cross(base.heading).length();
        let radius = (base.radius * (1.0 + child.style.collar * sine * sine)).min(0.92 * seat.radius);
        // On the side that faces along the parent, the rim lies well up the child.
        let (exit, clearance) =
            (seat.radius / sine, base.radius + radius * seat.heading.dot(base.heading).abs() / sine);
        if sine < LEAST_SINE || exit + 1.3 * clearance > 0.8 * length || radius < 0.9 * base.radius {
            return None;
        }
        let [exit, neck] =
            [exit, exit + 1.1 * clearance].map(|distance| child.body.point_at(child.stem, distance / length));
        Some(Self { parent, seat, exit, neck, radius })
    }

    /// The stretch of the parent that the rim lies on.
    pub fn footprint(&self) -> Range<f32> {
        let distances = spokes(8).iter().map(|spoke| self.rim(spoke.direction).hold.distance);
        distances.fold(f32::MAX..f32::MIN, |span, distance| span.start.min(distance)..span.end.max(distance))
    }

    /// The rim on the child's side that faces `direction`.
    pub fn rim(&self, direction: Vec2) -> Rim {
        let (axis, exit) = (self.seat.heading, &self.exit);
        let across = |vector: Vec3| vector - axis * vector.dot(axis);
        let start =
            exit.position + (exit.side * direction.x + exit.heading.cross(exit.side) * direction.y) * self.radius;
        // Along the child to the parent as a cylinder; a line that misses it stops where it comes nearest.
        let (offset, along) = (across(start - self.seat.position), across(exit.heading));
        let (slant, middle) = (along.length_squared().max(LEAST_SINE * LEAST_SINE), offset.dot(along));
        let spare = middle * middle - slant * (offset.length_squared() - self.seat.radius * self.seat.radius);
        let hit = start + exit.heading * ((spare.max(0.0).sqrt() - middle) / slant);
        // Then onto the parent as it really bends and narrows.
        let place = (self.seat.distance + (hit - self.seat.position).dot(axis)) / self.parent.length();
        let level = self.parent.body.point_at(self.parent.stem, place.clamp(0.0, 1.0));
        let normal = (hit - level.position).reject_from_normalized(level.heading).normalize_or(exit.heading);
        let (position, neck) = (level.position + normal * self.parent.reach(&level, normal), &self.neck);
        let above =
            neck.position + (neck.side * direction.x + neck.heading.cross(neck.side) * direction.y) * neck.radius;
        Rim { position, normal, distance: neck.distance - position.distance(above), hold: self.parent.hold(&level) }
    }
}
