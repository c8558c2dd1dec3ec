//! Reading the user's meshes.

mod gltf;
pub mod heightmap;
mod obj;
mod raw;
mod vetting;

use std::path::Path;

use spinney_core::Primitive;
use spinney_graph::eval::{Call, Failure};

/// The pieces of a glTF or OBJ file, in the file's own coordinates. Errors name the file.
pub fn read(path: &str, call: &Call<'_>) -> Result<Vec<Primitive>, Failure> {
    let bytes = call.file(path)?;
    let beside = |name: &str| call.file(&Path::new(path).with_file_name(name.replace('\\', "/")).to_string_lossy());
    let pieces = match Path::new(path).extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "obj" => obj::read(&bytes, &beside, &|why| call.warn(why)),
        Some(extension) if extension == "glb" || extension == "gltf" => gltf::read(&bytes, &beside),
        _ => Err(Failure::new("its name must end in .glb, .gltf or .obj")),
    };
    let pieces = pieces.and_then(|pieces| {
        if Primitive::count(&pieces) == 0 { Err(Failure::new("it has no triangles")) } else { Ok(pieces) }
    });
    pieces.map_err(|failure| Failure::new(format!("cannot read the mesh {path}: {}", failure.error)))
}
