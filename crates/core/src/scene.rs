use std::sync::Arc;

use crate::{Collider, Flex, Lod, Plant, Rigging, Wind};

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
}

impl From<Arc<Plant>> for Scene {
    fn from(plant: Arc<Plant>) -> Self {
        Self { plant, ..Self::default() }
    }
}
