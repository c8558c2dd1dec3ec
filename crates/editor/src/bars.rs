//! The menu bar, the status bar, and passing notices.

use std::time::Duration;

use egui::{Align, Align2, Area, Button, Frame, Id, Label, Layout, Margin, Order, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_graph::Document;
use spinney_pipeline::Library;

use crate::command::Command;
use crate::session::{Notice, Session};
use crate::{theme, widgets};

const GESTURES: [(&str, &str); 14] = [
    ("Add a node", "Right-click the canvas, or Shift+A"),
    ("Wire", "Drag from pin to pin"),
    ("Wire any parameter", "Drop the wire on the node's body"),
    ("Rewire or cut", "Drag a wire off its input"),
    ("Select", "Click, Shift+click, or drag a box"),
    ("Pan the canvas", "Middle-drag, right-drag or Alt+drag"),
    ("Zoom", "Scroll"),
    ("Change a number", "Drag it; with Shift, finely"),
    ("Type a number", "Click it"),
    ("Reset or expose", "Right-click it in the inspector"),
    ("Orbit the plant", "Drag"),
    ("Pan the viewport", "Middle-drag, right-drag or Shift+drag"),
    ("Move the sun", "Ctrl+drag"),
    ("Frame the plant", "F, or double-click"),
];

pub fn menu(ui: &mut Ui, session: &Session, library: Library, system_dialogs: &mut bool) -> Option<Command> {
    let mut chosen = None;
    let mut item = |ui: &mut Ui, command: Command| {
        let enabled = match command {
            Command::Undo => session.history().can_undo(),
            Command::Redo => session.history().can_redo(),
            Command::Delete => !session.selection.is_empty(),
            _ => true,
        };
        ui.set_min_width(210.0);
        if ui
            .add_enabled(enabled, Button::new(command.label()).shortcut_text(command.shortcut_text(ui.ctx())))
            .clicked()
        {
            chosen = Some(command);
            ui.close_menu();
        }
    };
    let mut export = false;
    egui::menu::bar(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        ui.label(theme::with_icon(icons::PLANT, "Spinney", 15.5, theme::ACCENT));
        ui.add_space(8.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.menu_button("File", |ui| {
            [Command::New, Command::Open].into_iter().for_each(|command| item(ui, command));
            ui.menu_button("Library", |ui| library.names().for_each(|name| item(ui, Command::OpenLibrary(name))));
            ui.separator();
            [Command::Save, Command::SaveAs, Command::Export, Command::ExportAgain]
                .into_iter()
                .for_each(|command| item(ui, command));
            ui.separator();
            ui.checkbox(system_dialogs, "Use the system's file dialogs");
            item(ui, Command::Quit);
        });
        ui.menu_button("Edit", |ui| {
            [Command::Undo, Command::Redo].into_iter().for_each(|command| item(ui, command));
            ui.separator();
            [Command::AddNode, Command::SelectAll, Command::Delete, Command::NextSeed]
                .into_iter()
                .for_each(|command| item(ui, command));
        });
        ui.menu_button("View", |ui| {
            [Command::FrameNodes, Command::FramePlant, Command::Play].into_iter().for_each(|command| item(ui, command))
        });
        ui.menu_button("Help", gestures);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button =
                Button::new(theme::with_icon(icons::EXPORT, "Export…", 13.0, theme::BRIGHT)).fill(theme::ACTION);
            export = widgets::named(ui.add(button), "Open the export dialog").clicked();
            ui.add_space(12.0);
            let file = session.path.as_deref().and_then(std::path::Path::file_name).map(|name| name.to_string_lossy());
            let unsaved = if session.is_unsaved() { "  ·  unsaved" } else { "" };
            ui.add(
                Label::new(
                    RichText::new(format!("{}{unsaved}", file.as_deref().unwrap_or(&session.name))).color(theme::FAINT),
                )
                .truncate(),
            );
        });
    });
    chosen.or(export.then_some(Command::Export))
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

pub fn status(ui: &mut Ui, document: &Document, zoom: f32) {
    let wires: usize = document.nodes().values().flat_map(|node| node.wires.values()).map(Vec::len).sum();
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (nodes, wires) = (counted(document.nodes().len(), "node"), counted(wires, "wire"));
    let text = format!("{nodes}  ·  {wires}  ·  seed {}  ·  zoom {:.0}%", document.seed(), zoom * 100.0);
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
