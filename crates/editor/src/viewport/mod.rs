//! The live picture of the plant, and the camera's controls.

mod captions;
mod compass;
mod controls;
mod dial;
mod field;
mod gizmo;
mod lens;
mod marking;
mod showing;
mod statistics;
mod steering;
mod streamlines;
mod sundial;
mod timeline;
mod tools;

use std::sync::Arc;

use eframe::{egui_wgpu, wgpu};
use egui::mutex::RwLock;
use egui::{Color32, Frame, Margin, Rect, Sense, TextureId, TopBottomPanel, Ui, pos2};
use glam::Vec3;
use spinney_core::{Bounds, Model};
use spinney_pipeline::Form;
use spinney_render::{Camera, Coding, Gpu, Look, Renderer, Sun, Uploaded, Uploader, figure_bounds};

use crate::command::Command;
use crate::live::Live;
use crate::porter::Sent;
use crate::session::Session;
use crate::{theme, widgets};
use field::Field;
use gizmo::Gizmo;
use lens::Lens;
use showing::{Overlays, Showing};
use statistics::Statistics;
use steering::Steering;
use timeline::Timeline;
use tools::{TOOLS, Tools};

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
    tools: Tools,
    gizmo: Gizmo,
    has_figure: bool,
    /// Whether the user is dragging the sun, which the graph's then lags behind.
    holds_sun: bool,
    /// The trail and the preview that were shown, and the camera from before that preview.
    subject: (usize, Option<String>),
    unpreviewed: Option<(Camera, Framing)>,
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
            tools: Tools::default(),
            gizmo: Gizmo::default(),
            has_figure: false,
            holds_sun: false,
            subject: (0, None),
            unpreviewed: None,
            framing: Framing::Now,
            texture: None,
            drawn: None,
        }
    }

    /// One for models, and one for guides.
    pub fn uploaders(&self) -> [Uploader; 2] {
        [(); 2].map(|()| self.renderer.uploader())
    }

    pub fn receive(&mut self, Sent { model, guides, .. }: Sent) {
        model.into_iter().for_each(|model| self.replace_model(model));
        if let Some(guides) = guides.filter(|guides| !(guides.is_empty() && self.renderer.guides().is_empty())) {
            self.renderer.guide(guides);
            self.drawn = None;
        }
    }

    fn replace_model(&mut self, model: Uploaded) {
        let old = self.renderer.model();
        if model.sun != old.sun && !self.holds_sun {
            self.sun = model.sun.unwrap_or_default();
        }
        if model.terrain().is_some() != old.terrain().is_some() {
            let usual = if model.terrain().is_some() { Camera::OVER_LAND } else { Camera::default() };
            (self.camera, self.framing, self.tools) = (usual, Framing::Now, Tools::default());
        }
        self.renderer.show(model);
        self.drawn = None;
    }

    /// Starts afresh, for another graph.
    pub fn clear(&mut self) {
        self.replace_model(self.renderer.uploader().upload(&Model::default()));
        self.renderer.guide(Default::default());
        (self.tools, self.subject, self.unpreviewed) = Default::default();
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

    pub fn texture(&self) -> Option<&wgpu::Texture> {
        self.renderer.picture()
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    pub fn plant_height(&self) -> f32 {
        self.renderer.model().bounds.size().y
    }

    /// Whether one of its commands that turn something on and off has it on.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::Flatten => Some(self.camera.is_flat),
            Command::Figure => Some(self.has_figure),
            _ => TOOLS.iter().any(|(tool, ..)| *tool == command).then_some(self.tools.tool == command),
        }
    }

    pub fn run(&mut self, command: Command) {
        let mut face = |azimuth, elevation| self.camera = Camera { azimuth, elevation, is_flat: true, ..self.camera };
        match command {
            Command::Front => face(0.0, 0.0),
            Command::Side => face(90.0, 0.0),
            Command::Top => face(0.0, 90.0),
            Command::Flatten => self.camera.is_flat ^= true,
            Command::Figure => {
                (self.has_figure, self.framing) =
                    (!self.has_figure, if self.framing == Framing::Never { Framing::Never } else { Framing::Now })
            }
            Command::FramePlant => self.framing = Framing::Now,
            Command::Play => self.timeline.toggle(&self.renderer.model().playables()),
            // Stems are found where they stand at rest.
            tool if self.is_on(tool) == Some(false) && self.renderer.model().terrain().is_none() => {
                (self.tools.tool, self.timeline) = (tool, Timeline::default())
            }
            _ => _ = self.drop_tool(),
        }
    }

    /// Gives whether it had one.
    pub fn drop_tool(&mut self) -> bool {
        std::mem::take(&mut self.field.is_pushing) | (std::mem::take(&mut self.tools).tool != Command::SelectTool)
    }

    pub fn show(&mut self, ui: &mut Ui, live: &Live, session: &mut Session) {
        if self.showing.measure().is_none() {
            let (model, bar) =
                (self.renderer.model(), Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(10.0, 0.0)));
            let bar = TopBottomPanel::bottom("timeline").frame(bar).exact_height(38.0);
            bar.show_inside(ui, |ui| self.timeline.show(ui, &model.playables(), model.joints()));
        }
        let rect = widgets::named(ui.allocate_response(ui.available_size(), Sense::hover()), "Viewport").rect;
        // Short of the panels' divider, which would otherwise be hard to grab.
        let response =
            ui.interact(rect.with_min_x(rect.left() + 4.0), ui.id().with("picture"), Sense::click_and_drag());
        let dragging = ui.input(|input| input.pointer.any_down());
        // The picture goes under what the tools paint, and is drawn once they have had their say.
        let (under, sun) = (ui.painter().add(egui::Shape::Noop), self.sun);
        let lens = Lens { camera: self.camera, rect };
        let has_gizmo = self.tools.tool == Command::SelectTool && self.gizmo.show(ui, &response, lens, live, session);
        let has_tool = has_gizmo || self.tools.work(ui, &response, lens, live, session) || self.field.is_pushing;
        let terrain = self.renderer.model().terrain();
        if (Steering { camera: &mut self.camera, sun: &mut self.sun, terrain, has_tool }).steer(ui, &response) {
            self.framing = Framing::Never;
        }
        if response.double_clicked() && self.tools.tool == Command::SelectTool {
            self.framing = Framing::Now;
        }
        self.follow_subject(live, session);
        self.keep_in_view(rect.aspect_ratio(), dragging);
        let (lens, blowing) = (
            Lens { camera: self.camera, rect },
            self.renderer.model().blowing(self.timeline.moment).zip(self.timeline.moment),
        );
        self.field.follow(ui, &response, (lens, self.renderer.model()), blowing.is_some());
        if let Some((wind, moment)) = blowing.filter(|_| self.overlays.streamlines) {
            streamlines::show(ui, lens, self.renderer.model(), (wind, moment.seconds));
        }
        self.annotate(ui, rect, live, session);
        self.holds_sun = dragging && (self.holds_sun || self.sun != sun);
        if let Some(edits) =
            (self.sun != sun).then(|| sundial::keeping(session.document(), self.sun)).filter(|edits| !edits.is_empty())
        {
            session.apply_as("Move the sun", edits);
        }
        let pixels = rect.size() * ui.ctx().pixels_per_point();
        if let Some(texture) = self.picture([pixels.x, pixels.y].map(|side| side.round() as u32), session.is_lit) {
            ui.painter().set(
                under,
                egui::Shape::image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE),
            );
        }
        self.renderer.model().terrain().is_some().then(|| self.statistics.read(ui, &self.renderer));
    }

    /// A preview is framed for itself, and afterwards the camera goes back.
    fn follow_subject(&mut self, live: &Live, session: &Session) {
        let subject = (session.trail().len(), session.previewed.clone());
        if live.is_growing() || !live.is_of(session) || subject == self.subject {
            return;
        }
        let back =
            if subject.1.is_some() { None } else { self.unpreviewed.take().filter(|_| subject.0 == self.subject.0) };
        if subject.1.is_some() && self.subject.1.is_none() {
            self.unpreviewed = Some((self.camera, self.framing));
        }
        ((self.camera, self.framing), self.subject) = (back.unwrap_or((self.camera, Framing::Now)), subject);
    }

    /// Where the human figure stands: beside a plant, or on a land where the camera looks.
    fn figure(&self) -> Option<Vec3> {
        let (model, target) = (self.renderer.model(), self.camera.target);
        let beside = Vec3::X * (model.bounds.max.x.max(0.0) + 0.45).min(0.6 * model.bounds.max.x.max(0.0) + 1.2);
        let place = model
            .terrain()
            .map_or(Some(beside), |terrain| Some(target.with_y(terrain.height_at([target.x, target.z].into())?)));
        place.filter(|_| self.has_figure)
    }

    fn keep_in_view(&mut self, aspect: f32, dragging: bool) {
        let bounds = self.figure().map(figure_bounds).into_iter().fold(self.renderer.model().bounds, Bounds::union);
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
        let fits = !buried && needed < 1.12 * self.camera.distance && framed.distance > 0.45 * self.camera.distance;
        if self.framing == Framing::Now || !(fits || dragging) {
            (self.camera, self.framing) = (framed, Framing::Loosely);
        }
    }

    fn picture(&mut self, size: [u32; 2], is_lit: bool) -> Option<TextureId> {
        let Timeline { moment, bones, .. } = self.timeline;
        let look = Look {
            camera: self.camera,
            sun: self.sun,
            grass: self.field.look,
            coding: self.coding,
            moment,
            bones,
            colliders: self.overlays.colliders,
            lit: is_lit && moment.is_none() && !self.renderer.guides().is_dark(),
            figure: self.figure(),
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
}
