use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use spinney_core::plant::{Body, End, Instance, Point, Reliance, Stem};
use spinney_core::{Curve, Field, Key, Organ, Plant};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, choice, node};

use crate::canopy;
use crate::stems::{Stems, point_sites, tip_sites};
use crate::volume::Volume;

choice!(
    enum By {
        Envelope = "envelope",
        Box = "box",
        Mesh = "mesh",
        Shade = "shade",
        Chance = "chance",
        Ground = "ground",
    }
);

const CUTTING: [By; 4] = [By::Envelope, By::Box, By::Mesh, By::Ground];

node! {
    /// Cuts stems back to a shape, or removes whole ones by shade or by chance. All that grew beyond a cut goes too,
    /// leaves included, so prune before the foliage.
    prune(Shaping, "scissors") -> WireType::Plant {
        /// The plant to prune.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// A closed mesh to cut back to, standing where the plant does.
        mesh: Option<Arc<Organ>> = Param::pin(WireType::Organ).when("by", &[By::Mesh]),
        /// Which stems may be cut.
        stems: Stems = Param::choice(Stems::Newest),
        /// What decides.
        by: By = Param::choice(By::Envelope).featured(),
        /// The crown's outline: its share of `radius`, from `bottom` to `top`.
        envelope: Curve = Param::curve(&[[0.0, 0.6], [0.3, 1.0], [0.8, 0.65], [1.0, 0.1]]).when("by", &[By::Envelope]),
        /// The crown's greatest radius. Wire in noise for billows.
        radius: Field = Param::per_point(4.0, 0.0).unit(Unit::Metres).range(0.0, 1e4).slider(0.1, 15.0).featured().when("by", &[By::Envelope]),
        /// The height of the crown's underside, or of the ground.
        bottom: Field = Param::per_point(0.0, 0.0).unit(Unit::Metres).range(-1e4, 1e4).slider(0.0, 10.0).when("by", &[By::Envelope, By::Ground]),
        /// The height of its top.
        top: Field = Param::per_point(9.0, 0.0).unit(Unit::Metres).range(-1e4, 1e4).slider(0.0, 35.0).when("by", &[By::Envelope]),
        /// The box's width, height and depth. It stands on the origin.
        size: Vec3 = Param::vector([4.0, 5.0, 4.0]).unit(Unit::Metres).range(0.0, 1e4).slider(0.0, 10.0).when("by", &[By::Box]).handle(Handle::Size),
        /// A stem is shed if no tip that it carries sees this share of the sky.
        least_light: Field = Param::per_stem(0.3, 0.1).range(0.0, 1.0).featured().when("by", &[By::Shade]),
        /// The width of the foliage that each metre of these stems shades with.
        leafiness: f32 = Param::number(0.4).unit(Unit::Metres).range(0.0, 100.0).slider(0.0, 2.0).when("by", &[By::Shade]),
        /// The chance that a stem with a free tip is removed.
        chance: Field = Param::per_stem(0.2, 0.0).range(0.0, 1.0).featured().when("by", &[By::Chance]),
        /// How a cut stem ends. A pointed one also tapers as if it had grown so.
        end: End = Param::choice(End::Pointed).when("by", &CUTTING),
    }
}

/// A stem that would be left with less than this share of its length is removed.
const STUB: f32 = 0.12;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let volume = match (p.by, &p.mesh) {
        (By::Mesh, Some(mesh)) => Some(Volume::of(&mesh.variants[0], call.cancel())?),
        (By::Mesh, None) => return Err(Failure::new("wire an Organ, such as a mesh node's, into `mesh`")),
        _ => None,
    };
    let reliance = match p.by {
        By::Envelope | By::Box | By::Mesh => Reliance::Position,
        By::Ground => p.bottom.reliance().max(Reliance::Vertical),
        By::Shade => p.least_light.reliance().max(Reliance::Vertical),
        By::Chance => p.chance.reliance(),
    };
    let key = if p.by == By::Chance { call.key() } else { Key(0) };
    let plant = p.plant.changed(reliance, |body, around| {
        let mut chosen = p.stems.of(body);
        chosen.retain(|&index| !body.style_of(&body.stems[index as usize]).spared);
        let kept = if CUTTING.contains(&p.by) {
            cut_back(p, body, &chosen, volume.as_ref())
        } else {
            shed(p, body, &chosen, around.instances, key)
        };
        let mut shares = vec![1.0; body.stems.len()];
        chosen.iter().zip(kept).for_each(|(&index, share)| shares[index as usize] = share);
        *body = body.cut(&shares, |stem, points, old_tip| finish(stem, points, old_tip, p.end));
        Ok(())
    })?;
    Ok(Arc::new(plant))
}

/// The share of each chosen stem that lies before it first leaves the shape. It may start outside, as limbs do under a crown.
fn cut_back(p: &Params, body: &Body, chosen: &[u32], volume: Option<&Volume>) -> Vec<f32> {
    let sites = point_sites(body, chosen);
    let [radius, bottom, top] = [&p.radius, &p.bottom, &p.top].map(|field| field.sample(&sites));
    let inside = |at: usize, place: Vec3| match (p.by, volume) {
        (_, Some(volume)) => volume.holds(place),
        (By::Box, _) => (place - Vec3::Y * p.size.y / 2.0).abs().cmple(p.size / 2.0).all(),
        (By::Ground, _) => place.y >= bottom[at],
        _ => {
            let share = (place.y - bottom[at]) / (top[at] - bottom[at]);
            (0.0..=1.0).contains(&share) && place.xz().length() <= radius[at] * p.envelope.at(share)
        }
    };
    let mut first = 0;
    let share_of = |stem: &Stem| {
        let own = first..first + stem.point_count as usize;
        first = own.end;
        let entered = own.clone().find(|&at| inside(at, sites[at].position))?;
        let Some(left) = (entered..own.end).find(|&at| !inside(at, sites[at].position)) else { return Some(1.0) };
        let (from, to) = (&sites[left - 1], &sites[left]);
        let halve = |within: f32, step: u8| {
            let further = within + 1.0 / f32::from(1u16 << step);
            if inside(left, from.position.lerp(to.position, further)) { further } else { within }
        };
        let share = from.along_stem + (to.along_stem - from.along_stem) * (1..=8).fold(0.0, halve);
        Some(if stem.parent.is_some() && share < STUB { 0.0 } else { share })
    };
    let shares: Vec<Option<f32>> = chosen.iter().map(|&index| &body.stems[index as usize]).map(share_of).collect();
    // One that never enters stays only to carry what does, or as the plant's trunk.
    let carries = best_carried(body, chosen, shares.iter().map(|share| share.unwrap_or(0.0)));
    let kept = |(&index, share): (&u32, Option<f32>)| {
        share.unwrap_or(f32::from(carries[index as usize] > 0.0 || body.stems[index as usize].parent.is_none()))
    };
    chosen.iter().zip(shares).map(kept).collect()
}

/// For each stem of the body, the greatest score of the chosen stems that it is or carries.
fn best_carried(body: &Body, chosen: &[u32], scores: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut best = vec![0f32; body.stems.len()];
    chosen.iter().zip(scores).for_each(|(&index, score)| best[index as usize] = score);
    for (index, at) in body.stems.iter().enumerate().rev().filter_map(|(index, stem)| Some((index, stem.parent?))) {
        best[at.stem as usize] = best[at.stem as usize].max(best[index]);
    }
    best
}

/// 1 for each chosen stem that stays, and 0 for each that goes.
fn shed(p: &Params, body: &Body, chosen: &[u32], instances: &[Instance], key: Key) -> Vec<f32> {
    let tips = tip_sites(body, chosen);
    if p.by == By::Chance {
        let (beyond, chances) = (body.generations_beyond(), p.chance.sample(&tips));
        let stays = |at: usize| beyond[chosen[at] as usize] > 0 || key.with(tips[at].key.0).unit() >= chances[at];
        return (0..chosen.len()).map(|at| f32::from(stays(at))).collect();
    }
    let segments = chosen.iter().flat_map(|&index| body.points_of(&body.stems[index as usize]).windows(2));
    let foliage: Vec<(Vec3, f32)> =
        segments.map(|pair| (pair[1].position, (pair[1].distance - pair[0].distance) * p.leafiness)).collect();
    let shade = canopy::shade(foliage.iter().copied(), instances);
    let light = best_carried(body, chosen, tips.iter().map(|tip| shade.at(tip.position).0));
    chosen
        .iter()
        .zip(p.least_light.sample(&tips))
        .map(|(&index, least)| f32::from(light[index as usize] >= least))
        .collect()
}

/// Ends a stem that has been cut, whose tip had the radius `old_tip`.
pub fn finish(stem: &mut Stem, points: &mut [Point], old_tip: f32, end: End) {
    stem.end = end;
    let Point { distance: length, radius: at_cut, .. } = points[points.len() - 1];
    if end == End::Pointed {
        let lost = 1.0 - (old_tip / at_cut).min(1.0);
        points.iter_mut().for_each(|point| {
            point.radius = (point.radius * (1.0 - lost * (point.distance / length) * (point.distance / length)))
                .max(old_tip.min(at_cut))
        });
    }
}
