use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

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

    /// This tint, and then `other` too.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let product = |at: usize| u16::from(self.0[at]) * u16::from(other.0[at]) + 128;
        Self(std::array::from_fn(|at| ((product(at) + (product(at) >> 8)) >> 8) as u8))
    }

    /// This tint, and then `factors` too.
    #[inline]
    #[must_use]
    pub fn times(self, factors: impl Into<Vec3A>) -> Self {
        /// A sum with it holds the nearest whole number in its lowest bits.
        const ROUNDER: f32 = 8_388_608.0;
        let levels = Vec3A::new(self.0[0].into(), self.0[1].into(), self.0[2].into()) * factors.into();
        let levels = levels.max(Vec3A::ZERO).min(Vec3A::splat(255.0)) + ROUNDER;
        Self([levels.x.to_bits() as u8, levels.y.to_bits() as u8, levels.z.to_bits() as u8, 255])
    }
}
