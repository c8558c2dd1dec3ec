//! Ground and the layers that grow on it, as a recipe.

use std::sync::Arc;

use crate::{Bounds, Digest, Meadow, Plant, Scene, Spot, Terrain};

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
    /// Its size at scale one.
    pub footing: Footing,
}

/// The room that a plant takes, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    /// How far its foot reaches from its middle.
    pub foot: f32,
    /// How far below the ground every stem that starts there does.
    pub depth: f32,
    /// The mean radius of its crown.
    pub crown: f32,
}

impl Footing {
    /// Measured by its stems.
    pub fn of(plant: &Plant) -> Self {
        let (mut foot, mut depth, mut all) = (0f32, f32::MAX, Bounds::EMPTY);
        for part in plant.parts() {
            let (body, own) = (&part.body, Bounds::around(part.body.points.iter().map(|point| point.position)));
            for affine in part.instances.iter().filter(|_| !own.is_empty()).map(|instance| instance.placement.affine())
            {
                all = all.union(Bounds::around(own.corners().map(|corner| affine.transform_point3(corner))));
                for base in body.stems.iter().filter(|stem| stem.parent.is_none()).map(|stem| &body.points_of(stem)[0])
                {
                    let at = affine.transform_point3(base.position);
                    (foot, depth) = (foot.max(at.with_y(0.0).length() + base.radius), depth.min(-at.y));
                }
            }
        }
        Self { foot, depth: depth.clamp(0.0, all.size().y), crown: (all.size().x + all.size().z) / 4.0 }
    }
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
