use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Field, Key, Plant, ease};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;
use crate::stems::{Stems, point_sites};

node! {
    /// Makes stems crooked, at two scales, while they keep their general direction. What they carry follows.
    gnarl(Shaping, "wave-triangle") -> WireType::Plant {
        /// The plant to bend.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Which stems bend.
        stems: Stems = Param::choice(Stems::Newest),
        /// How far a stem strays in its long bends.
        amount: Field = Param::per_point(22.0, 0.0).unit(Unit::Degrees).range(0.0, 90.0).slider(0.0, 60.0).featured(),
        /// The length of such a bend.
        size: Field = Param::per_stem(1.2, 0.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.05, 5.0).featured(),
        /// How far it also kinks at each of its segments.
        kink: Field = Param::per_point(8.0, 0.0).unit(Unit::Degrees).range(0.0, 90.0).slider(0.0, 45.0),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let (p, key) = (&params, call.key());
    let plant = p.plant.changed(growth::reliance([&p.amount, &p.size, &p.kink]), |body, _| {
        let chosen = p.stems.of(body);
        let sites = point_sites(body, &chosen);
        let [amount, size, kink] = [&p.amount, &p.size, &p.kink].map(|field| field.sample(&sites));
        // Each turn is the change in how far the stem strays, so the turns never add up to a new direction.
        let (mut turns, mut first) = (Vec::with_capacity(sites.len()), 0);
        for stem in chosen.iter().map(|&index| &body.stems[index as usize]) {
            let (key, mut strayed) = (key.with(stem.key.0), Vec2::ZERO);
            let handedness = Vec2::new(1.0, if stem.mirrored { -1.0 } else { 1.0 });
            for (at, point) in body.points_of(stem).iter().enumerate().skip(1) {
                let stray = drift(key, point.distance / size[first]) * amount[first + at]
                    + draw(key.with(0), at as u64) * kink[first + at];
                turns.push((stray - strayed) * handedness * 1f32.to_radians());
                strayed = stray;
            }
            first += stem.point_count as usize;
        }
        let mut turns = turns.into_iter();
        body.bend(&chosen, call.cancel(), |point| -> Vec3 {
            let turn = turns.next().unwrap_or_default();
            point.heading + point.side * turn.x + point.side.cross(point.heading) * turn.y
        })
    })?;
    Ok(Arc::new(plant))
}

fn draw(key: Key, index: u64) -> Vec2 {
    key.with(index).signed3().truncate()
}

/// Eases from one draw to the next at each whole number, starting from zero.
fn drift(key: Key, bends: f32) -> Vec2 {
    let whole = bends as u64;
    let from = if whole == 0 { Vec2::ZERO } else { draw(key, whole) };
    from.lerp(draw(key, whole.saturating_add(1)), ease(bends - whole as f32))
}
