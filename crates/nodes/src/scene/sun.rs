use std::sync::Arc;

use spinney_core::{Scene, Sun};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// Places the sun for the viewport and for pictures. Exports hold no light.
    sun(Scene, "sun") -> WireType::Scene {
        /// What it shines on.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
        /// Its turn about the vertical, from +Z towards +X. The camera starts at 20, so 200 shines towards it.
        azimuth: f32 = Param::number(-45.0).unit(Unit::Degrees).range(-360.0, 360.0).slider(-180.0, 180.0).featured(),
        /// Its angle above the horizon. Over a terrain, a low sun is golden.
        elevation: f32 = Param::number(40.0).unit(Unit::Degrees).range(3.0, 89.0).featured(),
    }
}

fn evaluate(Params { scene, azimuth, elevation }: Params, _: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    Ok(Arc::new(Scene { sun: Some(Sun { azimuth, elevation }), ..Scene::clone(&scene) }))
}
