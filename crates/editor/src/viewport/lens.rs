//! Between the screen and the scene.

use egui::{Pos2, Rect};
use glam::{Vec2, Vec3};
use spinney_core::plant::Ray;
use spinney_render::Camera;

#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    /// Where the picture lies.
    pub rect: Rect,
}

impl Lens {
    pub fn ray(&self, at: Pos2) -> Ray {
        let place = (at - self.rect.center()) / self.rect.size() * 2.0;
        self.camera.ray(Vec2::new(place.x, -place.y), self.rect.aspect_ratio())
    }

    /// None for what lies behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let place = self.camera.project(point, self.rect.aspect_ratio())?;
        Some(self.rect.center() + egui::vec2(place.x, -place.y) * self.rect.size() / 2.0)
    }

    /// The metres that one point of the screen spans, this far along a ray.
    pub fn point_width(&self, far: f32) -> f32 {
        self.camera.span_at(far) / self.rect.height()
    }

    /// The way from the scene to the viewer.
    pub fn back(&self) -> Vec3 {
        self.camera.axes().z_axis
    }
}
