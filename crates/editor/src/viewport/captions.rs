//! The figures and warnings in the viewport's corner.

use egui::{Color32, Frame, Margin, Sense, Ui};
use egui_phosphor::regular as icons;
use spinney_core::Skeleton;
use spinney_core::limits::grouped;
use spinney_graph::Document;
use spinney_pipeline::{Figure, Form};
use spinney_render::{Measure, Uploaded};

use crate::live::{Live, milliseconds};
use crate::session::sentence;
use crate::{canvas, theme};

fn caption(ui: &mut Ui, icon: &str, text: &str, fill: Color32) {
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
pub fn show(
    ui: &mut Ui,
    live: &Live,
    document: &Document,
    uploaded: &Uploaded,
    (measure, is_strained): (Measure, bool),
) {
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
    caption(ui, if live.is_busy() { icons::HOURGLASS } else { icons::TRIANGLE }, &figures, theme::VEIL);
    if let Figure::Skeleton(skeleton) = &live.shown.figure {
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
    if let Some(failure) = &live.failure {
        caption(ui, icons::WARNING, &sentence(&canvas::described(document, failure)), theme::ALERT);
    } else if live.shown.stand_in.is_some() {
        caption(ui, icons::EYE, "Preview only: wire the plant into an Output node to export it", theme::VEIL);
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
