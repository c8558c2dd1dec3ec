//! Reading the user's meshes.

mod gltf;
pub mod heightmap;
mod obj;

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Material, Primitive, Tint, limits};
use spinney_graph::eval::{Call, Failure};

/// The pieces of a glTF or OBJ file, in the file's own coordinates. Errors name the file.
pub fn read(path: &str, call: &Call<'_>) -> Result<Vec<Primitive>, Failure> {
    let bytes = call.file(path)?;
    let beside = |name: &str| call.file(&Path::new(path).with_file_name(name.replace('\\', "/")).to_string_lossy());
    let pieces = match Path::new(path).extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "obj" => obj::read(&bytes, &beside),
        Some(extension) if extension == "glb" || extension == "gltf" => gltf::read(&bytes, &beside),
        _ => Err(Failure::new("its name must end in .glb, .gltf or .obj")),
    };
    let pieces = pieces.and_then(|pieces| {
        if Primitive::count(&pieces) == 0 { Err(Failure::new("it has no triangles")) } else { Ok(pieces) }
    });
    pieces.map_err(|failure| Failure::new(format!("cannot read the mesh {path}: {}", failure.error)))
}

/// Reads a file that lies beside the mesh.
type Beside<'a> = &'a dyn Fn(&str) -> Result<Arc<[u8]>, Failure>;

/// Vertices as a file gave them. Any list but the positions may be short or empty.
struct Raw {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec3>,
    indices: Vec<u32>,
}

impl Raw {
    fn checked(self, material: Arc<Material>) -> Result<Primitive, Failure> {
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
        let mut smooth = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|corner: u32| self.positions[corner as usize]);
            triangle.iter().for_each(|&corner| smooth[corner as usize] += (b - a).cross(c - a));
        }
        let mut piece = Primitive { triangles, ..Primitive::new(material) };
        for (vertex, &position) in self.positions.iter().enumerate() {
            let normal = self.normals.get(vertex).and_then(|normal| normal.try_normalize()).unwrap_or(smooth[vertex]);
            let tint = self.colors.get(vertex).map_or(Tint::NONE, |&color| Tint::NONE.times(color));
            piece.push(position, normal, self.uvs.get(vertex).copied().unwrap_or_default(), tint);
        }
        Ok(piece)
    }
}

fn failed(cause: impl std::fmt::Display) -> Failure {
    Failure::new(cause.to_string())
}
