use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui_wgpu;
use egui::mutex::RwLock;
use egui::{CentralPanel, Frame, Margin, SidePanel, TopBottomPanel, ViewportCommand};
use spinney_core::Model;
use spinney_graph::{Document, Edit, History};
use spinney_pipeline::{Figure, Grower, Library, Opened};
use spinney_render::{Gpu, Look};

use crate::canvas::{self, Canvas};
use crate::command::Command;
use crate::export::Exports;
use crate::files::{Files, Outcome};
use crate::live::Live;
use crate::session::Session;
use crate::split::Split;
use crate::trickle::Trickle;
use crate::viewport::Viewport;
use crate::{bars, inspector, theme};

/// What the editor needs from whatever shows it.
pub struct Host {
    /// The adapter that egui is painted with.
    pub gpu: Gpu,
    /// egui's painter, which is given the viewport's texture.
    pub painter: Arc<RwLock<egui_wgpu::Renderer>>,
    /// The graphs under File.
    pub library: Library,
    /// Whether to try the system's file dialogs before the editor's own.
    pub system_dialogs: bool,
    /// The file in which the export dialog keeps its settings.
    pub export_settings: Option<PathBuf>,
}

/// The whole editor. It needs an egui context, but no window.
pub struct Editor {
    session: Session,
    live: Live,
    canvas: Canvas,
    viewport: Viewport,
    files: Files,
    exports: Exports,
    grower: Arc<Grower>,
    library: Library,
    trickle: Trickle,
    /// The graph's share of the width, and the inspector's of the height.
    across: Split,
    down: Split,
    title: String,
    /// Whether the user has quit, and whether the last export has ended so that the window may go.
    quitting: bool,
    closing: bool,
}

impl Editor {
    /// An editor on `opened`. It starts as `changed`, which counts as unsaved if it differs.
    pub fn new(ctx: &egui::Context, host: Host, opened: Opened, changed: Document) -> Self {
        theme::install(ctx);
        let (grower, viewport) = (Arc::new(Grower::new(host.library)), Viewport::new(host.gpu, host.painter));
        Self {
            session: Session::new(opened, changed),
            live: Live::new(ctx, grower.clone(), viewport.uploader()),
            canvas: Canvas::default(),
            files: Files::new(host.library, host.system_dialogs),
            exports: Exports::new(grower.clone(), host.library, host.export_settings),
            library: host.library,
            trickle: Trickle::default(),
            across: Split::new(0.47),
            down: Split::new(0.33),
            title: String::new(),
            quitting: false,
            closing: false,
            viewport,
            grower,
        }
    }

    /// The graph as it stands.
    pub fn document(&self) -> &Document {
        self.session.document()
    }

    /// The model in the viewport; an empty one while that shows the skeleton.
    pub fn model(&self) -> Arc<Model> {
        if let Figure::Model(model) = &self.live.shown.figure { model.clone() } else { Arc::default() }
    }

    /// How the viewport was last drawn.
    pub fn look(&self) -> Option<Look> {
        self.viewport.look()
    }

    /// How many documents have been sent off to be evaluated since this graph was opened.
    pub fn evaluations(&self) -> u64 {
        self.live.jobs()
    }

    /// Whether a picture or an export is on its way.
    pub fn is_busy(&self) -> bool {
        !self.live.is_settled() || self.exports.is_running()
    }

    /// Holds back input that this frame cannot take. Call it before each frame.
    pub fn pace_input(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if self.trickle.pace(input) {
            ctx.request_repaint();
        }
    }

    /// Runs one frame.
    pub fn show(&mut self, ctx: &egui::Context) {
        if let Some(model) = self.live.receive() {
            self.viewport.replace_model(model);
        }
        let mut command = if self.files.is_asking() || self.exports.is_asking() {
            None
        } else {
            Command::pressed(ctx, self.canvas.is_searching())
        };
        // Before the panels, so that the search is ready for the very next key.
        if let Some(search) = command.take_if(|command| *command == Command::AddNode) {
            self.run(ctx, search);
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.closing {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.memory_mut(egui::Memory::stop_text_input);
            command = Some(Command::Quit);
        }
        let revision = self.session.history().revision();
        if let Some(command) = self.panels(ctx).or(command) {
            self.run(ctx, command);
            ctx.request_repaint();
        }
        match self.files.show(ctx, &mut self.session) {
            Some(Outcome::Open(opened)) => self.open(ctx, *opened),
            Some(Outcome::Quit) => self.quitting = true,
            None => {}
        }
        if !self.files.is_asking() {
            let levels = self.live.asset.as_ref().map_or(1, |asset| asset.levels.len());
            self.exports.show(ctx, &mut self.session, levels, &mut self.files.system_dialogs);
        }
        // An export that was running when the user quit may end first, and say if it failed.
        if !self.exports.is_running() && std::mem::take(&mut self.quitting) && !self.exports.is_asking() {
            self.closing = true;
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        bars::notice(ctx, &mut self.session.notice);

        let dragging = ctx.input(|input| input.pointer.any_down());
        if !dragging {
            self.session.step(History::end_gesture);
        }
        if self.session.history().revision() != revision {
            ctx.request_repaint();
        }
        self.live.follow(self.session.history(), self.viewport.form(&self.live), dragging);
        self.retitle(ctx);
    }

    /// The canvas lies over the inspector, and the viewport has the window's full height beside them.
    fn panels(&mut self, ctx: &egui::Context) -> Option<Command> {
        let bar = Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(12.0, 6.0));
        let from_menu = TopBottomPanel::top("menu")
            .frame(bar)
            .show(ctx, |ui| bars::menu(ui, &self.session, self.library, &mut self.files.system_dialogs))
            .inner;
        TopBottomPanel::bottom("status").frame(bar).show(ctx, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal(|ui| {
                bars::status(ui, self.session.document(), self.canvas.zoom());
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| self.exports.show_progress(ui));
            });
        });

        let room = ctx.available_rect();
        let graph_side =
            SidePanel::left("graph").frame(Frame::none()).width_range(self.across.range(room.width(), [320.0, 240.0]));
        let graph_side = graph_side.show(ctx, |ui| {
            let below = TopBottomPanel::bottom("inspector")
                .frame(bar.inner_margin(Margin::symmetric(14.0, 10.0)))
                .resizable(true);
            let below = below.height_range(self.down.range(room.height(), [90.0, 160.0])).show_inside(ui, |ui| {
                if let Some(target) = inspector::show(ui, &mut self.session, &self.live.reports) {
                    self.files.browse_for(ctx, target, &self.session);
                }
            });
            self.down.settle(below.response.rect.height());
            let rest = CentralPanel::default().frame(Frame::none().fill(theme::CANVAS));
            rest.show_inside(ui, |ui| self.canvas.show(ui, &mut self.session, &self.live.reports));
        });
        self.across.settle(graph_side.response.rect.width());
        let from_viewport = CentralPanel::default()
            .frame(Frame::none())
            .show(ctx, |ui| self.viewport.show(ui, &self.live, &mut self.session))
            .inner;
        from_menu.or(from_viewport)
    }

    fn run(&mut self, ctx: &egui::Context, command: Command) {
        let session = &mut self.session;
        match command {
            Command::Undo => session.step(History::undo),
            Command::Redo => session.step(History::redo),
            Command::AddNode => self.canvas.search_at(ctx.pointer_hover_pos()),
            Command::SelectAll => session.selection = session.document().nodes().keys().cloned().collect(),
            Command::Delete => session.apply([Edit::Remove(session.selection.clone())]),
            Command::NextSeed => session.apply([Edit::Seed(session.document().seed().wrapping_add(1))]),
            Command::FrameNodes => self.canvas.frame_all(),
            Command::FramePlant => self.viewport.frame_plant(),
            Command::Play => self.viewport.play_or_pause(),
            Command::New | Command::Open | Command::OpenLibrary(_) | Command::Quit => self.files.leave(command),
            Command::Save => self.files.save(ctx, session, None),
            Command::SaveAs => self.files.save_as(ctx, session, None),
            Command::Export | Command::ExportAgain => {
                match self.live.failure.as_ref().filter(|_| !self.live.is_busy()) {
                    Some(failure) => session
                        .refuse(&format!("nothing to export: {}", canvas::described(session.document(), failure))),
                    None => self.exports.begin(ctx, session, command == Command::ExportAgain),
                }
            }
        }
    }

    fn open(&mut self, ctx: &egui::Context, opened: Opened) {
        let document = opened.document.clone();
        (self.session, self.canvas) = (Session::new(opened, document), Canvas::default());
        // A new worker, so that no picture of the old graph arrives late.
        self.live = Live::new(ctx, self.grower.clone(), self.viewport.uploader());
        self.viewport.clear();
        self.exports.forget_graph();
        ctx.request_repaint();
    }

    fn retitle(&mut self, ctx: &egui::Context) {
        let title = format!("{}{} - Spinney", self.session.name, if self.session.is_unsaved() { "*" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
