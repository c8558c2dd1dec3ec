// Scattered copies. The compute pass and the drawing share this.

struct Spot {
    rotation: vec4f,
    translation: vec3f,
    scale: f32,
    tint: u32,
    fit: f32,
    kind: u32,
    padding: u32,
}

struct Kind {
    // The ball around one copy.
    centre: vec3f,
    radius: f32,
    // Where each level's list starts is this, plus `copies` for each level before it.
    first_entry: u32,
    copies: u32,
    pace: f32,
    // Its species, as a share of the way round the hues.
    hue: f32,
    // The distance at which each of five levels ends, and then that at which nothing is drawn.
    ends: array<f32, 6>,
    // Each level's first draw, and the end of the last's.
    draws: array<u32, 6>,
}
