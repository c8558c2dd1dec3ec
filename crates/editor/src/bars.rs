//! The menu bar, the status bar, and passing notices.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Align, Align2, Area, Button, Frame, Id, Label, Layout, Margin, Order, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_pipeline::{Library, Opened};

use crate::action::{Action, Destination};
use crate::command::Command::{self, *};
use crate::session::{Notice, Session};
use crate::words::counted;
use crate::{palette, theme, widgets};

/// The steps that the Edit menu lists.
const LISTED_STEPS: usize = 20;

const MENUS: [(&str, &[&[Command]]); 5] = [
    (
        "File",
        &[&[New, Open, Gallery, Recover], &[Save, SaveAs, SaveInner], &[Export, ExportAgain], &[SystemDialogs, Quit]],
    ),
    ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate, Delete, SelectAll], &[Palette]]),
    ("Node", &[&[AddNode, AddAfter], &[Preview, Mute], &[AddFrame, AddNote, Tidy], &[Group, StepIn, StepOut]]),
    ("Plant", &[&[NextSeed, LockSeed, Variants], &[SelectTool, CutTool, BendTool, StretchTool, DrawTool], &[Play]]),
    ("View", &[&[FrameNodes, FramePlant], &[Front, Side, Top, Flatten], &[Figure, Reference], &[ScrollPans]]),
];

const GESTURES: [(&str, &str); 15] = [
    ("Add a node", "Right-click the canvas"),
    ("Wire", "Drag from a pin to a pin, a node, or empty canvas"),
    ("Insert a node", "Drop it on a wire"),
    ("Rewire or cut", "Drag a wire off its input"),
    ("Select", "Click a node or a branch; Shift+click; drag a box"),
    ("Step into a graph", "Double-click its node"),
    ("Pan the canvas", "Middle-, right- or Alt+drag; two fingers"),
    ("Zoom", "Turn the wheel, or pinch"),
    ("Change a number", "Drag it; with Shift, finely"),
    ("Type a number", "Click it"),
    ("Expose a parameter", "Click the dot before it in the inspector"),
    ("Orbit the plant", "Drag; with a tool, Alt+drag; two fingers"),
    ("Pan the viewport", "Middle-, right- or Shift+drag"),
    ("Move the sun", "Drag it on its dial"),
    ("Frame the plant", "Double-click"),
];

pub struct Menus<'a> {
    pub library: Library,
    pub recent: &'a [PathBuf],
    /// The commands that turn something on and off, and whether it is on.
    pub ticked: &'a [(Command, bool)],
}

impl Menus<'_> {
    pub fn show(&self, ui: &mut Ui, session: &mut Session) {
        egui::menu::bar(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(8.0, 4.0);
            ui.label(theme::with_icon(icons::PLANT, "Spinney", 15.5, theme::ACCENT));
            ui.add_space(8.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            for (title, sections) in MENUS {
                ui.menu_button(title, |ui| self.menu(ui, session, sections));
            }
            ui.menu_button("Help", gestures);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button =
                    Button::new(theme::with_icon(icons::EXPORT, "Export…", 13.0, theme::BRIGHT)).fill(theme::ACTION);
                widgets::named(ui.add(button), "Open the export dialog").clicked().then(|| session.ask(Export));
                ui.add_space(12.0);
                let file =
                    session.path.as_deref().and_then(std::path::Path::file_name).map(|name| name.to_string_lossy());
                let unsaved = if session.is_unsaved() { "  ·  unsaved" } else { "" };
                let name = format!("{}{unsaved}", file.as_deref().unwrap_or(&session.name));
                ui.add(Label::new(RichText::new(name).color(theme::FAINT)).truncate());
            });
        });
    }

    fn menu(&self, ui: &mut Ui, session: &mut Session, sections: &[&[Command]]) {
        ui.set_min_width(250.0);
        for (index, section) in sections.iter().enumerate() {
            (index > 0).then(|| ui.separator());
            for &command in *section {
                self.item(ui, session, command);
                let chosen = match command {
                    Gallery => {
                        let library =
                            self.library.names().map(|name| (name.into(), Action::Leave(Destination::Library(name))));
                        let recent = self
                            .recent
                            .iter()
                            .map(|path| (Opened::name_of(path), Action::Leave(Destination::File(path.clone()))));
                        list(ui, "Library", library.collect()).or(list(ui, "Recent", recent.collect()))
                    }
                    Redo => {
                        let steps = session.history().undoable().take(LISTED_STEPS).zip(1..);
                        list(
                            ui,
                            "Undo back through",
                            steps.map(|(name, count)| (name.into(), Action::Rewind(count))).collect(),
                        )
                    }
                    _ => None,
                };
                session.actions.extend(chosen);
            }
        }
    }

    fn item(&self, ui: &mut Ui, session: &mut Session, command: Command) {
        let step = match command {
            Undo => session.history().undoable().next(),
            Redo => session.history().redoable().next(),
            _ => None,
        };
        let label = step.map_or_else(|| command.label().into(), |step| format!("{}: {step}", command.label()));
        let button = Button::new(label)
            .shortcut_text(command.shortcut_text(ui.ctx()))
            .selected(self.ticked.contains(&(command, true)));
        if ui.add_enabled(palette::is_enabled(command, session), button.wrap_mode(egui::TextWrapMode::Extend)).clicked()
        {
            session.ask(command);
            ui.close_menu();
        }
    }
}

fn list(ui: &mut Ui, title: &str, entries: Vec<(String, Action)>) -> Option<Action> {
    if entries.is_empty() {
        ui.add_enabled(false, Button::new(title));
        return None;
    }
    let shown = ui.menu_button(title, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let chosen = entries
            .into_iter()
            .fold(None, |chosen, (name, action)| ui.button(name).clicked().then_some(action).or(chosen));
        chosen.inspect(|_| ui.close_menu())
    });
    shown.inner.flatten()
}

fn gestures(ui: &mut Ui) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    egui::Grid::new("gestures").spacing([18.0, 0.0]).show(ui, |ui| {
        for (what, how) in GESTURES {
            ui.label(what);
            ui.label(RichText::new(how).color(theme::FAINT));
            ui.end_row();
        }
    });
}

pub fn status(ui: &mut Ui, session: &Session, zoom: f32) {
    let document = session.document();
    let wires: usize = document.nodes().values().flat_map(|node| node.wires.values()).map(Vec::len).sum();
    let (nodes, wires) = (counted(document.nodes().len(), "node"), counted(wires, "wire"));
    let text = format!("{nodes}  ·  {wires}  ·  seed {}  ·  zoom {:.0}%", session.whole().seed(), zoom * 100.0);
    ui.label(RichText::new(text).small().color(theme::FAINT));
}

/// Shows `notice` at the top of the window, and clears it once it has been there long enough to read.
pub fn notice(ctx: &egui::Context, notice: &mut Option<Notice>) {
    let Some(Notice { text, is_refusal, shown_at }) = notice else { return };
    let now = ctx.input(|input| input.time);
    let left = *shown_at.get_or_insert(now) + if *is_refusal { 7.0 } else { 4.0 } - now;
    if left <= 0.0 {
        *notice = None;
        return;
    }
    ctx.request_repaint_after(Duration::from_secs_f64(left));
    let (icon, fill) = if *is_refusal { (icons::WARNING, theme::ALERT) } else { (icons::CHECK, theme::ACTION) };
    let area = Area::new(Id::new(("notice", &*text))).order(Order::Tooltip).anchor(Align2::CENTER_TOP, vec2(0.0, 48.0));
    area.interactable(false).show(ctx, |ui| {
        Frame::popup(ui.style()).fill(fill).stroke(egui::Stroke::NONE).inner_margin(Margin::symmetric(14.0, 8.0)).show(
            ui,
            |ui| {
                ui.set_max_width(640.0);
                ui.label(theme::with_icon(icon, text, 13.0, theme::BRIGHT));
            },
        );
    });
}
