use std::sync::Arc;

use spinney_core::{Plant, limits};
use spinney_graph::eval::{Call, Deferred, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Joins plants into one. A stem that several of them share, such as a common trunk, is kept once.
    merge(Arrange, "stack") -> WireType::Plant {
        /// Any number of plants. Where they disagree about a stem, the first wins.
        plants: Deferred<Arc<Plant>> = Param::pins(WireType::Plant),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let (mut waiting, mut triangles) = (Vec::new(), 0.0);
    for plant in params.plants.each(call) {
        let plant = plant?;
        triangles += plant.stored_triangles();
        waiting.push(plant);
        // They may share stems, which only merging them shows. Do so before any more are grown.
        if triangles > limits::TRIANGLES.most as f64 {
            waiting = vec![Arc::new(Plant::merged(&waiting)?)];
            triangles = waiting[0].stored_triangles();
        }
    }
    if waiting.is_empty() {
        return Err(Failure::new("wire a Plant into `plants`"));
    }
    Ok(Arc::new(Plant::merged(&waiting)?))
}
