//! What flows on Spinney's wires, and the [`Model`] that it becomes.
//!
//! Lengths are metres, Y is up, and angles are radians. Nothing here knows of graphs, files or GPUs.

mod cancel;
mod color;
mod curve;
mod digest;
mod error;
pub mod field;
mod frame;
mod key;
pub mod limits;
mod material;
mod model;
mod organ;
pub mod plant;
mod scene;

pub use cancel::Cancel;
pub use color::Color;
pub use curve::Curve;
pub use digest::Digest;
pub use error::Error;
pub use field::{Field, Site};
pub use frame::Frame;
pub use key::Key;
pub use material::{Image, Material};
pub use model::{Bounds, Mesh, Model, Primitive};
pub use organ::Organ;
pub use plant::Plant;
pub use scene::Scene;
