//! The whole editor, and the order of one frame.

mod acting;
mod disk;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui_wgpu;
use egui::mutex::RwLock;
use egui::{CentralPanel, Event, Frame, Key, Margin, Modifiers, SidePanel, TopBottomPanel, ViewportCommand};
use spinney_core::Model;
use spinney_graph::{Document, History};
use spinney_pipeline::{Figure, Grower, Library, Opened};
use spinney_render::{Gpu, Look};

use crate::action::Action;
use crate::canvas::Canvas;
use crate::command::Command;
use crate::export::Exports;
use crate::files::{Files, Outcome};
use crate::fonts::Fallbacks;
use crate::gallery::{Gallery, Thumbnails};
use crate::live::Live;
use crate::progress::Waiting;
use crate::session::Session;
use crate::settings::Settings;
use crate::split::Split;
use crate::trickle::Trickle;
use crate::variants::Variants;
use crate::viewport::Viewport;
use crate::widgets::{Chooser, Scrolling, Verdict};
use crate::{bars, dropping, inspector, textures, theme};
use disk::Disk;

/// What the editor needs from whatever shows it.
pub struct Host {
    /// The adapter that egui is painted with.
    pub gpu: Gpu,
    /// egui's painter, which is given the viewport's texture.
    pub painter: Arc<RwLock<egui_wgpu::Renderer>>,
    /// The graphs in the gallery.
    pub library: Library,
    /// Their pictures.
    pub thumbnails: Thumbnails,
    /// Whether the system's file dialogs may be tried before the editor's own.
    pub system_dialogs: bool,
    /// The folder for settings and for unsaved work. With none, nothing is remembered.
    pub home: Option<PathBuf>,
}

/// What the editor starts on.
pub struct Launch {
    /// The graph as it was read.
    pub opened: Opened,
    /// The graph to start as, which counts as unsaved if it differs.
    pub changed: Document,
    /// Whether the user asked for it. If not, the gallery is shown.
    pub is_chosen: bool,
}

/// The whole editor. It needs an egui context, but no window.
pub struct Editor {
    session: Session,
    live: Live,
    canvas: Canvas,
    viewport: Viewport,
    variants: Option<Variants>,
    gallery: Option<Gallery>,
    chooser: Option<Box<Chooser<Action>>>,
    files: Files,
    exports: Exports,
    disk: Disk,
    settings: Settings,
    grower: Arc<Grower>,
    host: Host,
    waiting: Waiting,
    fonts: Fallbacks,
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
    /// An editor on a graph.
    pub fn new(ctx: &egui::Context, host: Host, Launch { opened, changed, is_chosen }: Launch) -> Self {
        theme::install(ctx);
        let (grower, viewport) =
            (Arc::new(Grower::new(host.library)), Viewport::new(host.gpu.clone(), host.painter.clone()));
        let mut settings = Settings::read(host.home.as_deref());
        settings.system_dialogs &= host.system_dialogs;
        ctx.set_zoom_factor(settings.zoom);
        let mut editor = Self {
            session: Session::new(opened, changed),
            live: Live::new(ctx, grower.clone(), viewport.uploaders()),
            canvas: Canvas::default(),
            variants: None,
            gallery: (!is_chosen).then(|| Gallery::new(ctx, host.library, host.thumbnails, &settings.recent)),
            chooser: None,
            files: Files::new(host.library, settings.system_dialogs),
            exports: Exports::new(grower.clone(), host.library, host.home.as_ref().map(|home| home.join("export.ron"))),
            disk: Disk::new(ctx, host.home.as_deref(), &settings),
            waiting: Waiting::default(),
            fonts: Fallbacks::default(),
            trickle: Trickle::default(),
            across: Split::new(settings.across),
            down: Split::new(settings.down),
            title: String::new(),
            quitting: false,
            closing: false,
            settings,
            viewport,
            grower,
            host,
        };
        editor.offer_recovery(is_chosen);
        editor
    }

    /// The whole graph as it stands.
    pub fn document(&self) -> &Document {
        self.session.whole()
    }

    /// The model in the viewport; an empty one while that shows the skeleton.
    pub fn model(&self) -> Arc<Model> {
        if let Figure::Model(model) = &self.live.shown.figure { model.clone() } else { Arc::default() }
    }

    /// How the viewport was last drawn.
    pub fn look(&self) -> Option<Look> {
        self.viewport.look()
    }

    /// The viewport's picture.
    pub fn picture(&self) -> Option<&eframe::wgpu::Texture> {
        self.viewport.texture()
    }

    /// How many documents have been sent off to be evaluated since this graph was opened.
    pub fn evaluations(&self) -> u64 {
        self.live.jobs()
    }

    /// Whether a picture or an export is on its way.
    pub fn is_busy(&self) -> bool {
        !self.live.is_settled() || self.exports.is_running() || self.variants.as_ref().is_some_and(Variants::is_busy)
    }

    fn is_asking(&self) -> bool {
        self.files.is_asking() || self.exports.is_asking()
    }

    /// Holds back input that this frame cannot take. Call it before each frame.
    pub fn pace_input(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if self.trickle.pace(input, ctx.wants_keyboard_input()) {
            ctx.request_repaint();
        }
        // Before egui takes Tab to move the focus.
        let is_tab = |event: &Event| {
            matches!(event, Event::Key { key: Key::Tab, modifiers: Modifiers::NONE, pressed: true, .. })
        };
        let is_free = ctx.memory(egui::Memory::focused).is_none() && !ctx.input(|input| input.pointer.any_down());
        if is_free
            && !self.is_asking()
            && self.gallery.is_none()
            && input.events.extract_if(.., |event| is_tab(event)).count() > 0
        {
            self.session.ask(Command::AddAfter);
        }
    }

    /// Runs one frame.
    pub fn show(&mut self, ctx: &egui::Context) {
        textures::sweep(ctx);
        self.viewport.receive(self.live.receive());
        Scrolling::listen(ctx, self.settings.scrolling_pans);
        let revision = self.session.history().revision();
        self.listen(ctx);
        self.panels(ctx);
        // After the panels, so that what was being typed counts.
        self.act(ctx);
        self.overlays(ctx);
        self.act(ctx);
        self.questions(ctx);
        bars::notice(ctx, &mut self.session.notice);

        let dragging = ctx.input(|input| input.pointer.any_down());
        if !dragging {
            self.session.step(History::end_gesture);
        }
        self.follow_disk(ctx, dragging);
        if self.session.history().revision() != revision {
            ctx.request_repaint();
        }
        self.live.follow(&self.session, self.viewport.form(&self.live), dragging);
        self.fonts.follow(ctx);
        self.retitle(ctx);
    }

    /// Takes up keys, the clipboard, dropped files, and the window's own close button.
    fn listen(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.closing {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.memory_mut(egui::Memory::stop_text_input);
            self.session.ask(Command::Quit);
        }
        if self.is_asking() {
            return;
        }
        Command::pressed(ctx, self.chooser.is_some()).into_iter().for_each(|command| self.session.ask(command));
        let at = self.canvas.to_canvas(self.canvas.spot(ctx));
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        if let Some(text) =
            ctx.input(|input| input.events.iter().find_map(pasted)).filter(|_| !ctx.wants_keyboard_input())
        {
            self.gallery = None;
            self.session.paste(&text, at);
        }
        dropping::receive(ctx, &mut self.session, at);
    }

    /// The canvas lies over the inspector, and the viewport has the window's full height beside them.
    fn panels(&mut self, ctx: &egui::Context) {
        let bar = Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(12.0, 6.0));
        let ticked = Vec::from_iter(Command::ALL.iter().filter_map(|&command| Some((command, self.is_on(command)?))));
        let menus = bars::Menus { library: self.host.library, recent: &self.settings.recent, ticked: &ticked };
        TopBottomPanel::top("menu").frame(bar).show(ctx, |ui| menus.show(ui, &mut self.session));
        TopBottomPanel::bottom("status").frame(bar).show(ctx, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal(|ui| {
                bars::status(ui, &self.session, self.canvas.zoom());
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    self.exports.show_progress(ui);
                    self.waiting.show(ui, &mut self.live, &self.session);
                });
            });
        });

        let room = ctx.available_rect();
        let graph_side =
            SidePanel::left("graph").frame(Frame::none()).width_range(self.across.range(room.width(), [360.0, 400.0]));
        let graph_side = graph_side.show(ctx, |ui| {
            let below = TopBottomPanel::bottom("inspector")
                .frame(bar.inner_margin(Margin::symmetric(10.0, 10.0)))
                .resizable(true);
            let below = below.height_range(self.down.range(room.height(), [90.0, 160.0]));
            let below = below.show_inside(ui, |ui| inspector::show(ui, &mut self.session, &self.live.reports));
            self.down.settle(below.response.rect.height());
            let rest = CentralPanel::default().frame(Frame::none().fill(theme::CANVAS));
            rest.show_inside(ui, |ui| self.canvas.show(ui, &mut self.session, &self.live));
        });
        self.across.settle(graph_side.response.rect.width());
        CentralPanel::default().frame(Frame::none().fill(theme::CANVAS)).show(ctx, |ui| match &mut self.variants {
            Some(variants) => variants.show(ui, &mut self.session),
            None => self.viewport.show(ui, &self.live, &mut self.session),
        });
    }

    fn overlays(&mut self, ctx: &egui::Context) {
        fn heed<T>(open: &mut Option<T>, show: impl FnOnce(&mut T) -> Verdict<Action>) -> Option<Action> {
            let verdict = show(open.as_mut()?);
            open.take_if(|_| !matches!(verdict, Verdict::Open));
            if let Verdict::Chosen(action) = verdict { Some(action) } else { None }
        }
        if !self.is_asking() {
            self.session.actions.extend(heed(&mut self.gallery, |gallery| gallery.show(ctx)));
            self.session.actions.extend(heed(&mut self.chooser, |chooser| chooser.show(ctx)));
        }
    }

    /// The dialogs about files and exports, and what follows from their answers.
    fn questions(&mut self, ctx: &egui::Context) {
        match self.files.show(ctx, &mut self.session) {
            Some(Outcome::Open(session, orphan)) => self.open(ctx, *session, orphan),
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
    }

    fn retitle(&mut self, ctx: &egui::Context) {
        let title = format!("{}{} - Spinney", self.session.name, if self.session.is_unsaved() { "*" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
