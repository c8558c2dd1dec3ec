// Internodes, leaves, bones and colliders, each an instance of one shape that is made from the vertex's number.

struct Stroke {
    // The radius is in W.
    @location(0) start: vec4f,
    @location(1) end: vec4f,
    @location(2) side: vec4f,
    @location(3) measures: vec4f,
}

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) normal: vec3f,
    @location(1) @interpolate(flat) color: vec3f,
}

// Blue through green to yellow, evenly brighter. 
fn ramp(share: f32) -> vec3f {
    let low = mix(vec3f(0.36, 0.40, 0.95), vec3f(0.15, 0.68, 0.72), saturate(share * 3.0));
    let high = mix(low, vec3f(0.42, 0.80, 0.33), saturate(share * 3.0 - 1.0));
    return pow(mix(high, vec3f(1.0, 0.90, 0.25), saturate(share * 3.0 - 2.0)), vec3f(2.2));
}

// A tapered cylinder of six sides, as a strip of 14 vertices. A twig stays wide enough to see.
fn cylinder(stroke: Stroke, corner: u32, color: vec3f) -> Painted {
    let end = select(stroke.end, stroke.start, corner % 2u == 1u);
    let heading = normalize(stroke.end.xyz - stroke.start.xyz + 1e-9);
    let front = normalize(cross(heading, stroke.side.xyz) + 1e-9);
    let angle = f32(corner / 2u) * PI / 3.0;
    let normal = cross(front, heading) * cos(angle) + front * sin(angle);
    let radius = max(end.w, 0.5 * view.pixel * distance(end.xyz, view.eye));
    return Painted(view.clip_from_world * vec4f(end.xyz + normal * radius, 1.0), normal, color);
}

@vertex
fn internode_vertex(stroke: Stroke, @builtin(vertex_index) corner: u32) -> Painted {
    return cylinder(stroke, corner, ramp(stroke.measures[motion.measure]));
}

// A diamond, as a strip of four vertices.
@vertex
fn leaf_vertex(stroke: Stroke, @builtin(vertex_index) corner: u32) -> Painted {
    let middle = corner == 1u || corner == 2u;
    let along = select(f32(corner) / 3.0, 0.4, middle);
    let across = select(0.0, f32(corner) * 2.0 - 3.0, middle) * stroke.start.w;
    let position = mix(stroke.start.xyz, stroke.end.xyz, along) + stroke.side.xyz * across;
    let normal = cross(stroke.side.xyz, stroke.end.xyz - stroke.start.xyz);
    let facing = normal * sign(dot(normal, view.eye - position));
    return Painted(view.clip_from_world * vec4f(position, 1.0), facing, ramp(stroke.measures[motion.measure]));
}

// Shows through the plant.
fn in_front(painted: Painted) -> Painted {
    return Painted(vec4f(painted.clip.xy, mix(painted.clip.z, painted.clip.w, 0.9), painted.clip.w), painted.normal, painted.color);
}

// A bone follows the joint of its own number.
@vertex
fn bone_vertex(rest: Stroke, @builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Painted {
    let joint = motion.joints[number];
    var stroke = rest;
    stroke.start = vec4f(turned(joint.rotation, rest.start.xyz) * joint.scale + joint.translation, rest.start.w * joint.scale);
    stroke.end = vec4f(turned(joint.rotation, rest.end.xyz) * joint.scale + joint.translation, 0.0);
    stroke.side = vec4f(turned(joint.rotation, rest.side.xyz), 0.0);
    return in_front(cylinder(stroke, corner, vec3f(1.0, 0.42, 0.08)));
}

@vertex
fn collider_vertex(stroke: Stroke, @builtin(vertex_index) corner: u32) -> Painted {
    return in_front(cylinder(stroke, corner, vec3f(0.1, 0.6, 1.0)));
}

// A fine line along a part of the selected node.
@vertex
fn lit_vertex(part: Stroke, @builtin(vertex_index) corner: u32) -> Painted {
    var stroke = part;
    let least = 0.8 * view.pixel * distance(part.start.xyz, view.eye);
    stroke.start.w = max(0.3 * part.start.w, least);
    stroke.end.w = max(0.3 * part.end.w, least);
    return in_front(cylinder(stroke, corner, vec3f(1.3, 0.62, 0.1)));
}

@fragment
fn stroke_fragment(painted: Painted) -> @location(0) vec4f {
    let sunward = dot(normalize(painted.normal + 1e-9), view.to_sun);
    return vec4f(painted.color * (0.72 + 0.28 * sunward), 1.0);
}
