//! The way back out of a graph that has been stepped into.

use egui::{Frame, Margin, RichText, Ui};
use spinney_pipeline::Opened;

use crate::action::{Action, Destination};
use crate::command::Command;
use crate::session::Session;
use crate::widgets::named;
use crate::{theme, words};

pub fn show(ui: &mut Ui, session: &mut Session) {
    if session.trail().is_empty() && session.outer_files.is_empty() {
        return;
    }
    let (whole, trail) = (session.whole(), session.trail());
    let outer = session.outer_files.last().map(|path| (Opened::name_of(path), Action::Leave(Destination::Outer)));
    let inner = (0..trail.len()).filter_map(|depth| {
        Some((words::title(whole.within(&trail[..depth])?, &trail[depth]), Action::StepOutTo(depth + 1)))
    });
    let mut crumbs =
        Vec::from_iter(outer.into_iter().chain([(session.name.clone(), Action::StepOutTo(0))]).chain(inner));
    let here = crumbs.pop().map(|(name, _)| name).unwrap_or_default();
    let bar = Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(10.0, 4.0));
    egui::TopBottomPanel::top("crumbs").frame(bar).show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            for (name, action) in crumbs {
                let button =
                    named(ui.button(&name), &format!("Back to {name}")).on_hover_text(Command::StepOut.hint(ui.ctx()));
                session.actions.extend(button.clicked().then_some(action));
                ui.label(RichText::new("›").color(theme::FAINT));
            }
            ui.label(RichText::new(here).color(theme::BRIGHT));
        });
    });
}
