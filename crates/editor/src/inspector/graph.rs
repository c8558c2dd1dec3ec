//! The graph's seed and exposed parameters: all that a beginner needs.

use egui::{Align, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use spinney_graph::{Document, Edit};

use super::rows::{Rows, columns, guttered, icon_button, with_button};
use crate::command::Command;
use crate::session::Session;
use crate::widgets::{Slider, ValueRow, toggle};
use crate::{theme, words};

pub fn show(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document) {
    ui.horizontal(|ui| {
        let name = rows.session.trail().last().map_or_else(|| rows.session.name.clone(), |id| words::label(id));
        ui.label(theme::with_icon(icons::GRAPH, &name, 16.0, theme::BRIGHT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = toggle(ui, (icons::SQUARES_FOUR, "Try variants"), false, "Try variants", theme::BUTTON);
            button
                .on_hover_text(Command::Variants.hint(ui.ctx()))
                .clicked()
                .then(|| rows.session.ask(Command::Variants));
        });
    });
    let hint = "The graph's own parameters. Select a node for all of its values; the dot before one exposes it here.";
    ui.label(RichText::new(hint).color(theme::FAINT));
    ui.add_space(4.0);
    let exposed: Vec<_> =
        document.exposed().iter().filter_map(|(name, spec)| Some((name, spec, spec.default.as_ref()?))).collect();
    let heights: Vec<f32> = [1.0].into_iter().chain(exposed.iter().map(|(_, spec, _)| ValueRow::rows(spec))).collect();
    columns(ui, &heights, |ui, index| {
        let Some(&(name, spec, value)) = exposed.get(index.wrapping_sub(1)) else { return seed(ui, rows.session) };
        let [_, rect, after] = guttered(ui, ValueRow::rows(spec));
        rows.value(ui, rect, name, (spec, value), true).context_menu(|ui| {
            if ui.button("Remove from the graph").clicked() {
                rows.session.apply([Edit::RemoveExposed { name: name.clone() }]);
                ui.close_menu();
            }
        });
        let saved = rows
            .session
            .saved()
            .and_then(|saved| saved.exposed().get(name)?.default.clone())
            .filter(|saved| saved != value);
        if let Some(saved) = saved.filter(|_| {
            icon_button(ui, after, icons::ARROW_COUNTER_CLOCKWISE, false, &format!("Reset {name}"))
                .on_hover_text("Reset to what was saved")
                .clicked()
        }) {
            rows.set(name, saved);
        }
    });
}

fn seed(ui: &mut Ui, session: &mut Session) {
    let (seed, is_locked) = (session.whole().seed(), session.whole().is_seed_locked());
    let (rect, lock) = with_button(guttered(ui, 1.0)[1]);
    let (rect, dice) = with_button(rect);
    let slider =
        Slider { name: "Graph seed", label: "Seed", value: seed as f64, span: [0.0, 100.0], whole: true, suffix: "" };
    let (response, entered) = slider.show(ui, rect);
    response.on_hover_text("Each seed is another individual of the same plant.");
    match entered {
        Some(Ok(seed)) if seed >= 0.0 && seed.fract() == 0.0 => session.set_seed(seed as u64),
        Some(_) => session.refuse("the seed must be a whole number from 0 up"),
        None => {}
    }
    let lock_icon = if is_locked { icons::LOCK_SIMPLE } else { icons::LOCK_SIMPLE_OPEN };
    for (rect, icon, is_lit, name, command) in [
        (dice, icons::DICE_FIVE, false, "Reroll the graph", Command::NextSeed),
        (lock, lock_icon, is_locked, "Lock the graph's seed", Command::LockSeed),
    ] {
        icon_button(ui, rect, icon, is_lit, name)
            .on_hover_text(command.hint(ui.ctx()))
            .clicked()
            .then(|| session.ask(command));
    }
}
