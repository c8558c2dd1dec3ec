use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::Material;
use crate::plant::Placement;

/// The triangles and materials of one level of detail. The viewport and the exporter both read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Each is stored once, however often it is placed.
    pub meshes: Vec<Mesh>,
}

/// Geometry and the places where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// One for each material; none is empty.
    pub primitives: Vec<Primitive>,
    /// At least one.
    pub placements: Vec<Placement>,
}

/// Triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    /// What they wear.
    pub material: Arc<Material>,
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// Unit vectors, one for each vertex.
    pub normals: Vec<Vec3>,
    /// One for each vertex, with the origin at the image's top left.
    pub uvs: Vec<Vec2>,
    /// Linear multipliers of the base colour, with alpha 255; one for each vertex, or none at all.
    pub tints: Vec<[u8; 4]>,
    /// Counter-clockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The exact box around `positions`.
    pub bounds: Bounds,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Around nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Its extent along each axis.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|bits| Vec3::select([1, 2, 4].map(|axis| bits & axis != 0).into(), self.max, self.min))
    }
}

impl Mesh {
    /// Triangles in one copy.
    pub fn triangles(&self) -> u64 {
        self.primitives.iter().map(|primitive| primitive.triangles.len() as u64).sum()
    }
}

impl Model {
    /// Triangles on screen, counting every instance.
    pub fn triangles(&self) -> u64 {
        self.meshes.iter().map(|mesh| mesh.triangles() * mesh.placements.len() as u64).sum()
    }

    /// Triangles in memory and in an exported file.
    pub fn stored_triangles(&self) -> u64 {
        self.meshes.iter().map(Mesh::triangles).sum()
    }

    /// Placed copies of meshes; a lone plant is one.
    pub fn instances(&self) -> u64 {
        self.meshes.iter().map(|mesh| mesh.placements.len() as u64).sum()
    }

    /// A box around everything. It is exact until instances make that slow, then a little large.
    pub fn bounds(&self) -> Bounds {
        const MOST_POINTS: usize = 4_000_000;
        let mut bounds = Bounds::EMPTY;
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

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        let primitive = |p: &Primitive| p.positions.len() * 32 + p.tints.len() * 4 + p.triangles.len() * 12;
        let mesh =
            |mesh: &Mesh| mesh.primitives.iter().map(primitive).sum::<usize>() + size_of_val(&mesh.placements[..]);
        self.meshes.iter().map(mesh).sum()
    }
}
