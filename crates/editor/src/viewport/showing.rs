//! What the viewport shows: a level of detail, all of them, or the skeleton.

use egui::{Align2, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_core::grouped;
use spinney_core::{Asset, Level, Model};
use spinney_pipeline::Form;
use spinney_render::{Coding, GrassStyle, Measure, Uploaded};

use super::lens::Lens;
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

    /// `more` adds to its end.
    pub fn menu(&mut self, ui: &mut Ui, asset: Option<&Asset>, model: &Uploaded, more: impl FnOnce(&mut Ui)) {
        // On a land, each plant always shows the level for its distance, and there is no one skeleton.
        let of_plant = |showing: &Self| model.terrain().is_none() || matches!(showing, Self::Level(_));
        let lower = asset
            .into_iter()
            .flat_map(|asset| (1..asset.levels.len()).map(Self::Level).chain([Self::ByDistance, Self::Lineup]));
        let sections = [vec![Self::Level(0)], lower.collect(), Measure::ALL.map(Self::Skeleton).into()]
            .map(|section: Vec<Self>| Vec::from_iter(section.into_iter().filter(of_plant)));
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
            more(ui);
        });
        widgets::named(menu.response, "Viewport shows");
    }
}

/// What is drawn over the picture.
pub struct Overlays {
    pub colliders: bool,
    pub streamlines: bool,
    pub statistics: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { colliders: false, streamlines: false, statistics: true }
    }
}

impl Overlays {
    /// Offers those that `model` has.
    pub fn choices(&mut self, ui: &mut Ui, model: &Uploaded) {
        let all = [
            (model.has_colliders(), &mut self.colliders, "Colliders"),
            (model.has_wind(), &mut self.streamlines, "Wind streamlines"),
            (model.terrain().is_some(), &mut self.statistics, "Statistics"),
        ];
        for (index, (_, shown, name)) in all.into_iter().filter(|(has, ..)| *has).enumerate() {
            if index == 0 {
                ui.separator();
            }
            ui.checkbox(shown, name);
        }
    }
}

/// Offers the ways to draw a land's grass and to colour its plants.
pub fn land_choices(ui: &mut Ui, land: &Model, style: &mut GrassStyle, coding: &mut Coding) {
    fn section<T: PartialEq>(ui: &mut Ui, chosen: &mut T, options: impl IntoIterator<Item = (T, &'static str)>) {
        ui.separator();
        for (option, name) in options {
            if ui.selectable_value(chosen, option, name).clicked() {
                ui.close_menu();
            }
        }
    }
    if land.grass.is_some() {
        section(
            ui,
            style,
            GrassStyle::ALL.into_iter().zip([
                "Live grass",
                "Grass by level",
                "Grass as wireframe",
                "Grass as exported",
            ]),
        );
    }
    if land.scatters.iter().any(|scatter| !scatter.is_tile) {
        section(
            ui,
            coding,
            Coding::ALL.into_iter().zip(["Natural colours", "Colour by species", "Colour by suitability"]),
        );
    }
}

/// A level's number, error and distance.
pub fn described(number: usize, level: &Level, between: &str) -> String {
    format!("Level {number}{between}error {:.3}{between}from {:.0} m", level.error, level.distance)
}

/// Writes each level's figures under it.
pub fn label_lineup(ui: &mut Ui, lens: Lens, asset: &Asset) {
    ui.set_clip_rect(lens.rect);
    for (number, level) in asset.levels.iter().enumerate() {
        let Some(top) = lens.project(asset.place_in_lineup(number)).map(|foot| foot + vec2(0.0, 14.0)) else {
            continue;
        };
        let text = format!("{}\n{} triangles", described(number, level, "\n"), grouped(level.model.triangles() as f64));
        let place = Align2::CENTER_TOP.anchor_size(top, [124.0, 76.0].into());
        ui.painter().rect_filled(place, 6.0, theme::VEIL);
        ui.put(place, egui::Label::new(egui::RichText::new(text).size(12.0).color(theme::BRIGHT)));
    }
}
