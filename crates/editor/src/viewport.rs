//! The live picture of the plant, and the camera's controls.

use std::sync::Arc;

use eframe::{egui_wgpu, wgpu};
use egui::mutex::RwLock;
use egui::{
    Align, Button, Color32, Frame, Layout, Margin, PointerButton, Rect, Response, Sense, TextureId, Ui, UiBuilder, pos2,
};
use egui_phosphor::regular as icons;
use glam::Vec2;
use spinney_core::Model;
use spinney_core::limits::grouped;
use spinney_graph::Document;
use spinney_render::{Camera, Gpu, Renderer, Sun, Uploaded, Uploader};

use crate::command::Command;
use crate::live::{Live, milliseconds};
use crate::session::sentence;
use crate::{canvas, theme, widgets};

const DEGREES_PER_POINT: f32 = 0.35;

/// What the camera does about a plant that changes size.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    /// Frames it at once.
    Now,
    /// Frames it if it outgrows the picture or gets lost in it. Smaller changes should be seen as changes.
    Loosely,
    /// Nothing: the user has placed the camera.
    Never,
}

pub struct Viewport {
    gpu: Gpu,
    painter: Arc<RwLock<egui_wgpu::Renderer>>,
    renderer: Renderer,
    camera: Camera,
    sun: Sun,
    framing: Framing,
    texture: Option<TextureId>,
    /// What the texture shows; nothing is drawn while that holds.
    drawn: Option<(Camera, Sun, [u32; 2])>,
}

impl Viewport {
    pub fn new(gpu: Gpu, painter: Arc<RwLock<egui_wgpu::Renderer>>) -> Self {
        let renderer = Renderer::new(gpu.clone());
        Self {
            gpu,
            painter,
            renderer,
            camera: Camera::default(),
            sun: Sun::default(),
            framing: Framing::Now,
            texture: None,
            drawn: None,
        }
    }

    pub fn uploader(&self) -> Uploader {
        self.renderer.uploader()
    }

    pub fn replace_model(&mut self, model: Uploaded) {
        self.renderer.show(model);
        self.drawn = None;
    }

    /// Starts afresh, for another graph.
    pub fn clear(&mut self) {
        self.replace_model(self.uploader().upload(&Model::default()));
        (self.camera, self.framing) = (Camera::default(), Framing::Now);
    }

    pub fn frame_plant(&mut self) {
        self.framing = Framing::Now;
    }

    pub fn show(&mut self, ui: &mut Ui, live: &Live, document: &Document) -> Option<Command> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        self.steer(ui, &widgets::named(response, "Viewport"));
        self.keep_in_view(rect.aspect_ratio(), ui.input(|input| input.pointer.any_down()));
        let pixels = rect.size() * ui.ctx().pixels_per_point();
        if let Some(texture) = self.picture([pixels.x, pixels.y].map(|side| side.round() as u32)) {
            ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        let mut overlay = |layout| ui.new_child(UiBuilder::new().max_rect(rect.shrink(12.0)).layout(layout));
        self.captions(&mut overlay(Layout::bottom_up(Align::Min)), live, document);
        self.buttons(&mut overlay(Layout::right_to_left(Align::Min)))
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let (drag, height) = (response.drag_delta(), response.rect.height());
        let zoom = if response.hovered() { widgets::wheel_zoom(ui) } else { 1.0 };
        let orbiting = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        if orbiting && ui.input(|input| input.modifiers.command) {
            self.sun.swing(drag.x * DEGREES_PER_POINT, -drag.y * DEGREES_PER_POINT);
        } else if orbiting {
            self.camera.orbit(-drag.x * DEGREES_PER_POINT, drag.y * DEGREES_PER_POINT);
        } else if drag != egui::Vec2::ZERO || zoom != 1.0 {
            // Zooming keeps what is under the pointer there.
            let from_middle = response.hover_pos().map_or(egui::Vec2::ZERO, |at| at - response.rect.center());
            let shift = drag + from_middle * (1.0 - zoom);
            self.camera.zoom(zoom);
            self.camera.pan(Vec2::new(shift.x, -shift.y) / height);
            self.framing = Framing::Never;
        }
        if response.double_clicked() {
            self.frame_plant();
        }
    }

    fn keep_in_view(&mut self, aspect: f32, dragging: bool) {
        let bounds = self.renderer.model().bounds;
        if bounds.is_empty() || self.framing == Framing::Never {
            return;
        }
        let mut framed = self.camera;
        framed.frame(bounds, aspect);
        let needed = framed.distance + 3.0 * framed.target.distance(self.camera.target);
        let fits = needed < 1.2 * self.camera.distance && framed.distance > 0.45 * self.camera.distance;
        if self.framing == Framing::Now || !(fits || dragging) {
            (self.camera, self.framing) = (framed, Framing::Loosely);
        }
    }

    fn picture(&mut self, size: [u32; 2]) -> Option<TextureId> {
        if self.drawn.replace((self.camera, self.sun, size)) != self.drawn {
            self.renderer.set_sun(self.sun);
            let size = size.map(|side| side.min(self.renderer.largest_side()));
            let view = self.renderer.draw(&self.camera, size).ok()?.create_view(&Default::default());
            let (mut painter, filter) = (self.painter.write(), wgpu::FilterMode::Linear);
            match self.texture {
                Some(id) => painter.update_egui_texture_from_wgpu_texture(&self.gpu.device, &view, filter, id),
                None => self.texture = Some(painter.register_native_texture(&self.gpu.device, &view, filter)),
            }
        }
        self.texture
    }

    fn captions(&self, ui: &mut Ui, live: &Live, document: &Document) {
        let mut caption = |icon: &str, text: &str, fill: Color32| {
            let job = theme::with_icon(icon, text, 12.5, theme::BRIGHT);
            let galley = ui.fonts(|fonts| {
                fonts.layout_job(egui::text::LayoutJob {
                    wrap: egui::text::TextWrapping::wrap_at_width(ui.available_width() - 20.0),
                    ..job
                })
            });
            let (rect, _) = ui.allocate_exact_size(galley.size() + Margin::symmetric(10.0, 6.0).sum(), Sense::hover());
            ui.painter().add(Frame::none().fill(fill).rounding(6.0).paint(rect));
            ui.put(rect, egui::Label::new(galley));
        };
        let (model, count) = (&live.shown.model, |count: u64| grouped(count as f64));
        let mut figures = format!("{} triangles", count(model.triangles()));
        if model.stored_triangles() < model.triangles() {
            figures += &format!(" ({} stored)", count(model.stored_triangles()));
        }
        let uploaded = self.renderer.model();
        if !uploaded.bounds.is_empty() {
            figures += &format!("  ·  {:.2} m tall  ·  {}", uploaded.bounds.size().y, milliseconds(live.shown.time));
        }
        caption(if live.is_busy() { icons::HOURGLASS } else { icons::TRIANGLE }, &figures, theme::VEIL);
        if uploaded.triangles() < model.triangles() {
            let text = format!(
                "This graphics adapter can draw only {} of them. The export has them all.",
                count(uploaded.triangles())
            );
            caption(icons::WARNING, &text, theme::ALERT);
        }
        if let Some(failure) = &live.failure {
            caption(icons::WARNING, &sentence(&canvas::described(document, failure)), theme::ALERT);
        } else if live.shown.stand_in.is_some() {
            caption(icons::EYE, "Preview only: wire the plant into an Output node to export it", theme::VEIL);
        }
    }

    fn buttons(&mut self, ui: &mut Ui) -> Option<Command> {
        let mut button = |icon: &str, label: &str, sense: Sense| {
            widgets::named(
                ui.add(Button::new(theme::with_icon(icon, label, 12.5, theme::BRIGHT)).fill(theme::VEIL).sense(sense)),
                label,
            )
        };
        let mut chosen = None;
        for (icon, command) in [(icons::CORNERS_OUT, Command::FramePlant), (icons::DICE_FIVE, Command::NextSeed)] {
            let response = button(icon, command.label(), Sense::click());
            chosen = chosen.or(response.clicked().then_some(command));
            response.clone().on_hover_text(command.shortcut_text(&response.ctx));
        }
        let sun =
            button(icons::SUN, "Sun", Sense::drag()).on_hover_text("Drag to move the sun, or Ctrl+drag the picture");
        let swing = sun.on_hover_cursor(egui::CursorIcon::Move).drag_delta() * DEGREES_PER_POINT;
        if swing != egui::Vec2::ZERO {
            self.sun.swing(swing.x, -swing.y);
            ui.ctx().request_repaint();
        }
        chosen
    }
}
