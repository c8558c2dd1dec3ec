//! What the viewport shows: a level of detail, all of them, or the skeleton.

use egui::{Align2, Rect, Ui, pos2};
use egui_phosphor::regular as icons;
use spinney_core::limits::grouped;
use spinney_core::{Asset, Level};
use spinney_pipeline::Form;
use spinney_render::{Camera, Measure};

use crate::{theme, widgets};

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Level(usize),
    /// The level that an engine would show from the camera's place.
    ByDistance,
    Lineup,
    Skeleton(Measure),
}

impl Showing {
    /// `distance` is the camera's from the plant's middle.
    pub fn form(self, asset: Option<&Asset>, distance: f32) -> Form {
        match self {
            Self::Level(number) => Form::Level(number),
            Self::ByDistance => Form::Level(asset.map_or(0, |asset| asset.level_at(distance))),
            Self::Lineup => Form::Lineup,
            Self::Skeleton(_) => Form::Skeleton,
        }
    }

    pub fn measure(self) -> Option<Measure> {
        if let Self::Skeleton(measure) = self { Some(measure) } else { None }
    }

    fn name(self) -> String {
        match self {
            Self::Level(0) => "Shaded".into(),
            Self::Level(number) => format!("Level {number}"),
            Self::ByDistance => "Levels by distance".into(),
            Self::Lineup => "Levels side by side".into(),
            Self::Skeleton(measure) => format!("Skeleton by {}", measure.name()),
        }
    }

    /// `colliders` is whether they show, if the plant has any.
    pub fn menu(&mut self, ui: &mut Ui, asset: Option<&Asset>, colliders: Option<&mut bool>) {
        let lower = asset
            .into_iter()
            .flat_map(|asset| (1..asset.levels.len()).map(Self::Level).chain([Self::ByDistance, Self::Lineup]));
        let sections = [vec![Self::Level(0)], lower.collect(), Measure::ALL.map(Self::Skeleton).into()];
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::VEIL;
        let menu = ui.menu_button(theme::with_icon(icons::EYE, &self.name(), 12.5, theme::BRIGHT), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (index, section) in sections.into_iter().filter(|section| !section.is_empty()).enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for showing in section {
                    if ui.selectable_value(self, showing, showing.name()).clicked() {
                        ui.close_menu();
                    }
                }
            }
            if let Some(shown) = colliders {
                ui.separator();
                ui.checkbox(shown, "Colliders");
            }
        });
        widgets::named(menu.response, "Viewport shows");
    }
}

/// A level's number, error and distance.
pub fn described(number: usize, level: &Level, between: &str) -> String {
    format!("Level {number}{between}error {:.3}{between}from {:.0} m", level.error, level.distance)
}

/// Writes each level's figures under it.
pub fn label_lineup(ui: &mut Ui, rect: Rect, camera: &Camera, asset: &Asset) {
    ui.set_clip_rect(rect);
    for (number, level) in asset.levels.iter().enumerate() {
        let Some(foot) = camera.project(asset.place_in_lineup(number), rect.aspect_ratio()) else { continue };
        let top =
            pos2(rect.center().x + foot.x * rect.width() / 2.0, rect.center().y - foot.y * rect.height() / 2.0 + 14.0);
        let text = format!("{}\n{} triangles", described(number, level, "\n"), grouped(level.model.triangles() as f64));
        let place = Align2::CENTER_TOP.anchor_size(top, [124.0, 76.0].into());
        ui.painter().rect_filled(place, 6.0, theme::VEIL);
        ui.put(place, egui::Label::new(egui::RichText::new(text).size(12.0).color(theme::BRIGHT)));
    }
}
