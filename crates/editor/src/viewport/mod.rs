//! The live picture of the plant, and the camera's controls.

mod captions;
mod showing;
mod timeline;

use std::sync::Arc;

use eframe::{egui_wgpu, wgpu};
use egui::mutex::RwLock;
use egui::{
    Align, Button, Color32, Frame, Layout, Margin, PointerButton, Rect, Response, Sense, TextureId, TopBottomPanel, Ui,
    UiBuilder, pos2,
};
use egui_phosphor::regular as icons;
use glam::Vec2;
use spinney_core::Model;

use spinney_graph::Document;
use spinney_pipeline::Form;
use spinney_render::{Camera, Gpu, Look, Renderer, Sun, Uploaded, Uploader};

use crate::command::Command;
use crate::live::Live;
use crate::{theme, widgets};
use showing::Showing;
use timeline::Timeline;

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
    showing: Showing,
    colliders: bool,
    timeline: Timeline,
    framing: Framing,
    texture: Option<TextureId>,
    /// What the texture shows; nothing is drawn while that holds.
    drawn: Option<(Look, [u32; 2])>,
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
            showing: Showing::Level(0),
            colliders: false,
            timeline: Timeline::default(),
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
        (self.camera, self.framing, self.timeline) = (Camera::default(), Framing::Now, Timeline::default());
        self.showing = Showing::Level(0);
    }

    /// The form in which it wants the plant.
    pub fn form(&self, live: &Live) -> Form {
        let middle = live.asset.as_ref().map(|asset| asset.levels[0].model.bounds().centre());
        self.showing.form(live.asset.as_ref(), middle.map_or(0.0, |middle| middle.distance(self.camera.eye())))
    }

    /// What it last drew.
    pub fn look(&self) -> Option<Look> {
        self.drawn.map(|(look, _)| look)
    }

    pub fn play_or_pause(&mut self) {
        self.timeline.toggle(&self.renderer.model().playables());
    }

    pub fn frame_plant(&mut self) {
        self.framing = Framing::Now;
    }

    pub fn show(&mut self, ui: &mut Ui, live: &Live, document: &Document) -> Option<Command> {
        if self.showing.measure().is_none() {
            let (model, bar) =
                (self.renderer.model(), Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(10.0, 0.0)));
            let bar = TopBottomPanel::bottom("timeline").frame(bar).exact_height(38.0);
            bar.show_inside(ui, |ui| self.timeline.show(ui, &model.playables(), model.joints()));
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        self.steer(ui, &widgets::named(response, "Viewport"));
        self.keep_in_view(rect.aspect_ratio(), ui.input(|input| input.pointer.any_down()));
        let pixels = rect.size() * ui.ctx().pixels_per_point();
        if let Some(texture) = self.picture([pixels.x, pixels.y].map(|side| side.round() as u32)) {
            ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        let mut overlay = |layout| ui.new_child(UiBuilder::new().max_rect(rect.shrink(12.0)).layout(layout));
        captions::show(
            &mut overlay(Layout::bottom_up(Align::Min)),
            live,
            document,
            self.renderer.model(),
            self.showing.measure().unwrap_or_default(),
        );
        if let Some(asset) = live.asset.as_ref().filter(|_| live.form() == Some(Form::Lineup) && !live.is_busy()) {
            showing::label_lineup(&mut overlay(Layout::top_down(Align::Min)), rect, &self.camera, asset);
        }
        let (was, colliders) =
            (self.showing, Some(&mut self.colliders).filter(|_| self.renderer.model().has_colliders()));
        self.showing.menu(&mut overlay(Layout::left_to_right(Align::Min)), live.asset.as_ref(), colliders);
        if was != self.showing && [was, self.showing].contains(&Showing::Lineup) {
            // A lineup runs along X.
            (self.camera.azimuth, self.framing) = (0.0, Framing::Loosely);
        }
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
        let Timeline { moment, bones, .. } = self.timeline;
        let look = Look {
            camera: self.camera,
            sun: self.sun,
            moment,
            bones,
            colliders: self.colliders,
            measure: self.showing.measure().unwrap_or_default(),
        };
        if self.drawn.replace((look, size)) != self.drawn {
            let size = size.map(|side| side.min(self.renderer.largest_side()));
            let view = self.renderer.draw(&look, size).ok()?.create_view(&Default::default());
            let (mut painter, filter) = (self.painter.write(), wgpu::FilterMode::Linear);
            match self.texture {
                Some(id) => painter.update_egui_texture_from_wgpu_texture(&self.gpu.device, &view, filter, id),
                None => self.texture = Some(painter.register_native_texture(&self.gpu.device, &view, filter)),
            }
        }
        self.texture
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
