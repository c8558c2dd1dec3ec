//! The panel that shows the selected node, or with none selected, the graph's own parameters.

mod exposed;
mod graph;
mod header;
mod node;
mod rows;

use egui::{RichText, ScrollArea, Ui};
use spinney_graph::{Annotation, Edit};

use crate::command::Command;
use crate::live::Reports;
use crate::session::Session;
use crate::widgets::text_field;
use crate::{theme, words};
use rows::Rows;

pub fn show(ui: &mut Ui, session: &mut Session, reports: &Reports) {
    let (document, selection) = (session.document().clone(), Vec::from_iter(session.selection.clone()));
    let mut rows = Rows { session };
    ScrollArea::vertical().id_salt(&selection).auto_shrink(false).drag_to_scroll(false).show(
        ui,
        |ui| match &selection[..] {
            [] => graph::show(ui, &mut rows, &document),
            [id] => match document.annotations().get(id) {
                Some(known) => annotation(ui, rows.session, id, known),
                None => node::show(ui, &mut rows, &document, id, reports.get(id)),
            },
            _ => several(ui, rows.session),
        },
    );
}

fn annotation(ui: &mut Ui, session: &mut Session, id: &str, annotation: &Annotation) {
    let (kind, hint, height) = if annotation.is_frame { ("Frame", "Title", 1.0) } else { ("Note", "Words", 4.0) };
    ui.heading(kind);
    let rect = rows::space(ui, height);
    if let Some(text) = text_field(ui, rect, &format!("Text of {id}"), &annotation.text, hint).1 {
        session.apply([Edit::Annotate { id: id.into(), annotation: Annotation { text, ..annotation.clone() } }]);
    }
    let help = if annotation.is_frame {
        "Drag its title to move all that it holds, and its corner to resize it."
    } else {
        "Drag its corner to resize it."
    };
    ui.label(RichText::new(help).color(theme::FAINT));
}

fn several(ui: &mut Ui, session: &mut Session) {
    ui.heading(words::counted(session.selected_nodes().count(), "node"));
    ui.horizontal_wrapped(|ui| {
        for command in [Command::AddFrame, Command::Group, Command::Mute, Command::Duplicate, Command::Delete] {
            ui.button(command.label())
                .on_hover_text(command.shortcut_text(ui.ctx()))
                .clicked()
                .then(|| session.ask(command));
        }
    });
}
