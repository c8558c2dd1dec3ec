// The sun and the sky, shared by everything in the viewport. Colours are linear.

struct View {
    clip_from_world: mat4x4f,
    // Takes a point in clip space to the direction of its ray, or in an orthographic view to its offset from the eye.
    ray_from_clip: mat4x4f,
    sun_from_world: array<mat4x4f, 3>,
    // The width of each shadow map's texel, in metres; zero past the last.
    shadow_texels: vec4f,
    eye: vec3f,
    // The share of light that a metre of air takes; zero in the studio.
    haze: f32,
    to_sun: vec3f,
    // The size of the scene, in metres.
    span: f32,
    // The box that `sky_reach` covers.
    sky_origin: vec3f,
    // The spacing of the ground's finer lines, in metres.
    grid_step: f32,
    sky_scale: vec3f,
    // The width of a pixel a metre from the eye.
    pixel: f32,
    // The light that a white surface facing the sun gives back.
    sun: vec3f,
    // 1 colours scattered plants by species, and 2 by suitability.
    coding: u32,
    // The colour and the height of the level ground around a land.
    plain: vec3f,
    floor: f32,
    // The left, bottom, width and height of the picture behind the plant; zero if there is none.
    reference: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(2) @binding(0) var sun_depth: texture_depth_2d_array;
@group(2) @binding(1) var sun_sampler: sampler_comparison;
@group(2) @binding(2) var sky_reach: texture_3d<f32>;
@group(2) @binding(3) var sky_sampler: sampler;

const PI = 3.14159265;
// Each is the light that a white surface facing it gives back.
const SKY = vec3f(0.74, 0.86, 1.02);
const BOUNCE = vec3f(0.36, 0.35, 0.27);
const GROUND = vec3f(0.030, 0.036, 0.031);

// How far a point lies within a shadow map: 1, falling to 0 at its edge.
fn within_map(clip: vec2f) -> f32 {
    return 1.0 - smoothstep(select(0.99, 0.8, view.haze > 0.0), 0.995, max(abs(clip.x), abs(clip.y)));
}

// The share of the sun that reaches a point, averaged over `softness` texels. `lift` takes it off its own surface.
fn sunlit(position: vec3f, lift: vec3f, softness: f32) -> f32 {
    let a = vec2f(0.9, 0.4) * softness / vec2f(textureDimensions(sun_depth));
    let b = vec2f(-a.y, a.x);
    var lit = 0.0;
    var left = 1.0;
    for (var map = 0; left > 0.0 && view.shadow_texels[map] > 0.0; map++) {
        let clip = (view.sun_from_world[map] * vec4f(position + lift * softness * view.shadow_texels[map], 1.0)).xyz;
        let share = left * within_map(clip.xy);
        if share > 0.0 {
            let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
            let depth = min(clip.z, 1.0);
            lit += 0.25 * share * (textureSampleCompareLevel(sun_depth, sun_sampler, uv + a, map, depth)
                + textureSampleCompareLevel(sun_depth, sun_sampler, uv - a, map, depth)
                + textureSampleCompareLevel(sun_depth, sun_sampler, uv + b, map, depth)
                + textureSampleCompareLevel(sun_depth, sun_sampler, uv - b, map, depth));
            left -= share;
        }
    }
    return lit + left;
}

// The daylight sky at the horizon, which glows towards the sun.
fn haze_color(ray: vec3f) -> vec3f {
    let sunward = saturate(0.5 + 0.5 * dot(ray, view.to_sun));
    return vec3f(0.5, 0.63, 0.76) + view.sun * vec3f(0.28, 0.3, 0.1) * pow(sunward, 14.0);
}

// The share of the sky that a point sees past the plant.
fn open_sky(position: vec3f) -> f32 {
    let within = (position - view.sky_origin) * view.sky_scale;
    if view.haze > 0.0 {
        // Over a land it is a map: the open sky on the ground, the ground's height, and that of the crowns.
        let map = textureSampleLevel(sky_reach, sky_sampler, vec3f(within.xz, 0.5), 0.0);
        let risen = saturate((within.y - map.g) / max(map.b - map.g, 1e-4));
        return mix(0.3 + 0.7 * map.r, 1.0, risen * risen * (3.0 - 2.0 * risen));
    }
    let edge = 1.0 - smoothstep(0.25, 0.5, length(within.xz - 0.5));
    // The shade is that of the full-grown plant, so it comes as the leaves open.
    return mix(1.0, textureSampleLevel(sky_reach, sky_sampler, within, 0.0).r, edge * (1.0 - motion.closed));
}

// Leaves ordinary colours alone, and rolls bright ones off towards white.
fn tone_mapped(color: vec3f) -> vec3f {
    let knee = 0.6;
    let peak = max(color.r, max(color.g, color.b));
    let excess = max(peak - knee, 0.0);
    let rolled = min(peak, knee) + (1.0 - knee) * excess / (excess + 1.0 - knee);
    return mix(color * (rolled / max(peak, 1e-6)), vec3f(rolled), excess / (excess + 6.0));
}
