//! What the nodes that cover the ground share.

pub mod plots;
pub mod soil;

use std::sync::Arc;

use glam::Vec3;
use spinney_core::terrain::{Grid, Surface};
use spinney_core::{Bounds, Land, Planting, Scene, Spot, Terrain, Variant};
use spinney_graph::eval::Failure;

/// The scene that a new layer goes into, and the land so far. Without one, that is a level square of side `size`, with
/// the plant that was wired in at its middle.
pub fn beneath(ground: Option<Variant>, size: f32) -> (Scene, Land) {
    let scene = ground.as_ref().map_or_else(Scene::default, |ground| Scene::clone(&ground.scene));
    if let Some(land) = scene.land.as_deref().cloned() {
        return (scene, land);
    }
    let level = Terrain::new(Surface::Grid(Grid::flat(size, 48)), [0.0; 2], soil::cover(None, soil::COLORS));
    let alone = |variant: Variant| Planting {
        species: "plant".into(),
        number: 0,
        radii: radii(&variant.scene),
        spots: [Spot::at(Vec3::ZERO)].into(),
        variant,
    };
    let plantings = ground.filter(|ground| ground.scene.plant.triangles() > 0.0).map(alone).into_iter().collect();
    (Scene { wind: scene.wind, sun: scene.sun, ..Scene::default() }, Land { plantings, ..Land::bare(Arc::new(level)) })
}

/// The metres that a plant's foot and its crown reach from its middle.
pub fn radii(scene: &Scene) -> [f32; 2] {
    let bodies = || scene.plant.parts().iter().map(|part| &part.body);
    let feet = bodies().flat_map(|body| {
        body.stems.iter().filter(|stem| stem.parent.is_none()).map(move |stem| &body.points_of(stem)[0])
    });
    let size = Bounds::around(bodies().flat_map(|body| &body.points).map(|point| point.position)).size();
    [feet.map(|foot| foot.position.with_y(0.0).length() + foot.radius).fold(0.0, f32::max), (size.x + size.z) / 4.0]
}

/// For nodes that work on one plant.
pub fn refuse(scene: &Scene) -> Result<(), Failure> {
    let why = "this node takes one plant, not a terrain; use it on each plant before that is placed";
    scene.land.as_ref().map_or(Ok(()), |_| Err(Failure::new(why)))
}
