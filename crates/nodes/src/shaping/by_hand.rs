use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3};
use spinney_core::plant::{Attachment, Body, End, Point, Stem, Style};
use spinney_core::{Frame, Key, Material, Plant, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Mark, Param, WireType, node};

use super::prune;
use crate::growth::{self, LEAST_RADIUS};
use crate::line::Line;

node! {
    /// Holds what you cut, bend, stretch and draw in the viewport. Each mark names its stem by id, and so outlasts other edits. Drawn stems join the newest, so later nodes grow on them; and no pruning touches a drawn limb.
    by_hand(Shaping, "hand-pointing") -> WireType::Plant {
        /// The plant to work on. Unwired, there are only drawn trunks.
        plant: Option<Arc<Plant>> = Param::pin(WireType::Plant),
        /// The surface of drawn stems. Unwired, they wear the plant's.
        material: Option<Arc<Material>> = Param::pin(WireType::Material).hidden(),
        /// What was done, in order. One whose stem is gone is kept, and reported.
        marks: Vec<Mark> = Param::marks(),
        /// How a cut stem ends. A pointed one also tapers as if it had grown so.
        end: End = Param::choice(End::Pointed),
        /// A drawn stem's radius as a share of its length. A limb is never over two thirds as thick as its parent.
        thickness: f32 = Param::number(0.035).range(0.0001, 1.0).slider(0.005, 0.15).group("Drawn stems"),
        /// The share of that radius which is lost by the tip.
        taper: f32 = Param::number(0.6).range(0.0, 1.0),
        /// Steps along each. Those that it does not need cost no triangles.
        segments: u32 = Param::integer(24).range(1.0, 1000.0).slider(4.0, 64.0),
    }
}

/// Faces around a drawn trunk that has no other to take after.
const SIDES: u8 = 14;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let plant = params.plant.clone().unwrap_or_default();
    if params.marks.is_empty() {
        return Ok(plant);
    }
    let (mut body, mut adrift) = (Arc::unwrap_or_clone(plant.whole("work by hand makes real")?), Vec::new());
    for (number, mark) in (1..).zip(&params.marks) {
        call.cancel().check()?;
        match mark.stem().map_or(Some(0), |id| body.stems.iter().position(|stem| stem.id.0 == id)) {
            Some(index) => apply(&params, mark, &mut body, index, call)?,
            None => adrift.push(format!("{} {number}", mark.name())),
        }
    }
    match &adrift[..] {
        [] => {}
        [only] => call.warn(format!("{only} is on a stem that is gone; it is kept in case that returns")),
        all => call.warn(format!("{} are on stems that are gone; they are kept in case those return", all.join(", "))),
    }
    growth::meshable(body.into(), "marks")
}

/// `index` is that of the mark's stem, if it has one.
fn apply(p: &Params, mark: &Mark, body: &mut Body, index: usize, call: &Call<'_>) -> Result<(), Failure> {
    let (chosen, cancel) = ([index as u32], call.cancel());
    match mark {
        Mark::Cut { at, .. } => {
            let shares = Vec::from_iter((0..body.stems.len()).map(|other| if other == index { *at } else { 1.0 }));
            *body = body.cut(&shares, |stem, points, old_tip| prune::finish(stem, points, old_tip, p.end));
        }
        Mark::Bend { at, by, .. } => {
            let (reach, mut bent) = (at * body.tip_of(&body.stems[index]).distance, 0.0);
            body.bend(&chosen, cancel, |point| {
                let share = (point.distance / reach).min(1.0);
                let degrees = Vec3::from(*by) * (share - std::mem::replace(&mut bent, share));
                Quat::from_scaled_axis(degrees * TAU / 360.0) * point.heading
            })?;
        }
        Mark::Stretch { by, .. } => body.reshape(&chosen, cancel, |points| {
            let base = points[0].position;
            points.iter_mut().for_each(|point| {
                (point.position, point.distance) = (base.lerp(point.position, *by), point.distance * by)
            });
        })?,
        Mark::Redraw { line, .. } => {
            let line = Line::through(line)?;
            body.reshape(&chosen, cancel, |points| line.lay(points))?;
        }
        Mark::Trunk { line } => draw(p, body, line, None, call.salt())?,
        // Short of the tip, where it would be a fork.
        Mark::Limb { at, line, .. } => {
            draw(p, body, line, Some(Attachment { stem: chosen[0], place: at.min(0.999) }), call.salt())?
        }
    }
    Ok(())
}

fn draw(p: &Params, body: &mut Body, drawn: &[[f32; 3]], seat: Option<Attachment>, salt: u64) -> Result<(), Failure> {
    // Its id follows its line, so that removing an earlier mark changes nothing.
    let index = drawn.as_flattened().iter().fold(Key::default(), |key, part| key.with(part.to_bits().into())).0;
    let (line, material) = (Line::through(drawn)?, p.material.as_ref());
    let radius = p.thickness * line.length();
    let (stem, style, start, radius) = match seat.map(|at| (at, &body.stems[at.stem as usize])) {
        Some((at, parent)) => {
            let point = body.point_at(parent, at.place);
            let style = Style { spared: true, ..body.style_of(parent).for_child(material) };
            (parent.child(at, salt, index), style, point.frame(parent.mirrored), radius.min(point.radius * 2.0 / 3.0))
        }
        None => {
            let other =
                body.styles.iter().find(|style| !style.inert && !style.spared).map(|style| style.for_child(material));
            let plain =
                || Style { full_radius: radius, ring_angle: 0.1, flare: 0.6, ..Style::tube(p.material.clone(), SIDES) };
            (Stem::root(salt, index, 0), other.unwrap_or_else(plain), Frame::upright(drawn[0].into()), radius)
        }
    };
    if body.stems.iter().any(|known| known.id == stem.id) {
        return Ok(());
    }
    limits::TRIANGLES.check(body.triangles() + style.triangles(radius, (p.segments + 1).into()), "`segments`")?;
    let point = |share: f32| Point::at(start, (radius * (1.0 - p.taper * share)).max(LEAST_RADIUS), share);
    let mut points = Vec::from_iter((0..=p.segments).map(|step| point(step as f32 / p.segments as f32)));
    line.lay(&mut points);
    let style = body.style_index(&style);
    body.push(Stem { style, point_count: p.segments + 1, ..stem }, points.into_iter());
    Ok(())
}
