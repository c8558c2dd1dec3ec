use std::sync::Arc;

use glam::Vec3;
use spinney_core::plant::Reliance;
use spinney_core::{Field, Plant};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;
use crate::stems::{Stems, point_sites};

node! {
    /// Bends stems down under their weight, up to the light at their tips, and along a prevailing wind. What they carry follows.
    tropism(Shaping, "arrow-bend-right-up") -> WireType::Plant {
        /// The plant to bend.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// Which stems bend.
        stems: Stems = Param::choice(Stems::Newest),
        /// About how far a level stem sinks, most where it carries most for its thickness. Large values make it hang.
        sag: Field = Param::per_point(25.0, 0.0).unit(Unit::Degrees).range(0.0, 3600.0).slider(0.0, 180.0).featured(),
        /// About how far it turns up again, most at the tip.
        light: Field = Param::per_point(40.0, 0.0).unit(Unit::Degrees).range(0.0, 3600.0).slider(0.0, 180.0).featured(),
        /// About how far it is swept along the wind.
        wind: Field = Param::per_point(0.0, 0.0).unit(Unit::Degrees).range(0.0, 3600.0).slider(0.0, 120.0),
        /// The way that the wind blows, from +X towards -Z.
        wind_direction: f32 = Param::number(0.0).unit(Unit::Degrees).range(-360.0, 360.0).slider(0.0, 360.0),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let reliance = growth::reliance_on_up(&p.sag).max(growth::reliance_on_up(&p.light));
    let reliance = if p.wind.as_constant() == Some(0.0) { reliance } else { Reliance::Position };
    let downwind = growth::tilted(std::f32::consts::FRAC_PI_2, p.wind_direction.to_radians());
    let plant = p.plant.changed(reliance, |body, _| {
        let (chosen, carried) = (p.stems.of(body), body.carried_lengths());
        let sites = point_sites(body, &chosen);
        let [sag, light, wind] = [&p.sag, &p.light, &p.wind].map(|field| field.sample(&sites));
        // The pull at each point but the first of each chosen stem, in the order in which they are bent.
        let (mut pulls, mut first) = (Vec::with_capacity(sites.len()), 0);
        for stem in chosen.iter().map(|&index| &body.stems[index as usize]) {
            let (points, loads) = (body.points_of(stem), &carried[stem.points()]);
            pulls.extend((1..points.len()).map(|at| {
                let (before, place) = (sites[first + at - 1].along_stem, sites[first + at].along_stem);
                let strain = (loads[at - 1] / loads[0] * points[0].radius / points[at - 1].radius).min(2.0);
                let upward =
                    light[first + at] * (before * before + before * place + place * place) - sag[first + at] * strain;
                (Vec3::Y * upward + downwind * wind[first + at]) * (place - before).to_radians()
            }));
            first += points.len();
        }
        let mut pulls = pulls.into_iter();
        body.bend(&chosen, call.cancel(), |point| point.heading + pulls.next().unwrap_or_default())
    })?;
    Ok(Arc::new(plant))
}
