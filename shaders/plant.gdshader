group_uniforms wind;
// The way that it blows, in X and Z.
uniform vec2 wind_direction = vec2(1.0, 0.0);
// Metres a second.
uniform float wind_speed : hint_range(0.0, 60.0) = 0.0;
uniform float wind_gusts : hint_range(0.0, 1.0) = 0.0;
// Swings of the trunk in a second.
uniform float wind_pace = 1.0;

group_uniforms surface;
uniform vec3 color : source_color = vec3(1.0);
uniform sampler2D color_map : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
uniform sampler2D normal_map : hint_normal, filter_linear_mipmap_anisotropic;
uniform sampler2D roughness_map : hint_default_white, filter_linear_mipmap;
uniform float roughness : hint_range(0.0, 1.0) = 1.0;
uniform float specular : hint_range(0.0, 1.0) = 0.5;
#ifdef CUT_OUT
uniform float translucency : hint_range(0.0, 1.0) = 0.0;
uniform float cutoff : hint_range(0.0, 1.0) = 0.5;
#endif

void vertex() {
    vec4 wind = vec4(wind_direction / max(length(wind_direction), 1e-6), wind_speed, wind_gusts);
    vec3 offset = wind_offset(UV2, CUSTOM0.xy, CUSTOM0.zw, MODEL_MATRIX[3].xyz, wind, wind_pace, TIME);
    // Into the plant's own axes, so that a larger copy moves further.
    VERTEX += offset * mat3(MODEL_MATRIX) / length(MODEL_MATRIX[1].xyz);
}

void fragment() {
    vec4 texel = texture(color_map, UV);
    ALBEDO = texel.rgb * color * COLOR.rgb;
    NORMAL_MAP = texture(normal_map, UV).rgb;
    ROUGHNESS = roughness * texture(roughness_map, UV).g;
    SPECULAR = specular;
#ifdef CUT_OUT
    BACKLIGHT = vec3(translucency);
    ALPHA = texel.a;
    ALPHA_SCISSOR_THRESHOLD = cutoff;
#endif
}
