//! Chooses the points that get a ring, and the radius that each is drawn with.

use std::convert::Infallible;

use glam::Vec3;
use rayon::prelude::*;
use spinney_core::ease;
use spinney_core::plant::{Attachment, Body, Point, Stem, by_stem};

/// The height of a foot's flare, in radii.
const FLARE_HEIGHT: f32 = 4.0;
/// The radii of its parent over which a fork's child narrows to its own.
const FORK_LENGTH: f32 = 3.5;
/// In place of the radius of a point that the shape does not need.
const NO_RING: f32 = -1.0;

/// How much of the foot is left at `distance` from the base of a stem of this radius: from 1 to 0.
#[inline]
pub fn foot(distance: f32, radius: f32) -> f32 {
    let left = (1.0 - distance / (FLARE_HEIGHT * radius)).max(0.0);
    left * left * left
}

/// The body as it is drawn: with only the points that its shape needs, flared feet, and forks that
/// narrow smoothly. A stem moves by as much as straightening moved its seat, so nothing comes loose.
pub fn ringed(body: &Body) -> Body {
    let mut radii = vec![0.0; body.points.len()];
    let Ok(()) = by_stem(&body.stems, &mut radii, |index, radii| {
        choose_rings(body, &body.stems[index], radii);
        Ok::<_, Infallible>(())
    });
    let own = body.stems.par_iter().with_min_len(1024).map(|stem| {
        let rings = radii[stem.points()].iter().filter(|&&radius| radius != NO_RING).count();
        (stem.parent.map_or(Vec3::ZERO, |at| straightening(body, at, &radii)), rings as u32)
    });
    let mut own: Vec<(Vec3, u32)> = own.collect();
    for (index, stem) in body.stems.iter().enumerate() {
        let carried = stem.parent.map_or(Vec3::ZERO, |at| own[at.stem as usize].0);
        own[index].0 += carried;
    }

    let mut ringed = Body { styles: body.styles.clone(), organs: body.organs.clone(), ..Body::default() };
    ringed.add_stems(body.stems.iter().zip(&own).map(|(stem, &(_, point_count))| Stem { point_count, ..*stem }));
    let Ok(()) = by_stem(&ringed.stems, &mut ringed.points, |index, rings| {
        let (stem, shift) = (&body.stems[index], own[index].0);
        let kept = body.points_of(stem).iter().zip(&radii[stem.points()]).filter(|(_, radius)| **radius != NO_RING);
        for (ring, (point, &radius)) in rings.iter_mut().zip(kept) {
            let tint = point.tint.times(Vec3::splat(point.brightness));
            *ring = Point { position: point.position + shift, radius, tint, brightness: 1.0, ..*point };
        }
        Ok::<_, Infallible>(())
    });
    ringed
}

/// How far a seat moves when its stem runs straight from ring to ring.
fn straightening(body: &Body, at: Attachment, radii: &[f32]) -> Vec3 {
    let parent = &body.stems[at.stem as usize];
    let (points, radii) = (body.points_of(parent), &radii[parent.points()]);
    let distance = at.place * body.tip_of(parent).distance;
    let (before, after, share) = Point::span(points, distance);
    let has_ring = |index: &usize| radii[*index] != NO_RING;
    // Both ends always have one.
    let (from, to) =
        ((0..=before).rfind(has_ring).unwrap_or(before), (after..points.len()).find(has_ring).unwrap_or(after));
    if (from, to) == (before, after) {
        return Vec3::ZERO;
    }
    let straight = (distance - points[from].distance) / (points[to].distance - points[from].distance);
    points[from].position.lerp(points[to].position, straight)
        - points[before].position.lerp(points[after].position, share)
}

/// The radius of one of a stem's points, with the stem's foot.
#[inline]
fn flared(body: &Body, stem: &Stem, point: &Point) -> f32 {
    let swell = || body.style_of(stem).flare * foot(point.distance, body.points_of(stem)[0].radius);
    if stem.parent.is_none() { point.radius * (1.0 + swell()) } else { point.radius }
}

/// Gives each of a stem's points its radius, or [`NO_RING`].
fn choose_rings(body: &Body, stem: &Stem, radii: &mut [f32]) {
    let (points, style) = (body.points_of(stem), body.style_of(stem));
    radii.iter_mut().zip(points).for_each(|(radius, point)| *radius = flared(body, stem, point));
    if style.ribbon {
        return;
    }
    if let Some(parent) =
        stem.continues().map(|parent| &body.stems[parent]).filter(|parent| !body.style_of(parent).ribbon)
    {
        let start = flared(body, parent, body.tip_of(parent));
        let length = (FORK_LENGTH * start).min(body.tip_of(stem).distance);
        for (radius, point) in radii.iter_mut().zip(points) {
            *radius += (start - *radius) * (1.0 - ease(point.distance / length));
        }
    }
    let foot_height = if stem.parent.is_none() && style.flare > 0.0 { FLARE_HEIGHT * points[0].radius } else { 0.0 };
    // A thin stem has few sides, and can take as few rings.
    let allowed_turn = |distance: f32, radius: f32| {
        let coarseness = (f32::from(style.sides) / f32::from(style.sides_at(radius))).clamp(1.0, 3.0);
        style.ring_angle * if distance < foot_height { 0.5 } else { 1.0 } * coarseness
    };
    if style.ring_angle != 0.0 {
        thin_out(points, radii, allowed_turn);
    }
}

/// Keeps the ends, and each point past which the stem would have turned, narrowed or changed colour too much.
fn thin_out(points: &[Point], radii: &mut [f32], allowed_turn: impl Fn(f32, f32) -> f32) {
    let (mut kept, mut turned) = (0, points[0].heading.distance(points[1].heading));
    for at in 1..points.len() - 1 {
        let (last, point, next) = (&points[kept], &points[at], &points[at + 1]);
        let (turn, allowed) = (point.heading.distance(next.heading), allowed_turn(point.distance, radii[at]));
        let is_needed = turned + turn > allowed || radii[at + 1] < radii[kept] * (0.95 - 2.0 * allowed) || {
            let share = (point.distance - last.distance) / (next.distance - last.distance);
            let radius_error = (radii[kept] + (radii[at + 1] - radii[kept]) * share) / radii[at] - 1.0;
            let changes = |(&from, to): (&u8, u8)| f32::from(from.abs_diff(to)) > 350.0 * allowed;
            radius_error.abs() > 0.3 * allowed || last.tint.0.iter().zip(next.tint.0).any(changes)
        };
        if is_needed {
            (kept, turned) = (at, 0.0);
        } else {
            radii[at] = NO_RING;
        }
        turned += turn;
    }
}
