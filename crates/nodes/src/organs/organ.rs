use std::sync::Arc;

use spinney_core::{Organ, Plant};
use spinney_graph::eval::{Call, Deferred, Failure};
use spinney_graph::{Param, WireType, node};

use crate::specimens;

node! {
    /// Makes a whole plant into an organ, such as a cone, a bunch of berries or a flower head, with its base at the stem.
    organ(Organs, "acorn") -> WireType::Organ {
        /// The plant. It is grown under fixed seeds, one for each variant.
        plant: Deferred<Arc<Plant>> = Param::pin(WireType::Plant),
        /// How many different ones there are.
        variants: u32 = Param::integer(3).range(1.0, 16.0).slider(1.0, 8.0).featured(),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    specimens::grown(&params.plant, params.variants, call)?
        .map(Arc::new)
        .ok_or_else(|| Failure::new("wire a Plant into `plant`"))
}
