//! Spinney's nodes: one file each, in a folder for each menu category.
//!
//! To add one, write its file, name its module, and add it to the [`catalog`].

mod growth;
mod output;
mod stems;

mod structure {
    pub mod random_walk;
    pub mod recurse_branch;
    pub mod trunk;
}
mod organs {
    pub mod foliage;
    pub mod leaf;
}
mod materials {
    pub mod image;
    pub mod material;
}
mod arrange {
    pub mod merge;
    pub mod symmetry;
    pub mod transform;
}
mod fields {
    pub mod attribute;
    pub mod curve;
    pub mod math;
    pub mod noise;
    pub mod parameter;
    pub mod random;
}

use std::sync::LazyLock;

use spinney_graph::Catalog;

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog(vec![
        structure::trunk::declaration(),
        structure::recurse_branch::declaration(),
        structure::random_walk::declaration(),
        organs::leaf::declaration(),
        organs::foliage::declaration(),
        materials::material::declaration(),
        materials::image::declaration(),
        arrange::symmetry::declaration(),
        arrange::transform::declaration(),
        arrange::merge::declaration(),
        fields::parameter::declaration(),
        fields::random::declaration(),
        fields::noise::declaration(),
        fields::attribute::declaration(),
        fields::curve::declaration(),
        fields::math::declaration(),
        output::declaration(),
    ])
});

/// Every node, in menu order.
pub fn catalog() -> &'static Catalog {
    &CATALOG
}
