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
    return grainy(color, backdrop.clip.xy);
}

@fragment
fn daylight_fragment(backdrop: Backdrop) -> @location(0) vec4f {
    let ray = normalize(backdrop.ray);
    let off_sun = distance(ray, view.to_sun);
    let glare = view.sun * (0.0006 / (off_sun * off_sun + 1e-5) + 0.12 * exp(-7.0 * off_sun));
    var color = mix(haze_color(ray), vec3f(0.13, 0.33, 0.68), 1.0 - exp(-3.4 * saturate(ray.y))) + glare;
    if ray.y < 0.0 {
        // The land around is lost in mist, so that the eye stays on the terrain.
        let distance = max(view.eye.y - view.floor, 0.0) / -ray.y;
        let plain = view.plain * (view.sun * view.to_sun.y + SKY);
        color = mix(haze_color(ray), plain, exp(-pow(distance / (6.0 * view.span + 150.0), 1.5)));
    }
    return grainy(tone_mapped(color), backdrop.clip.xy);
}
