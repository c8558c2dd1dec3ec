// How the wind moves a vertex.
vec3 wind_wobble(float phase, vec3 along, vec3 across) {
    return along * sin(phase) + across * (0.6 * sin(1.37 * phase + 1.3)) + vec3(0.0, 0.7 * sin(0.83 * phase + 4.1), 0.0);
}

float wind_gust(float time) {
    return 0.55 * sin(0.53 * time) + 0.3 * sin(1.31 * time + 1.7) + 0.15 * sin(2.3 * time + 0.6);
}

// a, b and c are the vertex's give, place is where its plant stands, and wind is the direction in X and Z, the speed
// and the gusts. The result is in the world's axes.
vec3 wind_offset(vec2 a, vec2 b, vec2 c, vec3 place, vec4 wind, float pace, float seconds) {
    vec3 along = vec3(wind.x, 0.0, wind.y);
    vec3 across = vec3(-wind.y, 0.0, wind.x);
    float time = seconds - dot(place, along + 0.37 * across) / 8.0;
    float speed = wind.z * (1.0 + wind.w * wind_gust(time)) / 10.0;
    float push = 2.0 * speed * speed / (0.3 + 0.7 * speed + speed * speed);
    float phase = 6.2831853 * pace * time;
    vec3 bend = along * (0.7 + 0.3 * sin(phase)) + across * (0.15 * sin(1.23 * phase + 2.0));
    return push * (bend * a.x
        + wind_wobble(1.7 * phase, along, across) * a.y
        + wind_wobble(2.1 * phase + 2.0, along, across) * b.x
        + wind_wobble(3.7 * phase + 5.0, along, across) * b.y
        + wind_wobble(4.6 * phase + 1.0, along, across) * c.x
        + wind_wobble(15.0 * time, along, across) * c.y);
}
