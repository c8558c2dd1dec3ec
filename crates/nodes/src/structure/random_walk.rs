use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::Vec3;
use rand::RngExt;
use spinney_core::plant::{Attachment, Body, Point, Reliance, Stem, Style};
use spinney_core::{Cancel, Error, Field, Frame, Key, Material, Plant, Site, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, choice, node};

use crate::growth;
use crate::stems::Stems;

choice!(
    enum Form {
        Tube = "tube",
        Ribbon = "ribbon",
    }
);

node! {
    /// Stems that wander in equal steps, as in Brownian motion, and curve back into a sphere. For tangles, vines and roots.
    random_walk(Structure, "scribble-loop") -> WireType::Plant {
        /// The plant that the walks start on. Unwired, they start at `start`.
        plant: Option<Arc<Plant>> = Param::pin(WireType::Plant),
        /// Their surface. Unwired, they wear their parent's, or plain bark.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// Which stems of the plant they start on.
        stems: Stems = Param::choice(Stems::Newest).group("Start"),
        /// Where on such a stem, from 0 at its base to 1 at its tip. At 1, only free tips are used.
        place: Field = Param::per_stem(1.0, 0.0).range(0.0, 1.0),
        /// Where they start when there is no plant.
        start: Vec3 = Param::vector([0.0; 3]).unit(Unit::Metres).range(-1e4, 1e4).slider(-5.0, 5.0).unless_wired("plant"),
        /// Walks from each start.
        walks: u32 = Param::integer(1).range(0.0, 1e6).slider(1.0, 32.0),
        /// Steps in each walk.
        steps: u32 = Param::integer(400).range(1.0, 1e7).slider(1.0, 5000.0).featured().group("Path"),
        /// The length of a step.
        step: Field = Param::per_stem(0.04, 0.0).unit(Unit::Metres).range(0.0001, 100.0).slider(0.005, 0.5),
        /// Each step adds this, times the difference of two uniform draws, to every axis of the heading.
        wander: Field = Param::per_point(0.5, 0.0).range(0.0, 10.0).slider(0.0, 1.5).featured(),
        /// The same for the side vector, which a ribbon lies along.
        twist: Field = Param::per_point(0.01, 0.0).range(0.0, 10.0).slider(0.0, 0.5),
        /// Outside the sphere, each step adds this much of the direction to its centre.
        pull: Field = Param::per_point(0.5, 0.0).range(0.0, 10.0).slider(0.0, 1.5).group("Bounds"),
        /// The radius of the sphere.
        sphere_radius: Field = Param::per_stem(0.5, 0.0).unit(Unit::Metres).range(0.0, 1e4).slider(0.05, 5.0),
        /// The sphere's centre, from where a walk starts. Y is the way that it sets out.
        sphere_centre: Vec3 = Param::vector([0.0, 0.6, 0.0]).unit(Unit::Metres).range(-1e4, 1e4).slider(-5.0, 5.0).handle(Handle::Place),
        /// A closed tube, or a flat ribbon that is seen from both sides.
        form: Form = Param::choice(Form::Tube).group("Form"),
        /// The tube's radius.
        radius: Field = Param::per_point(0.008, 0.0).unit(Unit::Metres).range(0.0001, 100.0).slider(0.001, 0.1).when("form", &[Form::Tube]),
        /// Faces around the tube.
        sides: u32 = Param::integer(6).range(3.0, 128.0).slider(3.0, 16.0).when("form", &[Form::Tube]),
        /// The ribbon's width.
        width: Field = Param::per_point(0.016, 0.0).unit(Unit::Metres).range(0.0002, 100.0).slider(0.001, 0.2).when("form", &[Form::Ribbon]),
    }
}

/// Steps whose fields are sampled together, between looks at the cancel flag.
const STRIDE: usize = 1024;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let walking = Walking { params: p, key: call.key(), salt: call.salt(), cancel: call.cancel() };
    let Some(plant) = &p.plant else {
        let mut body = Body::default();
        walking.check_size(1, 0.0)?;
        let style = body.style_index(&walking.style(None));
        let start = Point::at(Frame::upright(p.start), 0.0, 0.0);
        let walks = (0..p.walks.into()).map(|index| (Stem::root(call.salt(), index, style), start));
        walking.grow(&mut body, walks.collect())?;
        return Ok(Arc::new(body.into()));
    };
    let reliance =
        growth::reliance([&p.place, &p.step, &p.wander, &p.twist, &p.pull, &p.sphere_radius, &p.radius, &p.width]);
    Ok(Arc::new(plant.changed(reliance, |body, around| walking.sprout(body, around.triangles))?))
}

struct Walking<'a> {
    params: &'a Params,
    key: Key,
    salt: u64,
    cancel: &'a Cancel,
}

impl Walking<'_> {
    /// A walk has a ring at every step.
    fn style(&self, parent: Option<&Style>) -> Style {
        let material = self.params.material.clone().or_else(|| parent.map(|parent| parent.material.clone()));
        Style { ribbon: self.params.form == Form::Ribbon, ..Style::tube(material, self.params.sides as u8) }
    }

    fn check_size(&self, starts: usize, existing: f64) -> Result<(), Error> {
        let each = self.style(None).triangles(0.0, f64::from(self.params.steps) + 1.0);
        limits::TRIANGLES.check(existing + starts as f64 * f64::from(self.params.walks) * each, "`steps` or `walks`")
    }

    /// Starts walks on the chosen stems of `body`.
    fn sprout(&self, body: &mut Body, elsewhere: f64) -> Result<(), Error> {
        let p = self.params;
        let parents = p.stems.within(if p.place.as_constant() == Some(1.0) { 1 } else { u32::MAX }, body);
        self.check_size(parents.len(), elsewhere + body.triangles())?;
        let styles = body.restyled(&parents, |style| self.style(Some(style)));
        let mut walks = Vec::with_capacity(parents.len() * p.walks as usize);
        for index in parents {
            let parent = &body.stems[index as usize];
            let child = |walk: u32, place: f32| parent.child(Attachment { stem: index, place }, self.salt, walk.into());
            let middle = parent.site(&body.point_at(parent, 0.5), 0.5);
            let sites: Vec<Site> = (0..p.walks).map(|walk| Site { key: child(walk, 0.0).key, ..middle }).collect();
            for (walk, place) in (0..).zip(p.place.sample(&sites)) {
                let stem = Stem { style: styles[parent.style as usize], ..child(walk, place) };
                let mut start = body.point_at(parent, place);
                if place < 1.0 {
                    let (frame, around) = (start.frame(stem.mirrored), self.key.with(stem.key.0).unit() * TAU);
                    let outward = frame.axes() * growth::tilted(FRAC_PI_2, around);
                    (start.heading, start.side) = (outward, frame.heading);
                }
                walks.push((stem, start));
            }
        }
        let old = body.stems.len();
        self.grow(body, walks)?;
        growth::age(body, old);
        Ok(())
    }

    fn grow(&self, body: &mut Body, walks: Vec<(Stem, Point)>) -> Result<(), Error> {
        let p = self.params;
        let stems: Vec<Stem> = walks.iter().map(|(stem, _)| Stem { point_count: p.steps + 1, ..*stem }).collect();
        growth::grow(body, &stems, self.cancel, |index, points| {
            let (stem, start) = &walks[index];
            self.walk(stem, start, points)?;
            match p.form {
                Form::Tube => growth::scale_radii(stem, points, &p.radius, 1.0, start.radius),
                Form::Ribbon => growth::scale_radii(stem, points, &p.width, 0.5, start.radius),
            }
            Ok(())
        })
    }

    /// Walks in the axes of the start, so that turned and mirrored copies of a plant walk alike.
    fn walk(&self, stem: &Stem, start: &Point, points: &mut [Point]) -> Result<(), Error> {
        let p = self.params;
        let [step, sphere_radius] = [&p.step, &p.sphere_radius].map(|field| field.sample(&[stem.site(start, 0.0)])[0]);
        let axes = start.frame(stem.mirrored).axes();
        let mut draws = self.key.with(stem.key.0).stream();
        let mut jolt = || Vec3::from([(); 3].map(|()| draws.random::<f32>() - draws.random::<f32>()));

        let mut frame = Frame::upright(Vec3::ZERO);
        let first_point = Point::at(start.frame(stem.mirrored), 1.0, 0.0);
        points[0] = first_point;
        // A field that reads the position can be sampled only a step at a time.
        let stride = if growth::reliance([&p.wander, &p.twist, &p.pull]) == Reliance::Nothing { STRIDE } else { 1 };
        for (first, run) in (1..).step_by(stride).zip(points[1..].chunks_mut(stride)) {
            self.cancel.check()?;
            let site = |taken: usize| Site {
                position: start.position + axes * frame.origin,
                ..stem.site(start, taken as f32 / p.steps as f32)
            };
            let sites: Vec<Site> = (first..first + run.len()).map(site).collect();
            let [wander, twist, pull] = [&p.wander, &p.twist, &p.pull].map(|field| field.sample(&sites));
            for (index, point) in run.iter_mut().enumerate() {
                let mut heading = frame.heading + wander[index] * jolt();
                let inward = p.sphere_centre - frame.origin;
                if inward.length_squared() > sphere_radius * sphere_radius {
                    heading += pull[index] * inward.normalize_or_zero();
                }
                frame.side = (frame.side + twist[index] * jolt()).normalize_or(frame.side);
                frame = frame.facing(heading);
                frame.origin += frame.heading * step;
                *point = Point {
                    position: start.position + axes * frame.origin,
                    heading: axes * frame.heading,
                    side: axes * frame.side,
                    distance: (first + index) as f32 * step,
                    ..first_point
                };
            }
        }
        Ok(())
    }
}
