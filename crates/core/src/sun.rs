use glam::{Quat, Vec3};

/// Where the sun stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Degrees about the vertical, from +Z towards +X.
    pub azimuth: f32,
    /// Degrees above the horizon.
    pub elevation: f32,
}

impl Default for Sun {
    /// High, and to the left of the default camera.
    fn default() -> Self {
        Self { azimuth: -45.0, elevation: 40.0 }
    }
}

impl Sun {
    /// Moves it, by degrees. It stays above the horizon, and short of straight overhead.
    pub fn swing(&mut self, azimuth: f32, elevation: f32) {
        *self = Self {
            azimuth: (self.azimuth + azimuth) % 360.0,
            elevation: (self.elevation + elevation).clamp(3.0, 89.0),
        };
    }

    /// The unit vector towards it.
    pub fn direction(self) -> Vec3 {
        Quat::from_rotation_y(self.azimuth.to_radians())
            * Quat::from_rotation_x(-self.elevation.clamp(3.0, 89.0).to_radians())
            * Vec3::Z
    }
}
