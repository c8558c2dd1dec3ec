//! Spends a budget of joints on a body: first where one moves the most wood the furthest.

mod clips;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Quat, Vec3};
use spinney_core::plant::{Body, Stem};
use spinney_core::{Joint, Key, Rig, Rigging, Similarity};

use crate::motion::Extents;
use crate::motion::bands::{Band, Bands, on_rings, widest_free, with_rings};
use crate::stems::Stems;
use clips::Role;

/// Joint 0 stands still. Joint 1 grows the stems that stand alone and got no joint of their own.
const FIRST_JOINT: usize = 2;
/// A stem is halved by joints at most this often.
const HALVINGS: u32 = 3;

/// A joint that might be made: at the base of a stem, or at a share of its length.
#[derive(Clone, Copy)]
struct Candidate {
    worth: f32,
    stem: u32,
    place: f32,
    /// The share of the stem within which its band may lie, to either side.
    leeway: f32,
}

/// A joint that has found room.
struct Placed {
    band: Band,
    /// Metres along the stem.
    pivot: f32,
    at_base: bool,
}

/// `body`, which has its rings chosen, with the further rings that its joints need; their bands; and the rig.
pub fn rigged(body: &Body, rigging: Rigging) -> (Body, Bands, Rig) {
    let (extents, budget) = (Extents::of(body), rigging.joints as usize - FIRST_JOINT);
    // Some find no room for a band.
    let candidates = candidates(body, &extents, 2 * budget);
    let stems = Stems::of(body);
    let taken = taken(&stems, candidates.iter().map(|candidate| candidate.stem));
    let placed = candidates.iter().filter_map(|candidate| band(&stems, candidate, &taken[&candidate.stem]));
    let mut placed: Vec<Placed> = placed.take(budget).collect();
    placed.sort_by(|Placed { band: a, .. }, Placed { band: b, .. }| {
        a.stem.cmp(&b.stem).then(a.span.start.total_cmp(&b.span.start))
    });

    let spans: Vec<Band> = placed.iter().map(|placed| placed.band.clone()).collect();
    let ringed = with_rings(body, &spans);
    let bands = Bands::new(body, spans, FIRST_JOINT, 1);
    let (joints, roles) = hierarchy(&stems, &extents, &placed, &bands);
    let mut rig = Rig { joints, clips: Vec::new() };
    let grow = rigging.grow.map(|(seconds, fold)| clips::grow(&rig, &roles, seconds, fold));
    let sway = rigging.sway.map(|(seconds, angle)| clips::sway(&rig, &roles, seconds, angle));
    rig.clips.extend(grow.into_iter().chain(sway));
    (ringed, bands, rig)
}

/// The best `count`, best first. No stem's base is worth less than anything that it carries.
fn candidates(body: &Body, extents: &Extents, count: usize) -> Vec<Candidate> {
    let carried = body.carried_lengths();
    let keep_best = |all: &mut Vec<Candidate>| {
        let better = |a: &Candidate, b: &Candidate| {
            b.worth.total_cmp(&a.worth).then(a.stem.cmp(&b.stem)).then(a.place.total_cmp(&b.place))
        };
        if all.len() > count {
            all.select_nth_unstable_by(count, better);
            all.truncate(count);
        }
        all.sort_by(better);
    };
    let base = |(stem, index): (&Stem, u32)| {
        let worth = carried[stem.first_point as usize] * extents.reaches[index as usize];
        (!body.style_of(stem).inert).then_some(Candidate { worth, stem: index, place: 0.0, leeway: 0.0 })
    };
    let mut all: Vec<Candidate> = body.stems.iter().zip(0..).filter_map(base).collect();
    keep_best(&mut all);
    for index in 0..all.len() {
        let (stem, reach) = (&body.stems[all[index].stem as usize], extents.reaches[all[index].stem as usize]);
        let (points, length) = (body.points_of(stem), body.tip_of(stem).distance);
        for parts in (1..=HALVINGS).map(|halvings| 1 << halvings) {
            let spacing = length / parts as f32;
            for place in (1..parts).step_by(2).map(|part| part as f32 / parts as f32) {
                let at = points.partition_point(|point| point.distance < place * length);
                if spacing > reach / 12.0 && spacing > 3.0 * points[at].radius {
                    let worth = carried[stem.first_point as usize + at] * spacing.min(reach);
                    all.push(Candidate { worth, stem: all[index].stem, place, leeway: 0.45 / (1 << HALVINGS) as f32 });
                }
            }
        }
    }
    keep_best(&mut all);
    all
}

/// For each of `wanted`, the stretches on which something is attached, by rising start.
fn taken(stems: &Stems<'_>, wanted: impl Iterator<Item = u32>) -> BTreeMap<u32, Vec<Range<f32>>> {
    let body = stems.body;
    let mut taken: BTreeMap<u32, Vec<Range<f32>>> = wanted.map(|stem| (stem, Vec::new())).collect();
    let mut is_wanted = vec![false; body.stems.len()];
    taken.keys().for_each(|&stem| is_wanted[stem as usize] = true);
    let mut take = |stem: u32, place: f32, collar: &dyn Fn() -> Option<Range<f32>>| {
        if is_wanted[stem as usize]
            && let Some(list) = taken.get_mut(&stem)
        {
            let length = body.tip_of(&body.stems[stem as usize]).distance;
            let (seat, margin) = (place * length, 1e-4 * length);
            let rim = collar().unwrap_or(seat..seat);
            let margin = margin + 0.1 * (rim.end - rim.start);
            list.push(rim.start.min(seat) - margin..rim.end.max(seat) + margin);
        }
    };
    for (index, at) in body.stems.iter().enumerate().filter_map(|(index, stem)| Some((index, stem.parent?))) {
        take(at.stem, at.place, &|| stems.collar(index).map(|collar| collar.footprint()));
    }
    for anchor in body.organs.iter().flat_map(|set| set.anchors.iter()) {
        take(anchor.stem, anchor.place, &|| None);
    }
    taken.values_mut().for_each(|list| list.sort_by(|a, b| a.start.total_cmp(&b.start)));
    taken
}

/// None if there is no room for the candidate's band.
fn band(stems: &Stems<'_>, candidate: &Candidate, taken: &[Range<f32>]) -> Option<Placed> {
    let (body, Candidate { stem: index, place, leeway, .. }) = (stems.body, *candidate);
    let stem = &body.stems[index as usize];
    let (length, radius) = (body.tip_of(stem).distance, body.points_of(stem)[0].radius);
    let placed = |span, pivot| Placed { band: Band { stem: index, span }, pivot, at_base: place == 0.0 };
    let within = |window: Range<f32>| {
        let span = on_rings(body, stem, widest_free(window, taken)?);
        Some(placed(span.clone(), span.start.midpoint(span.end)))
    };
    // A collar blends already, from its rim on the parent to its neck.
    let collar = stems.collar(index as usize);
    let clear = collar.as_ref().map_or(0.0, |collar| 1.01 * (collar.neck.distance + collar.neck.radius));
    let first_band = (4.0 * radius).clamp(0.02 * length, 0.4 * length).max(clear);
    match (collar, stem.parent) {
        _ if place > 0.0 => within(((place - leeway) * length).max(1.01 * first_band)..(place + leeway) * length),
        (_, None) => Some(placed(0.0..0.0, 0.0)),
        (Some(collar), _) => Some(placed(collar.exit.distance..collar.exit.distance, collar.exit.distance)),
        (None, _) => within(0.0..first_band),
    }
}

fn hierarchy(stems: &Stems<'_>, extents: &Extents, placed: &[Placed], bands: &Bands) -> (Vec<Joint>, Vec<Role>) {
    let body = stems.body;
    let ground = Joint { parent: None, rest: Similarity::IDENTITY, end: Vec3::ZERO };
    let mut joints = vec![ground, Joint { parent: Some(0), ..ground }];
    let mut roles = vec![Role::default(), Role { kind: clips::Kind::Trunk, ..Role::default() }];
    let leaders = leaders(body, extents);
    for (index, Placed { band: Band { stem: number, span }, pivot, at_base }) in placed.iter().enumerate() {
        let (stem, number) = (&body.stems[*number as usize], *number as usize);
        let tip = body.tip_of(stem);
        let next = placed.get(index + 1).filter(|next| next.band.stem == number as u32);
        let [point, end] =
            [*pivot, next.map_or(tip.distance, |next| next.pivot)].map(|at| body.point_at(stem, at / tip.distance));
        let frame = point.frame(false).facing(end.position - point.position);
        let is_foot = stem.parent.is_none() && span.is_empty();
        // A trunk that is sunk into the ground grows from the surface.
        let sunk = is_foot && point.position.y < 0.0 && tip.position.y > 0.0;
        let translation = if sunk { point.position.with_y(0.0) } else { point.position };
        let rest = Similarity { rotation: Quat::from_mat3(&frame.axes()).normalize(), translation, scale: 1.0 };
        joints.push(Joint { parent: Some(if is_foot { 0 } else { bands.parent_of(index) }), rest, end: end.position });

        let (whole, base) = (extents.reaches[number], body.points_of(stem)[0].position);
        let seat = stem.parent.filter(|_| *at_base && !leaders[number]);
        roles.push(Role {
            kind: match seat {
                _ if is_foot => clips::Kind::Trunk,
                Some(at) => clips::Kind::Branch(body.point_at(&body.stems[at.stem as usize], at.place).heading),
                None => clips::Kind::Onward,
            },
            key: Key(stem.id.0).with(pivot.to_bits().into()),
            path: stems.base_distance(number) + pivot,
            reach: (whole - base.distance(point.position)).max(0.1 * whole),
            suppleness: extents.suppleness(body, number),
        });
    }
    (joints, roles)
}

/// For each stem, whether it is the one that carries its parent's line on furthest.
fn leaders(body: &Body, extents: &Extents) -> Vec<bool> {
    let mut best: Vec<Option<usize>> = vec![None; body.stems.len()];
    for (index, parent) in body.stems.iter().enumerate().filter_map(|(index, stem)| Some((index, stem.continues()?))) {
        if best[parent].is_none_or(|known| extents.reaches[index] > extents.reaches[known]) {
            best[parent] = Some(index);
        }
    }
    let mut leaders = vec![false; body.stems.len()];
    best.into_iter().flatten().for_each(|index| leaders[index] = true);
    leaders
}
