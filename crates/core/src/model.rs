use crate::plant::Placement;
use crate::{Bounds, Collider, Primitive, Rig, Wind};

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
}

/// Geometry and the places where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// One for each material; none is empty.
    pub primitives: Vec<Primitive>,
    /// At least one.
    pub placements: Vec<Placement>,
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
        let mesh = |mesh: &Mesh| {
            mesh.primitives.iter().map(Primitive::bytes).sum::<usize>() + size_of_val(&mesh.placements[..])
        };
        self.meshes.iter().map(mesh).sum::<usize>() + self.rig.as_ref().map_or(0, Rig::bytes)
    }
}
