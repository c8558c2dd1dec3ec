//! Runs the editor with no window. Widgets are found by their accessibility names, and worked by pointer and keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::mutex::RwLock;
use eframe::egui::{
    self, Event, Key, Modifiers, PointerButton, Pos2, Rect, ViewportCommand, ViewportEvent, pos2, vec2,
};
use eframe::{egui_wgpu, wgpu};
use spinney::{Document, Graph, LIBRARY};
use spinney_editor::{Editor, Host};
use spinney_pipeline::Opened;
use spinney_render::Gpu;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub struct Harness {
    pub editor: Editor,
    /// Held during pointer gestures.
    pub modifiers: Modifiers,
    pub closed: bool,
    ctx: egui::Context,
    widgets: Vec<(String, Rect)>,
    time: f64,
}

impl Harness {
    pub fn new(opened: Opened) -> Self {
        Self::remembering(opened, None)
    }

    pub fn remembering(opened: Opened, export_settings: Option<PathBuf>) -> Self {
        let (ctx, gpu) = (egui::Context::default(), Gpu::headless().unwrap());
        ctx.enable_accesskit();
        let painter = Arc::new(RwLock::new(egui_wgpu::Renderer::new(
            &gpu.device,
            wgpu::TextureFormat::Rgba8Unorm,
            None,
            1,
            false,
        )));
        let document = opened.document.clone();
        let editor = Editor::new(
            &ctx,
            Host { gpu, painter, library: LIBRARY, system_dialogs: false, export_settings },
            opened,
            document,
        );
        let mut harness =
            Self { editor, modifiers: Modifiers::NONE, closed: false, ctx, widgets: Vec::new(), time: 0.0 };
        harness.send([]);
        harness
    }

    pub fn on(graph: &Graph) -> Self {
        Self::new(Opened::named("test", &graph.to_ron().unwrap(), LIBRARY).unwrap())
    }

    pub fn on_file(path: &Path) -> Self {
        Self::new(Opened::file(path, LIBRARY).unwrap())
    }

    pub fn document(&self) -> Document {
        self.editor.document().clone()
    }

    /// Runs a frame, and gives whether the editor wants another at once.
    pub fn frame(&mut self, events: Vec<Event>, window: Option<ViewportEvent>) -> bool {
        self.time += 0.05;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
        let mut input = egui::RawInput {
            screen_rect,
            time: Some(self.time),
            modifiers: self.modifiers,
            events,
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().events.extend(window);
        self.editor.pace_input(&self.ctx, &mut input);
        let output = self.ctx.run(input, |ctx| self.editor.show(ctx));
        let nodes = output.platform_output.accesskit_update.unwrap().nodes;
        let widget = |(_, node): &(_, egui::accesskit::Node)| {
            let bounds = node.bounds()?;
            Some((
                node.name()?.to_string(),
                Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32)),
            ))
        };
        self.widgets = nodes.iter().filter_map(widget).collect();
        let window = &output.viewport_output[&egui::ViewportId::ROOT];
        self.closed |= window.commands.contains(&ViewportCommand::Close);
        window.repaint_delay.is_zero()
    }

    /// Sends events all at once, as after a slow frame, and runs until the editor is at rest.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut events = Vec::from_iter(events);
        for _ in 0..20_000 {
            let wants_more = self.frame(std::mem::take(&mut events), None);
            if self.editor.is_busy() {
                std::thread::sleep(std::time::Duration::from_millis(2));
            } else if !wants_more {
                return;
            }
        }
        panic!("the editor never comes to rest");
    }

    /// Whether any widget's name holds `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.widgets.iter().any(|(name, _)| name.contains(text))
    }

    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        let found = self.widgets.iter().find(|(known, _)| known == name);
        found
            .unwrap_or_else(|| {
                panic!("no {name:?} among {:?}", self.widgets.iter().map(|(name, _)| name).collect::<Vec<_>>())
            })
            .1
    }

    #[track_caller]
    pub fn at(&self, name: &str) -> Pos2 {
        self.rect(name).center()
    }

    pub fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos, button, pressed, modifiers: self.modifiers }
    }

    pub fn click_at(&mut self, at: Pos2, button: PointerButton) {
        // Long enough after the last not to be a double click.
        self.time += 1.0;
        self.send([Event::PointerMoved(at), self.button(at, button, true), self.button(at, button, false)]);
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.at(name), PointerButton::Primary);
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.send([
            Event::PointerMoved(from),
            self.button(from, button, true),
            Event::PointerMoved(from.lerp(to, 0.5)),
        ]);
        self.send([Event::PointerMoved(to), self.button(to, button, false)]);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, from, to);
    }

    /// Drags from one pin to another, each named `ID.PIN`.
    #[track_caller]
    pub fn wire(&mut self, from: &str, to: &str) {
        self.drag(self.at(&format!("Pin {from}")), self.at(&format!("Pin {to}")));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.send(keystroke(modifiers, key));
    }

    /// Types text, then Enter.
    pub fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())].into_iter().chain(keystroke(Modifiers::NONE, Key::Enter)));
    }

    /// Adds a node by Shift+A, typing and Enter, all within one frame's events. Gives its id.
    pub fn add(&mut self, query: &str, at: Pos2) -> String {
        let (before, [down, up]) = (self.document(), keystroke(Modifiers::SHIFT, Key::A));
        let typing = [Event::PointerMoved(at), down, Event::Text("A".into()), up, Event::Text(query.into())];
        self.send(typing.into_iter().chain(keystroke(Modifiers::NONE, Key::Enter)));
        self.new_node(&before)
    }

    pub fn new_node(&self, before: &Document) -> String {
        self.document().nodes().keys().find(|id| !before.nodes().contains_key(*id)).unwrap().clone()
    }
}

pub fn keystroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}
