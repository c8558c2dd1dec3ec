// One thread for each scattered copy: culls it, chooses its level, and lists it for drawing.

struct Cull {
    clip_from_world: mat4x4f,
    eye: vec3f,
    // Multiplies the distances at which levels end.
    range: f32,
    spots: u32,
    furthest: f32,
}

@group(0) @binding(0) var<uniform> cull: Cull;
@group(0) @binding(1) var<storage, read> spots: array<Spot>;
@group(0) @binding(2) var<storage, read> kinds: array<Kind>;
@group(0) @binding(3) var<storage, read_write> lists: array<u32>;
@group(0) @binding(4) var<storage, read_write> draws: array<Draw>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let number = id.x + id.y * 65536u;
    if number >= cull.spots {
        return;
    }
    let spot = spots[number];
    let kind = &kinds[spot.kind];
    let centre = spot.translation + turned(spot.rotation, (*kind).centre) * spot.scale;
    let far = distance(centre, cull.eye);
    if far > min(cull.furthest, (*kind).ends[5] * spot.scale) || !in_view(cull.clip_from_world, centre, (*kind).radius * spot.scale) {
        return;
    }
    var level = 0u;
    while level < 4u && far > (*kind).ends[level] * spot.scale * cull.range {
        level++;
    }
    let at = atomicAdd(&draws[(*kind).draws[level]].instances, 1u);
    lists[(*kind).first_entry + level * (*kind).copies + at] = number;
    for (var draw = (*kind).draws[level] + 1u; draw < (*kind).draws[level + 1u]; draw++) {
        atomicAdd(&draws[draw].instances, 1u);
    }
}
