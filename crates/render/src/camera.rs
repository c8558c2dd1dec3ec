use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Vec2, Vec3};
use spinney_core::Bounds;

/// The tangent of half the vertical field of view, which is about 32 degrees.
const HALF_HEIGHT: f32 = 0.287;
/// Just short of straight up or down, where an orbit has no left and right.
const STEEPEST: f32 = 89.5;

/// A camera that circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// What it looks at.
    pub target: Vec3,
    /// Metres from the target.
    pub distance: f32,
    /// Degrees about the vertical, from +Z towards +X.
    pub azimuth: f32,
    /// Degrees above the level.
    pub elevation: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: Vec3::Y * 1.5, distance: 10.0, azimuth: 20.0, elevation: 6.0 }
    }
}

impl Camera {
    /// Its right, its up, and the way back from the target to the eye.
    fn axes(&self) -> Mat3 {
        let elevation = self.elevation.clamp(-STEEPEST, STEEPEST);
        Mat3::from_rotation_y(self.azimuth.to_radians()) * Mat3::from_rotation_x(-elevation.to_radians())
    }

    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.axes().z_axis * self.distance
    }

    /// Circles the target, by degrees.
    pub fn orbit(&mut self, azimuth: f32, elevation: f32) {
        self.azimuth = (self.azimuth + azimuth).rem_euclid(360.0);
        self.elevation = (self.elevation + elevation).clamp(-STEEPEST, STEEPEST);
    }

    /// Slides the scene right and up, by shares of the picture's height.
    pub fn pan(&mut self, shift: Vec2) {
        self.target -= self.axes() * shift.extend(0.0) * (2.0 * HALF_HEIGHT * self.distance);
    }

    /// Makes the target look `factor` times larger.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e7);
    }

    /// Moves so that `bounds` fills a picture of this width over height, from any azimuth.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        const MARGIN: f32 = 1.1;
        if bounds.is_empty() {
            *self = Self::default();
            return;
        }
        // Plants are round: an upright cylinder fits them better than their box does.
        let half = bounds.size() / 2.0;
        let (radius, axes) = (1.07 * half.x.max(half.z), self.axes());
        let height = (half.y * axes.y_axis.y).hypot(radius * axes.z_axis.y);
        self.target = bounds.centre();
        self.distance = (MARGIN * height.max(radius / aspect) / HALF_HEIGHT + 0.25 * radius).max(1e-3);
    }

    /// Where a point lies in a picture of this width over height, from -1 to 1 rightward and upward; none if it is behind.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let (view, projection) = self.matrices(aspect);
        let clip = projection * view * point.extend(1.0);
        (clip.w > 0.0).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The view and the projection. Depth runs from 1 at the near plane to 0 at infinity.
    pub(crate) fn matrices(&self, aspect: f32) -> (Mat4, Mat4) {
        let projection = directx::perspective_infinite_reverse(2.0 * HALF_HEIGHT.atan(), aspect, self.distance / 500.0);
        (view::look_to_mat4(self.eye(), -self.axes().z_axis, Vec3::Y), projection)
    }
}
