use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use rayon::prelude::*;
use spinney_core::plant::{Anchor, Body, OrganSet, Part, Reliance, Surroundings};
use spinney_core::{Cancel, Color, Error, Field, Frame, Key, Organ, Plant, Primitive, Shade, Site, Tint, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::phyllotaxis::{COUNTED, Order, Phyllotaxis};
use crate::stems::{Stems, tip_sites};
use crate::{canopy, growth};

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

/// Organs that one thread places at a time.
const BATCH: usize = 512;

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

/// The organs of one stem.
struct Row {
    stem: u32,
    count: u64,
    /// The share of the stem's length from one node to the next.
    spacing: f32,
    /// Whether one stands on the very tip, which no other stem continues.
    free_tip: bool,
}

/// Where one organ sits.
#[derive(Clone, Copy)]
struct Seat {
    stem: u32,
    frame: Frame,
    around: f32,
    terminal: bool,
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

        let (seats, sites) = self.seats(body, &rows)?;
        let sizes = p.size.sample(&sites);
        let shade = self.in_canopy.then(|| {
            let area = Primitive::shading_area(&p.leaf.variants[0]);
            canopy::shade(
                &sites.iter().zip(&sizes).map(|(site, size)| (site.position, area * size * size)).collect::<Vec<_>>(),
                around.instances,
            )
        });
        let batches = seats.par_chunks(BATCH).zip(sites.par_chunks(BATCH)).zip(sizes.par_chunks(BATCH));
        let batches = batches.map(|((seats, sites), sizes)| {
            self.cancel.check().map(|()| self.anchors(seats, sites, sizes, shade.as_ref()))
        });
        let mut by_variant = vec![Vec::with_capacity(sites.len() / sets.len()); sets.len()];
        for (anchor, site) in batches.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().zip(&sites) {
            by_variant[(self.key.with(site.key.0).with(1).unit() * sets.len() as f32) as usize].push(anchor);
        }
        sets.iter_mut().zip(by_variant).for_each(|(set, anchors)| set.anchors = Arc::new(anchors));
        body.organs.extend(sets);

        if let Some(shade) = shade.filter(|_| p.occlusion > 0.0 && !sites.is_empty()) {
            let darkened = |place| 1.0 - 0.5 * p.occlusion * (1.0 - (shade.at(place).0 / 0.7).min(1.0));
            body.points
                .par_iter_mut()
                .with_min_len(8 * BATCH)
                .for_each(|point| point.brightness *= darkened(point.position));
        }
        Ok(())
    }

    fn rows(&self, body: &Body) -> Vec<Row> {
        let (p, together, beyond) = (self.params, self.pattern.together, body.generations_beyond());
        let (chosen, wanted, bare) = demand(p, body);
        let row = |at: usize| {
            let (stem, free_tip) = (chosen[at], beyond[chosen[at] as usize] == 0);
            if p.amount == Amount::Tips {
                return Row { stem, count: free_tip.into(), spacing: 0.0, free_tip };
            }
            let nodes =
                self.key.with(body.stems[stem as usize].key.0).with(0).round(wanted[at] * self.share / together as f32);
            Row {
                stem,
                count: nodes.saturating_mul(together.into()),
                spacing: (1.0 - bare[at]) / nodes as f32,
                free_tip,
            }
        };
        (0..chosen.len()).map(row).filter(|row| row.count > 0).collect()
    }

    /// Every organ that `chance` leaves, and what fields see there.
    fn seats(&self, body: &Body, rows: &[Row]) -> Result<(Vec<Seat>, Vec<Site>), Error> {
        let each = rows.iter().flat_map(|row| (0..row.count).map(move |index| (row, index)));
        let (mut seats, mut sites) = (Vec::new(), Vec::new());
        let seat = |(row, index): (&Row, u64)| {
            let stem = &body.stems[row.stem as usize];
            let (node, around) = self.pattern.seat(self.key.with(stem.key.0), index);
            let place = (1.0 - (node as f32 + if row.free_tip { 0.0 } else { 0.5 }) * row.spacing).max(0.0);
            let (point, alone) =
                (body.point_at(stem, place), self.pattern.together == 1 && self.params.amount != Amount::Tips);
            let seat = Seat {
                stem: row.stem,
                frame: point.frame(stem.mirrored),
                around,
                terminal: row.free_tip && index == 0 && alone,
            };
            (seat, Site { key: stem.key.with(index), ..stem.site(&point, place) })
        };
        Vec::from_iter(each).into_par_iter().with_min_len(BATCH).map(seat).unzip_into_vecs(&mut seats, &mut sites);
        self.cancel.check()?;
        if self.params.chance.as_constant() == Some(1.0) {
            return Ok((seats, sites));
        }
        let chances = self.params.chance.sample(&sites);
        Ok(seats
            .into_iter()
            .zip(sites)
            .zip(chances)
            .filter(|((_, site), chance)| self.key.with(site.key.0).unit() < *chance)
            .map(|(kept, _)| kept)
            .unzip())
    }

    fn anchors(&self, seats: &[Seat], sites: &[Site], sizes: &[f32], shade: Option<&Shade>) -> Vec<Anchor> {
        let (p, tint_color) = (self.params, self.params.tint_color.linear());
        let [angle, droop, face_light, roll, tint] =
            [&p.angle, &p.droop, &p.face_light, &p.roll, &p.tint].map(|field| field.sample(sites));
        let anchor = |(at, seat): (usize, &Seat)| {
            let (brightness, outward) = shade.map_or((1.0, Vec3::Y), |shade| canopy::light(shade, seat.frame.origin));
            let to_stem = seat.frame.axes().transpose();
            let (up, light, outward) = (to_stem.y_axis, to_stem * self.light, to_stem * outward);

            let tilt = if seat.terminal { angle[at] / 4.0 } else { angle[at] };
            let ((out, along), (sine, cosine)) = (libm::sincosf(tilt.to_radians()), libm::sincosf(seat.around));
            let radial = Vec3::new(cosine, 0.0, -sine);
            let (grown, grown_face) = (radial * out + Vec3::Y * along, Vec3::Y * out - radial * along);
            // A leaf can only face the light as far as it lies across it.
            let midrib = (grown - light * (grown.dot(light) * face_light[at]) - up * droop[at]).normalize_or(grown);
            let face = grown_face.lerp(light, face_light[at]).lerp(outward, p.face_out);
            let side = midrib.cross(face).try_normalize().unwrap_or_else(|| midrib.any_orthonormal_vector());
            let mut rotation = Quat::from_mat3(&Mat3::from_cols(side, midrib, side.cross(midrib))).normalize();
            if roll[at] != 0.0 {
                rotation *= Quat::from_rotation_y(roll[at].to_radians());
            }
            Anchor {
                rotation,
                stem: seat.stem,
                place: sites[at].along_stem,
                scale: sizes[at],
                tint: Tint::NONE.times(Vec3::ONE.lerp(tint_color, tint[at]) * (1.0 - p.occlusion * (1.0 - brightness))),
                outward: rotation.inverse() * outward * p.bend_normals,
            }
        };
        seats.iter().enumerate().map(anchor).collect()
    }
}

/// The stems that bear organs, how many each would have by `density`, and the share of each that is bare.
fn demand(p: &Params, body: &Body) -> (Vec<u32>, Vec<f32>, Vec<f32>) {
    let chosen = p.stems.within(p.levels, body);
    let tips = tip_sites(body, &chosen);
    let (density, bare) = (p.density.sample(&tips), p.bare.sample(&tips));
    let wanted = |at: usize| density[at] * (1.0 - bare[at]) * body.tip_of(&body.stems[chosen[at] as usize]).distance;
    let wanted = (0..chosen.len()).map(wanted).collect();
    (chosen, wanted, bare)
}
