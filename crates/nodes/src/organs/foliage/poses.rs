//! Turns organs to the light and darkens them in the crown, eight at a time.

use std::array::from_fn;

use glam::Vec3;
use spinney_core::lanes::{LANES, Numbers, Vectors, numbers, rotations, sin_cos};
use spinney_core::plant::Anchor;
use spinney_core::{Shade, Tint};

use super::Placing;
use super::seats::{Seat, Seated};
use crate::canopy;

impl Placing<'_> {
    /// Poses each organ of a batch, and hands it to `take` with its variant.
    pub fn anchors(&self, batch: &Seated, shade: Option<&Shade>, mut take: impl FnMut(usize, Anchor)) {
        let (p, tint_color) = (self.params, Vectors::splat(self.params.tint_color.linear()));
        let fields = [&p.angle, &p.droop, &p.face_light, &p.roll, &p.tint].map(|field| {
            let mut values = field.sample(&batch.sites);
            values.resize(values.len().next_multiple_of(LANES), 0.0);
            values
        });
        let (y, white, rolls) = (Vectors::splat(Vec3::Y), Vectors::splat(Vec3::ONE), p.roll.as_constant() != Some(0.0));
        for first in (0..batch.seats.len()).step_by(LANES) {
            // The last organ fills the lanes that are left over.
            let at = |lane: usize| (first + lane).min(batch.seats.len() - 1);
            let seats: [&Seat; LANES] = from_fn(|lane| &batch.seats[at(lane)]);
            let [angle, droop, face_light, roll, tint] =
                from_fn(|field| Numbers::from_array(fields[field].as_chunks().0[first / LANES]));
            let (side, heading) =
                (Vectors::from_fn(|lane| seats[lane].side), Vectors::from_fn(|lane| seats[lane].heading));
            let stem = [side, heading, side.cross(heading) * numbers(|lane| seats[lane].handedness)];
            let (brightness, outward) = match shade {
                Some(shade) => canopy::light(shade, Vectors::from_fn(|lane| batch.sized_places[at(lane)].0)),
                None => (Numbers::ONE, y),
            };
            let (up, light, outward) = (y.along(stem), Vectors::splat(self.light).along(stem), outward.along(stem));

            let tilt = angle * numbers(|lane| seats[lane].opening) * 1f32.to_radians();
            let ([out, along], [sine, cosine]) = (sin_cos(tilt), sin_cos(numbers(|lane| seats[lane].around)));
            let grown = Vectors([cosine * out, along, -sine * out]);
            let grown_face = Vectors([-cosine * along, out, sine * along]);
            // A leaf can only face the light as far as it lies across it.
            let midrib = (grown - light * (grown.dot(light) * face_light) - up * droop).normalize_or(grown);
            let face = grown_face.lerp(light, face_light).lerp(outward, p.face_out.into());
            let mut across = midrib.cross(face).normalize_or(midrib.any_across());
            if rolls {
                let [sine, cosine] = sin_cos(roll * 1f32.to_radians());
                across = across * cosine - across.cross(midrib) * sine;
            }
            let axes = [across, midrib, across.cross(midrib)];
            let tints = white.lerp(tint_color, tint) * (1.0 - p.occlusion * (1.0 - brightness));
            let (rotations, outward) = (rotations(axes), outward.along(axes) * p.bend_normals.into());
            for (lane, seat) in seats.iter().enumerate().take(batch.seats.len() - first) {
                let anchor = Anchor {
                    rotation: rotations[lane],
                    stem: seat.stem,
                    place: batch.sites[first + lane].along_stem,
                    scale: batch.sized_places[first + lane].1,
                    tint: Tint::NONE.times(tints.lane(lane)),
                    outward: outward.lane(lane),
                };
                take(seat.variant as usize, anchor);
            }
        }
    }
}
