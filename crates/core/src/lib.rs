//! What flows on Spinney's wires, and the [`Model`] that it becomes.
//!
//! Lengths are metres, Y is up, and angles are radians. Nothing here knows of graphs, files or GPUs.

mod asset;
mod bounds;
mod cancel;
mod collider;
mod color;
mod curve;
mod digest;
mod error;
pub mod field;
mod frame;
mod image;
mod key;
pub mod limits;
mod material;
mod model;
mod organ;
pub mod plant;
mod primitive;
mod rig;
mod scene;
mod shade;
mod skeleton;
mod tint;
mod wind;

pub use asset::{Asset, Level, Lod};
pub use bounds::Bounds;
pub use cancel::Cancel;
pub use collider::Collider;
pub use color::Color;
pub use curve::Curve;
pub use digest::Digest;
pub use error::Error;
pub use field::{Field, Site};
pub use frame::Frame;
pub use image::{Image, Texel};
pub use key::Key;
pub use material::{Build, Material};
pub use model::{Mesh, Model};
pub use organ::{Organ, OrganShape};
pub use plant::Plant;
pub use primitive::Primitive;
pub use rig::{Clip, Joint, Pose, Rig, Rigging, Similarity, Skin, Track};
pub use scene::Scene;
pub use shade::Shade;
pub use skeleton::{Skeleton, Stroke};
pub use tint::Tint;
pub use wind::{Flex, Give, Wind};
