use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use spinney_core::{Key, Plant};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, node};

use crate::growth;

node! {
    /// Scales a plant, turns it about the origin, and moves it. Merged with the original, it is a second plant.
    transform(Arrange, "arrows-out-cardinal") -> WireType::Plant {
        /// The plant to move.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// How far it moves.
        offset: Vec3 = Param::vector([0.0; 3]).unit(Unit::Metres).range(-1e4, 1e4).slider(-10.0, 10.0).featured().handle(Handle::Place),
        /// Its turns about X, Y and Z. They are made in the order Z, X, Y.
        rotation: Vec3 = Param::vector([0.0; 3]).unit(Unit::Degrees).range(-3600.0, 3600.0).slider(-180.0, 180.0).handle(Handle::Turn),
        /// Multiplies its size.
        scale: f32 = Param::number(1.0).range(0.001, 1000.0).slider(0.1, 4.0).featured().handle(Handle::Size),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let [x, y, z] = params.rotation.to_array().map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
    let affine = Affine3A::from_scale_rotation_translation(Vec3::splat(params.scale), rotation, params.offset);
    growth::meshable(params.plant.moved(affine, Key(call.salt()).with(0)), "scale")
}
