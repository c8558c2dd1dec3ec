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

/// The GLSL function `wind_offset`, in the part of the language that Godot also reads.
pub const WIND_GLSL: &str = include_str!("../wind.glsl");

/// A Godot shader, less its first lines. With `CUT_OUT` defined it is for leaves.
pub const GODOT: &str = concat!(include_str!("../wind.glsl"), "\n", include_str!("../plant.gdshader"));
