//! The figures and warnings in the viewport's corner.

use egui::{Color32, Frame, Margin, Sense, Ui};
use egui_phosphor::regular as icons;
use spinney_core::Skeleton;
use spinney_core::grouped;
use spinney_pipeline::{Figure, Form};
use spinney_render::{Measure, Uploaded};

use crate::live::{Live, milliseconds};
use crate::session::Session;
use crate::theme;
use crate::words::{self, sentence};

pub fn caption(ui: &mut Ui, icon: &str, text: &str, fill: Color32) {
    let wrap = egui::text::TextWrapping::wrap_at_width(ui.available_width() - 20.0);
    let job = egui::text::LayoutJob { wrap, ..theme::with_icon(icon, text, 12.5, theme::BRIGHT) };
    let galley = ui.fonts(|fonts| fonts.layout_job(job));
    let (rect, _) = ui.allocate_exact_size(galley.size() + Margin::symmetric(10.0, 6.0).sum(), Sense::hover());
    ui.painter().add(Frame::none().fill(fill).rounding(6.0).paint(rect));
    ui.put(rect, egui::Label::new(galley));
}

fn count(count: u64) -> String {
    grouped(count as f64)
}

/// From the bottom up. `is_strained` is whether a land is drawn in less detail than it should be.
pub fn show(ui: &mut Ui, live: &Live, session: &Session, uploaded: &Uploaded, (measure, is_strained): (Measure, bool)) {
    let (mut figures, asked, drawn) = match &live.shown.figure {
        Figure::Model(land) if land.terrain.is_some() => {
            let plants = land.census().iter().map(|(_, plants)| plants).sum();
            let blades = land.grass.as_ref().map_or(0, |grass| grass.meadow.blades());
            let parts = [(plants, "plants"), (blades, "blades"), (land.stored_triangles(), "stored triangles")];
            let parts = parts
                .into_iter()
                .filter(|part| part.0 > 0)
                .map(|(number, things)| format!("{} {things}", count(number)));
            (Vec::from_iter(parts).join("  ·  "), 0, 0)
        }
        Figure::Model(model) => {
            let (all, stored) = (model.triangles(), model.stored_triangles());
            let stored = if stored < all { format!(" ({} stored)", count(stored)) } else { String::new() };
            (format!("{} triangles{stored}", count(all)), all, uploaded.triangles())
        }
        Figure::Skeleton(skeleton) => {
            let [wood, leaves] = [&skeleton.internodes, &skeleton.leaves].map(|strokes| strokes.len() as u64);
            (
                format!("{} internodes  ·  {} leaves", count(wood), count(leaves)),
                wood + leaves,
                uploaded.strokes() as u64,
            )
        }
    };
    if uploaded.terrain().is_some() {
        figures += &format!("  ·  {}", milliseconds(live.shown.time));
    } else if !uploaded.bounds.is_empty() {
        figures += &format!("  ·  {:.2} m tall  ·  {}", uploaded.bounds.size().y, milliseconds(live.shown.time));
    }
    match &live.shown.legend {
        Some(legend) => caption(ui, icons::PALETTE, legend, theme::VEIL),
        None => caption(ui, if live.is_busy() { icons::HOURGLASS } else { icons::TRIANGLE }, &figures, theme::VEIL),
    }
    if let (Figure::Skeleton(skeleton), None) = (&live.shown.figure, &live.shown.legend) {
        caption(ui, icons::PALETTE, &legend(skeleton, measure), theme::VEIL);
    }
    if let (Some(asset), Some(Form::Level(number @ 1..))) =
        (live.asset.as_ref().filter(|_| uploaded.terrain().is_none()), live.form())
    {
        let number = number.min(asset.levels.len() - 1);
        caption(ui, icons::STAIRS, &super::showing::described(number, &asset.levels[number], "  ·  "), theme::VEIL);
    }
    if is_strained {
        caption(
            ui,
            icons::WARNING,
            "This graphics adapter is slow, so detail ends nearer than in the export",
            theme::VEIL,
        );
    }
    if drawn < asked {
        let text = format!("This graphics adapter can draw only {} of them. The export has them all.", count(drawn));
        caption(ui, icons::WARNING, &text, theme::ALERT);
    }
    news(ui, live, session);
}

/// Why the picture is not simply the graph's result.
fn news(ui: &mut Ui, live: &Live, session: &Session) {
    let document = session.document();
    let warnings = live.reports.iter().filter_map(|(id, report)| Some((id, report.as_ref().ok()?.warning.as_ref()?)));
    for (id, warning) in warnings.filter(|(id, _)| document.nodes().contains_key(*id)).take(2) {
        caption(ui, icons::WARNING, &format!("{}: {warning}", words::title(document, id)), theme::CAUTION);
    }
    if live.is_stopped {
        caption(ui, icons::WARNING, "Cancelled, so the picture is out of date until the next change", theme::CAUTION);
    } else if let Some(failure) = &live.failure {
        caption(ui, icons::WARNING, &sentence(&words::described(document, failure)), theme::ALERT);
    }
    if let Some(id) = &session.previewed {
        caption(
            ui,
            icons::EYE,
            &format!("Previewing {}. Escape goes back.", words::title(document, id)),
            theme::CAUTION,
        );
    } else if let Some(id) =
        live.shown.node.as_deref().filter(|id| document.nodes().contains_key(*id) && document.output() != Some(id))
    {
        caption(
            ui,
            icons::EYE,
            &format!("Showing {}, as nothing is wired to an Output", words::title(document, id)),
            theme::VEIL,
        );
    }
}

fn legend(skeleton: &Skeleton, measure: Measure) -> String {
    match measure {
        Measure::Age if skeleton.oldest == 0 => "Blue at the tips, yellow furthest from them".into(),
        Measure::Age => format!("Blue grew this year, yellow {} years ago", skeleton.oldest - 1),
        Measure::Order => format!("Blue is the trunk, yellow order {}", skeleton.highest_order),
        Measure::Light => "Blue is in deep shade, yellow in the open".into(),
    }
}
