use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3};
use spinney_core::plant::Placement;
use spinney_core::{Key, Plant, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, choice, node};

choice!(
    enum Mode {
        Turn = "turn",
        Mirror = "mirror",
    }
);

node! {
    /// Copies of a plant turned evenly about an axis, or the plant and its mirror image. Turned copies are stored once
    /// and instanced, until a later node would treat them differently.
    symmetry(Arrange, "snowflake") -> WireType::Plant {
        /// The plant to copy.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Turn copies about an axis, or mirror in a plane.
        mode: Mode = Param::choice(Mode::Turn),
        /// How many there are, counting the original.
        copies: u32 = Param::integer(5).range(1.0, 1e7).slider(1.0, 24.0).featured().when("mode", &[Mode::Turn]),
        /// The direction of the axis.
        axis: Vec3 = Param::vector([0.0, 1.0, 0.0]).range(-1e4, 1e4).slider(-1.0, 1.0).when("mode", &[Mode::Turn]),
        /// The direction that the mirror faces.
        normal: Vec3 = Param::vector([1.0, 0.0, 0.0]).range(-1e4, 1e4).slider(-1.0, 1.0).when("mode", &[Mode::Mirror]),
        /// A point on the axis or the mirror.
        centre: Vec3 = Param::vector([0.0; 3]).unit(Unit::Metres).range(-1e4, 1e4).slider(-5.0, 5.0).handle(Handle::Place),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let Params { plant, mode, copies, axis, normal, centre } = params;
    let direction =
        |vector: Vec3, key: &str| vector.try_normalize().ok_or_else(|| Failure::new(format!("`{key}` cannot be zero")));
    let tag = Key(call.salt());
    Ok(Arc::new(match mode {
        Mode::Turn => {
            let axis = direction(axis, "axis")?;
            let turned = |copy: u32| {
                Placement::turned_about(centre, Quat::from_axis_angle(axis, TAU * copy as f32 / copies as f32))
            };
            plant.instanced(copies, turned, tag)?
        }
        Mode::Mirror => {
            let normal = direction(normal, "normal")?;
            limits::TRIANGLES.check(2.0 * plant.stored_triangles(), "the size of the plant that is mirrored")?;
            let reflection = Mat3::from_cols_array_2d(&Vec3::AXES.map(|axis| axis.reflect(normal).to_array()));
            let image =
                plant.moved(Affine3A::from_mat3_translation(reflection, centre - reflection * centre), tag.with(0));
            Plant::merged(&[plant, Arc::new(image)])?
        }
    }))
}
