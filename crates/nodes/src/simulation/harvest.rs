//! From a stand to the stems of an ordinary plant.

use std::convert::Infallible;

use glam::Vec3;
use spinney_core::Frame;
use spinney_core::plant::{Attachment, Body, Point, Stem, by_stem};

use super::light::Light;
use super::stand::{Internode, heading};
use super::{Habit, Stand, World};

/// Adds each shoot as a stem of old wood, and a stem of leafy wood that continues it. Only the latter are newest.
///
/// `roots` holds, for each origin, the stem that its first shoot becomes. Ids come from it and from a shoot's key, so
/// they hold from year to year.
pub fn harvest(world: &World<'_>, stand: &Stand, roots: &[Stem], body: &mut Body) {
    if stand.shoots.is_empty() {
        return;
    }
    let (light, runs) = rayon::join(|| Light::cast(world, stand), || runs(world, stand, roots, body));
    let (first_stem, first_point) = (body.stems.len(), body.points.len());
    body.add_stems(runs.iter().map(|run| run.stem));
    let Ok(()) = by_stem(&body.stems[first_stem..], &mut body.points[first_point..], |index, slots| {
        let laid = points(&world.habit, &light, runs[index].from, runs[index].internodes);
        slots.iter_mut().zip(laid).for_each(|(slot, point)| *slot = point);
        Ok::<_, Infallible>(())
    });
}

/// The internodes that become one stem.
struct Run<'a> {
    stem: Stem,
    from: Vec3,
    internodes: &'a [Internode],
}

/// Metres from `from` to the end of each internode.
fn distances(from: Vec3, run: &[Internode]) -> impl Iterator<Item = f32> {
    run.iter().scan((from, 0.0), |(last, distance), internode| {
        *distance += std::mem::replace(last, internode.end).distance(internode.end).max(1e-4);
        Some(*distance)
    })
}

fn runs<'a>(world: &World<'_>, stand: &'a Stand, roots: &[Stem], body: &Body) -> Vec<Run<'a>> {
    let mut runs = Vec::with_capacity(2 * stand.shoots.len());
    // For each internode, where its end has come to lie.
    let mut seats: Vec<Attachment> = Vec::with_capacity(stand.internodes.len());
    for shoot in &stand.shoots {
        let (origin, root) = (&world.origins[shoot.origin as usize], &roots[shoot.origin as usize]);
        let internodes = &stand.internodes[shoot.run()];
        let mut parent = shoot.parent.map_or(root.parent, |(_, node)| Some(seats[node as usize]));
        let mut from = shoot.parent.map_or(origin.position, |(_, node)| stand.internodes[node as usize].end);
        let (old, young) = internodes.split_at(internodes.partition_point(|internode| !internode.leafy));
        for (run, newest) in [(old, false), (young, true)].into_iter().filter(|(run, _)| !run.is_empty()) {
            let (index, first) = ((body.stems.len() + runs.len()) as u32, seats.len());
            let named = root.child(Attachment { stem: index, place: 0.0 }, root.node, shoot.key.with(newest.into()).0);
            let stem =
                Stem { parent, order: root.order + shoot.order, point_count: run.len() as u32 + 1, newest, ..named };
            runs.push(Run { stem, from, internodes: run });
            seats.extend(distances(from, run).map(|place| Attachment { stem: index, place }));
            // A branch at the end of the old wood stays a side branch, while the shoot goes on.
            let (length, furthest) = (seats[seats.len() - 1].place, if shoot.dead { 1.0 } else { 0.999_999 });
            seats[first..].iter_mut().for_each(|seat| seat.place = (seat.place / length).min(furthest));
            (parent, from) = (Some(Attachment { stem: index, place: 1.0 }), run[run.len() - 1].end);
        }
    }
    runs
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
    let base = point(from, &run[0], heading(run[0].frame), 0.0);

    let nodes = run.iter().enumerate().zip(distances(from, run)).map(move |((index, internode), distance)| {
        let next = run.get(index + 1).unwrap_or(internode);

        point(internode.end, internode, heading(internode.frame) + heading(next.frame), distance)
    });
    std::iter::once(base).chain(nodes)
}
