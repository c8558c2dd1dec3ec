use std::sync::Arc;

use spinney_core::Plant;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Joins plants into one. A stem that several of them share, such as a common trunk, is kept once.
    merge(Arrange, "stack") -> WireType::Plant {
        /// Any number of plants. Where they disagree about a stem, the first wins.
        plants: Vec<Arc<Plant>> = Param::pins(WireType::Plant),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    Ok(Arc::new(Plant::merged(&params.plants)?))
}
