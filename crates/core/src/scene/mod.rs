//! Recipes. The scene of a land holds those of its plants.

mod land;

use std::sync::Arc;

pub use land::{Footing, Land, Planting, Variant};

use crate::{Collider, Flex, Lod, Plant, Rigging, Sun, Wind};

/// The recipe for everything that is shown and exported. It holds no triangles.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The plant, with its base at the origin.
    pub plant: Arc<Plant>,
    /// Its bones and their clips.
    pub rigging: Option<Rigging>,
    /// The wind, and how the plant gives to it.
    pub wind: Option<(Wind, Flex)>,
    /// Its levels of detail. With none, it has one level.
    pub lod: Option<Lod>,
    /// What things bump into.
    pub colliders: Vec<Collider>,
    /// Ground and what grows on it, in place of the plant.
    pub land: Option<Arc<Land>>,
    /// Where the sun stands in its pictures.
    pub sun: Option<Sun>,
}

impl Scene {
    /// How many levels of detail it has. A land has as many as anything on it.
    pub fn levels(&self) -> usize {
        let Some(land) = &self.land else { return self.lod.as_ref().map_or(1, Lod::levels) };
        let of_plants = land.plantings.iter().map(|planting| planting.variant.scene.levels());
        of_plants.chain(land.meadow.iter().map(|meadow| meadow.distances.len() + 1)).max().unwrap_or(1)
    }
}

impl From<Land> for Scene {
    fn from(land: Land) -> Self {
        Self { land: Some(Arc::new(land)), ..Self::default() }
    }
}

impl From<Arc<Plant>> for Scene {
    fn from(plant: Arc<Plant>) -> Self {
        Self { plant, ..Self::default() }
    }
}
