// Draws the copies that cull.wgsl listed.

@group(3) @binding(1) var<storage, read> spots: array<Spot>;
@group(3) @binding(2) var<storage, read> kinds: array<Kind>;

fn scattered(vertex: Vertex, spot: Spot) -> Vertex {
    var sized = vertex;
    sized.position *= spot.scale;
    switch view.coding {
        case 1u: { sized.tint = vec4f(0.32 + 0.3 * cos(2.0 * PI * (kinds[spot.kind].hue - vec3f(0.0, 1.0, 2.0) / 3.0)), 1.0); }
        case 2u: { sized.tint = vec4f(0.7 * ramp(spot.fit), 1.0); }
        default: { sized.tint *= unpack4x8unorm(spot.tint); }
    }
    return placed(sized, Place(spot.rotation, spot.translation));
}

@vertex
fn scattered_vertex(vertex: Vertex, @location(5) number: u32) -> Fragment {
    return seen(scattered(vertex, spots[number]));
}

@vertex
fn scattered_blown_vertex(vertex: Vertex, @location(5) number: u32, give: Give) -> Fragment {
    let spot = spots[number];
    var moved = scattered(vertex, spot);
    let pace = kinds[spot.kind].pace;
    moved.position += spot.scale * wind_offset(give.a, give.b, give.c, spot.translation, motion.wind, pace, motion.seconds);
    return seen(moved);
}
