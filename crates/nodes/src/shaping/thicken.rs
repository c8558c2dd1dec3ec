use std::sync::Arc;

use spinney_core::Plant;
use spinney_core::plant::Reliance;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// Gives every stem the thickness that its load calls for, by the pipe model. A trunk keeps the radius at its base, and thins at each limb.
    thicken(Shaping, "cylinder") -> WireType::Plant {
        /// The plant, once it has all its stems.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// At a fork, the parent's radius to this power is the sum of its children's. Higher values make stouter twigs.
        exponent: f32 = Param::number(2.2).range(1.0, 6.0).slider(1.8, 3.0).featured(),
        /// No stem gets thinner than this, or than a quarter of its trunk if that is less.
        least_radius: f32 = Param::number(0.004).unit(Unit::Metres).range(0.0001, 10.0).slider(0.0005, 0.03),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let plant = params.plant.changed(Reliance::Nothing, |body, _| {
        body.free_tips();
        // Every metre of stem is fed by a pipe of its own from the ground.
        let carried = body.carried_lengths();
        let mut bases: Vec<(f32, f32)> = Vec::with_capacity(body.stems.len());
        for stem in &body.stems {
            let own = (body.points_of(stem)[0].radius, carried[stem.first_point as usize]);
            let (radius, total) = stem.parent.map_or(own, |at| bases[at.stem as usize]);
            bases.push((radius, total));
            for (point, load) in body.points[stem.points()].iter_mut().zip(&carried[stem.points()]) {
                point.radius = (radius * libm::powf(load / total, 1.0 / params.exponent))
                    .max(params.least_radius.min(radius / 4.0));
            }
        }
        Ok(())
    })?;
    Ok(Arc::new(plant))
}
