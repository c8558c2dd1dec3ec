use glam::{Affine3A, Quat, Vec3};

use crate::Tint;
use crate::plant::Placement;

/// Where one copy stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Its turn.
    pub rotation: Quat,
    /// Its base.
    pub translation: Vec3,
    /// Multiplies its size.
    pub scale: f32,
    /// Multiplies its colours.
    pub tint: Tint,
    /// How well the place suits it, from 0 to 1.
    pub fit: f32,
}

impl Spot {
    /// Upright and unchanged.
    pub fn at(translation: Vec3) -> Self {
        Self { rotation: Quat::IDENTITY, translation, scale: 1.0, tint: Tint::NONE, fit: 1.0 }
    }

    /// As a matrix.
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), self.rotation, self.translation)
    }
}

impl From<Placement> for Spot {
    fn from(Placement { rotation, translation }: Placement) -> Self {
        Self { rotation, ..Self::at(translation) }
    }
}
