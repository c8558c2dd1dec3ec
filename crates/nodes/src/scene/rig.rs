use std::sync::Arc;

use spinney_core::{Rigging, Scene};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// Gives a plant bones, and the clips `grow` and `sway-loop`. They are exported as a glTF skin with animations, and the rest pose is the full-grown plant.
    rig(Scene, "bone") -> WireType::Scene {
        /// The finished plant. Its turned copies become real stems.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
        /// The most joints. The main stems get them first, and twigs follow the joint that carries them.
        joints: u32 = Param::integer(128).range(3.0, 256.0).featured(),
        /// The length of the clip `grow`. Zero leaves it out.
        grow_time: f32 = Param::number(6.0).unit(Unit::Seconds).range(0.0, 3600.0).slider(0.0, 20.0).group("Growing"),
        /// How closely a new branch lies along its parent, before it swings out.
        fold: f32 = Param::number(0.8).range(0.0, 1.0),
        /// The length of the clip `sway-loop`. Zero leaves it out.
        sway_time: f32 = Param::number(8.0).unit(Unit::Seconds).range(0.0, 120.0).slider(0.0, 20.0).group("Swaying"),
        /// How far a slender branch swings. A stout one swings less, and a large one more slowly.
        sway: f32 = Param::number(6.0).unit(Unit::Degrees).range(0.0, 45.0).slider(0.0, 15.0).featured(),
    }
}

/// A shorter clip is left out: an engine could not tell its keys apart.
const SHORTEST_CLIP: f32 = 0.01;

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    let Params { scene, joints, grow_time, fold, sway_time, sway } = params;
    crate::land::refuse(&scene)?;
    let clip = |seconds: f32, amount: f32| (seconds >= SHORTEST_CLIP).then_some((seconds, amount));
    let rigging = Rigging { joints, grow: clip(grow_time, fold), sway: clip(sway_time, sway.to_radians()) };
    // Engines draw a skinned mesh wrongly if it is instanced.
    let plant = Arc::new(Arc::unwrap_or_clone(scene.plant.whole("a rig makes real")?).into());
    Ok(Arc::new(Scene { plant, rigging: Some(rigging), ..Scene::clone(&scene) }))
}
