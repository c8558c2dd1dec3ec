// The plant, in glTF's material model without metal.

struct Surface {
    color: vec3f,
    roughness: f32,
    translucency: f32,
    cutoff: f32,
    specular: f32,
}

@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var roughness_map: texture_2d<f32>;
@group(1) @binding(4) var map_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // On a sliver, a pixel's centre can lie far outside the triangle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) tint: vec3f,
    @location(4) tangent: vec4f,
}

// The sun's highlight: GGX on a surface that reflects 4% head on.
fn gloss(normal: vec3f, to_eye: vec3f, roughness: f32) -> f32 {
    let halfway = normalize(view.to_sun + to_eye);
    let width = max(roughness * roughness, 0.03);
    let aligned = saturate(dot(normal, halfway));
    let spread = aligned * aligned * (width * width - 1.0) + 1.0;
    let sunward = saturate(dot(normal, view.to_sun));
    let eyeward = abs(dot(normal, to_eye));
    let visible = 0.5 / max(mix(2.0 * sunward * eyeward, sunward + eyeward, width), 1e-3);
    let fresnel = 0.04 + 0.96 * pow(1.0 - saturate(dot(to_eye, halfway)), 5.0);
    return width * width / (spread * spread) * visible * fresnel * sunward;
}

fn sky_light(normal: vec3f) -> vec3f {
    return mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y);
}

fn bumped(fragment: Fragment) -> vec3f {
    let normal = normalize(fragment.normal);
    let bump = textureSample(normal_map, map_sampler, fragment.uv).xyz * 2.0 - 1.0;
    let bitangent = cross(normal, fragment.tangent.xyz) * fragment.tangent.w;
    return normalize(fragment.tangent.xyz * bump.x + bitangent * bump.y + normal * max(bump.z, 0.01));
}

// A point of a surface, ready to be lit.
struct Point {
    position: vec3f,
    // With its bumps and on the side that is seen, and as its vertices have it.
    normal: vec3f,
    smooth_normal: vec3f,
    albedo: vec3f,
    roughness: f32,
}

// `softness` is the width of a shadow's edge in texels, and `clear` the share of the sun that gets past what no shadow
// map holds.
fn lit(point: Point, softness: f32, clear: f32) -> vec3f {
    let normal = point.normal;
    let to_eye = normalize(view.eye - point.position);
    let facing = dot(normal, view.to_sun);

    let sunward_face = point.smooth_normal * sign(dot(point.smooth_normal, view.to_sun));
    let sun = view.sun * clear * sunlit(point.position, 1.5 * (sunward_face + view.to_sun), softness);
    let open = open_sky(point.position);
    // Light that has bounced about inside the plant keeps the deepest shade from going black.
    let sky = mix(0.3, 1.0, open * sqrt(open));
    let front = sun * saturate(facing) + sky_light(normal) * sky;
    // What comes through a leaf goes mostly on its way, so it glows most against the sun.
    let against = saturate(-dot(to_eye, view.to_sun));
    let back = sun * (saturate(-facing) + 1.5 * against * against * against) + sky_light(-normal) * sky;
    let reflected = (sun * gloss(normal, to_eye, point.roughness) + 0.012 * sky * sky_light(normal)) * surface.specular;
    let color = point.albedo * mix(front, back, surface.translucency) + reflected;
    if view.haze > 0.0 {
        return tone_mapped(mix(haze_color(-to_eye), color, exp(-pow(view.haze * distance(view.eye, point.position), 1.5))));
    }
    // What lies underground shows faintly through it.
    let buried = point.position.y < 0.0 && view.eye.y > 0.0;
    return tone_mapped(mix(color, GROUND * 1.5, select(0.0, 0.85, buried)));
}

fn albedo(base: vec3f, tint: vec3f) -> vec3f {
    return select(base * surface.color, vec3f(1.0), view.coding != 0u) * tint;
}

// `side` is -1 on the back of a sheet.
fn shaded(fragment: Fragment, side: f32, base: vec3f, softness: f32) -> vec3f {
    let roughness = surface.roughness * textureSample(roughness_map, map_sampler, fragment.uv).g;
    let color = albedo(base, fragment.tint);
    return lit(Point(fragment.position, bumped(fragment) * side, normalize(fragment.normal), color, roughness), softness, 1.0);
}

@fragment
fn solid_fragment(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shaded(fragment, 1.0, textureSample(color_map, map_sampler, fragment.uv).rgb, 1.5), 1.0);
}

// A ramp one pixel wide around glTF's hard cut lets multisampling smooth the edge.
fn coverage(opacity: f32) -> f32 {
    return saturate((opacity - surface.cutoff) / max(fwidth(opacity), 1e-4) + 0.5);
}

fn cut_out(fragment: Fragment, side: f32) -> vec4f {
    let texel = textureSample(color_map, map_sampler, fragment.uv);
    return vec4f(shaded(fragment, side, texel.rgb, 2.5), coverage(texel.a));
}

@fragment
fn sheet_fragment(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return cut_out(fragment, select(-1.0, 1.0, front));
}

// Its normals are the same from behind.
@fragment
fn card_fragment(fragment: Fragment) -> @location(0) vec4f {
    return cut_out(fragment, 1.0);
}

@fragment
fn cutout_shadow_fragment(fragment: Fragment) {
    if textureSample(color_map, map_sampler, fragment.uv).a < surface.cutoff {
        discard;
    }
}
