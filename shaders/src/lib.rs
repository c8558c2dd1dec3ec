//! Spinney's shaders, embedded.

/// The viewport's WGSL module: the plant, its shadow, and the sky and ground.
pub const VIEWPORT: &str =
    concat!(include_str!("../lighting.wgsl"), include_str!("../plant.wgsl"), include_str!("../backdrop.wgsl"));
