//! Spinney's nodes: one file each, in a folder for each menu category. The modules beside those folders
//! are what several nodes share.
//!
//! To add a node, write its file, name its module, and add it to the catalog.

mod blade;
mod canopy;
mod card;
mod growth;
mod import;
mod land;
mod line;
mod paint;
mod phyllotaxis;
mod picture;
mod sheet;
mod simulation;
mod specimens;
mod stems;
mod tiling;
mod volume;

mod output;
mod structure {
    pub mod branch;
    pub mod grow_wave;
    pub mod random_walk;
    pub mod recurse_branch;
    pub mod trunk;
}
mod shaping {
    pub mod by_hand;
    pub mod cross_section;
    pub mod gnarl;
    pub mod prune;
    pub mod resize;
    pub mod thicken;
    pub mod tropism;
}
mod organs {
    pub mod atlas;
    pub mod cluster;
    pub mod flower;
    pub mod foliage;
    pub mod frond;
    pub mod leaf;
    pub mod mesh;
    pub mod needles;
    pub mod organ;
    pub mod solid;
}
mod materials {
    pub mod bark;
    pub mod image;
    pub mod material;
    pub mod tint;
}
mod arrange {
    pub mod graph;
    pub mod merge;
    pub mod prop;
    pub mod symmetry;
    pub mod transform;
}
mod ground {
    pub mod spring_field;
    pub mod terrain;
}
mod genetics {
    pub mod inherited;
    pub mod species;
    pub mod species_placement;
}
mod scene {
    pub mod collider;
    pub mod lod;
    pub mod reference;
    pub mod rig;
    pub mod sun;
    pub mod wind;
}
mod fields {
    pub mod attribute;
    pub mod color_ramp;
    pub mod curve;
    pub mod mask;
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
        structure::branch::declaration(),
        structure::recurse_branch::declaration(),
        structure::grow_wave::declaration(),
        structure::random_walk::declaration(),
        shaping::tropism::declaration(),
        shaping::gnarl::declaration(),
        shaping::prune::declaration(),
        shaping::thicken::declaration(),
        shaping::cross_section::declaration(),
        shaping::resize::declaration(),
        shaping::by_hand::declaration(),
        organs::leaf::declaration(),
        organs::needles::declaration(),
        organs::frond::declaration(),
        organs::flower::declaration(),
        organs::cluster::declaration(),
        organs::atlas::declaration(),
        organs::organ::declaration(),
        organs::mesh::declaration(),
        organs::solid::declaration(),
        organs::foliage::declaration(),
        materials::bark::declaration(),
        materials::material::declaration(),
        materials::image::declaration(),
        materials::tint::declaration(),
        arrange::symmetry::declaration(),
        arrange::transform::declaration(),
        arrange::merge::declaration(),
        arrange::prop::declaration(),
        arrange::graph::declaration(),
        ground::terrain::declaration(),
        ground::spring_field::declaration(),
        genetics::inherited::listing(),
        genetics::species::declaration(),
        genetics::species_placement::declaration(),
        scene::wind::declaration(),
        scene::sun::declaration(),
        scene::rig::declaration(),
        scene::collider::declaration(),
        scene::lod::declaration(),
        scene::reference::declaration(),
        fields::parameter::declaration(),
        fields::random::declaration(),
        fields::noise::declaration(),
        fields::attribute::declaration(),
        fields::mask::declaration(),
        fields::curve::declaration(),
        fields::math::declaration(),
        fields::color_ramp::declaration(),
        output::declaration(),
    ])
});

macro_rules! presets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../presets/", $name, ".ron")))),*] };
}

/// Nodes that are added together, each set as the RON of a graph. Its first line is a comment that says what it is, and
/// its parameter `input` is what it takes. One that is named after a kind of node comes in place of that node alone.
pub const PRESETS: &[(&str, &str)] = presets![
    "trunk",
    "foliage",
    "frond",
    "flower",
    "cluster",
    "limbs",
    "boughs",
    "leafy_crown",
    "game_ready",
    "woodland"
];

/// Every node, in menu order.
pub fn catalog() -> &'static Catalog {
    &CATALOG
}
