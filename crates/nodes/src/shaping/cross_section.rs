use std::sync::Arc;

use spinney_core::plant::{End, Reliance, Ridges, Style};
use spinney_core::{Plant, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

use crate::stems::Stems;

node! {
    /// Gives stems a lobed foot or ribs, and sets their ends, collars and detail. Stems that grow on them later inherit all but the ends.
    cross_section(Shaping, "seal") -> WireType::Plant {
        /// The plant to dress.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Which stems change.
        stems: Stems = Param::choice(Stems::Newest),
        /// Uneven buttresses around the foot of a stem that stands on the ground.
        lobes: u32 = Param::integer(5).range(0.0, 60.0).slider(0.0, 10.0).featured(),
        /// Their depth, as a share of the radius.
        lobe_depth: f32 = Param::number(0.3).range(0.0, 0.7),
        /// Even ridges from base to tip, as on a cactus.
        ribs: u32 = Param::integer(0).range(0.0, 60.0).slider(0.0, 30.0).featured(),
        /// Their depth, as a share of the radius.
        rib_depth: f32 = Param::number(0.15).range(0.0, 0.3),
        /// How a free tip is closed.
        end: End = Param::choice(End::Pointed).featured(),
        /// How much wider a side branch is where it meets its parent, as a share of its radius.
        collar: f32 = Param::number(0.6).range(0.0, 3.0).slider(0.0, 1.5),
        /// Multiplies their sides and rings.
        detail: f32 = Param::number(1.0).range(0.1, 8.0).slider(0.25, 3.0),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let restyle = |style: &Style| Style {
        lobes: Ridges { count: p.lobes as u8, depth: p.lobe_depth },
        ribs: Ridges { count: p.ribs as u8, depth: p.rib_depth },
        collar: p.collar,
        sides: ((f32::from(style.sides) * p.detail + 0.5) as u8).max(3),
        ring_angle: style.ring_angle / p.detail,
        ..style.clone()
    };
    let plant = p.plant.changed(Reliance::Nothing, |body, around| {
        let chosen = p.stems.of(body);
        let styles = body.restyled(&chosen, restyle);
        for index in chosen {
            let stem = &mut body.stems[index as usize];
            (stem.style, stem.end) = (styles[stem.style as usize], p.end);
        }
        limits::TRIANGLES.check(around.triangles + body.triangles(), "`lobes`, `ribs` or `detail`")
    })?;
    Ok(Arc::new(plant))
}
