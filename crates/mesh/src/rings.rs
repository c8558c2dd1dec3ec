//! Chooses the points that get a ring, and the radius that each is drawn with.

use glam::Vec3;
use spinney_core::plant::{Body, Point, Stem};

/// The height of a foot's flare, in radii.
const FLARE_HEIGHT: f32 = 4.0;
/// The radii of its parent over which a fork's child narrows to its own.
const FORK_LENGTH: f32 = 3.5;

/// How much of the foot is left at `distance` from the base of a stem of this radius: from 1 to 0.
#[inline]
pub fn foot(distance: f32, radius: f32) -> f32 {
    let left = (1.0 - distance / (FLARE_HEIGHT * radius)).max(0.0);
    left * left * left
}

/// The body as it is drawn: with only the points that its shape needs, flared feet, and forks that
/// narrow smoothly. A stem moves by as much as straightening moved its seat, so nothing comes loose.
pub fn ringed(body: &Body) -> Body {
    let mut ringed = Body { styles: body.styles.clone(), organs: body.organs.clone(), ..Body::default() };
    ringed.stems.reserve(body.stems.len());
    ringed.points.reserve(body.points.len());
    let (mut drawn, mut kept) = (Vec::new(), Vec::new());
    for stem in &body.stems {
        let (points, style) = (body.points_of(stem), body.style_of(stem));
        let seat = |body: &Body| stem.parent.map(|at| body.point_at(&body.stems[at.stem as usize], at.place));
        let seat = seat(&ringed).zip(seat(body));
        let shift = seat.map_or(Vec3::ZERO, |(new, old)| new.position - old.position);
        let fork = seat.filter(|_| {
            !style.ribbon && stem.continues().is_some_and(|parent| !body.style_of(&body.stems[parent]).ribbon)
        });
        let (flare, length) = (if stem.parent.is_none() { style.flare } else { 0.0 }, body.tip_of(stem).distance);

        drawn.clear();
        drawn.extend(points.iter().map(|point| {
            let mut radius = point.radius * (1.0 + flare * foot(point.distance, points[0].radius));
            if let Some((parent, _)) = fork {
                let share = (point.distance / (FORK_LENGTH * parent.radius).min(length)).min(1.0);
                radius += (parent.radius - radius) * (1.0 - share * share * (3.0 - 2.0 * share));
            }
            Point { position: point.position + shift, radius, ..*point }
        }));
        if style.ribbon || style.ring_angle == 0.0 {
            ringed.push(*stem, drawn.iter().map(darkened));
            continue;
        }
        // A thin stem has few sides, and can take as few rings.
        let allowed_turn = |point: &Point| {
            let on_foot = flare > 0.0 && point.distance < FLARE_HEIGHT * points[0].radius;
            style.ring_angle
                * if on_foot { 0.5 } else { 1.0 }
                * (f32::from(style.sides) / f32::from(style.sides_at(point.radius))).clamp(1.0, 3.0)
        };
        thin_out(&drawn, allowed_turn, &mut kept);
        ringed.push(Stem { point_count: kept.len() as u32, ..*stem }, kept.iter().map(darkened));
    }
    ringed
}

fn darkened(point: &Point) -> Point {
    Point { tint: point.tint.times(Vec3::splat(point.brightness)), brightness: 1.0, ..*point }
}

/// Keeps the ends, and each point past which the stem would have turned, narrowed or changed colour too much.
fn thin_out(points: &[Point], allowed_turn: impl Fn(&Point) -> f32, kept: &mut Vec<Point>) {
    kept.clear();
    kept.push(points[0]);
    let (mut last, mut turned) = (points[0], points[0].heading.distance(points[1].heading));
    for (point, next) in points[1..].iter().zip(&points[2..]) {
        let (turn, allowed) = (point.heading.distance(next.heading), allowed_turn(point));
        let share = (point.distance - last.distance) / (next.distance - last.distance);
        let radius_error = (last.radius + (next.radius - last.radius) * share) / point.radius - 1.0;
        let recoloured =
            last.tint.0.iter().zip(next.tint.0).any(|(&from, to)| f32::from(from.abs_diff(to)) > 350.0 * allowed);
        let much_thinner = next.radius < last.radius * (0.95 - 2.0 * allowed);
        if turned + turn > allowed || radius_error.abs() > 0.3 * allowed || recoloured || much_thinner {
            kept.push(*point);
            (last, turned) = (*point, 0.0);
        }
        turned += turn;
    }
    kept.push(points[points.len() - 1]);
}
