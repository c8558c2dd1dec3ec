//! The panel that shows the selected node, or with none selected, the graph's own parameters.

mod exposed;
mod graph;
mod node;
mod rows;

use egui::{RichText, ScrollArea, Ui};

use crate::live::Reports;
use crate::session::Session;
use crate::theme;
use rows::Rows;

/// Draws the inspector. Gives the parameter that a file should be chosen for, named as for `--set`.
pub fn show(ui: &mut Ui, session: &mut Session, reports: &Reports) -> Option<String> {
    let (document, selection) = (session.document().clone(), Vec::from_iter(session.selection.clone()));
    let mut rows = Rows { session, browse_for: None };
    ScrollArea::vertical().id_salt(&selection).auto_shrink(false).drag_to_scroll(false).show(
        ui,
        |ui| match &selection[..] {
            [] => graph::show(ui, &mut rows, &document),
            [id] => node::show(ui, &mut rows, &document, id, reports.get(id)),
            several => {
                ui.heading(format!("{} nodes", several.len()));
                ui.label(
                    RichText::new("Drag one to move them all, or press Delete to remove them.").color(theme::FAINT),
                );
            }
        },
    );
    rows.browse_for
}
