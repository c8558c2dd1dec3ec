use std::sync::Arc;

use glam::Vec3;
use spinney_core::Plant;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;

node! {
    /// Scales a plant, leaves and all, to a height. Only stems are measured, so that changing the leaves moves no branch.
    resize(Shaping, "arrows-vertical") -> WireType::Plant {
        /// The plant to scale.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Its height above the ground.
        height: f32 = Param::number(10.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.5, 40.0).featured(),
        /// How far its leaves rise above its highest stem, before scaling.
        leaf_rise: f32 = Param::number(0.0).unit(Unit::Metres).range(0.0, 100.0).slider(0.0, 2.0),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let mut top = 0f32;
    for part in params.plant.parts() {
        // Copies that are turned about the vertical are all as high as the first.
        let mut tried = None;
        for placement in part.instances.iter().map(|instance| instance.placement) {
            let (up, lift) = (placement.rotation.inverse() * Vec3::Y, placement.translation.y);
            if tried.replace((up, lift)).is_none_or(|(known, known_lift): (Vec3, f32)| {
                !known.abs_diff_eq(up, 1e-2) || (known_lift - lift).abs() > 1e-2
            }) {
                top = part.body.points.iter().map(|point| point.position.dot(up) + lift).fold(top, f32::max);
            }
        }
    }
    if top <= growth::LEAST_LENGTH {
        return Err(Failure::new("no stem rises above the ground, so there is no height to scale"));
    }
    growth::meshable(params.plant.scaled(params.height / (top + params.leaf_rise)), "height")
}
