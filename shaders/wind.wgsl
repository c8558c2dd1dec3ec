// How the wind moves a vertex. wind.glsl is its twin, for engines.

fn wind_wobble(phase: f32, along: vec3f, across: vec3f) -> vec3f {
    return along * sin(phase) + across * (0.6 * sin(1.37 * phase + 1.3)) + vec3f(0.0, 0.7 * sin(0.83 * phase + 4.1), 0.0);
}

fn wind_gust(time: f32) -> f32 {
    return 0.55 * sin(0.53 * time) + 0.3 * sin(1.31 * time + 1.7) + 0.15 * sin(2.3 * time + 0.6);
}

// `a`, `b` and `c` are the vertex's give, `place` is where its plant stands, and `wind` is the direction in X and Z,
// the speed and the gusts. The result is in the world's axes.
fn wind_offset(a: vec2f, b: vec2f, c: vec2f, place: vec3f, wind: vec4f, pace: f32, seconds: f32) -> vec3f {
    let along = vec3f(wind.x, 0.0, wind.y);
    let across = vec3f(-wind.y, 0.0, wind.x);
    // Gusts travel, so neighbours move in turn.
    let time = seconds - dot(place, along + 0.37 * across) / 8.0;
    let speed = wind.z * (1.0 + wind.w * wind_gust(time)) / 10.0;
    // Plants streamline, so the push levels off in a gale.
    let push = 2.0 * speed * speed / (0.3 + 0.7 * speed + speed * speed);
    let phase = 6.2831853 * pace * time;
    let bend = along * (0.7 + 0.3 * sin(phase)) + across * (0.15 * sin(1.23 * phase + 2.0));
    return push * (bend * a.x
        + wind_wobble(1.7 * phase, along, across) * a.y
        + wind_wobble(2.1 * phase + 2.0, along, across) * b.x
        + wind_wobble(3.7 * phase + 5.0, along, across) * b.y
        + wind_wobble(4.6 * phase + 1.0, along, across) * c.x
        + wind_wobble(15.0 * time, along, across) * c.y);
}
