use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::Material;

/// A leaf, or anything else that is placed on stems many times over.
///
/// It is attached at the origin, points along +Y, and its upper face looks along +Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Organ {
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// One for each vertex.
    pub normals: Vec<Vec3>,
    /// One for each vertex.
    pub uvs: Vec<Vec2>,
    /// Counter-clockwise seen from the upper face.
    pub triangles: Vec<[u32; 3]>,
    /// What it wears.
    pub material: Arc<Material>,
}
