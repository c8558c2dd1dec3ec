use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use spinney_core::field::Attribute;
use spinney_core::plant::{Attachment, Body, Point, Reliance, Stem};
use spinney_core::{Cancel, Error, Field, Key, Material, Plant, Site, ease, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth::{self, Gnarl, LEAST_LENGTH, LEAST_RADIUS};
use crate::stems::Stems;

node! {
    /// Forks each free tip into children, and theirs in turn, to a depth. Length, radius and angle change with each level.
    recurse_branch(Structure, "git-fork") -> WireType::Plant {
        /// The plant whose tips fork.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// The children's surface. Unwired, they wear their parent's.
        material: Option<Arc<Material>> = Param::pin(WireType::Material).hidden(),
        /// Which stems' tips fork.
        stems: Stems = Param::choice(Stems::Newest).group("Forks"),
        /// Levels of forks.
        depth: u32 = Param::integer(7).range(0.0, 100.0).slider(0.0, 10.0).featured(),
        /// Children at each fork. At 2.5, half the forks have two and half have three.
        children: Field = Param::per_stem(2.7, 0.0).range(0.0, 16.0).slider(1.0, 5.0).featured(),
        /// The length of the first level.
        length: Field = Param::per_stem(1.7, 0.4).unit(Unit::Metres).range(0.001, 1000.0).slider(0.05, 6.0).group("Size"),
        /// Each level's length as a share of the last.
        length_ratio: Field = Param::per_stem(0.75, 0.08).range(0.0, 2.0).slider(0.3, 1.2),
        /// A child's radius as a share of its parent's.
        radius_ratio: Field = Param::per_stem(0.62, 0.0).range(0.0, 1.5).slider(0.3, 1.0),
        /// The share of its radius that each child loses by its tip.
        taper: Field = Param::per_stem(0.1, 0.0).range(0.0, 1.0),
        /// How far the first level turns away from its parent.
        angle: Field = Param::per_stem(42.0, 10.0).unit(Unit::Degrees).range(0.0, 150.0).slider(0.0, 90.0).featured().group("Direction"),
        /// What each further level adds to the angle.
        angle_change: Field = Param::per_stem(-1.0, 0.0).unit(Unit::Degrees).range(-90.0, 90.0).slider(-15.0, 15.0),
        /// How far each fork is turned about its parent, from the fork before.
        roll: Field = Param::per_stem(100.0, 40.0).unit(Unit::Degrees).range(-360.0, 360.0).slider(0.0, 180.0),
        /// How much one child carries on straighter, longer and thicker than the others.
        leader: Field = Param::per_stem(0.3, 0.0).range(0.0, 1.0),
        /// How crooked each child is.
        gnarl: Field = Param::per_stem(16.0, 0.0).unit(Unit::Degrees).range(0.0, 90.0).slider(0.0, 45.0),
        /// How far each child curves up towards the sky. Below zero it droops.
        lift: Field = Param::per_stem(16.0, 0.0).unit(Unit::Degrees).range(-180.0, 180.0).slider(-45.0, 45.0),
        /// Steps along a child as thick as the stem that the forking began at. Thinner ones get fewer.
        segments: u32 = Param::integer(12).range(2.0, 256.0).slider(2.0, 24.0),
    }
}

const LOWER: &str = "`depth` or `children`";

/// A stem whose tip is about to fork, and what its line has inherited.
#[derive(Clone, Copy)]
struct Tip {
    stem: u32,
    /// The product of the length ratios so far.
    scale: f32,
    /// The turn of the last fork, in radians.
    roll: f32,
    /// The radius at the base of the stem that the forking began at.
    first_radius: f32,
}

/// The shape of one child.
struct Shoot {
    base: Point,
    /// Where it turns to, in the axes of its base.
    aim: Vec3,
    length: f32,
    radius: f32,
    taper: f32,
    gnarl: f32,
    lift: f32,
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let fields = [
        &p.children,
        &p.length,
        &p.length_ratio,
        &p.radius_ratio,
        &p.taper,
        &p.angle,
        &p.angle_change,
        &p.roll,
        &p.leader,
        &p.gnarl,
    ];
    let reliance = growth::reliance(fields).max(growth::reliance_on_up(&p.lift));
    let forking = Forking { params: p, key: call.key(), salt: call.salt(), cancel: call.cancel() };
    Ok(Arc::new(p.plant.changed(reliance, |body, around| forking.recurse(body, around.triangles))?))
}

struct Forking<'a> {
    params: &'a Params,
    key: Key,
    salt: u64,
    cancel: &'a Cancel,
}

impl Forking<'_> {
    fn recurse(&self, body: &mut Body, elsewhere: f64) -> Result<(), Error> {
        let start = |stem: u32| Tip {
            stem,
            scale: 1.0,
            roll: 0.0,
            first_radius: body.points_of(&body.stems[stem as usize])[0].radius,
        };
        let mut tips: Vec<Tip> = self.params.stems.within(1, body).into_iter().map(start).collect();
        let mut triangles = elsewhere + body.triangles();
        limits::TRIANGLES.check(triangles + self.foreseen_stems(body, &tips) * growth::least_triangles(3), LOWER)?;
        let old = body.stems.len();
        for level in 0..self.params.depth {
            tips = self.fork(body, &tips, level, &mut triangles)?;
        }
        growth::age(body, old);
        Ok(())
    }

    /// The stems that all levels will have, where `children` depends on no more than chance and order.
    fn foreseen_stems(&self, body: &Body, tips: &[Tip]) -> f64 {
        const DRAWS: u64 = 64;
        let children = &self.params.children;
        if children.reliance() != Reliance::Nothing || children.reads(Attribute::Radius) {
            return 0.0;
        }
        let tip = |draw: u64| {
            tips.get(draw as usize * tips.len() / DRAWS as usize).map_or(0, |tip| body.stems[tip.stem as usize].order)
        };
        let mean = |level: u32| {
            let site = |draw| Site {
                key: Key(draw),
                order: (tip(draw) + level) as f32,
                along_stem: 1.0,
                along_parent: 1.0,
                ..Site::default()
            };
            children.sample(&(0..DRAWS).map(site).collect::<Vec<_>>()).into_iter().map(f64::from).sum::<f64>()
                / DRAWS as f64
        };
        (0..self.params.depth).rev().fold(0.0, |beyond, level| mean(level) * (1.0 + beyond)) * tips.len() as f64
    }

    /// Grows one level, and gives its tips.
    fn fork(&self, body: &mut Body, tips: &[Tip], level: u32, triangles: &mut f64) -> Result<Vec<Tip>, Error> {
        let p = self.params;
        let styles = body.restyled(&tips.iter().map(|tip| tip.stem).collect::<Vec<_>>(), |style| {
            style.for_child(p.material.as_ref())
        });
        let parents: Vec<&Stem> = tips.iter().map(|tip| &body.stems[tip.stem as usize]).collect();
        let forks: Vec<Site> = parents.iter().map(|stem| stem.site(body.tip_of(stem), 1.0)).collect();
        let counts = p
            .children
            .sample(&forks)
            .into_iter()
            .zip(&forks)
            .map(|(count, fork)| self.key.with(fork.key.0).round(count));
        let counts: Vec<u64> = counts.collect();
        limits::TRIANGLES.check(*triangles + counts.iter().sum::<u64>() as f64 * growth::least_triangles(3), LOWER)?;

        // Each child as the index of its fork and its own index there.
        let children: Vec<(usize, u64)> =
            (0..tips.len()).flat_map(|fork| (0..counts[fork]).map(move |child| (fork, child))).collect();
        let child_of = |&(fork, child): &(usize, u64)| {
            parents[fork].child(Attachment { stem: tips[fork].stem, place: 1.0 }, self.salt, child)
        };
        let mut stems: Vec<Stem> = children.iter().map(child_of).collect();
        let sites: Vec<Site> =
            stems.iter().zip(&children).map(|(stem, &(fork, _))| stem.site(body.tip_of(parents[fork]), 0.0)).collect();
        let [roll, leader] = [&p.roll, &p.leader].map(|field| field.sample(&forks));
        let [length, length_ratio, radius_ratio, taper, angle, angle_change, gnarl, lift] =
            [&p.length, &p.length_ratio, &p.radius_ratio, &p.taper, &p.angle, &p.angle_change, &p.gnarl, &p.lift]
                .map(|field| field.sample(&sites));

        let (mut shoots, mut next) = (Vec::with_capacity(stems.len()), Vec::with_capacity(stems.len()));
        for (index, (stem, &(fork, child))) in stems.iter_mut().zip(&children).enumerate() {
            let (tip, base) = (tips[fork], *body.tip_of(parents[fork]));
            // The leader gains what its siblings give up.
            let favour = if child == 0 { leader[fork] } else { -0.5 * leader[fork] };
            let favoured = |ratio: f32| {
                if child == 0 { ratio + (1.0 - ratio).max(0.0) * 0.6 * favour } else { ratio * (1.0 + 0.5 * favour) }
            };
            let scale = (tip.scale * favoured(if level == 0 { 1.0 } else { length_ratio[index] })).min(1e3);
            let radius = (base.radius * favoured(radius_ratio[index])).clamp(LEAST_RADIUS, 1e3);
            let tilt = ((angle[index] + angle_change[index] * level as f32) * (1.0 - favour)).clamp(0.0, 150.0);
            let roll = (tip.roll + roll[fork].to_radians()) % TAU;
            let detail = (radius / tip.first_radius).min(1.0).sqrt();

            stem.point_count = ((p.segments as f32 * detail * detail.sqrt() + 0.5) as u32).max(2) + 1;
            stem.style = styles[stem.style as usize];
            *triangles += body.style_of(stem).triangles(radius, stem.point_count.into());
            next.push(Tip { stem: (body.stems.len() + index) as u32, scale, roll, ..tip });
            shoots.push(Shoot {
                base,
                aim: growth::tilted(tilt.to_radians(), roll + TAU * child as f32 / counts[fork] as f32),
                length: (length[index] * scale).max(LEAST_LENGTH),
                radius,
                taper: taper[index],
                gnarl: gnarl[index],
                lift: lift[index].to_radians(),
            });
        }
        limits::TRIANGLES.check(*triangles, "`depth`, `children` or `segments`")?;
        growth::grow(body, &stems, self.cancel, |index, points| {
            shoots[index].lay(points, stems[index].mirrored, self.key.with(stems[index].key.0));
            Ok(())
        })?;
        Ok(next)
    }
}

impl Shoot {
    /// Starts with its parent's heading and eases into its own, so that the fork flows.
    fn lay(&self, points: &mut [Point], mirrored: bool, key: Key) {
        let start = self.base.frame(mirrored);
        let (axes, gnarl) = (start.axes(), Gnarl::new(key, self.gnarl));
        // A wider turn takes longer, or the inside of the bend would fold over itself.
        let turning = (self.base.radius * (2.5 + 3.0 * (1.0 - self.aim.y)) / self.length).min(1.0);

        let course = |place: f32| {
            let direction = Vec3::Y.lerp(self.aim, ease(place / turning)) + gnarl.at(place);

            (axes * direction + Vec3::Y * (self.lift * place), self.radius * (1.0 - self.taper * place))
        };
        growth::sweep(points, start, self.length, |share| share * share.sqrt(), course);
    }
}
