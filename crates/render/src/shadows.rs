//! Where the sun's shadow maps lie: one around a plant, or over a land up to three, each wider than the last.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec3Swizzles};
use spinney_core::{Bounds, Terrain};

use crate::Look;

pub const SIZE: u32 = 2048;
pub const MOST: usize = 3;
/// The radius of the nearest map, in metres, with grass to cast into it and without.
const NEAREST: [f32; 2] = [11.0, 24.0];
const WIDENING: f32 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Cascade {
    pub clip_from_world: Mat4,
    /// In metres.
    pub texel: f32,
}

pub fn cascades(look: &Look, bounds: Bounds, terrain: Option<&Terrain>, has_grass: bool) -> Vec<Cascade> {
    let whole = (bounds.size().length() * 0.51).max(1e-3);
    let sun_view = view::look_to_mat4(bounds.centre(), -look.sun.direction(), Vec3::Y);
    let around = |centre: Vec3, radius: f32| {
        // On whole texels, so that edges do not crawl as the camera moves.
        let texel = 2.0 * radius / SIZE as f32;
        let middle = (sun_view.transform_point3(centre).xy() / texel).round() * texel;
        let (low, high) = (middle - radius, middle + radius);
        Cascade {
            clip_from_world: directx::orthographic(low.x, high.x, low.y, high.y, -whole, whole) * sun_view,
            texel,
        }
    };
    let everything = around(bounds.centre(), whole);
    let Some(terrain) = terrain else { return vec![everything] };
    let eye = look.camera.eye();
    let foot = eye.clamp(bounds.min, bounds.max);
    let foot = foot.with_y(terrain.height_at(foot.xz()).unwrap_or(foot.y));
    let ahead = (look.camera.target - eye).normalize_or_zero();
    // It grows in steps, for the same reason.
    let least = NEAREST[usize::from(!has_grass)];
    let nearest = std::iter::successors(Some(least), |radius| Some(radius * 1.5))
        .find(|radius| *radius > 0.8 * foot.distance(eye));
    let radii = std::iter::successors(nearest, |radius| Some(radius * WIDENING)).take(MOST);
    let mut cascades: Vec<Cascade> = radii
        .take_while(|radius| *radius < 0.8 * whole)
        .map(|radius| around(foot + ahead.with_y(0.0) * 0.65 * radius, radius))
        .collect();
    cascades.extend((cascades.len() < MOST).then_some(everything));
    cascades
}
