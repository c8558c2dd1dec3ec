use std::sync::Arc;

use spinney_core::{Lod, Scene};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Makes levels of detail that never exceed their triangle budgets, and works out the distances at which they switch. A plant that is already within a budget is left as it is.
    lod(Scene, "stairs") -> WireType::Scene {
        /// The finished plant.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
        /// The most triangles close up.
        near: u32 = Param::integer(25_000).range(LEAST_BUDGET.into(), 2e7).slider(1000.0, 100_000.0).featured().group("Triangles"),
        /// The most in the next level. Zero leaves it out.
        middle: u32 = Param::integer(8000).range(0.0, 2e7).slider(0.0, 30_000.0).featured(),
        /// The most in the one after. Zero leaves it out.
        far: u32 = Param::integer(2000).range(0.0, 2e7).slider(0.0, 10_000.0).featured(),
        /// The most in one more. Zero leaves it out.
        furthest: u32 = Param::integer(0).range(0.0, 2e7).slider(0.0, 2000.0),
        /// Whether the last level is a few crossed cards with pictures of the whole plant.
        impostor: bool = Param::toggle(true).group("Baking"),
        /// The width in pixels of each atlas that is baked for an individual.
        resolution: u32 = Param::integer(704).range(64.0, 4096.0).slider(256.0, 2048.0),
        /// Multiplies the distances at which levels switch. At 1 they suit a screen of 1080 rows and 60°.
        range: f32 = Param::number(1.0).range(0.01, 100.0).slider(0.25, 4.0),
    }
}

/// Room for a trunk and a few cards.
const LEAST_BUDGET: u32 = 50;

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    let Params { scene, near, middle, far, furthest, impostor, resolution, range } = params;
    crate::land::refuse(&scene)?;
    let mut budgets = vec![near];
    for (key, budget) in
        [("middle", middle), ("far", far), ("furthest", furthest)].into_iter().filter(|level| level.1 > 0)
    {
        if budget < LEAST_BUDGET {
            return Err(Failure::new(format!(
                "`{key}` must be at least {LEAST_BUDGET}, or zero to leave the level out"
            )));
        }
        // A level is never larger than the one before it.
        budgets.push(budget.min(budgets[budgets.len() - 1]));
    }
    Ok(Arc::new(Scene { lod: Some(Lod { budgets, impostor, resolution, range }), ..Scene::clone(&scene) }))
}
