use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};
use spinney_core::plant::Ray;
use spinney_core::{Bounds, Terrain};

/// The tangent of half the vertical field of view: about 32 degrees for a plant, and 48 for a land.
const HALF_HEIGHTS: [f32; 2] = [0.287, 0.445];
/// An orbit stops just short of straight up or down.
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
    /// Whether it has the wider lens that suits a land.
    pub is_wide: bool,
    /// Whether it is orthographic. What lies at the target is then as large as through its lens.
    pub is_flat: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: Vec3::Y * 1.5, distance: 10.0, azimuth: 20.0, elevation: 6.0, is_wide: false, is_flat: false }
    }
}

impl Camera {
    /// How it starts over a terrain.
    pub const OVER_LAND: Self =
        Self { target: Vec3::ZERO, distance: 10.0, azimuth: 20.0, elevation: 10.0, is_wide: true, is_flat: false };

    /// Its right, its up, and the way back from the target to the eye.
    pub fn axes(&self) -> Mat3 {
        let elevation = self.elevation.clamp(-90.0, 90.0);
        Mat3::from_rotation_y(self.azimuth.to_radians()) * Mat3::from_rotation_x(-elevation.to_radians())
    }

    fn half_height(&self) -> f32 {
        HALF_HEIGHTS[usize::from(self.is_wide)]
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

    /// Turns on the spot, by degrees.
    pub fn turn(&mut self, azimuth: f32, elevation: f32) {
        let eye = self.eye();
        self.orbit(azimuth, elevation);
        self.stand_at(eye);
    }

    /// Moves so that its eye is here.
    pub fn stand_at(&mut self, eye: Vec3) {
        self.target += eye - self.eye();
    }

    /// Moves by these metres to its right, straight up, and ahead.
    pub fn fly(&mut self, by: Vec3) {
        self.target += self.axes() * Vec3::new(by.x, 0.0, -by.z) + Vec3::Y * by.y;
    }

    /// Slides the scene right and up, by shares of the picture's height.
    pub fn pan(&mut self, shift: Vec2) {
        self.target -= self.axes() * shift.extend(0.0) * (2.0 * self.half_height() * self.distance);
    }

    /// Makes the target look `factor` times larger.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e7);
    }

    /// Moves so that `bounds` fills a picture of this width over height, from any azimuth.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        const MARGIN: f32 = 1.1;
        if bounds.is_empty() {
            *self = Self { is_flat: self.is_flat, ..Self::default() };
            return;
        }
        // Plants are round: an upright cylinder fits them better than their box does.
        let half = bounds.size() / 2.0;
        let (radius, axes) = (1.07 * half.x.max(half.z), self.axes());
        let height = (half.y * axes.y_axis.y).hypot(radius * axes.z_axis.y);
        self.target = bounds.centre();
        self.distance = (MARGIN * height.max(radius / aspect) / self.half_height() + 0.25 * radius).max(1e-3);
    }

    /// Moves to look across a land from within its edge, just clear of all that grows there. `bounds` is the box around that.
    pub fn survey(&mut self, terrain: &Terrain, bounds: Bounds) {
        let (middle, growth) = (terrain.bounds.centre(), (bounds.max.y - terrain.bounds.max.y).max(0.0));
        (self.is_wide, self.target) = (true, middle.with_y(terrain.height_at(middle.xz()).unwrap_or(middle.y)));
        self.distance = (0.46 * terrain.bounds.size().xz().min_element()).max(3.0 * growth).max(1e-3);
        let ground = terrain.height_at(self.eye().xz()).unwrap_or(middle.y).max(middle.y);
        // Trees hide more of what lies behind them than grass does.
        let clearance = 1.5 * growth + (2.0 * (growth - 2.0)).clamp(0.02 * self.distance, 0.12 * self.distance);
        self.target.y += (ground + clearance - self.eye().y).max(0.0);
    }

    /// The ray through a place in a picture of this width over height, from -1 to 1 rightward and upward.
    pub fn ray(&self, place: Vec2, aspect: f32) -> Ray {
        let (across, back) =
            (self.axes() * (place * Vec2::new(aspect, 1.0) * self.half_height()).extend(0.0), self.axes().z_axis);
        if self.is_flat {
            Ray { origin: self.target + across * self.distance + back * self.flat_depth(), way: -back }
        } else {
            Ray { origin: self.eye(), way: (across - back).normalize_or(-back) }
        }
    }

    /// The metres that the picture's height spans, this far along a ray.
    pub fn span_at(&self, far: f32) -> f32 {
        2.0 * self.half_height() * if self.is_flat { self.distance } else { far }
    }

    /// How far before and behind the target an orthographic picture reaches.
    fn flat_depth(&self) -> f32 {
        (4.0 * self.distance).max(100.0)
    }

    /// Where a point lies in a picture of this width over height, from -1 to 1 rightward and upward; none if it is behind.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let (view, projection) = self.matrices(aspect);
        let clip = projection * view * point.extend(1.0);
        (clip.w > 0.0).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The view and the projection. Depth runs from 1 at the near plane to 0 at infinity, or at the far plane.
    pub fn matrices(&self, aspect: f32) -> (Mat4, Mat4) {
        let projection = if self.is_flat {
            let (half, depth) = (self.span_at(0.0) / 2.0, self.flat_depth());
            directx::orthographic(
                -half * aspect,
                half * aspect,
                -half,
                half,
                self.distance + depth,
                self.distance - depth,
            )
        } else {
            let near = (self.distance / 500.0).min(if self.is_wide { 0.05 } else { f32::MAX });
            directx::perspective_infinite_reverse(2.0 * self.half_height().atan(), aspect, near)
        };
        (view::look_to_mat4(self.eye(), -self.axes().z_axis, self.axes().y_axis), projection)
    }
}
