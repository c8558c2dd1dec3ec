mod poses;
mod seats;

use std::sync::Arc;

use bytemuck::zeroed_vec;
use glam::Vec3;
use rayon::prelude::*;
use spinney_core::plant::{Anchor, Body, OrganSet, Part, Reliance, Surroundings};
use spinney_core::{Cancel, Color, Error, Field, Key, Organ, Plant, Primitive, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::phyllotaxis::{COUNTED, Order, Phyllotaxis};
use crate::stems::Stems;
use crate::{canopy, growth};
use seats::{Seated, batches, demand};

choice!(
    enum Amount {
        PerMetre = "per_metre",
        Total = "total",
        Tips = "tips",
    }
);

node! {
    /// Sets leaves, twig cards, flowers or fruit along stems, from the tips back. It moves no stem.
    foliage(Organs, "plant") -> WireType::Plant {
        /// The plant that bears them.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// What is placed.
        leaf: Arc<Organ> = Param::pin(WireType::Organ),
        /// Which stems bear them.
        stems: Stems = Param::choice(Stems::Newest).group("Where"),
        /// How many of the outermost levels of forks do. At 1, only stems with a free tip.
        levels: u32 = Param::integer(2).range(1.0, 1000.0).slider(1.0, 8.0),
        /// So many on each metre; so many in all, which holds a triangle budget on any seed; or one on each free tip.
        amount: Amount = Param::choice(Amount::PerMetre),
        /// How many each metre of stem bears. With a total, it only shares them out.
        density: Field = Param::per_stem(34.0, 0.0).unit(Unit::PerMetre).range(0.0, 1e6).slider(0.0, 100.0).featured().when("amount", &[Amount::PerMetre, Amount::Total]),
        /// About how many there are in all.
        total: u32 = Param::integer(3000).range(0.0, 1e7).slider(0.0, 8000.0).featured().when("amount", &[Amount::Total]),
        /// The share of each stem, from its base, that stays bare.
        bare: Field = Param::per_stem(0.1, 0.0).range(0.0, 1.0),
        /// The chance that each one is there. Wire in any field to say where they grow.
        chance: Field = Param::per_point(1.0, 0.0).range(0.0, 1.0),
        /// How they stand around the stem: 137.5° apart, on two sides in turn, in crossed pairs, in rings, in straight rows, or singly on each of `together` even sides.
        order: Order = Param::choice(Order::Spiral).group("Pattern"),
        /// How many stand together.
        together: u32 = Param::integer(2).range(1.0, 256.0).slider(2.0, 24.0).when("order", &COUNTED),
        /// How far their directions stray from that order.
        scatter: f32 = Param::number(0.0).range(0.0, 1.0),
        /// Multiplies their size.
        size: Field = Param::per_point(1.0, 0.25).range(0.001, 100.0).slider(0.1, 3.0).featured().group("Pose"),
        /// How far they point away from the stem. In a row, the one on the very tip turns a quarter as far.
        angle: Field = Param::per_point(58.0, 20.0).unit(Unit::Degrees).range(0.0, 180.0),
        /// How far they hang down.
        droop: Field = Param::per_point(0.35, 0.25).range(-10.0, 10.0).slider(0.0, 2.0),
        /// The way to the light. For a twig that a cluster will bake, use +Z.
        light: Vec3 = Param::vector([0.0, 1.0, 0.0]).range(-1e4, 1e4).slider(-1.0, 1.0),
        /// How far they turn their face to the light.
        face_light: Field = Param::per_point(0.45, 0.3).range(0.0, 1.0),
        /// How far they turn it out of the crown.
        face_out: f32 = Param::number(0.0).range(0.0, 1.0),
        /// A further turn about their own midrib.
        roll: Field = Param::per_point(0.0, 0.0).unit(Unit::Degrees).range(-180.0, 180.0),
        /// How far their normals bend out of the crown, so that it is lit as a mass. Above 0, a sheet costs twice its triangles.
        bend_normals: f32 = Param::number(0.0).range(0.0, 1.0).group("Shading"),
        /// How much the inside of the crown is darkened, and its wood half as much.
        occlusion: f32 = Param::number(0.5).range(0.0, 1.0),
        /// How much of `tint_color` each takes on.
        tint: Field = Param::per_point(0.3, 0.3).range(0.0, 1.0),
        /// Multiplies the colour of a fully tinted one.
        tint_color: Color = Param::color(Color([160, 200, 195])),
    }
}

/// Of more organs than this, an even sample casts the shade.
const MOST_SHADING: usize = 30_000;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let light = p.light.try_normalize().ok_or_else(|| Failure::new("`light` cannot be zero"))?;
    let in_canopy = p.face_out + p.bend_normals + p.occlusion > 0.0;
    let sideways = light.x != 0.0 || light.z != 0.0;
    let reliances = [
        growth::reliance([&p.density, &p.bare, &p.chance, &p.size, &p.angle, &p.roll, &p.tint]),
        growth::reliance_on_up(&p.droop),
        if sideways { Reliance::Position } else { growth::reliance_on_up(&p.face_light) },
        if in_canopy { Reliance::Vertical } else { Reliance::Nothing },
    ];
    let pattern = Phyllotaxis::new(p.order, p.together, p.scatter);
    let in_part = |part: &Part| demand(p, &part.body).1.iter().sum::<f32>() * part.instances.len() as f32;
    let share = if p.amount == Amount::Total {
        p.total as f32 / p.plant.parts().iter().map(in_part).sum::<f32>().max(1e-9)
    } else {
        1.0
    };
    let placing = Placing {
        params: p,
        share,
        pattern,
        light,
        in_canopy,
        key: call.key(),
        salt: call.salt(),
        cancel: call.cancel(),
    };
    Ok(Arc::new(
        p.plant.changed(reliances.into_iter().max().unwrap_or_default(), |body, around| placing.place(body, around))?,
    ))
}

struct Placing<'a> {
    params: &'a Params,
    /// Scales the density to meet a total.
    share: f32,
    pattern: Phyllotaxis,
    light: Vec3,
    /// Whether anything depends on the crown as a whole.
    in_canopy: bool,
    key: Key,
    salt: u64,
    cancel: &'a Cancel,
}

impl Placing<'_> {
    fn place(&self, body: &mut Body, around: Surroundings<'_>) -> Result<(), Error> {
        let p = self.params;
        let set = |shape| OrganSet {
            shape,
            bent: p.bend_normals > 0.0,
            node: self.salt,
            scale: 1.0,
            anchors: Arc::default(),
        };
        let mut sets: Vec<OrganSet> = p.leaf.variants.iter().cloned().map(set).collect();
        let rows = self.rows(body);
        let triangles = rows.iter().map(|row| row.count as f64).sum::<f64>()
            * sets.iter().map(OrganSet::triangles_each).fold(1.0, f64::max);
        let lower = if p.amount == Amount::Total { "`total`" } else { "`density` or `levels`" };
        limits::TRIANGLES.check(around.triangles + body.triangles() + triangles, lower)?;

        let seated = batches(&rows).into_par_iter().map(|batch| self.cancel.check().map(|()| self.seats(body, batch)));
        let seated = seated.collect::<Result<Vec<Seated>, Error>>()?;
        let shade = self.in_canopy.then(|| {
            let stride = seated.iter().map(|batch| batch.seats.len()).sum::<usize>().div_ceil(MOST_SHADING).max(1);
            let area = Primitive::shading_area(&p.leaf.variants[0]) * stride as f32;
            let all = seated.iter().flat_map(|batch| batch.sized_places.iter().step_by(stride));
            canopy::shade(all.map(|&(place, size)| (place, area * size * size)), around.instances)
        });

        // Each batch writes a run of its own in the list of each variant.
        let count = |variant: usize| seated.iter().map(|batch| batch.counts[variant]).sum();
        let mut lists: Vec<Vec<Anchor>> = (0..sets.len()).map(|variant| zeroed_vec(count(variant))).collect();
        let mut rests = Vec::from_iter(lists.iter_mut().map(Vec::as_mut_slice));
        let runs = Vec::from_iter(seated.iter().map(|batch| {
            Vec::from_iter(
                rests
                    .iter_mut()
                    .zip(&batch.counts)
                    .flat_map(|(rest, &count)| rest.split_off_mut(..count))
                    .map(<[_]>::iter_mut),
            )
        }));
        seated.par_iter().zip(runs).try_for_each(|(batch, mut runs)| {
            self.anchors(batch, shade.as_ref(), |variant, anchor| {
                runs[variant].next().into_iter().for_each(|slot| *slot = anchor)
            });
            self.cancel.check()
        })?;
        let is_bare = lists.iter().all(Vec::is_empty);
        sets.iter_mut().zip(lists).for_each(|(set, anchors)| set.anchors = Arc::new(anchors));
        body.organs.extend(sets);

        if let Some(shade) = shade.filter(|_| p.occlusion > 0.0 && !is_bare) {
            let darkened = |place| 1.0 - 0.5 * p.occlusion * (1.0 - (shade.at(place).0 * (1.0 / 0.7)).min(1.0));
            body.points
                .par_iter_mut()
                .with_min_len(4096)
                .for_each(|point| point.brightness *= darkened(point.position));
        }
        Ok(())
    }
}
