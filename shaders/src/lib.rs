//! Spinney's shaders, embedded.

/// The WGSL function `wind_offset`.
pub const WIND_WGSL: &str = include_str!("../wind.wgsl");

/// The viewport's WGSL module: the plant and its motion, its shadow, its skeleton, and the sky and ground.
pub const VIEWPORT: &str = concat!(
    include_str!("../lighting.wgsl"),
    include_str!("../wind.wgsl"),
    include_str!("../vertex.wgsl"),
    include_str!("../plant.wgsl"),
    include_str!("../strokes.wgsl"),
    include_str!("../backdrop.wgsl"),
);
