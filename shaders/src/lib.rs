//! Spinney's shaders, embedded.

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../", $name, ".wgsl"))),+) };
}

/// The WGSL function `wind_offset`.
pub const WIND_WGSL: &str = wgsl!("wind");

/// The viewport's WGSL module: plants and their motion, skeletons, scattered copies, grass, and the sky and ground.
pub const VIEWPORT: &str = wgsl!(
    "lighting",
    "rotation",
    "wind",
    "vertex",
    "plant",
    "strokes",
    "crowd",
    "scattered",
    "springs",
    "grass",
    "backdrop"
);

/// The compute pass of a field of grass.
pub const SIMULATION: &str = wgsl!("rotation", "wind", "listing", "springs", "simulate");

/// The compute pass of scattered copies.
pub const CULLING: &str = wgsl!("rotation", "listing", "crowd", "cull");

/// The GLSL function `wind_offset`, in the part of the language that Godot also reads.
pub const WIND_GLSL: &str = include_str!("../wind.glsl");

/// A Godot shader, less its first lines. With `CUT_OUT` defined it is for leaves.
pub const GODOT: &str = concat!(include_str!("../wind.glsl"), "\n", include_str!("../plant.gdshader"));
