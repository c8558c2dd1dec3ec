// The sky, and an endless level ground, drawn behind everything else: a dark studio for a plant, and daylight for a land.

const ZENITH = vec3f(0.010, 0.017, 0.034);
const HORIZON = vec3f(0.062, 0.088, 0.118);

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) corner: u32) -> Backdrop {
    let at = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4f(at, 0.0, 1.0), (view.ray_from_clip * vec4f(at, 1.0, 1.0)).xyz);
}

// Lines a pixel wide at every whole number, fading before they crowd together.
fn grid(at: vec2f) -> f32 {
    let pixel = max(fwidth(at), vec2f(1e-6));
    let line = saturate(1.0 - abs(fract(at + 0.5) - 0.5) / pixel) * (1.0 - smoothstep(vec2f(0.03), vec2f(0.25), pixel));
    return max(line.x, line.y);
}

// A little grain hides the steps of eight-bit colour.
fn grainy(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(color + (fract(dot(pixel, vec2f(0.7549, 0.5698))) - 0.5) * sqrt(color) / 130.0, 1.0);
}

// `at` is the metres to the right of the plant's foot, and above it.
fn with_reference(color: vec3f, at: vec2f) -> vec3f {
    let within = (at - view.reference.xy) / view.reference.zw;
    let texel = textureSample(color_map, map_sampler, vec2f(within.x, 1.0 - within.y));
    return select(color, mix(color, texel.rgb, texel.a * (1.0 - surface.translucency)), all(abs(within - 0.5) < vec2f(0.5)));
}

// Graph paper, for an orthographic view.
@fragment
fn flat_fragment(backdrop: Backdrop) -> @location(0) vec4f {
    let right = normalize(view.ray_from_clip[0].xyz);
    let up = normalize(view.ray_from_clip[1].xyz);
    let at = vec2f(dot(view.eye + backdrop.ray, right), dot(view.eye + backdrop.ray, up));
    let lines = 0.35 * grid(at / view.grid_step) + 0.6 * grid(at / (10.0 * view.grid_step));
    var color = select(0.55 * HORIZON, GROUND, at.y < 0.0 && up.y > 0.999) * (1.0 + lines);
    if view.reference.z > 0.0 {
        color = with_reference(color, at);
    }
    return vec4f(color, 1.0);
}

@fragment
fn studio_fragment(backdrop: Backdrop) -> @location(0) vec4f {
    let ray = normalize(backdrop.ray);
    let distance = -view.eye.y / select(ray.y, -1e-6, abs(ray.y) < 1e-6);
    let spot = view.eye + ray * distance;
    let lines = 0.4 * grid(spot.xz / view.grid_step) + 0.5 * grid(spot.xz / (10.0 * view.grid_step));

    var color = mix(HORIZON, ZENITH, 1.0 - exp(-3.6 * abs(ray.y)));
    if distance > 0.0 {
        let far = max(view.span, length(view.eye) / 2.5);
        let haze = 1.0 - exp(-distance / (9.0 * far));
        let marked = 1.0 + lines * exp(-length(spot.xz) / (1.5 * far));
        if view.eye.y > 0.0 {
            let light = view.sun * view.to_sun.y * sunlit(spot, vec3f(0.0), 2.0) + SKY * open_sky(spot);
            color = mix(GROUND * light * marked, HORIZON, haze * haze);
        } else {
            color *= marked;
        }
    }
    if view.reference.z > 0.0 {
        // It stands on the plant's foot, and turns to face the camera.
        let right = normalize(view.ray_from_clip[0].xyz);
        let front = cross(right, vec3f(0.0, 1.0, 0.0));
        let met = view.eye + ray * (dot(view.eye, front) / max(-dot(ray, front), 1e-4));
        color = with_reference(color, vec2f(dot(met, right), met.y));
    }
    return grainy(color, backdrop.clip.xy);
}

// The angle at which a far range of hills ends, in the direction `way`. They are as steep as the land itself.
fn skyline(way: vec2f, range: f32) -> f32 {
    var height = 0.0;
    var turned = way * (2.5 + range);
    var strength = 0.3;
    for (var octave = 0; octave < 6; octave++) {
        height += strength * (1.0 - abs(sin(turned.x + 2.4 * range + 1.3 * sin(turned.y))));
        turned = mat2x2f(1.5, 1.3, -1.3, 1.5) * turned;
        strength *= 0.46;
    }
    return height * (0.3 + 0.2 * range) * min(view.sky_scale.x / view.sky_scale.y, 0.3);
}

@fragment
fn daylight_fragment(backdrop: Backdrop) -> @location(0) vec4f {
    let ray = normalize(backdrop.ray);
    let off_sun = distance(ray, view.to_sun);
    let glare = view.sun * (0.0006 / (off_sun * off_sun + 1e-5) + 0.12 * exp(-7.0 * off_sun));
    var color = mix(haze_color(ray), vec3f(0.13, 0.33, 0.68), 1.0 - exp(-3.4 * saturate(ray.y))) + glare;
    let plain = view.plain * (view.sun * view.to_sun.y + SKY);
    for (var range = 2.0; range >= 0.0 && abs(ray.y - 0.05) < 0.08; range -= 1.0) {
        let top = skyline(normalize(ray.xz), range);
        let hills = mix(haze_color(ray), vec3f(0.1, 0.2, 0.3), (0.5 - 0.14 * range) * saturate((ray.y + 0.02) / (top + 0.02)));
        color = mix(color, hills, saturate((top - ray.y) / view.pixel));
    }
    if ray.y < 0.0 {
        // The land around is lost in mist, so that the eye stays on the terrain.
        let distance = max(view.eye.y - view.floor, 0.0) / -ray.y;
        color = mix(select(haze_color(ray), color, ray.y > -0.03), plain, exp(-pow(distance / (2.0 * view.span + 200.0), 1.5)));
    }
    return grainy(tone_mapped(color), backdrop.clip.xy);
}
