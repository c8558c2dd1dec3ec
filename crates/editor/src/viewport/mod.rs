//! The live picture of the plant, and the camera's controls.

mod captions;
mod compass;
mod field;
mod showing;
mod statistics;
mod steering;
mod streamlines;
mod timeline;

use std::sync::Arc;

use eframe::{egui_wgpu, wgpu};
use egui::mutex::RwLock;
use egui::{
    Align, Button, Color32, Frame, Layout, Margin, Rect, Sense, TextureId, TopBottomPanel, Ui, UiBuilder, pos2,
};
use egui_phosphor::regular as icons;

use spinney_core::Model;

use spinney_pipeline::{Figure, Form};
use spinney_render::{Camera, Coding, Gpu, Look, Renderer, Sun, Uploaded, Uploader};

use crate::command::Command;
use crate::live::Live;
use crate::session::Session;
use crate::{theme, widgets};
use field::Field;
use showing::{Overlays, Showing};
use statistics::Statistics;
use steering::{DEGREES_PER_POINT, Steering};
use timeline::Timeline;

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
    overlays: Overlays,
    coding: Coding,
    field: Field,
    statistics: Statistics,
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
            overlays: Overlays::default(),
            coding: Coding::Natural,
            field: Field::default(),
            statistics: Statistics::default(),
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
        let old = self.renderer.model();
        if model.sun != old.sun {
            self.sun = model.sun.unwrap_or_default();
        }
        if model.terrain().is_some() != old.terrain().is_some() {
            let usual = if model.terrain().is_some() { Camera::OVER_LAND } else { Camera::default() };
            (self.camera, self.framing) = (usual, Framing::Now);
        }
        self.renderer.show(model);
        self.drawn = None;
    }

    /// Starts afresh, for another graph.
    pub fn clear(&mut self) {
        self.replace_model(self.uploader().upload(&Model::default()));
        (self.camera, self.framing, self.timeline) = (Camera::default(), Framing::Now, Timeline::default());
        (self.showing, self.coding, self.field) = (Showing::Level(0), Coding::Natural, Field::default());
    }

    /// The form in which it wants the plant.
    pub fn form(&self, live: &Live) -> Form {
        let middle = live
            .asset
            .as_ref()
            .filter(|_| self.showing == Showing::ByDistance)
            .map(|asset| asset.levels[0].model.bounds().centre());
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

    pub fn show(&mut self, ui: &mut Ui, live: &Live, session: &mut Session) -> Option<Command> {
        if self.showing.measure().is_none() {
            let (model, bar) =
                (self.renderer.model(), Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(10.0, 0.0)));
            let bar = TopBottomPanel::bottom("timeline").frame(bar).exact_height(38.0);
            bar.show_inside(ui, |ui| self.timeline.show(ui, &model.playables(), model.joints()));
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = widgets::named(response, "Viewport");
        let (terrain, has_tool) = (self.renderer.model().terrain(), self.field.is_pushing);
        if (Steering { camera: &mut self.camera, sun: &mut self.sun, terrain, has_tool }).steer(ui, &response) {
            self.framing = Framing::Never;
        }
        if response.double_clicked() {
            self.frame_plant();
        }
        self.keep_in_view(rect.aspect_ratio(), ui.input(|input| input.pointer.any_down()));
        let blowing = self.renderer.model().blowing(self.timeline.moment).zip(self.timeline.moment);
        self.field.follow(ui, &response, (&self.camera, self.renderer.model()), blowing.is_some());
        let pixels = rect.size() * ui.ctx().pixels_per_point();
        if let Some(texture) = self.picture([pixels.x, pixels.y].map(|side| side.round() as u32)) {
            ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        if let Some((wind, moment)) = blowing.filter(|_| self.overlays.streamlines) {
            streamlines::show(ui, rect, &self.camera, self.renderer.model(), (wind, moment.seconds));
        }
        let edits = compass::show(&mut ui.new_child(UiBuilder::new()), rect, session.document(), self.camera.azimuth);
        if !edits.is_empty() {
            session.apply(edits);
            self.timeline.blow(&self.renderer.model().playables());
        }
        self.annotate(ui, rect, live, session)
    }

    /// The captions, menus and buttons over the picture.
    fn annotate(&mut self, ui: &mut Ui, rect: Rect, live: &Live, session: &Session) -> Option<Command> {
        let model = self.renderer.model();
        let land = if let Figure::Model(land) = &live.shown.figure {
            Some(land).filter(|_| model.terrain().is_some())
        } else {
            None
        };
        if land.is_some() {
            self.statistics.read(ui, &self.renderer);
        }
        let mut overlay = |layout| ui.new_child(UiBuilder::new().max_rect(rect.shrink(12.0)).layout(layout));
        let is_strained = land.and(self.statistics.crowd).is_some_and(|crowd| crowd.is_strained);
        let corner = &mut overlay(Layout::bottom_up(Align::Min));
        captions::show(
            corner,
            live,
            session.document(),
            model,
            (self.showing.measure().unwrap_or_default(), is_strained),
        );
        if let Some(asset) = live.asset.as_ref().filter(|_| live.form() == Some(Form::Lineup) && !live.is_busy()) {
            showing::label_lineup(&mut overlay(Layout::top_down(Align::Min)), rect, &self.camera, asset);
        }
        let (was, had_streamlines, corner) =
            (self.showing, self.overlays.streamlines, &mut overlay(Layout::top_down(Align::Min)));
        self.showing.menu(corner, live.asset.as_ref(), model, |ui| {
            land.into_iter()
                .for_each(|land| showing::land_choices(ui, land, &mut self.field.look.style, &mut self.coding));
            self.overlays.choices(ui, model);
        });
        if let Some(land) = land.filter(|_| self.overlays.statistics) {
            self.statistics.show(corner, land, self.coding);
        }
        if self.overlays.streamlines && !had_streamlines {
            self.timeline.blow(&model.playables());
        }
        if was != self.showing && [was, self.showing].contains(&Showing::Lineup) {
            // A lineup runs along X.
            (self.camera.azimuth, self.framing) = (0.0, Framing::Loosely);
        }
        self.buttons(&mut overlay(Layout::right_to_left(Align::Min)))
    }

    fn keep_in_view(&mut self, aspect: f32, dragging: bool) {
        let bounds = self.renderer.model().bounds;
        if bounds.is_empty() || self.framing == Framing::Never {
            return;
        }
        let mut framed = self.camera;
        match self.renderer.model().terrain() {
            Some(terrain) => framed.survey(terrain, bounds),
            None => framed.frame(bounds, aspect),
        }
        let needed =
            framed.distance + if framed.is_wide { 0.0 } else { 3.0 * framed.target.distance(self.camera.target) };
        let eye = self.camera.eye();
        let buried = self
            .renderer
            .model()
            .terrain()
            .and_then(|terrain| terrain.height_at([eye.x, eye.z].into()))
            .is_some_and(|ground| eye.y < ground);
        let fits = !buried && needed < 1.2 * self.camera.distance && framed.distance > 0.45 * self.camera.distance;
        if self.framing == Framing::Now || !(fits || dragging) {
            (self.camera, self.framing) = (framed, Framing::Loosely);
        }
    }

    fn picture(&mut self, size: [u32; 2]) -> Option<TextureId> {
        let Timeline { moment, bones, .. } = self.timeline;
        let look = Look {
            camera: self.camera,
            sun: self.sun,
            grass: self.field.look,
            coding: self.coding,
            moment,
            bones,
            colliders: self.overlays.colliders,
            measure: self.showing.measure().unwrap_or_default(),
        };
        if self.drawn.replace((look, size)) != self.drawn {
            self.statistics.is_stale = true;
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
        if self.field.is_live(self.renderer.model()) {
            let fill = if self.field.is_pushing { theme::ACTION } else { theme::VEIL };
            let push = widgets::named(
                ui.add(Button::new(theme::with_icon(icons::HAND, "Push", 12.5, theme::BRIGHT)).fill(fill)),
                "Push",
            );
            self.field.is_pushing ^= push.on_hover_text("Sweep the pointer through the grass to part it").clicked();
        }
        chosen
    }
}
