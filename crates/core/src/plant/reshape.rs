//! Bending and cutting stems, so that all they carry follows.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{Anchor, Attachment, Body, End, OrganSet, Point, Stem};
use crate::{Cancel, Error};

impl Body {
    /// The rigid motion that takes what grows at `place` from one version of a stem to another.
    pub(super) fn reseating(from: (&Self, Attachment), to: (&Self, Attachment)) -> Option<Affine3A> {
        let [from, to] = [from, to].map(|(body, at)| {
            let parent = &body.stems[at.stem as usize];
            body.point_at(parent, at.place).frame(parent.mirrored)
        });
        (from != to).then(|| to.affine() * from.affine().inverse())
    }

    /// Bends the stems at `chosen`, which must rise. Lengths are kept, and children are carried along.
    ///
    /// `steer` is asked at each point but the first of each, in order and as it now lies, for the
    /// direction that it should face.
    pub fn bend(
        &mut self,
        chosen: &[u32],
        cancel: &Cancel,
        mut steer: impl FnMut(&Point) -> Vec3,
    ) -> Result<(), Error> {
        self.reshape(chosen, cancel, |points| turn_along(points, &mut steer))
    }

    /// Has `change` move the points of the stems at `chosen`, which must rise. Children are carried along.
    pub fn reshape(
        &mut self,
        chosen: &[u32],
        cancel: &Cancel,
        mut change: impl FnMut(&mut [Point]),
    ) -> Result<(), Error> {
        let (Some(&first), mut chosen) = (chosen.first(), chosen.iter().peekable()) else { return Ok(()) };
        let before = Self { stems: self.stems.clone(), points: self.points.clone(), ..Self::default() };
        let mut moved = vec![false; self.stems.len()];
        for index in first as usize..self.stems.len() {
            cancel.check()?;
            let stem = self.stems[index];
            let seat = stem.parent.filter(|at| moved[at.stem as usize]);
            let carried = seat.and_then(|at| Self::reseating((&before, at), (self, at)));
            let points = &mut self.points[stem.points()];
            if let Some(motion) = carried {
                points.iter_mut().for_each(|point| *point = point.moved(motion, 1.0));
            }
            let bent = chosen.next_if_eq(&&(index as u32)).is_some();
            if bent {
                change(points);
            }
            moved[index] = bent || carried.is_some();
        }
        Ok(())
    }

    /// Gives a pointed stem a point at its last side branch, if only its tip lies beyond that. It can then be thick
    /// enough to hold the branch, and still end thin.
    pub fn free_tips(&mut self) {
        let mut last_seats = vec![0f32; self.stems.len()];
        for at in self.stems.iter().filter_map(|stem| stem.parent) {
            last_seats[at.stem as usize] = last_seats[at.stem as usize].max(at.place);
        }
        let mut points = Vec::with_capacity(self.points.len() + self.stems.len() / 4);
        for (index, place) in last_seats.into_iter().enumerate() {
            let (stem, first) = (self.stems[index], points.len());
            let [start @ .., before, tip] = self.points_of(&stem) else { continue };
            let crowded = stem.end == End::Pointed && place < 0.995 && place * tip.distance > before.distance;
            points.extend_from_slice(start);
            points.push(*before);
            points.extend(crowded.then(|| self.point_at(&stem, place)));
            points.push(*tip);
            self.stems[index] = Stem { first_point: first as u32, point_count: (points.len() - first) as u32, ..stem };
        }
        self.points = points;
    }

    /// The body with each stem cut to a share of its length. At zero a stem is gone, and so is all
    /// that grew beyond a cut. `trim` may then change a cut stem, given the radius that its tip had.
    #[must_use]
    pub fn cut(&self, shares: &[f32], trim: impl Fn(&mut Stem, &mut [Point], f32)) -> Self {
        let mut kept = Self { styles: self.styles.clone(), ..Self::default() };
        let mut moved_to: Vec<Option<u32>> = Vec::with_capacity(self.stems.len());
        let mut thinned: Vec<bool> = Vec::with_capacity(self.stems.len());
        let reseat = |moved_to: &[Option<u32>], stem: u32, place: f32| {
            let share = shares[stem as usize];
            // What lay exactly at a cut would become a fork.
            moved_to[stem as usize]
                .filter(|_| share >= 1.0 || place < share)
                .map(|stem| Attachment { stem, place: place / share })
        };
        for (stem, &share) in self.stems.iter().zip(shares) {
            let parent = stem.parent.map(|at| reseat(&moved_to, at.stem, at.place));
            let survives = share > 0.0 && parent != Some(None);
            moved_to.push(survives.then_some(kept.stems.len() as u32));
            if !survives {
                continue;
            }
            // A child on a part that `trim` has thinned gets as much thinner.
            let radius_at = |body: &Self, at: Attachment| body.point_at(&body.stems[at.stem as usize], at.place).radius;
            let seats = stem.parent.zip(parent.flatten()).filter(|(_, new)| thinned[new.stem as usize]);
            let thinning = seats.map_or(1.0, |(old, new)| (radius_at(&kept, new) / radius_at(self, old)).min(1.0));
            let thin = |point: &Point| Point { radius: point.radius * thinning, ..*point };
            thinned.push(share < 1.0 || thinning < 1.0);
            let (mut stem, first, points) =
                (Stem { parent: parent.flatten(), ..*stem }, kept.points.len(), self.points_of(stem));
            if share >= 1.0 {
                kept.push(stem, points.iter().map(thin));
                continue;
            }
            let (tip, old_tip) = (self.point_at(&stem, share), self.tip_of(&stem).radius);
            let before_cut = points.partition_point(|point| point.distance < 0.999 * tip.distance).max(1);
            stem.point_count = before_cut as u32 + 1;
            kept.push(stem, points[..before_cut].iter().chain([&tip]).map(thin));
            if let Some(stem) = kept.stems.last_mut() {
                trim(stem, &mut kept.points[first..], old_tip);
            }
        }
        let surviving = |anchor: &Anchor| {
            reseat(&moved_to, anchor.stem, anchor.place).map(|at| Anchor { stem: at.stem, place: at.place, ..*anchor })
        };
        let sifted = |set: &OrganSet| OrganSet {
            anchors: Arc::new(set.anchors.iter().filter_map(surviving).collect()),
            ..set.clone()
        };
        kept.organs = self.organs.iter().map(sifted).collect();
        kept
    }
}

/// Turns each point as `steer` asks, and with it the rest of the stem.
fn turn_along(points: &mut [Point], mut steer: impl FnMut(&Point) -> Vec3) {
    let (mut turn, mut was, mut now) = (Quat::IDENTITY, points[0].position, points[0].position);
    for point in &mut points[1..] {
        let (step, heading) = (point.position - was, turn * point.heading);
        let wanted = steer(&Point { position: now + turn * step, heading, side: turn * point.side, ..*point })
            .normalize_or(heading);
        // The shortest arc, without the library's dead zone, in which many small turns would be lost.
        let arc = heading.cross(wanted).extend(1.0 + heading.dot(wanted)).normalize_or(Quat::IDENTITY.into());
        let turned = (Quat::from_vec4(arc) * turn).normalize();
        (was, now) = (point.position, now + (turn + turned).normalize() * step);
        (point.position, point.heading, point.side, turn) = (now, turned * point.heading, turned * point.side, turned);
    }
}
