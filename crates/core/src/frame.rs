use glam::{Affine3A, Mat3, Vec3, Vec3A};

/// A place and orientation on a stem. In its own axes X is the side and Y is the heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where it is.
    pub origin: Vec3,
    /// The unit direction of growth.
    pub heading: Vec3,
    /// A unit vector at right angles to the heading.
    pub side: Vec3,
    /// Whether Z is reversed, so that what grows in this frame comes out mirrored.
    pub mirrored: bool,
}

impl Frame {
    /// Growing straight up from `origin`.
    pub fn upright(origin: Vec3) -> Self {
        Self { origin, heading: Vec3::Y, side: Vec3::X, mirrored: false }
    }

    /// Turns directions in this frame's axes into the plant's.
    #[inline]
    pub fn axes(&self) -> Mat3 {
        let front = self.side.cross(self.heading);
        Mat3::from_cols(self.side, self.heading, if self.mirrored { -front } else { front })
    }

    /// Turns points in this frame's axes into the plant's.
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.axes(), self.origin)
    }

    /// The same frame facing along `direction`, with its side turned as little as possible.
    #[inline(always)]
    #[must_use]
    pub fn facing(self, direction: Vec3) -> Self {
        let (heading, side) = (Vec3A::from(direction).normalize_or(self.heading.into()), Vec3A::from(self.side));
        let side = side - heading * side.dot_into_vec(heading);
        // A side that has swung onto the heading is mostly rounding error.
        let side = if side.length_squared() > 1e-6 { side / side.length() } else { heading.any_orthonormal_vector() };
        Self { heading: heading.into(), side: side.into(), ..self }
    }
}
