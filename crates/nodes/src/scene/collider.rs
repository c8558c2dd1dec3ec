use std::sync::Arc;

use spinney_core::limits::Limit;
use spinney_core::plant::{Body, Point};
use spinney_core::{Cancel, Collider, Error, Scene};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, choice, node};

choice!(
    enum Shape {
        Capsules = "capsules",
        Convex = "convex",
    }
);

node! {
    /// Fits simple solids to the trunk and the main limbs, for an engine's physics. They are never drawn as part of the plant.
    collider(Scene, "shield") -> WireType::Scene {
        /// The finished plant.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
        /// Capsules are cheapest. A convex piece has six sides, and tapers with the wood.
        shape: Shape = Param::choice(Shape::Capsules).featured(),
        /// The most solids. Every trunk gets one, even past this; the rest go where they add most.
        most: u32 = Param::integer(12).range(1.0, 1000.0).slider(1.0, 32.0).featured(),
        /// Wood thinner than this share of its trunk gets none.
        thinnest: f32 = Param::number(0.25).range(0.0, 1.0),
    }
}

const COLLIDERS: Limit = Limit { most: 100_000, unit: "colliders" };

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    crate::land::refuse(&params.scene)?;
    let mut colliders = Vec::new();
    for part in params.scene.plant.parts() {
        let pieces = pieces(&part.body, &params, call.cancel())?;
        COLLIDERS.check(
            (colliders.len() + pieces.len() * part.instances.len()) as f64,
            "`most`, or the number of trunks or `copies`",
        )?;
        let solids: Vec<Collider> = pieces.into_iter().map(|points| solid(points, params.shape)).collect();
        for affine in part.instances.iter().map(|instance| instance.placement.affine()) {
            colliders.extend(
                solids
                    .iter()
                    .map(|solid| Collider { ends: solid.ends.map(|end| affine.transform_point3(end)), ..*solid }),
            );
        }
    }
    Ok(Arc::new(Scene { colliders, ..Scene::clone(&params.scene) }))
}

/// Runs of points, each to become one solid.
fn pieces<'a>(body: &'a Body, params: &Params, cancel: &Cancel) -> Result<Vec<&'a [Point]>, Error> {
    let (mut pieces, mut limbs, mut least) = (Vec::new(), Vec::new(), Vec::<f32>::with_capacity(body.stems.len()));
    for stem in &body.stems {
        let (points, style) = (body.points_of(stem), body.style_of(stem));
        least.push(stem.parent.map_or(params.thinnest * points[0].radius, |at| least[at.stem as usize]));
        let thick = points.iter().take_while(|point| point.radius >= least[least.len() - 1]).count();
        if thick > 0 && !style.inert && !style.ribbon {
            if stem.parent.is_none() { &mut pieces } else { &mut limbs }.push(&points[..thick.max(2)]);
        }
    }
    // Each step adds a limb or bends a piece, whichever covers more of the wood that is seen from a side.
    let area =
        |points: &[Point]| 2.0 * mean_radius(points) * points[points.len() - 1].position.distance(points[0].position);
    limbs.sort_by(|a, b| area(a).total_cmp(&area(b)));
    let bend = |points: &[Point]| worst_point(points, params.shape).map(|(at, miss)| (at, miss * area(points)));
    let mut bends: Vec<Option<(usize, f32)>> = pieces.iter().map(|points| bend(points)).collect();
    while pieces.len() < params.most as usize {
        cancel.check()?;
        let best = bends
            .iter()
            .enumerate()
            .filter_map(|(index, bend)| Some((index, (*bend)?)))
            .max_by(|a, b| a.1.1.total_cmp(&b.1.1));
        match (best, limbs.last()) {
            (Some((index, (at, gain))), limb) if limb.is_none_or(|limb| gain > 0.3 * area(limb)) => {
                pieces.push(&pieces[index][at..]);
                pieces[index] = &pieces[index][..=at];
                bends[index] = bend(pieces[index]);
            }
            (_, Some(_)) => pieces.extend(limbs.pop()),
            (_, None) => break,
        }
        bends.push(bend(pieces[pieces.len() - 1]));
    }
    Ok(pieces)
}

fn mean_radius(points: &[Point]) -> f32 {
    points.iter().map(|point| point.radius).sum::<f32>() / points.len() as f32
}

fn solid(points: &[Point], shape: Shape) -> Collider {
    let ends = [&points[0], &points[points.len() - 1]];
    // A hexagon of this radius is as wide as the circle.
    let radii = if shape == Shape::Convex { ends.map(|end| 1.05 * end.radius) } else { [mean_radius(points); 2] };
    Collider { ends: ends.map(|end| end.position), radii, convex: shape == Shape::Convex }
}

/// Where the bark lies furthest from the solid, and how far in radii, up to one; none if it fits well.
fn worst_point(points: &[Point], shape: Shape) -> Option<(usize, f32)> {
    let (Collider { ends: [from, to], radii, .. }, last) = (solid(points, shape), points.len() - 1);
    let miss = |index: usize| {
        let (point, share) = (
            &points[index],
            (points[index].distance - points[0].distance) / (points[last].distance - points[0].distance),
        );
        let radius = radii[0] + (radii[1] - radii[0]) * share;
        // A capsule's radius misses most at its ends, but is best mended in its middle.
        let taper = if shape == Shape::Capsules {
            2.0 * share * (1.0 - share) * (points[0].radius - points[last].radius).abs()
        } else {
            (point.radius - radius).abs()
        };
        (index, (point.position.distance(from.lerp(to, share)) + taper) / radius)
    };
    let (at, miss) = (1..last).map(miss).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (miss > 0.2).then_some((at, miss.min(1.0)))
}
