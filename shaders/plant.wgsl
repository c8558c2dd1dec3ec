// The plant, in glTF's material model without metal.

struct Surface {
    color: vec3f,
    roughness: f32,
    translucency: f32,
}

@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tint: vec4f,
    @location(4) rotation: vec4f,
    @location(5) translation: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // On a sliver, a pixel's centre can lie far outside the triangle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) tint: vec3f,
}

fn turned(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn placed(vertex: Vertex) -> vec3f {
    return turned(vertex.rotation, vertex.position) + vertex.translation;
}

@vertex
fn plant_vertex(vertex: Vertex) -> Fragment {
    let position = placed(vertex);
    let normal = turned(vertex.rotation, vertex.normal);
    return Fragment(view.clip_from_world * vec4f(position, 1.0), position, normal, vertex.uv, vertex.tint.rgb);
}

// The sun's highlight: GGX on a surface that reflects 4% head on.
fn gloss(normal: vec3f, to_eye: vec3f) -> f32 {
    let halfway = normalize(view.to_sun + to_eye);
    let width = max(surface.roughness * surface.roughness, 0.03);
    let aligned = saturate(dot(normal, halfway));
    let spread = aligned * aligned * (width * width - 1.0) + 1.0;
    let sunward = saturate(dot(normal, view.to_sun));
    let eyeward = saturate(dot(normal, to_eye));
    let visible = 0.5 / max(mix(2.0 * sunward * eyeward, sunward + eyeward, width), 1e-3);
    let fresnel = 0.04 + 0.96 * pow(1.0 - saturate(dot(to_eye, halfway)), 5.0);
    return width * width / (spread * spread) * visible * fresnel * sunward;
}

fn sky_light(normal: vec3f) -> vec3f {
    return mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y);
}

fn shaded(fragment: Fragment, normal: vec3f, albedo: vec3f, translucency: f32) -> vec3f {
    let facing = dot(normal, view.to_sun);
    let off_surface = (normal * sign(facing) * 1.5 + view.to_sun) * view.shadow_texel;
    let sun = SUN * sunlit(fragment.position + off_surface, 1.0);
    let open = open_sky(fragment.position);
    // Light that has bounced about inside the plant keeps the deepest shade from going black.
    let sky = mix(0.14, 1.0, open * sqrt(open));
    let front = sun * saturate(facing) + sky_light(normal) * sky;
    let back = sun * saturate(-facing) + sky_light(-normal) * sky;
    let highlight = sun * gloss(normal, normalize(view.eye - fragment.position));
    let color = albedo * mix(front, back, translucency) + highlight + 0.012 * sky * sky_light(normal);
    // What lies underground shows faintly through it.
    let buried = fragment.position.y < 0.0 && view.eye.y > 0.0;
    return tone_mapped(mix(color, GROUND * 1.5, select(0.0, 0.7, buried)));
}

@fragment
fn solid_fragment(fragment: Fragment) -> @location(0) vec4f {
    let albedo = textureSample(color_map, color_sampler, fragment.uv).rgb * surface.color * fragment.tint;
    return vec4f(shaded(fragment, normalize(fragment.normal), albedo, 0.0), 1.0);
}

@fragment
fn thin_fragment(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let texel = textureSample(color_map, color_sampler, fragment.uv);
    // glTF cuts at one half; a ramp one pixel wide around that lets multisampling smooth the edge.
    let coverage = saturate((texel.a - 0.5) / max(fwidth(texel.a), 1e-4) + 0.5);
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, front);
    return vec4f(shaded(fragment, normal, texel.rgb * surface.color * fragment.tint, surface.translucency), coverage);
}

struct ShadowFragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn shadow_vertex(vertex: Vertex) -> ShadowFragment {
    return ShadowFragment(view.sun_from_world * vec4f(placed(vertex), 1.0), vertex.uv);
}

@fragment
fn cutout_shadow_fragment(fragment: ShadowFragment) {
    if textureSample(color_map, color_sampler, fragment.uv).a < 0.5 {
        discard;
    }
}
