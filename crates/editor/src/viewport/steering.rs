//! The pointer and the keys that move the camera and the sun.

use egui::{Key, PointerButton, Response, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use spinney_core::Terrain;
use spinney_render::{Camera, Sun};

use crate::widgets::Scrolling;

const DEGREES_PER_POINT: f32 = 0.35;
const FLIGHT: [(Key, Vec3); 6] = [
    (Key::W, Vec3::Z),
    (Key::S, Vec3::NEG_Z),
    (Key::D, Vec3::X),
    (Key::A, Vec3::NEG_X),
    (Key::E, Vec3::Y),
    (Key::Q, Vec3::NEG_Y),
];
/// The metres that the eye keeps above the ground.
const CLEARANCE: f32 = 0.15;

pub struct Steering<'a> {
    pub camera: &'a mut Camera,
    pub sun: &'a mut Sun,
    /// Over one, the camera can also fly.
    pub terrain: Option<&'a Terrain>,
    /// Whether a tool has the primary button.
    pub has_tool: bool,
}

impl Steering<'_> {
    /// Gives whether the user has placed the camera, and not only circled.
    pub fn steer(mut self, ui: &Ui, response: &Response) -> bool {
        let (drag, modifiers) = (response.drag_delta(), ui.input(|input| input.modifiers));
        let (Scrolling { slide, zoom }, before) =
            (if response.hovered() { Scrolling::of(ui) } else { Scrolling::STILL }, *self.camera);
        // Two fingers act as a drag does.
        let is_sliding = slide != egui::Vec2::ZERO;
        let (drag, has_tool) = if is_sliding { (slide, false) } else { (drag, self.has_tool && !modifiers.alt) };
        let turn = drag * DEGREES_PER_POINT;
        let (circling, mut placed) =
            ((is_sliding || response.dragged_by(PointerButton::Primary)) && !modifiers.shift, false);
        if circling && has_tool {
            return false;
        }
        if circling && modifiers.command {
            self.sun.swing(turn.x, -turn.y);
        } else if circling {
            self.camera.orbit(-turn.x, turn.y);
            self.camera.zoom(zoom);
        } else if response.dragged_by(PointerButton::Secondary) && self.terrain.is_some() {
            self.camera.turn(-turn.x / 2.0, turn.y / 2.0);
            placed = true;
        } else if drag != egui::Vec2::ZERO || zoom != 1.0 {
            // Zooming keeps what is under the pointer there.
            let from_middle = response.hover_pos().map_or(egui::Vec2::ZERO, |at| at - response.rect.center());
            let shift = drag + from_middle * (1.0 - zoom);
            self.camera.zoom(zoom);
            self.camera.pan(Vec2::new(shift.x, -shift.y) / response.rect.height());
            placed = true;
        }
        let Some(terrain) = self.terrain else { return placed };
        if (response.hovered() || response.dragged()) && modifiers.is_none() && !ui.ctx().wants_keyboard_input() {
            placed |= self.fly(ui, terrain);
        }
        let eye = self.camera.eye();
        if let Some(ground) =
            terrain.height_at(eye.xz()).filter(|ground| *self.camera != before && eye.y < ground + CLEARANCE)
        {
            self.camera.stand_at(eye.with_y(ground + CLEARANCE));
        }
        placed
    }

    /// The higher the eye, the faster it goes.
    fn fly(&mut self, ui: &Ui, terrain: &Terrain) -> bool {
        let (way, seconds) = ui.input(|input| {
            (
                FLIGHT.into_iter().filter(|(key, _)| input.key_down(*key)).map(|(_, way)| way).sum::<Vec3>(),
                input.stable_dt,
            )
        });
        if way == Vec3::ZERO {
            return false;
        }
        let eye = self.camera.eye();
        let height = eye.y - terrain.height_at(eye.xz()).unwrap_or(terrain.bounds.min.y);
        self.camera.fly(way * (3.0 + 1.2 * height.abs()) * seconds.min(0.3));
        ui.ctx().request_repaint();
        true
    }
}
