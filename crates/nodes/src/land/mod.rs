//! What the nodes that cover the ground share.

pub mod contest;
pub mod plots;
pub mod sites;
pub mod soil;
pub mod standing;

use std::sync::Arc;

use glam::Vec3;
use spinney_core::terrain::{Grid, Surface};
use spinney_core::{Footing, Land, Planting, Scene, Spot, Terrain, Variant};
use spinney_graph::eval::Failure;

/// The scene that a new layer goes into, and the land so far. Without one, that is a level square of side `size`, with
/// the plant that was wired in at its middle.
pub fn beneath(ground: Option<Variant>, size: f32) -> (Scene, Land) {
    let scene = ground.as_ref().map_or_else(Scene::default, |ground| Scene::clone(&ground.scene));
    if let Some(land) = scene.land.as_deref().cloned() {
        return (scene, land);
    }
    let level = Terrain::new(Surface::Grid(Grid::flat(size, 48)), [0.0; 2], soil::cover(None, soil::COLORS, false));
    let alone = |variant: Variant| Planting {
        species: "plant".into(),
        number: 0,
        footing: Footing::of(&variant.scene.plant),
        spots: [Spot::at(Vec3::ZERO)].into(),
        variant,
    };
    let plantings = ground.filter(|ground| ground.scene.plant.triangles() > 0.0).map(alone).into_iter().collect();
    (Scene { wind: scene.wind, sun: scene.sun, ..Scene::default() }, Land { plantings, ..Land::bare(Arc::new(level)) })
}

/// For nodes that work on one plant.
pub fn refuse(scene: &Scene) -> Result<(), Failure> {
    let why = "this node takes one plant, not a terrain; use it on each plant before that is placed";
    scene.land.as_ref().map_or(Ok(()), |_| Err(Failure::new(why)))
}
