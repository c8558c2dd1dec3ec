//! A human figure, for scale.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Bounds, Color, Material, Primitive, Tint};

/// Its height in metres.
pub const FIGURE_HEIGHT: f32 = 1.8;
const SIDES: u32 = 16;

/// Ovals from the bottom up: the middle's X, Y and Z, and the radii along X and Z.
type Outline = &'static [[f32; 5]];

#[rustfmt::skip]
const BODY: Outline = &[
    [0.0, 0.84, 0.0, 0.0, 0.0], [0.0, 0.88, 0.0, 0.16, 0.1], [0.0, 0.98, 0.0, 0.17, 0.11], [0.0, 1.12, 0.0, 0.145, 0.095],
    [0.0, 1.32, 0.01, 0.175, 0.115], [0.0, 1.44, 0.0, 0.2, 0.095], [0.0, 1.5, 0.0, 0.12, 0.07], [0.0, 1.53, 0.0, 0.05, 0.05],
    [0.0, 1.57, 0.01, 0.048, 0.055], [0.0, 1.62, 0.02, 0.07, 0.085], [0.0, 1.7, 0.015, 0.082, 0.1], [0.0, 1.76, 0.01, 0.066, 0.08],
    [0.0, 1.79, 0.01, 0.035, 0.04], [0.0, FIGURE_HEIGHT, 0.01, 0.0, 0.0],
];
#[rustfmt::skip]
const LEG: Outline = &[
    [0.12, 0.0, 0.05, 0.05, 0.13], [0.12, 0.04, 0.04, 0.046, 0.11], [0.115, 0.1, 0.0, 0.036, 0.042], [0.11, 0.36, -0.01, 0.058, 0.064],
    [0.105, 0.5, 0.01, 0.05, 0.055], [0.095, 0.78, 0.01, 0.08, 0.088], [0.08, 0.98, 0.0, 0.085, 0.095],
];
#[rustfmt::skip]
const ARM: Outline = &[
    [0.27, 0.73, 0.04, 0.0, 0.0], [0.275, 0.81, 0.035, 0.022, 0.042], [0.272, 0.9, 0.02, 0.024, 0.028], [0.255, 1.08, 0.0, 0.04, 0.042],
    [0.245, 1.16, -0.01, 0.038, 0.04], [0.215, 1.38, 0.0, 0.052, 0.056], [0.19, 1.46, 0.0, 0.04, 0.045], [0.17, 1.48, 0.0, 0.0, 0.0],
];

/// The box around one that stands here.
pub fn figure_bounds(foot: Vec3) -> Bounds {
    Bounds { min: foot - Vec3::new(0.3, 0.0, 0.2), max: foot + Vec3::new(0.3, FIGURE_HEIGHT, 0.2) }
}

pub(crate) fn figure() -> Primitive {
    let mut figure = Primitive::new(Arc::new(Material::plain("figure", Color([176, 180, 188]))));
    for (outline, side) in [(BODY, 1.0), (LEG, 1.0), (LEG, -1.0), (ARM, 1.0), (ARM, -1.0)] {
        let point = |ring: usize, step: u32| {
            let ([x, y, z, wide, deep], way) =
                (outline[ring.min(outline.len() - 1)], Vec2::from_angle(TAU * step as f32 / SIDES as f32));
            Vec3::new(side * x + wide * way.x, y, z - deep * way.y)
        };
        for (ring, step) in (0..outline.len()).flat_map(|ring| (0..=SIDES).map(move |step| (ring, step))) {
            let (around, up) = (
                point(ring, step + 1) - point(ring, step + SIDES - 1),
                point(ring + 1, step) - point(ring.saturating_sub(1), step),
            );
            let at = figure.push(point(ring, step), around.cross(up).normalize_or(Vec3::Y), Vec2::ZERO, Tint::NONE);
            if ring > 0 && step > 0 {
                let below = at - SIDES - 1;
                figure.triangles.extend([[below - 1, below, at], [below - 1, at, at - 1]]);
            }
        }
    }
    figure
}
