use std::sync::Arc;

use glam::Vec2;
use spinney_core::{Flex, Scene, Wind};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// Moves everything in one wind, with no bones: trunks bend, branches sway and leaves flutter. The export holds the data that a vertex shader needs.
    wind(Scene, "wind") -> WireType::Scene {
        /// The finished plant.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
        /// The way that it blows: 0 is towards +X, and 90 towards -Z.
        direction: f32 = Param::number(0.0).unit(Unit::Degrees).range(-360.0, 360.0).slider(0.0, 360.0).group("Air"),
        /// 3 stirs the leaves, 10 sways small trees, and 20 is a gale.
        speed: f32 = Param::number(6.0).unit(Unit::MetresPerSecond).range(0.0, 60.0).slider(0.0, 25.0).featured(),
        /// How far the speed rises and falls, as a share of itself.
        gusts: f32 = Param::number(0.5).range(0.0, 1.0).featured(),
        /// Multiplies how far the wood leans. Slender wood leans most.
        bend: f32 = Param::number(1.0).range(0.0, 10.0).slider(0.0, 3.0).group("Plant"),
        /// Multiplies how far branches swing.
        sway: f32 = Param::number(1.0).range(0.0, 10.0).slider(0.0, 3.0),
        /// Multiplies how far leaves quiver.
        flutter: f32 = Param::number(1.0).range(0.0, 10.0).slider(0.0, 3.0),
        /// Multiplies how quickly the plant swings. A larger one swings more slowly.
        pace: f32 = Param::number(1.0).range(0.01, 10.0).slider(0.3, 3.0),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    let Params { scene, direction, speed, gusts, bend, sway, flutter, pace } = params;
    let (sine, cosine) = libm::sincosf(direction.to_radians());
    let pace = pace * scene.plant.pace();
    let wind = Wind { direction: Vec2::new(cosine, -sine), speed, gusts, pace };
    Ok(Arc::new(Scene { wind: Some((wind, Flex { bend, sway, flutter })), ..Scene::clone(&scene) }))
}
