//! The model of a land. Each variant is meshed through the cache, so that moving plants about regrows none.

use std::sync::Arc;

use rayon::prelude::*;
use spinney_core::{Digest, Flex, Land, Model, Plant, Planting, Scatter, Scene, Wind, limits};
use spinney_graph::eval::Failure;

use super::Grown;

impl Grown<'_> {
    pub fn landscape(&self, land: &Land) -> Result<Arc<Model>, Failure> {
        self.grower.cached(Digest::of(("landscape", self.identity)), || self.land_model(land), Model::bytes)
    }

    fn land_model(&self, land: &Land) -> Result<Model, Failure> {
        let failed = |error| Failure::from(error).on(&self.id);
        let stored = land.plantings.iter().map(|planting| planting.variant.scene.plant.triangles());
        limits::TRIANGLES.check(stored.sum(), "the number of species, or their `variants`").map_err(failed)?;
        // With no wind node of its own, the land takes the wind of its first plant that has one.
        let own_winds = land.plantings.iter().filter_map(|planting| planting.variant.scene.wind);
        let wind = self.scene.wind.into_iter().chain(own_winds).next().map(|(wind, _)| wind);
        let plants = land.plantings.par_iter().with_max_len(1).map(|planting| self.scatter(planting, wind));
        let (scatters, ground) = rayon::join(|| plants.collect::<Result<Vec<_>, _>>(), || spinney_mesh::ground(land));
        let mut model = Model {
            meshes: vec![vec![ground.map_err(failed)?].into()],
            scatters: scatters?,
            terrain: Some(land.terrain.clone()),
            sun: self.scene.sun,
            wind,
            ..Model::default()
        };
        if let Some(meadow) = &land.meadow {
            let (tiles, grass) = spinney_mesh::tiles(meadow, wind, self.cancel).map_err(failed)?;
            model.scatters.extend(tiles);
            model.grass = Some(grass);
        }
        Ok(model)
    }

    fn scatter(&self, planting: &Planting, wind: Option<Wind>) -> Result<Scatter, Failure> {
        let Planting { species, number, variant, spots, .. } = planting;
        // A plant with no wind node of its own gives to the land's as plants usually do.
        let lent = wind.filter(|_| variant.scene.wind.is_none());
        let make = || {
            let plant: Arc<Plant> =
                Arc::new(Arc::unwrap_or_clone(variant.scene.plant.whole("placing makes real")?).into());
            let flex = Flex { bend: 1.0, sway: 1.0, flutter: 1.0 };
            let wind = variant.scene.wind.or(lent.map(|wind| (Wind { pace: plant.pace(), ..wind }, flex)));
            Ok(Scene { plant, wind, rigging: None, ..Scene::clone(&variant.scene) })
        };
        let identity = Digest::of(("variant", variant.identity, lent.is_some()));
        let mut grown = Grown { scene: variant.scene.clone(), id: self.id.clone(), identity, ..*self };
        grown.scene = grown.cached("whole", make, |scene| scene.plant.bytes())?;
        Ok(Scatter {
            species: species.clone(),
            variant: *number,
            asset: grown.asset()?,
            spots: spots.clone(),
            is_tile: false,
        })
    }
}
