// Where a plant's vertices go: at rest, in the wind, or on bones. Each has an entry for the picture and one for the shadow.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tint: vec4f,
    // All zero where there is no normal map.
    @location(4) tangent: vec4f,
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

fn turned(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn placed(vertex: Vertex) -> Vertex {
    var moved = vertex;
    moved.position = turned(vertex.rotation, vertex.position) + vertex.translation;
    moved.normal = turned(vertex.rotation, vertex.normal);
    moved.tangent = vec4f(turned(vertex.rotation, vertex.tangent.xyz), vertex.tangent.w);
    return moved;
}

fn blown(vertex: Vertex, give: Give) -> Vertex {
    var moved = placed(vertex);
    moved.position += wind_offset(give.a, give.b, give.c, vertex.translation, motion.wind, motion.pace, motion.seconds);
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

fn sunned(vertex: Vertex) -> ShadowFragment {
    return ShadowFragment(view.sun_from_world * vec4f(vertex.position, 1.0), vertex.uv);
}

@vertex
fn still_vertex(vertex: Vertex) -> Fragment {
    return seen(placed(vertex));
}

@vertex
fn still_shadow_vertex(vertex: Vertex) -> ShadowFragment {
    return sunned(placed(vertex));
}

@vertex
fn blown_vertex(vertex: Vertex, give: Give) -> Fragment {
    return seen(blown(vertex, give));
}

@vertex
fn blown_shadow_vertex(vertex: Vertex, give: Give) -> ShadowFragment {
    return sunned(blown(vertex, give));
}

@vertex
fn posed_vertex(vertex: Vertex, skin: Skin) -> Fragment {
    return seen(posed(vertex, skin));
}

@vertex
fn posed_shadow_vertex(vertex: Vertex, skin: Skin) -> ShadowFragment {
    return sunned(posed(vertex, skin));
}
