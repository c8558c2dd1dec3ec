//! Runs the editor with no window. Widgets are found by their accessibility names, and worked by pointer and keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::mutex::RwLock;
use eframe::egui::{
    self, Event, Key, Modifiers, PointerButton, Pos2, Rect, ViewportCommand, ViewportEvent, pos2, vec2,
};
use eframe::{egui_wgpu, wgpu};
use spinney::{Document, Graph, LIBRARY, THUMBNAILS};
use spinney_editor::{Editor, Host, Launch};
use spinney_pipeline::Opened;
use spinney_render::Gpu;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub struct Harness {
    pub editor: Editor,
    /// Held during pointer gestures.
    pub modifiers: Modifiers,
    pub closed: bool,
    pub clipboard: String,
    /// Dropped on the window in the next frame.
    pub dropped: Vec<PathBuf>,
    pub size: egui::Vec2,
    pub ctx: egui::Context,
    pub gpu: Gpu,
    /// All the text of the last frame.
    pub painted: Vec<String>,
    pub widgets: Vec<(String, Rect)>,
    pub time: f64,
}

impl Harness {
    pub fn new(opened: Opened) -> Self {
        Self::remembering(opened, None)
    }

    pub fn remembering(opened: Opened, home: Option<PathBuf>) -> Self {
        Self::launch(Launch { changed: opened.document.clone(), opened, is_chosen: true }, home)
    }

    pub fn launch(launch: Launch, home: Option<PathBuf>) -> Self {
        let (ctx, gpu) = (egui::Context::default(), Gpu::headless().unwrap());
        ctx.enable_accesskit();
        let painter = Arc::new(RwLock::new(egui_wgpu::Renderer::new(
            &gpu.device,
            wgpu::TextureFormat::Rgba8Unorm,
            None,
            1,
            false,
        )));
        let host =
            Host { gpu: gpu.clone(), painter, library: LIBRARY, thumbnails: THUMBNAILS, system_dialogs: false, home };
        let (editor, size) = (Editor::new(&ctx, host, launch), vec2(1600.0, 900.0));
        let (modifiers, closed, clipboard, dropped, painted, widgets, time) = Default::default();
        let mut harness =
            Self { editor, modifiers, closed, clipboard, dropped, size, ctx, gpu, painted, widgets, time };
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
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let mut input = egui::RawInput {
            screen_rect,
            time: Some(self.time),
            modifiers: self.modifiers,
            events,
            dropped_files: self
                .dropped
                .drain(..)
                .map(|path| egui::DroppedFile { path: Some(path), ..Default::default() })
                .collect(),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().events.extend(window);
        self.editor.pace_input(&self.ctx, &mut input);
        let output = self.ctx.run(input, |ctx| self.editor.show(ctx));
        // The real painter would stop the program.
        let (shown, uploaded) = (
            output.shapes.iter().map(|clipped| clipped.shape.texture_id()),
            output.textures_delta.set.iter().map(|set| set.0),
        );
        assert!(
            !shown.chain(uploaded).any(|id| output.textures_delta.free.contains(&id)),
            "a texture is freed while it is in use"
        );
        if !output.platform_output.copied_text.is_empty() {
            self.clipboard.clone_from(&output.platform_output.copied_text);
        }
        let text = |shape: &egui::Shape| {
            if let egui::Shape::Text(text) = shape { Some(text.galley.text().into()) } else { None }
        };
        self.painted = output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect();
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

    /// Runs frames until something that the disk or another thread brings about has happened.
    #[track_caller]
    pub fn until(&mut self, mut has_happened: impl FnMut(&Self) -> bool) {
        let happened = (0..1500).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.send([]);
            has_happened(self)
        });
        assert!(happened, "gave up waiting");
    }

    /// The viewport's pixels.
    pub fn picture(&self) -> image::RgbaImage {
        spinney_render::read_texture(&self.gpu, self.editor.picture().unwrap()).unwrap()
    }

    /// Where a point of the scene lies in the window.
    pub fn project(&self, point: glam::Vec3) -> Pos2 {
        let rect = self.rect("Viewport");
        let place = self.editor.look().unwrap().camera.project(point, rect.aspect_ratio()).unwrap();
        rect.center() + vec2(place.x, -place.y) * rect.size() / 2.0
    }

    /// The graph as a file would hold it.
    pub fn graph(&self) -> Graph {
        Graph::from_ron("test", &spinney_graph::file::write(self.editor.document()).unwrap()).unwrap()
    }

    pub fn sources(&self, id: &str, pin: &str) -> Vec<String> {
        self.document().nodes()[id].sources(pin).into()
    }

    /// Presses a key with no modifier.
    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Clicks these nodes' titles, with Shift after the first.
    pub fn select(&mut self, ids: &[&str]) {
        for id in ids {
            self.click(&format!("Node {id}"));
            self.modifiers = Modifiers::SHIFT;
        }
        self.modifiers = Modifiers::NONE;
    }

    pub fn double_click(&mut self, name: &str) {
        let at = self.at(name);
        self.time += 1.0;
        self.frame(vec![Event::PointerMoved(at)], None);
        for pressed in [true, false, true, false] {
            self.frame(vec![self.button(at, PointerButton::Primary, pressed)], None);
        }
        self.send([]);
    }

    /// Runs what the command palette finds.
    pub fn command(&mut self, query: &str) {
        self.press(CTRL, Key::K);
        self.enter(query);
    }

    /// Drags through these points.
    pub fn trace(&mut self, points: &[Pos2]) {
        self.send([Event::PointerMoved(points[0]), self.button(points[0], PointerButton::Primary, true)]);
        points.iter().for_each(|&point| self.send([Event::PointerMoved(point)]));
        self.send([self.button(points[points.len() - 1], PointerButton::Primary, false)]);
    }

    /// Checks that the last gesture is one step with this name, which undoes to `before` and is then made again.
    #[track_caller]
    pub fn assert_one_step(&mut self, name: &str, before: &Document) {
        let after = self.document();
        self.click("Edit");
        self.click(&format!("Undo: {name}"));
        assert!(self.document() == *before && after != *before, "{name} is not one step");
        self.press(CTRL_SHIFT, Key::Z);
        assert!(self.document() == after);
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

    /// Adds a node to the selected one by Tab.
    pub fn add_after(&mut self, query: &str) -> String {
        let before = self.document();
        self.key(Key::Tab);
        self.enter(query);
        self.new_node(&before)
    }

    /// Types a parameter's value in the inspector.
    #[track_caller]
    pub fn set(&mut self, name: &str, text: &str) {
        self.click(name);
        self.press(CTRL, Key::A);
        self.enter(text);
    }

    /// The last of the nodes that have been added since.
    pub fn new_node(&self, before: &Document) -> String {
        let now = self.document();
        let new = Vec::from_iter(now.nodes().keys().filter(|id| !before.nodes().contains_key(*id)));
        new.iter()
            .find(|id| now.readers(id).all(|(reader, _)| before.nodes().contains_key(reader)))
            .unwrap()
            .to_string()
    }
}

pub fn keystroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}
