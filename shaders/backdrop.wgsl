// The sky, and an endless ground at height zero, drawn behind everything else.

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

@fragment
fn backdrop_fragment(backdrop: Backdrop) -> @location(0) vec4f {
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
            let light = SUN * view.to_sun.y * sunlit(spot, 2.0) + SKY * open_sky(spot);
            color = mix(GROUND * light * marked, HORIZON, haze * haze);
        } else {
            color *= marked;
        }
    }
    // A little grain hides the steps of eight-bit colour.
    let grain = fract(dot(backdrop.clip.xy, vec2f(0.7549, 0.5698))) - 0.5;
    return vec4f(color + grain * sqrt(color) / 130.0, 1.0);
}
