use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A multiplier of linear colour, from 0 to 1 in eight bits. Its alpha is always 255.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Tint(pub [u8; 4]);

impl Tint {
    /// Changes nothing.
    pub const NONE: Self = Self([255; 4]);

    /// Its red, green and blue.
    #[inline]
    pub fn factors(self) -> Vec3 {
        Vec3::new(self.0[0].into(), self.0[1].into(), self.0[2].into()) / 255.0
    }

    /// This tint, and then `factors` too.
    #[inline]
    #[must_use]
    pub fn times(self, factors: Vec3) -> Self {
        let [red, green, blue] = (self.factors() * factors * 255.0 + 0.5).to_array().map(|level| level as u8);
        Self([red, green, blue, 255])
    }
}
