use std::sync::Arc;

use spinney_core::Scene;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// The graph's result. What is wired here is what the viewport shows and what is exported.
    output(Output, "export") -> WireType::Scene {
        /// The finished plant.
        scene: Arc<Scene> = Param::pin(WireType::Scene),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    Ok(params.scene)
}
