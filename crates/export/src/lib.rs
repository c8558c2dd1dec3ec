//! Writes plants as glTF that opens untouched in any engine, or as a folder for Godot or three.js. It needs no GPU.

mod error;
mod folder;
mod gltf;
mod godot;
mod list;
mod origin;
mod signature;
mod target;
mod textures;
mod three;

pub use error::Error;
pub use folder::{Folder, Shared};
pub use gltf::{Format, Gltf, check_instances};
pub use list::List;
pub use origin::Origin;
pub use target::Target;
pub use textures::Textures;
pub use three::write_page;
