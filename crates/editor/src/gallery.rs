//! The library in pictures, and the files that were last open.

use std::path::PathBuf;

use egui::{Align2, Area, Button, ColorImage, Frame, Id, Order, Rect, RichText, Sense, TextureHandle, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_pipeline::{Library, Opened};

use crate::action::{Action, Destination};
use crate::command::Command;
use crate::widgets::{Verdict, named, paint_picture, paint_text};
use crate::{prompt, textures, theme, words};

/// A JPEG of each library graph, by name.
pub type Thumbnails = &'static [(&'static str, &'static [u8])];

const COLUMNS: usize = 6;
const SIDE_WIDTH: f32 = 190.0;
const CAPTION: f32 = 24.0;
const GAP: f32 = 8.0;

pub struct Gallery {
    library: Library,
    pictures: Vec<Option<TextureHandle>>,
    /// Those that are still there.
    recent: Vec<PathBuf>,
}

impl Gallery {
    pub fn new(ctx: &egui::Context, library: Library, thumbnails: Thumbnails, recent: &[PathBuf]) -> Self {
        let picture = |name: &str| {
            let image =
                image::load_from_memory(thumbnails.iter().find(|(known, _)| *known == name)?.1).ok()?.into_rgb8();
            let size = [image.width(), image.height()].map(|side| side as usize);
            Some(textures::load(ctx, name, ColorImage::from_rgb(size, &image)))
        };
        Self {
            library,
            pictures: library.names().map(picture).collect(),
            recent: recent.iter().filter(|path| path.is_file()).cloned().collect(),
        }
    }

    pub fn show(&self, ctx: &egui::Context) -> Verdict<Action> {
        prompt::veil(ctx);
        let (rows, screen) = (self.pictures.len().div_ceil(COLUMNS).max(1) as f32, ctx.screen_rect().size());
        let side = ((screen.x - SIDE_WIDTH - 120.0) / COLUMNS as f32)
            .min((screen.y - 150.0) / rows - CAPTION)
            .clamp(40.0, 170.0)
            - GAP;
        let shown = Area::new(Id::new("gallery"))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .fade_in(false)
            .show(ctx, |ui| {
                let contents = |ui: &mut Ui| {
                    ui.horizontal_top(|ui| {
                        ui.vertical(|ui| self.beginnings(ui)).inner.or(ui.vertical(|ui| self.plants(ui, side)).inner)
                    })
                    .inner
                };
                Frame::window(ui.style()).fill(theme::PANEL).inner_margin(20.0).show(ui, contents).inner
            });
        let elsewhere = ctx.input(|input| {
            input.pointer.any_click()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        shown.inner.map_or(if elsewhere { Verdict::Dismissed } else { Verdict::Open }, Verdict::Chosen)
    }

    fn beginnings(&self, ui: &mut Ui) -> Option<Action> {
        ui.set_width(SIDE_WIDTH);
        ui.label(theme::with_icon(icons::PLANT, "Spinney", 22.0, theme::ACCENT));
        ui.add_space(12.0);
        let (mut chosen, size) = (None, vec2(SIDE_WIDTH - 14.0, 28.0));
        for (label, command) in [("Start from nothing", Command::New), ("Open a file…", Command::Open)] {
            let button = ui.add(Button::new(label).min_size(size)).on_hover_text(command.shortcut_text(ui.ctx()));
            chosen = chosen.or(button.clicked().then_some(Action::Command(command)));
        }
        ui.add_space(14.0);
        ui.label(RichText::new("Recent").strong());
        if self.recent.is_empty() {
            ui.label(RichText::new("The graphs that you save will be here.").color(theme::FAINT));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for path in &self.recent {
            let (name, (rect, response)) = (Opened::name_of(path), ui.allocate_exact_size(size, Sense::click()));
            ui.painter().rect_filled(rect, 5.0, if response.hovered() { theme::FILL } else { theme::PANEL });
            let mut text = rect.shrink2(vec2(6.0, 0.0));
            text.min.x += 8.0 + paint_text(ui, text, Align2::LEFT_CENTER, &name, theme::TEXT);
            let folder = path.parent().and_then(std::path::Path::file_name).unwrap_or_default();
            paint_text(ui, text, Align2::RIGHT_CENTER, &folder.to_string_lossy(), theme::FAINT);
            if named(response, &format!("Recent {name}")).on_hover_text(path.display().to_string()).clicked() {
                chosen = Some(Action::Leave(Destination::File(path.clone())));
            }
        }
        chosen
    }

    fn plants(&self, ui: &mut Ui, side: f32) -> Option<Action> {
        ui.label(RichText::new("Start from a plant").heading().color(theme::BRIGHT));
        ui.add_space(6.0);
        let (step, rows) = (vec2(side + GAP, side + CAPTION + GAP), self.pictures.len().div_ceil(COLUMNS));
        let ((_, all), mut chosen) =
            (ui.allocate_space(step * vec2(COLUMNS as f32, rows as f32) - vec2(GAP, GAP)), None);
        for (index, ((name, ron), picture)) in self.library.0.iter().zip(&self.pictures).enumerate() {
            let rect = Rect::from_min_size(
                all.min + step * vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32),
                step - vec2(GAP, GAP),
            );
            let response =
                named(ui.interact(rect, Id::new(("gallery", name)), Sense::click()), &format!("Open {name}"));
            let (above, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION);
            ui.painter().rect_filled(rect, 7.0, theme::RAISED);
            picture.iter().for_each(|picture| paint_picture(ui, above, picture, 7.0));
            paint_text(ui, caption, Align2::CENTER_CENTER, &words::label(name), theme::TEXT);
            if response.hovered() {
                ui.painter().rect_stroke(rect, 7.0, (2.0, theme::ACCENT));
            }
            chosen = chosen.or(response
                .on_hover_text(words::summary(ron))
                .clicked()
                .then_some(Action::Leave(Destination::Library(name))));
        }
        chosen
    }
}
