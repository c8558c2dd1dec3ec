//! Ground and the layers that grow on it, as a recipe.

use std::sync::Arc;

use crate::{Digest, Meadow, Scene, Spot, Terrain};

/// A terrain and all that stands on it.
#[derive(Clone, Debug)]
pub struct Land {
    /// The ground.
    pub terrain: Arc<Terrain>,
    /// Plants, in the order of their layers.
    pub plantings: Vec<Planting>,
    /// Grass between them.
    pub meadow: Option<Arc<Meadow>>,
}

/// One individual, to be meshed once however often it stands.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its plant, with its levels, colliders and give.
    pub scene: Arc<Scene>,
    /// Equal only for equal scenes.
    pub identity: Digest,
}

/// A variant, and everywhere that it stands.
#[derive(Clone, Debug)]
pub struct Planting {
    /// The name of its species.
    pub species: String,
    /// Which of that species' variants it is, from 0.
    pub number: u32,
    /// What it is.
    pub variant: Variant,
    /// At least one.
    pub spots: Arc<[Spot]>,
    /// At scale one, the metres that its foot and its crown reach from its middle.
    pub radii: [f32; 2],
}

impl Land {
    /// The ground with nothing on it.
    pub fn bare(terrain: Arc<Terrain>) -> Self {
        Self { terrain, plantings: Vec::new(), meadow: None }
    }

    /// Its plants and its tiles of grass, or else the ground if that is exported.
    pub fn things(&self) -> u64 {
        let tiles = self.meadow.iter().flat_map(|meadow| &meadow.tiles).map(|tile| tile.plots.len());
        let plants = self.plantings.iter().map(|planting| planting.spots.len());
        (tiles.chain(plants).sum::<usize>() as u64).max(self.terrain.exported.into())
    }

    /// Memory held, in bytes, without its plants' stems.
    pub fn bytes(&self) -> usize {
        let spots: usize = self.plantings.iter().map(|planting| size_of_val(&*planting.spots)).sum();
        self.terrain.bytes() + spots + self.meadow.as_ref().map_or(0, |meadow| meadow.bytes())
    }
}
