use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use spinney_core::plant::{Attachment, Body, Stem};
use spinney_core::{Cancel, Error, Field, Frame, Key, Material, Plant, Site, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::growth::{self, LEAST_LENGTH};
use crate::phyllotaxis::{COUNTED, Order, Phyllotaxis};
use crate::stems::{Stems, tip_sites};

choice!(
    enum Amount {
        Count = "count",
        Spacing = "spacing",
    }
);
choice!(
    enum Measure {
        Metres = "metres",
        Parent = "parent",
    }
);

node! {
    /// Side branches along stems. Near the foot of a trunk they make roots, or more trunks.
    branch(Structure, "git-branch") -> WireType::Plant {
        /// The plant that bears them.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Their surface. Unwired, they wear their parent's.
        material: Option<Arc<Material>> = Param::pin(WireType::Material).hidden(),
        /// Which stems bear them.
        stems: Stems = Param::choice(Stems::Newest).group("Where"),
        /// Whether each parent has a number of nodes, or has them a distance apart.
        amount: Amount = Param::choice(Amount::Count),
        /// Nodes on each parent. A node bears one branch, or several by `order`.
        count: Field = Param::per_stem(8.0, 0.0).range(0.0, 1e6).slider(0.0, 40.0).featured().when("amount", &[Amount::Count]),
        /// The distance from node to node.
        spacing: Field = Param::per_stem(0.4, 0.0).unit(Unit::Metres).range(0.0001, 1000.0).slider(0.02, 2.0).featured().when("amount", &[Amount::Spacing]),
        /// Where on the parent they begin, from 0 at its base to 1 at its tip.
        from: Field = Param::per_stem(0.3, 0.0).range(0.0, 1.0),
        /// Where they end.
        to: Field = Param::per_stem(0.97, 0.0).range(0.0, 1.0),
        /// How they stand around the parent: 137.5° apart, on two sides in turn, in crossed pairs, in rings, in straight rows, or singly on each of `together` even sides.
        order: Order = Param::choice(Order::Spiral).group("Pattern"),
        /// Branches at each node.
        together: u32 = Param::integer(4).range(1.0, 256.0).slider(2.0, 8.0).when("order", &COUNTED),
        /// How far their places and directions stray from that order.
        scatter: f32 = Param::number(0.3).range(0.0, 1.0),
        /// Whether `length` is in metres, or a share of the parent's length.
        measure: Measure = Param::choice(Measure::Parent).group("Shape"),
        /// Their length. Its curve along the parent draws the crown's outline.
        length: Field = Param::per_stem(0.5, 0.1).range(0.0, 1000.0).slider(0.0, 3.0).featured().along_parent(&[[0.3, 1.0], [1.0, 0.5]]),
        /// How far they point away from their parent.
        angle: Field = Param::per_stem(55.0, 10.0).unit(Unit::Degrees).range(0.0, 180.0).featured(),
        /// How far they curve back towards the way that their parent grows. Below zero they arch away.
        curvature: Field = Param::per_point(20.0, 0.0).unit(Unit::Degrees).range(-3600.0, 3600.0).slider(-120.0, 120.0),
        /// Their radius as a share of the parent's where they leave it.
        radius: Field = Param::per_point(0.45, 0.0).range(0.0, 10.0).slider(0.0, 1.0).group("Thickness"),
        /// The share of the radius that is lost by the tip.
        taper: Field = Param::per_stem(0.85, 0.0).range(0.0, 1.0),
        /// Steps along each, at which it can bend. Those that it does not need cost no triangles.
        segments: u32 = Param::integer(8).range(1.0, 1000.0).slider(1.0, 24.0),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let reliance = growth::reliance([
        &p.count,
        &p.spacing,
        &p.from,
        &p.to,
        &p.length,
        &p.angle,
        &p.curvature,
        &p.radius,
        &p.taper,
    ]);
    let pattern = Phyllotaxis::new(p.order, p.together, p.scatter);
    let branching = Branching { params: p, pattern, key: call.key(), salt: call.salt(), cancel: call.cancel() };
    Ok(Arc::new(p.plant.changed(reliance, |body, around| branching.sprout(body, around.triangles))?))
}

struct Branching<'a> {
    params: &'a Params,
    pattern: Phyllotaxis,
    key: Key,
    salt: u64,
    cancel: &'a Cancel,
}

/// Where one branch leaves its parent.
struct Bud {
    seat: Frame,
    around: f32,
    parent_length: f32,
}

/// New stems, where each starts, and what fields see there.
type Buds = (Vec<Stem>, (Vec<Bud>, Vec<Site>));

impl Branching<'_> {
    fn sprout(&self, body: &mut Body, elsewhere: f64) -> Result<(), Error> {
        let p = self.params;
        let before = elsewhere + body.triangles();
        let (mut stems, (buds, sites)) = self.buds(body, before)?;
        let [length, angle, taper] = [&p.length, &p.angle, &p.taper].map(|field| field.sample(&sites));
        let length =
            |index: usize| length[index] * if p.measure == Measure::Parent { buds[index].parent_length } else { 1.0 };
        // A curve that falls to zero leaves no stubs.
        let grown: Vec<usize> = (0..stems.len()).filter(|&index| length(index) >= LEAST_LENGTH).collect();
        stems = grown.iter().map(|&index| stems[index]).collect();

        let styled = |(stem, &index): (&Stem, &usize)| {
            body.style_of(stem).triangles(sites[index].radius * 0.5, stem.point_count.into())
        };
        limits::TRIANGLES.check(before + stems.iter().zip(&grown).map(styled).sum::<f64>(), self.lower())?;
        let [curvature, radius] = [&p.curvature, &p.radius].map(|field| self.along_each(field, &grown, &sites));

        let old = body.stems.len();
        growth::grow(body, &stems, self.cancel, |new, points| {
            let (index, first) = (grown[new], new * points.len());
            let Bud { seat, around, .. } = buds[index];
            let radial = seat.axes() * growth::tilted(std::f32::consts::FRAC_PI_2, around);
            let aimed = |tilt: f32| {
                let (out, along) = libm::sincosf(tilt.to_radians());
                (radial * out + seat.heading * along, radial * along - seat.heading * out)
            };
            // In a flat spray the side vector stays in the plane, and so the next order does too.
            let (heading, in_plane) = aimed(angle[index]);
            let across = if seat.mirrored { radial.cross(seat.heading) } else { seat.heading.cross(radial) };
            let side: Vec3 = if self.pattern.flat { in_plane } else { across };
            let (mut step, mut tilt) = (first, angle[index]);
            growth::sweep(
                points,
                Frame { heading, side, ..seat },
                length(index).min(1e4),
                |share| share,
                |place| {
                    tilt -= if step > first { curvature[step] / p.segments as f32 } else { 0.0 };
                    step += 1;
                    (aimed(tilt).0, (sites[index].radius * radius[step - 1] * (1.0 - taper[index] * place)).min(1e3))
                },
            );
            Ok(())
        })?;
        growth::age(body, old);
        Ok(())
    }

    /// A field's value at every point of the branches that are `grown`.
    fn along_each(&self, field: &Field, grown: &[usize], sites: &[Site]) -> Vec<f32> {
        let segments = self.params.segments;
        if let Some(value) = field.as_constant() {
            return vec![value; grown.len() * (segments as usize + 1)];
        }
        let along = |&index: &usize| {
            (0..=segments).map(move |step| Site { along_stem: step as f32 / segments as f32, ..sites[index] })
        };
        let batches = grown.par_chunks(256).map(|batch| field.sample(&Vec::from_iter(batch.iter().flat_map(along))));
        batches.collect::<Vec<_>>().concat()
    }

    fn lower(&self) -> &'static str {
        if self.params.amount == Amount::Count { "`count` or `segments`" } else { "`segments`, or raise `spacing`" }
    }

    fn buds(&self, body: &mut Body, before: f64) -> Result<Buds, Error> {
        let (p, parents) = (self.params, self.params.stems.of(body));
        let styles = body.restyled(&parents, |style| style.for_child(p.material.as_ref()));
        let tips = tip_sites(body, &parents);
        let [count, spacing, from, to] = [&p.count, &p.spacing, &p.from, &p.to].map(|field| field.sample(&tips));
        let nodes = |at: usize| {
            let span = (to[at] - from[at]).abs() * body.tip_of(&body.stems[parents[at] as usize]).distance;
            self.key.with(tips[at].key.0).with(0).round(if p.amount == Amount::Count {
                count[at]
            } else {
                span / spacing[at]
            })
        };
        let total = (0..parents.len()).map(|at| nodes(at) as f64).sum::<f64>() * f64::from(self.pattern.together);
        limits::TRIANGLES.check(before + total * growth::least_triangles(p.segments + 1), self.lower())?;

        let children = (0..parents.len()).flat_map(|at| {
            let nodes = nodes(at) as u32;
            (0..nodes * self.pattern.together).map(move |child| (at, nodes, child))
        });
        let bud = |(at, nodes, child): (usize, u32, u32)| {
            let (parent, key, child) = (&body.stems[parents[at] as usize], self.key.with(tips[at].key.0), child.into());
            let (node, around) = self.pattern.seat(key, child);
            let share = (node as f32 + 0.5 + 0.5 * p.scatter * key.with(child).with(1).signed()) / nodes as f32;
            // Short of the tip, where it would be a fork.
            let place = (from[at] + (to[at] - from[at]) * share).min(0.999);
            let stem = parent.child(Attachment { stem: parents[at], place }, self.salt, child);
            let stem = Stem { style: styles[parent.style as usize], point_count: p.segments + 1, ..stem };
            let (point, parent_length) = (body.point_at(parent, place), body.tip_of(parent).distance);
            (stem, (Bud { seat: point.frame(parent.mirrored), around, parent_length }, stem.site(&point, 0.0)))
        };
        Ok(Vec::from_iter(children).into_par_iter().with_min_len(1024).map(bud).unzip())
    }
}
