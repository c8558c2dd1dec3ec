// Draws the blades that the compute pass listed. Each is a strip that is made from the vertex's number.

@group(3) @binding(0) var<uniform> field: Field;
@group(3) @binding(1) var<storage, read> blades: array<Blade>;
@group(3) @binding(2) var<storage, read> plots: array<Plot>;
@group(3) @binding(3) var<storage, read> springs: array<vec4f>;

const ROOT_SHADE = 0.3;
const TUFT_WIDTH = 1.5;
// The mean of the nearest blades' texture, and a little more than that of a tuft's.
const MEAN_TEXEL = 0.85;

struct Grass {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) tint: vec3f,
    // Across the strip from 0 to 1, and along it in segments.
    @location(4) strip: vec2f,
    @location(5) @interpolate(flat) level: u32,
}

fn segment_way(blade: Blade, bend: vec2f, along: f32) -> vec3f {
    let tilt = blade.facing * blade.lean * (0.25 + 0.75 * along * along) + bend;
    let angle = min(length(tilt), field.most_bend);
    let way = tilt / max(length(tilt), 1e-9) * sin(angle);
    return vec3f(way.x, cos(angle), way.y);
}

// The start of a segment from the blade's root, and the way that the segment runs.
fn blade_point(blade: Blade, first: u32, held: vec2f, segments: u32, segment: u32) -> mat2x3f {
    var point = vec3f(0.0);
    var bent = vec2f(0.0);
    var way = vec3f(0.0, 1.0, 0.0);
    for (var joint = 0u; joint <= min(segment, segments - 1u); joint++) {
        var bend = held;
        if first != NO_SPRINGS {
            bend = springs[first + place_of(joint, segments)].xy;
        }
        bend /= f32(segments);
        way = segment_way(blade, bent + bend / 2.0, (f32(joint) + 0.5) / f32(segments));
        point += way * select(0.0, blade.length / f32(segments), joint < segment);
        bent += bend;
    }
    return mat2x3f(point, way);
}

fn grass_corner(entry: u32, vertex: u32) -> Grass {
    let level = entry >> LEVEL_SHIFT;
    let plot = plots[(entry & ((1u << LEVEL_SHIFT) - 1u)) >> BLADE_BITS];
    let index = entry & ((1u << BLADE_BITS) - 1u);
    let blade = blades[plot.first_blade + select(index, plot.blades + plot.flowers + index / BLADES_A_TUFT, level == TUFTS)];
    let root = root_of(blade, plot);
    let color = unpack4x8unorm(blade.color).rgb;
    let grown = tuftiness(root, field);
    var held = vec2f(0.0);
    var first = (plot.first_spring + index) * JOINTS;
    if level >= 3u {
        held = held_bend(blade, root, field);
        first = NO_SPRINGS;
    }
    let strip = vec2f(f32(vertex % 2u), f32(vertex / 2u));
    if level == TUFTS {
        let to_eye = normalize(field.eye - root);
        let right = normalize(vec3f(to_eye.z, 0.0, -to_eye.x) + 1e-6);
        // It leans away from an eye above it, so that it still covers the ground.
        let up = segment_way(blade, held / 2.0 - to_eye.xz * to_eye.y * 1.5, 0.0);
        let position = root + (right * (strip.x - 0.5) * TUFT_WIDTH + up * strip.y) * blade.length * grown;
        let normal = turned(plot.rotation, vec3f(0.2 * blade.facing.x + 0.4 * held.x, 1.0, 0.2 * blade.facing.y + 0.4 * held.y));
        return Grass(view.clip_from_world * vec4f(position, 1.0), position, normal, vec2f(strip.x, 1.0 - strip.y), color, strip, level);
    }
    let segments = segments_of(level);
    let along = strip.y / f32(segments);
    let side = select(strip.x - 0.5, 0.0, vertex == 2u * segments);
    let spot = blade_point(blade, first, held, segments, vertex / 2u);
    let across = vec3f(-blade.facing.y, 0.0, blade.facing.x);
    // Under a pixel wide, it would flicker and fade.
    let width = max(blade.width, min(0.9 * view.pixel * distance(root, field.eye), 3.0 * blade.width));
    let offset = (spot[0] + across * (side * width * (1.0 - along * along * along))) * (1.0 - grown);
    let position = root + turned(plot.rotation, offset);
    let normal = turned(plot.rotation, normalize(cross(across, spot[1]) + 1e-6) + across * side);
    let tint = color * mix(ROOT_SHADE, 1.0, min(1.5 * along, 1.0));
    return Grass(view.clip_from_world * vec4f(position, 1.0), position, normal, vec2f(side + 0.5, 1.0 - along), tint, strip, level);
}

// A flower bends along the spine of an upright blade, whose width is its scale.
@vertex
fn flower_vertex(vertex: Vertex, @location(5) entry: u32) -> Fragment {
    let plot = plots[entry >> BLADE_BITS];
    let index = entry & ((1u << BLADE_BITS) - 1u);
    let blade = blades[plot.first_blade + index];
    let root = root_of(blade, plot);
    let first = select((plot.first_spring + index) * JOINTS, NO_SPRINGS, plot.first_spring == NO_SPRINGS);
    let turn = mat3x3f(blade.facing.x, 0.0, blade.facing.y, 0.0, 1.0, 0.0, -blade.facing.y, 0.0, blade.facing.x);
    let rest = turn * vertex.position * blade.width;
    let along = clamp(rest.y / blade.length, 0.0, 0.999) * 3.0;
    let spot = blade_point(blade, first, held_bend(blade, root, field), 3u, u32(along));
    let tilt = normalize(vec4f(spot[1].z, 0.0, -spot[1].x, 1.001 + spot[1].y));
    let bent = spot[0] + turned(tilt, rest - vec3f(0.0, floor(along) * blade.length / 3.0, 0.0));
    let tangent = vec4f(turned(tilt, turn * vertex.tangent.xyz), vertex.tangent.w);
    let position = bent * (1.0 - tuftiness(root, field));
    return seen(placed(Vertex(position, turned(tilt, turn * vertex.normal), vertex.uv, vertex.tint, tangent), Place(plot.rotation, root)));
}

// Blades shade one another: by the nearest shadow map as far as that holds them, and further off by this guess.
fn clear_of_grass(position: vec3f, along: f32) -> f32 {
    let mapped = within_map((view.sun_from_world[0] * vec4f(position, 1.0)).xy)
        * (1.0 - smoothstep(0.83, 1.25, distance(position, field.eye) / field.distances.z));
    return mix(exp(-0.5 * (1.0 - along) * (1.0 - along) / (view.to_sun.y + 0.1)), 1.0, mapped);
}

fn lit_grass(grass: Grass, base: vec3f) -> vec3f {
    let normal = normalize(grass.normal);
    let side = select(sign(dot(normal, view.eye - grass.position)), 1.0, grass.level == TUFTS);
    let point = Point(grass.position, normal * side, normal, albedo(base, select(grass.tint, vec3f(0.1), view.coding != 0u)), surface.roughness);
    return lit(point, 1.0, clear_of_grass(grass.position, 1.0 - grass.uv.y));
}

@vertex
fn grass_vertex(@location(0) entry: u32, @builtin(vertex_index) number: u32) -> Grass {
    return grass_corner(entry, number);
}

@fragment
fn near_grass_fragment(grass: Grass) -> @location(0) vec4f {
    return vec4f(lit_grass(grass, textureSample(color_map, map_sampler, grass.uv).rgb), 1.0);
}

// Coloured by level, or by its edges.
@fragment
fn coded_grass_fragment(grass: Grass) -> @location(0) vec4f {
    let within = vec3f(grass.strip.x, fract(grass.strip.y), grass.strip.x + fract(grass.strip.y) - 1.0);
    let pixels = min(abs(within), 1.0 - abs(within)) / max(fwidth(vec3f(grass.strip, grass.strip.x + grass.strip.y)), vec3f(1e-6));
    let coded = ramp(1.0 - f32(grass.level) / 4.0);
    let edges = vec4f(mix(coded * 0.6, vec3f(0.01), saturate(1.6 * min(pixels.x, min(pixels.y, pixels.z)))), 1.0);
    let whole = vec4f(coded * (1.0 - 0.6 * grass.uv.y), coverage(textureSample(color_map, map_sampler, grass.uv).a));
    return select(whole, edges, field.is_wireframe != 0u);
}

// Beyond the nearest level a blade is only a pixel or two wide, so it is lit at its vertices.
struct FarGrass {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec3f,
    @location(1) uv: vec2f,
}

@vertex
fn far_grass_vertex(@location(0) entry: u32, @builtin(vertex_index) number: u32) -> FarGrass {
    let grass = grass_corner(entry, number);
    return FarGrass(grass.clip, lit_grass(grass, vec3f(MEAN_TEXEL)), grass.uv);
}

@fragment
fn far_grass_fragment(grass: FarGrass) -> @location(0) vec4f {
    return vec4f(grass.color, 1.0);
}

@fragment
fn tuft_fragment(grass: FarGrass) -> @location(0) vec4f {
    let texel = textureSample(color_map, map_sampler, grass.uv);
    return vec4f(grass.color * texel.rgb / MEAN_TEXEL, coverage(texel.a));
}
