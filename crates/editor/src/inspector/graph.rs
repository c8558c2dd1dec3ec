//! The graph's seed and exposed parameters: all that a beginner needs.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use spinney_graph::{Document, Edit};

use super::rows::{Rows, columns, space};
use crate::theme;
use crate::widgets::{Slider, ValueRow};

pub fn show(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document) {
    ui.label(theme::with_icon(icons::GRAPH, &rows.session.name, 16.0, theme::BRIGHT));
    let hint =
        "The graph's own parameters. Select a node for all of its values; right-click one there to expose it here.";
    ui.label(RichText::new(hint).color(theme::FAINT));
    ui.add_space(4.0);
    let exposed: Vec<_> =
        document.exposed().iter().filter_map(|(name, spec)| Some((name, spec, spec.default.as_ref()?))).collect();
    let heights: Vec<f32> = [1.0].into_iter().chain(exposed.iter().map(|(_, spec, _)| ValueRow::rows(spec))).collect();
    columns(ui, &heights, |ui, index| {
        let Some(&(name, spec, value)) = exposed.get(index.wrapping_sub(1)) else { return seed(ui, rows, document) };
        rows.value(ui, name, spec, value, true).context_menu(|ui| {
            if ui.button("Remove from the graph").clicked() {
                rows.session.apply([Edit::RemoveExposed { name: name.clone() }]);
                ui.close_menu();
            }
        });
    });
}

fn seed(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document) {
    let slider = Slider {
        name: "Graph seed",
        label: "Seed",
        value: document.seed() as f64,
        span: [0.0, 100.0],
        whole: true,
        suffix: "",
    };
    let rect = space(ui, 1.0);
    let (response, entered) = slider.show(ui, rect);
    response.on_hover_text("Each seed is another individual of the same plant.");
    match entered {
        Some(Ok(seed)) if seed >= 0.0 && seed.fract() == 0.0 => rows.session.apply([Edit::Seed(seed as u64)]),
        Some(_) => rows.session.refuse("the seed must be a whole number from 0 up"),
        None => {}
    }
}
