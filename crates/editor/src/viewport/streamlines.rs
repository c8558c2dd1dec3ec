//! Short trails that drift with the wind. They depend only on the time, so they can be scrubbed.

use egui::{Stroke, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use spinney_core::{Key, Wind};
use spinney_render::{Camera, Uploaded};

use super::lens::Lens;
use crate::theme;

const TRAILS: u64 = 12;
const POINTS: u32 = 18;
/// The seconds for which a head drifts, and of which its trail shows.
const LIFE: f32 = 3.2;
const TRAIL: f32 = 0.8;

pub fn show(ui: &Ui, lens: Lens, model: &Uploaded, (wind, seconds): (Wind, f32)) {
    let (painter, camera) = (ui.painter_at(lens.rect), &lens.camera);
    for trail in 0..TRAILS {
        let lives = seconds / LIFE + trail as f32 / TRAILS as f32;
        let (key, age) = (Key(trail).with(lives as u64), lives.fract() * LIFE);
        let point = |step: u32| {
            lens.project(drifted(key, (age - TRAIL * step as f32 / POINTS as f32).max(0.0), camera, model, wind))
        };
        let fade = (4.0 * lives.fract() * (1.0 - lives.fract())).min(0.8);
        for (step, ends) in (0..POINTS).filter_map(|step| Some((step, [point(step)?, point(step + 1)?]))) {
            let freshness = 1.0 - step as f32 / POINTS as f32;
            painter
                .line_segment(ends, Stroke::new(0.6 + 1.8 * freshness, theme::BRIGHT.gamma_multiply(fade * freshness)));
        }
    }
}

/// Where a head is at this age. In the middle of its life it passes near what the camera looks at.
fn drifted(key: Key, age: f32, camera: &Camera, model: &Uploaded, wind: Wind) -> Vec3 {
    let (draws, room) = (key.signed3(), 0.45 * camera.distance);
    let wobble = Vec2::from_angle(2.2 * age + 6.0 * draws.y) * wind.speed * (0.03 + 0.06 * wind.gusts);
    let place = camera.target.xz()
        + draws.xz() * room
        + wind.direction * wind.speed * (age - LIFE / 2.0)
        + wind.direction.perp() * wobble.x;
    let height = match model.terrain() {
        Some(terrain) => {
            let growth = model.bounds.max.y - terrain.bounds.max.y;
            terrain.height_at(place.clamp(terrain.bounds.min.xz(), terrain.bounds.max.xz())).unwrap_or(camera.target.y)
                + growth.max(0.8) * (1.2 + 0.4 * draws.y)
        }
        None => camera.target.y + 0.4 * room * draws.y,
    };
    Vec3::new(place.x, height + 0.4 * wobble.y, place.y)
}
