//! Grow plants from Spinney graphs in your own program.
//!
//! ```
//! let mut tree = spinney::Graph::open("oak")?;
//! tree.set("height", 14)?;
//! let model = tree.model()?;
//! assert!(model.triangles() > 1000);
//! # Ok::<(), spinney::Error>(())
//! ```
//!
//! With `default-features = false` this builds without egui or wgpu.

mod graph;

pub use graph::Graph;
pub use spinney_core::plant::Placement;
pub use spinney_core::{
    Asset, Bounds, Build, Cancel, Clip, Collider, Color, Curve, Give, Image, Joint, Level, Material, Mesh, Model,
    Planting, Pose, Primitive, Rig, Scatter, Similarity, Skeleton, Skin, Spot, Stroke, Terrain, Tint, Track, Wind,
};
pub use spinney_graph::{Annotation, Document, Edit, Literal, Mark, Seeding, Shape, Spec, Type, Unit};
pub use spinney_pipeline::{Error, Export, Library, Target, Written, catalog};

macro_rules! library {
    ($($name:literal),*) => {
        /// The plants that come with Spinney. The editor opens on the first.
        pub const LIBRARY: Library = Library(&[$(($name, include_str!(concat!("../../graphs/", $name, ".ron")))),*]);

        /// A JPEG of each, for the editor's gallery.
        #[cfg(feature = "editor")]
        pub const THUMBNAILS: spinney_editor::Thumbnails =
            &[$(($name, include_bytes!(concat!("../../graphs/thumbnails/", $name, ".jpg")))),*];
    };
}

library![
    "oak",
    "maple",
    "birch",
    "pine",
    "spruce",
    "willow",
    "palm",
    "fern",
    "shrub",
    "sunflower",
    "cactus",
    "grown_tree",
    "grove",
    "meadow",
    "forest",
    "lowpoly_forest",
    "recursive_tree",
    "tumbleweed"
];

/// The manual's example must compile.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
