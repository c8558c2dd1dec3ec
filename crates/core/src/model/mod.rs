//! Triangles. A model of a land holds those of its plants, through its scatters and their assets.

mod asset;
mod scatter;

use std::sync::Arc;

pub use asset::{Asset, Level};
pub use scatter::Scatter;

use crate::plant::Placement;
use crate::{Bounds, Collider, Material, Meadow, Primitive, Rig, Sun, Terrain, Wave, Wind};

/// The triangles and materials of one level of detail. The viewport and the exporter both read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Each is stored once, however often it is placed.
    pub meshes: Vec<Mesh>,
    /// With one, there is at most one mesh, placed once, and each of its vertices has a skin.
    pub rig: Option<Rig>,
    /// With one, each vertex has a give.
    pub wind: Option<Wind>,
    /// The same at every level.
    pub colliders: Vec<Collider>,
    /// With it, `meshes` is this ground.
    pub terrain: Option<Arc<Terrain>>,
    /// What stands on the ground.
    pub scatters: Vec<Scatter>,
    /// Where the sun stands in its pictures. No export holds it.
    pub sun: Option<Sun>,
    /// The live form of the scatters that are tiles.
    pub grass: Option<Grass>,
}

/// What it takes to show a model's tiles as a live field, and to loop them in an engine.
#[derive(Clone, Debug, PartialEq)]
pub struct Grass {
    /// Its blades and springs.
    pub meadow: Arc<Meadow>,
    /// None if there is no wind.
    pub wave: Option<Wave>,
    /// What the nearest blades wear.
    pub veined: Arc<Material>,
    /// What the tufts wear.
    pub tuft: Arc<Material>,
    /// The mesh of each of the meadow's flowers.
    pub flowers: Vec<Vec<Primitive>>,
}

/// Geometry and the places where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// One for each material; none is empty.
    pub primitives: Vec<Primitive>,
    /// At least one.
    pub placements: Vec<Placement>,
}

impl From<Vec<Primitive>> for Mesh {
    /// Once, at the origin.
    fn from(primitives: Vec<Primitive>) -> Self {
        Self { primitives, placements: vec![Placement::IDENTITY] }
    }
}

impl Mesh {
    /// Triangles in one copy.
    pub fn triangles(&self) -> u64 {
        Primitive::count(&self.primitives)
    }
}

impl Model {
    /// The primitives of all its meshes.
    pub fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.meshes.iter().flat_map(|mesh| &mesh.primitives)
    }

    /// Triangles on screen, counting every instance, and each scattered copy at its first level.
    pub fn triangles(&self) -> u64 {
        let scattered = self.scatters.iter().map(|scatter| scatter.model().triangles() * scatter.spots.len() as u64);
        self.meshes.iter().map(|mesh| mesh.triangles() * mesh.placements.len() as u64).chain(scattered).sum()
    }

    /// Triangles in memory and in an exported file.
    pub fn stored_triangles(&self) -> u64 {
        self.meshes
            .iter()
            .map(Mesh::triangles)
            .chain(self.scatters.iter().map(|scatter| scatter.model().triangles()))
            .sum()
    }

    /// Placed copies of meshes; a lone plant is one.
    pub fn instances(&self) -> u64 {
        let scattered = self.scatters.iter().map(|scatter| scatter.spots.len());
        self.meshes.iter().map(|mesh| mesh.placements.len()).chain(scattered).sum::<usize>() as u64
    }

    /// Each species that is scattered on it, and how many plants of it there are.
    pub fn census(&self) -> Vec<(&str, u64)> {
        let species = self.scatters.chunk_by(|a, b| a.species == b.species).filter(|variants| !variants[0].is_tile);
        species
            .map(|variants| (&*variants[0].species, variants.iter().map(|each| each.spots.len() as u64).sum()))
            .collect()
    }

    /// The same with every scattered copy held at this level, or at its last.
    #[must_use]
    pub fn held_at(&self, level: usize) -> Self {
        let held = |scatter: &Scatter| {
            let levels = &scatter.asset.levels;
            Scatter { asset: Asset::new(vec![levels[level.min(levels.len() - 1)].clone()]), ..scatter.clone() }
        };
        Self { scatters: self.scatters.iter().map(held).collect(), ..self.clone() }
    }

    /// A box around everything. It is exact until instances make that slow, then a little large.
    pub fn bounds(&self) -> Bounds {
        const MOST_POINTS: usize = 4_000_000;
        let mut bounds = self.scatters.iter().map(Scatter::bounds).fold(Bounds::EMPTY, Bounds::union);
        for mesh in &self.meshes {
            for primitive in &mesh.primitives {
                let corners = primitive.bounds.corners();
                let exact =
                    mesh.placements.len() > 1 && mesh.placements.len() * primitive.positions.len() <= MOST_POINTS;
                let points = if exact { &primitive.positions[..] } else { &corners };
                for placement in &mesh.placements {
                    let affine = placement.affine();
                    bounds = bounds.union(Bounds::around(points.iter().map(|&point| affine.transform_point3(point))));
                }
            }
        }
        bounds
    }

    /// Memory held, in bytes, without the meshes of scattered plants.
    pub fn bytes(&self) -> usize {
        let mesh = |mesh: &Mesh| {
            mesh.primitives.iter().map(Primitive::bytes).sum::<usize>() + size_of_val(&mesh.placements[..])
        };
        let tiles = self.scatters.iter().filter(|scatter| scatter.is_tile).flat_map(|scatter| &scatter.asset.levels);
        let spots = self.scatters.iter().map(|scatter| size_of_val(&*scatter.spots));
        self.meshes.iter().map(mesh).chain(tiles.map(|level| level.model.bytes())).chain(spots).sum::<usize>()
            + self.rig.as_ref().map_or(0, Rig::bytes)
    }
}
