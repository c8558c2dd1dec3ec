// What the compute passes that list things for drawing share.

// The arguments of an indirect draw, with indices or without.
struct Draw {
    corners: u32,
    instances: atomic<u32>,
    rest: array<u32, 3>,
}

// Whether a ball lies at all within the sides of the picture.
fn in_view(clip_from_world: mat4x4f, centre: vec3f, radius: f32) -> bool {
    let rows = transpose(clip_from_world);
    let sides = mat4x4f(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]);
    let slack = vec4f(length(sides[0].xyz), length(sides[1].xyz), length(sides[2].xyz), length(sides[3].xyz)) * radius;
    return all(vec4f(centre, 1.0) * sides > -slack);
}
