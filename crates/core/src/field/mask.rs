use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Image;

/// A picture laid over a rectangle in X and Z.
#[derive(Clone, Debug)]
pub struct Mask {
    /// Its first row lies at the lowest Z.
    pub image: Arc<Image>,
    /// The rectangle's lowest corner.
    pub origin: Vec2,
    /// Its extent.
    pub size: Vec2,
}

impl Mask {
    /// The brightest channel there times the opacity, from 0 to 1, blended between the four nearest texels.
    pub(super) fn at(&self, position: Vec3) -> f32 {
        let texels = Vec2::from(self.image.size().map(|side| side as f32));
        let at = ((position.xz() - self.origin) / self.size * texels - 0.5).max(Vec2::ZERO).min(texels - 1.0);
        let share = |step: Vec2| {
            let corner = (at.floor() + step).min(texels - 1.0);
            let [red, green, blue, alpha] = self.image.texel(corner.x as u32, corner.y as u32).map(f32::from);
            red.max(green).max(blue) * alpha / (255.0 * 255.0) * (1.0 - step - at.fract()).abs().element_product()
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].into_iter().map(share).sum()
    }
}
