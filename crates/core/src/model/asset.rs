//! A plant as a game takes it: its levels of detail.

use std::sync::Arc;

use glam::Vec3;

use crate::Model;
use crate::plant::Placement;

/// One level of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Levels that the plant fits in whole share one.
    pub model: Arc<Model>,
    /// How far its silhouette differs from the full plant's, as a share of that.
    pub error: f32,
    /// The area of its silhouette, as a share of the full plant's.
    pub coverage: f32,
    /// The metres from the plant's middle beyond which it can stand for the plant.
    pub distance: f32,
}

impl From<Arc<Model>> for Level {
    /// The full plant.
    fn from(model: Arc<Model>) -> Self {
        Self { model, error: 0.0, coverage: 1.0, distance: 0.0 }
    }
}

/// Every level of a plant.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    /// At least one. The first has distance zero, and distances rise wherever the model changes.
    pub levels: Vec<Level>,
}

impl Asset {
    /// Levels in their order, with their distances spread so that each is seen.
    pub fn new(mut levels: Vec<Level>) -> Self {
        levels[0].distance = 0.0;
        for index in 1..levels.len() {
            let (before, same) =
                (levels[index - 1].distance, Arc::ptr_eq(&levels[index - 1].model, &levels[index].model));
            levels[index].distance = if same { before } else { levels[index].distance.max(1.6 * before) };
        }
        Self { levels }
    }

    /// Its levels with their numbers, less those that repeat the one before.
    pub fn distinct(&self) -> Vec<(usize, &Level)> {
        let mut levels: Vec<_> = self.levels.iter().enumerate().collect();
        levels.dedup_by(|a, b| Arc::ptr_eq(&a.1.model, &b.1.model));
        levels
    }

    /// The number of the level that is shown at this distance.
    pub fn level_at(&self, distance: f32) -> usize {
        let reached = self.levels.iter().rfind(|level| level.distance <= distance).map_or(0.0, |level| level.distance);
        self.levels.partition_point(|level| level.distance < reached)
    }

    /// Where a level stands in [`Asset::lineup`].
    pub fn place_in_lineup(&self, level: usize) -> Vec3 {
        let size = self.levels[0].model.bounds().size();
        Vec3::X * 1.1 * size.x.max(size.z).max(0.4 * size.y) * (level as f32 - (self.levels.len() - 1) as f32 / 2.0)
    }

    /// All its levels side by side along X, with no rig and no colliders.
    pub fn lineup(&self) -> Model {
        let mut all = Model { wind: self.levels[0].model.wind, ..Model::default() };
        for (number, level) in self.levels.iter().enumerate() {
            let shift = self.place_in_lineup(number);
            for mut mesh in level.model.meshes.iter().cloned() {
                mesh.placements
                    .iter_mut()
                    .for_each(|at| *at = Placement { translation: at.translation + shift, ..*at });
                all.meshes.push(mesh);
            }
        }
        all
    }
}
