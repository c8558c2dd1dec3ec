use std::hash::{Hash, Hasher};

use glam::{Affine3A, Quat, Vec3};

use crate::reliance::Reliance;

/// A turn and then a shift. It never mirrors or scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The turn, about the origin.
    pub rotation: Quat,
    /// The shift.
    pub translation: Vec3,
}

impl Placement {
    /// Stays put.
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3::ZERO };

    /// A turn about a line through `centre`.
    pub fn turned_about(centre: Vec3, rotation: Quat) -> Self {
        Self { rotation, translation: centre - rotation * centre }
    }

    /// As a matrix.
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.translation)
    }

    /// Whether a change with this reliance cannot tell the placed copy from the original.
    pub(super) fn preserves(&self, reliance: Reliance) -> bool {
        const ROUNDING: f32 = 1e-5;
        match reliance {
            Reliance::Nothing => true,
            Reliance::Vertical => {
                (self.rotation * Vec3::Y).abs_diff_eq(Vec3::Y, ROUNDING) && self.translation.y.abs() < ROUNDING
            }
            Reliance::Position => *self == Self::IDENTITY,
        }
    }

    /// The placement that does the same once the whole world has been moved by `affine`.
    pub(super) fn seen_through(self, affine: Affine3A) -> Self {
        if self == Self::IDENTITY {
            return self;
        }
        let moved = affine * self.affine() * affine.inverse();
        Self { rotation: Quat::from_mat3a(&moved.matrix3).normalize(), translation: moved.translation.into() }
    }
}

/// One copy of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Where it stands.
    pub placement: Placement,
    /// Added to the id of each of the body's stems.
    pub tag: u64,
}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Placement { rotation, translation } = self.placement;
        (rotation.to_array().map(f32::to_bits), translation.to_array().map(f32::to_bits), self.tag).hash(state);
    }
}

impl Instance {
    /// The body as it is stored.
    pub const ORIGINAL: Self = Self { placement: Placement::IDENTITY, tag: 0 };

    /// This copy of the copy `inner`.
    pub(super) fn around(&self, inner: &Self) -> Self {
        let Placement { rotation, translation } = self.placement;
        let placement = Placement {
            rotation: (rotation * inner.placement.rotation).normalize(),
            translation: rotation * inner.placement.translation + translation,
        };
        Self { placement, tag: self.tag.wrapping_add(inner.tag) }
    }
}
