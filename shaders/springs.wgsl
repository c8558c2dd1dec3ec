// The springs of a field, and the choice of each blade's level. The compute pass and the drawing share it.

struct Blade {
    root: vec2f,
    facing: vec2f,
    length: f32,
    width: f32,
    lean: f32,
    color: u32,
}

struct Plot {
    rotation: vec4f,
    translation: vec3f,
    first_blade: u32,
    blades: u32,
    // They follow its blades, and bend as those do. Its tufts follow them.
    flowers: u32,
    // The first of its blades' places in `springs`, or NO_SPRINGS.
    first_spring: u32,
    // The frame in which it was given them.
    born: u32,
}

struct Field {
    clip_from_world: mat4x4f,
    wind: vec4f,
    // Where the grass is pushed aside, and within what radius.
    push: vec4f,
    distances: vec4f,
    eye: vec3f,
    seconds: f32,
    step: f32,
    rate: f32,
    damping: f32,
    most_bend: f32,
    // The length of each level's list.
    capacity: u32,
    plots: u32,
    is_wireframe: u32,
    frame: u32,
    pushed_from: vec3f,
    plot_radius: f32,
}

const NO_SPRINGS = 0xffffffffu;
const JOINTS = 9u;
const TUFTS = 4u;
const BLADES_A_TUFT = 14u;
// A blade's number is in these low bits of a list's entry, and its plot's above them.
const BLADE_BITS = 10u;
// A blade's level is in the top bits, since DirectX 12 hides an indirect draw's first vertex from the shader.
const LEVEL_SHIFT = 29u;

fn segments_of(level: u32) -> u32 {
    return (0x2359u >> (4u * level)) & 15u;
}

// Which of a blade's nine places holds this joint of fewer.
fn place_of(joint: u32, joints: u32) -> u32 {
    return (2u * joint + 1u) * JOINTS / (2u * joints);
}

fn root_of(blade: Blade, plot: Plot) -> vec3f {
    return turned(plot.rotation, vec3f(blade.root.x, 0.0, blade.root.y)) + plot.translation;
}

// From 0 to 1, and fixed for a blade.
fn luck_of(root: vec3f) -> f32 {
    let bits = bitcast<vec2u>(root.xz) * vec2u(0x9e3779b9u, 0x85ebca6bu);
    let mixed = (bits.x ^ bits.y ^ (bits.x >> 15u)) * 0xc2b2ae35u;
    return f32(mixed >> 8u) / 16777216.0;
}

// Each blade changes level at a distance of its own, so there is no ring.
fn remoteness(root: vec3f, field: Field) -> f32 {
    return distance(root, field.eye) * (0.8 + 0.4 * luck_of(root));
}

fn level_of(root: vec3f, plot: Plot, field: Field) -> u32 {
    let level = dot(vec4u(field.distances < vec4f(remoteness(root, field))), vec4u(1u));
    return max(level, select(0u, 3u, plot.first_spring == NO_SPRINGS));
}

// How far a blade has shrunk away, and its tuft has grown, from 0 to 1.
fn tuftiness(root: vec3f, field: Field) -> f32 {
    return smoothstep(0.8, 1.0, remoteness(root, field) / field.distances.w);
}

// The bend at which the wind and the push would hold a blade. Gusts cross the field as waves.
fn held_bend(blade: Blade, root: vec3f, field: Field) -> vec2f {
    let along = field.wind.xy;
    let across = vec2f(-along.y, along.x);
    let time = field.seconds - dot(root.xz, along + 0.37 * across) / 8.0;
    let front = 3.1 * field.seconds - 0.9 * dot(root.xz, along) + 1.3 * sin(0.4 * dot(root.xz, across) + 0.7 * time);
    let gust = 0.6 * wind_gust(time) + 0.55 * sin(front) + 0.25 * sin(7.0 * time + 5.0 * blade.facing.x);
    let speed = field.wind.z * max(1.0 + field.wind.w * gust, 0.0);
    let push = 1.6 * speed * speed / (field.rate * field.rate);
    let way = along + across * (0.5 * field.wind.w * sin(1.7 * front + 2.0 * blade.facing.y));
    let stroke = field.pushed_from.xz - field.push.xz;
    let away = root.xz - field.push.xz - stroke * saturate(dot(root.xz - field.push.xz, stroke) / (dot(stroke, stroke) + 1e-9));
    let pushed = 1.0 - smoothstep(0.3, 1.0, length(away) / max(field.push.w, 1e-6));
    return mix(way * (2.0 * push / (1.0 + push)), away / max(length(away), 1e-3) * 3.5, pushed);
}

// A spring's offset (XY) and speed (ZW) after `seconds`: the damped oscillator's own solution.
fn spring_after(rate: f32, damping: f32, state: vec4f, seconds: f32) -> vec4f {
    let decay = damping * rate;
    let spare = rate * sqrt(abs(damping * damping - 1.0));
    var parts = vec2f(1.0, seconds) * exp(-decay * seconds);
    if spare >= 1e-2 * rate {
        if damping < 1.0 {
            parts = vec2f(cos(spare * seconds), sin(spare * seconds) / spare) * exp(-decay * seconds);
        } else {
            let slow = exp((spare - decay) * seconds);
            let quick = exp((-spare - decay) * seconds);
            parts = vec2f(slow + quick, (slow - quick) / spare) / 2.0;
        }
    }
    let offset = state.xy * parts.x + (state.zw + state.xy * decay) * parts.y;
    return vec4f(offset, state.zw * parts.x - (state.xy * rate * rate + state.zw * decay) * parts.y);
}
