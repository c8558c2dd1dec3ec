use std::sync::Arc;

use glam::Vec3;
use spinney_core::{Color, Field, Plant};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

use crate::stems::{Stems, point_sites};

node! {
    /// Colours the bark of stems by a field: a dark foot, a mossy side, green shoots. It can only darken.
    tint(Materials, "paint-brush") -> WireType::Plant {
        /// The plant to colour.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Which stems are coloured.
        stems: Stems = Param::choice(Stems::All),
        /// Multiplies the bark's colour.
        color: Color = Param::color(Color([150, 170, 110])).featured(),
        /// How much of that each point takes on.
        amount: Field = Param::per_point(1.0, 0.0).range(0.0, 1.0).featured(),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let color = params.color.linear();
    let plant = params.plant.changed(params.amount.reliance(), |body, _| {
        let chosen = params.stems.of(body);
        let amounts = params.amount.sample(&point_sites(body, &chosen));
        for (index, amount) in chosen.iter().flat_map(|&index| body.stems[index as usize].points()).zip(amounts) {
            body.points[index].tint = body.points[index].tint.times(Vec3::ONE.lerp(color, amount));
        }
        Ok(())
    })?;
    Ok(Arc::new(plant))
}
