// Where a plant's vertices go: at rest, in the wind, or on bones. 

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tint: vec4f,
    // All zero where there is no normal map.
    @location(4) tangent: vec4f,
}

struct Place {
    @location(5) rotation: vec4f,
    @location(6) translation: vec3f,
}

struct Give {
    @location(7) a: vec2f,
    @location(8) b: vec2f,
    @location(9) c: vec2f,
}

struct Skin {
    @location(7) joints: vec4u,
    @location(8) weights: vec4f,
    @location(9) closing: vec3f,
}

struct Joint {
    rotation: vec4f,
    translation: vec3f,
    scale: f32,
}

struct Motion {
    wind: vec4f,
    pace: f32,
    seconds: f32,
    closed: f32,
    // Which of a stroke's measures colours it.
    measure: u32,
    joints: array<Joint, 256>,
}

@group(0) @binding(1) var<uniform> motion: Motion;

fn placed(vertex: Vertex, place: Place) -> Vertex {
    var moved = vertex;
    moved.position = turned(place.rotation, vertex.position) + place.translation;
    moved.normal = turned(place.rotation, vertex.normal);
    moved.tangent = vec4f(turned(place.rotation, vertex.tangent.xyz), vertex.tangent.w);
    return moved;
}

fn posed(vertex: Vertex, skin: Skin) -> Vertex {
    let a = motion.joints[skin.joints.x];
    let b = motion.joints[skin.joints.y];
    let share = skin.weights.y;
    let rest = vertex.position + skin.closing * motion.closed;
    var moved = vertex;
    moved.position = mix(turned(a.rotation, rest) * a.scale + a.translation, turned(b.rotation, rest) * b.scale + b.translation, share);
    moved.normal = mix(turned(a.rotation, vertex.normal), turned(b.rotation, vertex.normal), share);
    moved.tangent = vec4f(mix(turned(a.rotation, vertex.tangent.xyz), turned(b.rotation, vertex.tangent.xyz), share), vertex.tangent.w);
    return moved;
}

fn seen(vertex: Vertex) -> Fragment {
    let clip = view.clip_from_world * vec4f(vertex.position, 1.0);
    return Fragment(clip, vertex.position, vertex.normal, vertex.uv, vertex.tint.rgb, vertex.tangent);
}

@vertex
fn still_vertex(vertex: Vertex, place: Place) -> Fragment {
    var moved = placed(vertex, place);
    // Under plants that are coloured by a code, the ground is grey.
    moved.tint = select(moved.tint, vec4f(0.12), view.coding != 0u);
    return seen(moved);
}

@vertex
fn blown_vertex(vertex: Vertex, place: Place, give: Give) -> Fragment {
    var moved = placed(vertex, place);
    moved.position += wind_offset(give.a, give.b, give.c, place.translation, motion.wind, motion.pace, motion.seconds);
    return seen(moved);
}

@vertex
fn posed_vertex(vertex: Vertex, skin: Skin) -> Fragment {
    return seen(posed(vertex, skin));
}
