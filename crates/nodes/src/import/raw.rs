//! What the readers share.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Material, Primitive, Tint, limits};
use spinney_graph::eval::Failure;

/// Reads a file that lies beside the mesh.
pub type Beside<'a> = &'a dyn Fn(&str) -> Result<Arc<[u8]>, Failure>;

/// Vertices as a file gave them. Any list but the positions may be short or empty.
pub struct Raw {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl Raw {
    pub fn checked(self, material: Arc<Material>) -> Result<Primitive, Failure> {
        let triangles = self.indices.as_chunks().0.to_vec();
        limits::TRIANGLES.check(triangles.len() as f64, "the size of the mesh")?;
        if self.indices.iter().any(|&index| index as usize >= self.positions.len()) {
            return Err(Failure::new("a triangle names a vertex that is not there"));
        }
        if !self.positions.iter().all(|position| position.abs().cmplt(Vec3::splat(1e7)).all())
            || !self.uvs.iter().all(|uv| uv.is_finite())
        {
            return Err(Failure::new("a vertex is not a number, or lies too far away"));
        }
        let smooth = Primitive::facings(&self.positions, &triangles);
        let mut piece = Primitive { triangles, ..Primitive::new(material) };
        for (vertex, &position) in self.positions.iter().enumerate() {
            let normal = self.normals.get(vertex).and_then(|normal| normal.try_normalize()).unwrap_or(smooth[vertex]);
            let tint = self.colors.get(vertex).map_or(Tint::NONE, |&color| Tint::NONE.times(color));
            piece.push(position, normal, self.uvs.get(vertex).copied().unwrap_or_default(), tint);
        }
        Ok(piece)
    }
}

pub fn failed(cause: impl std::fmt::Display) -> Failure {
    Failure::new(cause.to_string())
}

/// The text of a file, in whichever encoding it was saved.
pub fn text(bytes: &[u8]) -> Result<String, Failure> {
    let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
    match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        Some(line) => Err(failed(format!("line {} is a git conflict marker; resolve the merge", line + 1))),
        None => Ok(text),
    }
}
