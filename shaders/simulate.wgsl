// One thread for each blade or flower: culls it, chooses its level, advances its springs, and lists it for drawing.

struct Tally {
    springs: array<atomic<u32>, 4>,
    // One for each level, and then those of the flowers.
    draws: array<Draw>,
}

@group(0) @binding(0) var<uniform> field: Field;
@group(0) @binding(1) var<storage, read> blades: array<Blade>;
@group(0) @binding(2) var<storage, read> plots: array<Plot>;
@group(0) @binding(3) var<storage, read_write> springs: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> lists: array<u32>;
@group(0) @binding(5) var<storage, read_write> tally: Tally;

// Adds to a list, and to `count` draws from `draw` on.
fn enlist(list: u32, draw: u32, count: u32, entry: u32) {
    let at = atomicAdd(&tally.draws[draw].instances, 1u);
    if at >= field.capacity {
        atomicSub(&tally.draws[draw].instances, 1u);
        return;
    }
    lists[list * field.capacity + at] = entry;
    for (var other = 1u; other < count; other++) {
        atomicAdd(&tally.draws[draw + other].instances, 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let number = id.y + id.z * 32768u;
    if number >= field.plots || id.x >= plots[number].blades + plots[number].flowers {
        return;
    }
    let plot = plots[number];
    if plot.first_spring == NO_SPRINGS && !in_view(field.clip_from_world, plot.translation, field.plot_radius) {
        return;
    }
    let blade = blades[plot.first_blade + id.x];
    let root = root_of(blade, plot);
    let is_flower = id.x >= plot.blades;
    let entry = number << BLADE_BITS | id.x;
    let level = level_of(root, plot, field);
    let seen = in_view(field.clip_from_world, root, 1.3 * blade.length);
    if seen && level < TUFTS {
        if is_flower {
            enlist(blade.color & 255u, blade.color >> 16u, (blade.color >> 8u) & 255u, entry);
        } else {
            enlist(level, level, 1u, entry | level << LEVEL_SHIFT);
        }
    }
    if seen && !is_flower && id.x % BLADES_A_TUFT == 0u && tuftiness(root, field) > 0.0 {
        enlist(TUFTS, TUFTS, 1u, entry | TUFTS << LEVEL_SHIFT);
    }
    if plot.first_spring == NO_SPRINGS {
        return;
    }

    // A blade whose springs do not run waits where they would hold it, so that it starts with no jump.
    let first = (plot.first_spring + id.x) * JOINTS;
    let held = vec4f(held_bend(blade, root, field), 0.0, 0.0);
    let runs = seen && level < 3u;
    let joints = select(1u, segments_of(level), runs);
    for (var joint = 0u; joint < joints; joint++) {
        var state = held;
        if runs && plot.born != field.frame {
            let rate = field.rate * (1.0 + 0.8 * (f32(joint) + 0.5) / f32(joints)) / sqrt(0.6 + blade.length);
            state += spring_after(rate, field.damping, springs[first + place_of(joint, joints)] - held, field.step);
        }
        // All the places that it stands for, for when the blade comes nearer.
        for (var place = (joint * JOINTS + joints / 2u) / joints; place < ((joint + 1u) * JOINTS + joints / 2u) / joints; place++) {
            springs[first + place] = state;
        }
    }
    if runs && !is_flower {
        atomicAdd(&tally.springs[level], 2u * joints);
    }
}
