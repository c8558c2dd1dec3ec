//! The steps that every growing node takes: new stems, their paths, their radii.

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use spinney_core::plant::{Body, Point, Reliance, Stem, by_stem};
use spinney_core::{Cancel, Error, Field, Frame, Key, Plant, Site};
use spinney_graph::eval::Failure;

/// The thinnest and the shortest that a stem gets, so that no triangle collapses.
pub const LEAST_RADIUS: f32 = 1e-4;
pub const LEAST_LENGTH: f32 = 1e-3;

/// The points whose fields are sampled together.
const BATCH_POINTS: usize = 2048;

/// What a node that reads `fields` must know of the world around a stem.
pub fn reliance<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Reliance {
    fields.into_iter().map(Field::reliance).max().unwrap_or_default()
}

/// The same, for a setting that works against gravity unless it is zero.
pub fn reliance_on_up(amount: &Field) -> Reliance {
    amount.reliance().max(if amount.as_constant() == Some(0.0) { Reliance::Nothing } else { Reliance::Vertical })
}

/// The fewest triangles that a tube with this many points counts for.
pub fn least_triangles(points: u32) -> f64 {
    6.0 * f64::from(points)
}

/// Refuses a plant that has been scaled, by the parameter `key`, past what a float can mesh.
pub fn meshable(plant: Plant, key: &str) -> Result<Arc<Plant>, Failure> {
    let mut lengths =
        plant.parts().iter().flat_map(|part| part.body.stems.iter().map(|stem| part.body.tip_of(stem).distance));
    match lengths.find(|length| !(1e-8..=1e12).contains(length)) {
        Some(length) => {
            Err(Failure::new(format!("this `{key}` makes a stem {length:.0e} m long, which cannot be meshed")))
        }
        None => Ok(Arc::new(plant)),
    }
}

/// Makes the stems from `first` on the only newest ones. If there are none nothing changes, so that later nodes still find some.
pub fn age(body: &mut Body, first: usize) {
    if first < body.stems.len() {
        body.stems[..first].iter_mut().for_each(|stem| stem.newest = false);
    }
}

/// Adds `stems`, then has `fill` write the points of each, in parallel. It is told the stem's index in `stems`.
pub fn grow(
    body: &mut Body,
    stems: &[Stem],
    cancel: &Cancel,
    fill: impl Fn(usize, &mut [Point]) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let first_point = body.points.len();
    body.add_stems(stems.iter().copied());
    by_stem(stems, &mut body.points[first_point..], |index, points| {
        cancel.check()?;
        fill(index, points)
    })
}

/// Lays points along a path of `length` from `start`.
///
/// `place` maps an even share of the points to a share of the length, and `course` gives the
/// direction and radius there.
#[inline]
pub fn sweep(
    points: &mut [Point],
    start: Frame,
    length: f32,
    place: impl Fn(f32) -> f32,
    mut course: impl FnMut(f32) -> (Vec3, f32),
) {
    let segments = (points.len() - 1) as f32;
    let (mut frame, mut travelled) = (start, 0.0);
    for (index, point) in points.iter_mut().enumerate() {
        let place = place(index as f32 / segments);
        let (direction, radius) = course(place);
        if index > 0 {
            let turned = frame.facing(direction);
            let chord = (Vec3A::from(frame.heading) + Vec3A::from(turned.heading)).normalize_or(turned.heading.into());
            frame =
                Frame { origin: (Vec3A::from(frame.origin) + chord * (place * length - travelled)).into(), ..turned };
        }
        travelled = place * length;
        *point = Point::at(frame, radius.max(LEAST_RADIUS), travelled);
    }
}

/// Multiplies the radius of each of a stem's points by `field` there, which sees the radius of the stem's `seat`.
pub fn scale_radii(stem: &Stem, points: &mut [Point], field: &Field, factor: f32, seat: f32) {
    let length = points[points.len() - 1].distance;
    for run in points.chunks_mut(BATCH_POINTS) {
        let sites: Vec<Site> =
            run.iter().map(|point| Site { radius: seat, ..stem.site(point, point.distance / length) }).collect();
        for (point, value) in run.iter_mut().zip(field.sample(&sites)) {
            point.radius = (point.radius * value * factor).max(LEAST_RADIUS);
        }
    }
}

/// A stem's random crookedness: three bends of different lengths, the same at any number of segments.
pub struct Gnarl([Vec3; 3]);

impl Gnarl {
    /// Bends of up to about `degrees`.
    pub fn new(key: Key, degrees: f32) -> Self {
        Self([0, 1, 2].map(|bend| key.with(bend).signed3() * Vec3::new(1.0, 0.0, 1.0) * degrees.to_radians()))
    }

    /// What to add to the heading at `place`, in the axes of the stem's base. It is zero at the base.
    #[inline]
    pub fn at(&self, place: f32) -> Vec3 {
        let arch = 4.0 * place * (1.0 - place);
        self.0[0] * (0.7 * place) + self.0[1] * (0.7 * arch) + self.0[2] * (2.6 * arch * (1.0 - 2.0 * place))
    }
}

/// The direction `tilt` radians from Y, and `around` radians about it.
#[inline]
pub fn tilted(tilt: f32, around: f32) -> Vec3 {
    let ((out, up), (sine, cosine)) = (libm::sincosf(tilt), libm::sincosf(around));
    Vec3::new(out * cosine, up, -out * sine)
}
