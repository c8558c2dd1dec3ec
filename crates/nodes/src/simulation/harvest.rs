//! From a stand to the stems of an ordinary plant.

use glam::Vec3;
use spinney_core::Frame;
use spinney_core::plant::{Attachment, Body, Point, Stem};

use super::light::Light;
use super::stand::Internode;
use super::{Habit, Stand, World};

/// Adds each shoot as a stem of old wood, and a stem of leafy wood that continues it. Only the latter are newest.
///
/// `roots` holds, for each origin, the stem that its first shoot becomes. Ids come from it and from a shoot's key, so
/// they hold from year to year.
pub fn harvest(world: &World<'_>, stand: &Stand, roots: &[Stem], body: &mut Body) {
    if stand.shoots.is_empty() {
        return;
    }
    let light = Light::cast(world, stand);
    body.points.reserve(stand.internodes.len() + 2 * stand.shoots.len());
    // For each internode, where its end has come to lie.
    let mut seats: Vec<Attachment> = Vec::with_capacity(stand.internodes.len());
    for shoot in &stand.shoots {
        let (origin, root) = (&world.origins[shoot.origin as usize], &roots[shoot.origin as usize]);
        let internodes = &stand.internodes[shoot.run()];
        let mut parent = shoot.parent.map_or(root.parent, |(_, node)| Some(seats[node as usize]));
        let mut from = shoot.parent.map_or(origin.position, |(_, node)| stand.internodes[node as usize].end);
        let (old, young) = internodes.split_at(internodes.partition_point(|internode| !internode.leafy));
        for (run, newest) in [(old, false), (young, true)].into_iter().filter(|(run, _)| !run.is_empty()) {
            let (index, first) = (body.stems.len() as u32, body.points.len());
            let named = root.child(Attachment { stem: index, place: 0.0 }, root.node, shoot.key.with(newest.into()).0);
            let stem =
                Stem { parent, order: root.order + shoot.order, point_count: run.len() as u32 + 1, newest, ..named };
            body.push(stem, points(&world.habit, &light, from, run));
            let length = body.points[body.points.len() - 1].distance;
            // A branch at the end of the old wood stays a side branch, while the shoot goes on.
            let furthest = if shoot.dead { 1.0 } else { 0.999_999 };
            let seat = |point: &Point| Attachment { stem: index, place: (point.distance / length).min(furthest) };
            seats.extend(body.points[first + 1..].iter().map(seat));
            (parent, from) = (Some(Attachment { stem: index, place: 1.0 }), run[run.len() - 1].end);
        }
    }
}

/// A point at `from`, and one at each node, where it faces halfway between the internodes that meet there.
fn points(habit: &Habit<'_>, light: &Light, from: Vec3, run: &[Internode]) -> impl Iterator<Item = Point> {
    let frame = |origin: Vec3, internode: &Internode, heading: Vec3| {
        Frame { side: internode.frame * Vec3::X, ..Frame::upright(origin) }.facing(heading)
    };
    let point = move |origin: Vec3, internode: &Internode, heading: Vec3, distance: f32| Point {
        age: internode.age + 1,
        light: (255.0 * light.at(origin)) as u8,
        ..Point::at(frame(origin, internode, heading), habit.radius(internode.load), distance)
    };
    let base = point(from, &run[0], run[0].frame * Vec3::Y, 0.0);
    let (mut last, mut distance) = (from, 0.0);
    let nodes = run.iter().enumerate().map(move |(index, internode)| {
        let next = run.get(index + 1).unwrap_or(internode);
        distance += std::mem::replace(&mut last, internode.end).distance(internode.end).max(1e-4);
        let heading = internode.frame * Vec3::Y + next.frame * Vec3::Y;
        point(internode.end, internode, heading, distance)
    });
    std::iter::once(base).chain(nodes)
}
