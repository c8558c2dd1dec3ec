//! A stem as a closed tube.
//!
//! A tube that continues another starts on its parent's last ring, vertex for vertex and with the
//! same normals. So a fork has no gap however the children differ; they pass through one another
//! only inside the wood.

mod collar;
mod section;
mod wall;

use glam::Vec2;
use spinney_core::plant::{Body, End, Point, Stem, Style};

use crate::batch::{Sink, Vertex};
use crate::motion::Hold;
pub use collar::Collar;
use section::spokes;
use wall::{Ring, Wall};

/// A twig or a tapering stem narrows to a point if its last segment is longer than this many radii.
const SLENDER: f32 = 4.0;
/// The sine and cosine of the latitude of each ring of a dome.
const DOME: [(f32, f32); 3] = [(0.423, 0.906), (0.766, 0.643), (0.951, 0.309)];

#[derive(Clone, Copy)]
pub struct Tube<'a> {
    pub body: &'a Body,
    /// Its stem's, in the body.
    pub index: u32,
    pub stem: &'a Stem,
    pub style: &'a Style,
    pub points: &'a [Point],
    /// Whether other tubes go on from its tip, which is then left open.
    pub continued: bool,
    /// Whether the last point is the apex itself, and has no ring.
    pub ends_in_apex: bool,
}

/// Whether a stem that nothing continues narrows to a point over its last segment.
#[inline]
pub fn narrows_to_apex(body: &Body, stem: &Stem) -> bool {
    let [.., before, last] = body.points_of(stem) else { return false };
    let tapers = last.radius < 0.5 * before.radius || body.style_of(stem).sides_at(before.radius) == 3;
    tapers && stem.end == End::Pointed && last.distance - before.distance > SLENDER * last.radius
}

impl<'a> Tube<'a> {
    fn length(&self) -> f32 {
        self.points[self.points.len() - 1].distance
    }

    #[inline]
    fn hold(&self, point: &Point) -> Hold {
        Hold { stem: self.index, distance: point.distance }
    }

    /// The ring at one of its points. A narrowing stem faces a little forward.
    #[inline(always)]
    fn ring(&self, index: usize) -> Ring<'a> {
        let (before, after) =
            (&self.points[index.saturating_sub(1)], &self.points[(index + 1).min(self.points.len() - 1)]);
        let lean = Vec2::new(after.distance - before.distance, before.radius - after.radius);
        Ring::new(*self, self.points[index], lean)
    }

    pub fn describe(&self, sink: &mut impl Sink, parent: Option<Self>, base_distance: f32) {
        let mut wall = Wall::new(self, base_distance);
        let mut next = 1;
        match parent {
            Some(parent) if self.stem.continues().is_some() => {
                wall.start(sink, Ring { distance: 0.0, ..parent.ring(parent.points.len() - 1) });
            }
            _ => match parent.and_then(|parent| Collar::of(self, parent)) {
                Some(collar) => {
                    wall.start_on_rim(sink, &Ring::new(*self, collar.exit, Vec2::X), |direction| collar.rim(direction));
                    wall.extend(sink, Ring::new(*self, collar.neck, Vec2::new(1.0, 0.1)));
                    let beyond = collar.neck.distance + collar.neck.radius;
                    next = self.points.partition_point(|point| point.distance < beyond).min(self.points.len() - 1);
                }
                None => {
                    let seat = |parent: Self| Some(parent.body.point_at(parent.stem, self.stem.parent?.place));
                    if parent.and_then(seat).is_none_or(|seat| seat.radius < self.points[0].radius) {
                        self.cap_base(sink);
                    }
                    wall.start(sink, self.ring(0));
                }
            },
        }
        let last = self.points.len() - 1;
        (next..last).for_each(|index| wall.extend(sink, self.ring(index)));
        self.finish(sink, wall, self.ring(last));
    }

    fn finish(&self, sink: &mut impl Sink, mut wall: Wall<'a>, last: Ring<'a>) {
        let tip = last.point;
        let beyond = |radii: f32, radius: f32| {
            let rise = radii * tip.radius;
            Point {
                position: tip.position + tip.heading * rise,
                distance: tip.distance + rise.abs(),
                radius: radius * tip.radius,
                ..tip
            }
        };
        if self.continued {
            return wall.extend(sink, last);
        }
        let apex = match self.stem.end {
            End::Pointed if self.ends_in_apex => tip,
            End::Pointed => {
                wall.extend(sink, last);
                beyond(0.5, 0.0)
            }
            End::Domed => {
                wall.extend(sink, last);
                DOME.into_iter().for_each(|(sine, cosine)| {
                    wall.extend(
                        sink,
                        Ring { sides: last.sides, ..Ring::new(*self, beyond(sine, cosine), Vec2::new(cosine, sine)) },
                    )
                });
                beyond(1.0, 0.0)
            }
            End::Broken => {
                wall.extend(sink, Ring { splintered: true, ..last });
                // The torn wood inside faces inwards and on.
                wall.start(sink, Ring { splintered: true, lean: Vec2::new(-0.6, 0.8), ..last });
                beyond(-0.3, 0.0)
            }
        };
        wall.close(sink, &apex, self.hold(&apex));
    }

    fn cap_base(&self, sink: &mut impl Sink) {
        let ring = self.ring(0);
        let (base, spokes, sides) = (ring.point, spokes(ring.sides), u32::from(ring.sides));
        // The middle, and then the rim: a lobed foot is not convex.
        let middle = sink.vertices(spokes.len(), self.hold(&base), |index| {
            let (position, direction) = if index == 0 {
                (base.position, Vec2::ZERO)
            } else {
                (ring.corner(&spokes[index]).0, spokes[index].direction)
            };
            Vertex {
                position,
                normal: -base.heading,
                uv: direction * base.radius / self.style.material.tile_size,
                tint: base.tint,
            }
        });
        sink.triangles(spokes.len() - 1, |index| [middle, middle + 1 + (index + 1) % sides, middle + 1 + index]);
    }
}
