//! A plant's geometry under several fixed seeds, so that every individual of a species shares it.

use std::sync::Arc;

use spinney_core::{Organ, Plant, limits};
use spinney_graph::eval::{Call, Deferred, Failure, Override};

/// One variant for each seed; none if the pin is unwired.
pub fn grown(pin: &Deferred<Arc<Plant>>, count: u32, call: &Call<'_>) -> Result<Option<Organ>, Failure> {
    let mut variants = Vec::new();
    for seed in 0..count {
        let Some(plant) = pin.under(call, Override::seed(seed.into()))? else { return Ok(None) };
        limits::TRIANGLES.check(
            plant.stored_triangles() * f64::from(count),
            "`variants`, or the size of the plant that is wired in",
        )?;
        variants.push(spinney_mesh::flattened(&plant, call.cancel())?);
    }
    Ok(Some(variants.into_iter().collect()))
}
