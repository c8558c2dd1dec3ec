//! The few poses of an exported field's loop, from the same springs as the live one.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use spinney_core::{Blade, Primitive, Springs, Wave, Wind};

pub const POSES: usize = 3;
const STEPS_A_POSE: usize = 5;
/// The metres a second at which gusts travel, as in the wind shaders.
const GUST_SPEED: f32 = 8.0;

pub fn wave(wind: Wind) -> Wave {
    let seconds = 2.0;
    Wave { seconds, lag: (wind.direction + 0.37 * wind.direction.perp()) / (GUST_SPEED * seconds) }
}

/// For each pose, the bend at each of a blade's joints, once a repeating gust has settled into its swing.
pub fn bends(blade: &Blade, joints: u32, springs: Springs, wind: Wind) -> [Vec<Vec2>; POSES] {
    let (wave, steps) = (wave(wind), POSES * STEPS_A_POSE);
    let held = |step: usize| {
        let phase = TAU * ((step as f32 + 0.5) / steps as f32 - wave.lag.dot(blade.root)) + 0.8 * blade.facing.x;
        let way = wind.direction + wind.direction.perp() * (0.25 * libm::cosf(phase + 2.0 * blade.facing.y));
        way * springs.bend_in(wind.speed * (1.0 + (0.2 + 0.5 * wind.gusts) * libm::sinf(phase)))
    };
    let (held, mut poses): (Vec<Vec2>, [Vec<Vec2>; POSES]) = ((0..steps).map(held).collect(), Default::default());
    for joint in 0..joints {
        let (rate, mut bend, mut speed) =
            (springs.rate_at(blade, (joint as f32 + 0.5) / joints as f32), held[0], Vec2::ZERO);
        // A step is linear, so one from a unit offset and a unit speed stands for all.
        let [to_offset, to_speed] =
            Springs::after(rate, springs.damping, [Vec2::X, Vec2::Y], wave.seconds / steps as f32);
        for (step, &held) in held.iter().cycle().take(2 * steps).enumerate() {
            if step >= steps && step.is_multiple_of(STEPS_A_POSE) {
                poses[(step - steps) / STEPS_A_POSE].push(bend);
            }
            let offset = bend - held;
            (bend, speed) =
                (held + offset * to_offset.x + speed * to_offset.y, offset * to_speed.x + speed * to_speed.y);
        }
    }
    poses
}

/// Gives the vertices that have no springs the same loop, from their give.
pub fn follow_gives(tile: &mut Primitive, springs: Springs, wind: Wind) {
    for (pose, swing) in tile.swings.iter_mut().enumerate() {
        let gust = 1.0 + (0.2 + 0.5 * wind.gusts) * libm::sinf(TAU * pose as f32 / POSES as f32 - 0.6);
        let way = Vec3::new(wind.direction.x, 0.0, wind.direction.y) * springs.bend_in(wind.speed * gust);
        swing.extend(tile.gives[swing.len()..].iter().map(|give| way * give[0]));
    }
}
