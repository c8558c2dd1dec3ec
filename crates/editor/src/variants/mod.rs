//! Nine variants of the plant in the viewport's place: keep one, or pick two and see their offspring.

mod breeding;
mod studio;

use std::sync::{Arc, mpsc};

use egui::{
    Align, Align2, Frame, Id, Layout, Margin, Rect, RichText, Sense, TopBottomPanel, Ui, UiBuilder, Vec2, vec2,
};
use egui_phosphor::regular as icons;
use spinney_core::Key;
use spinney_graph::Document;
use spinney_pipeline::Grower;
use spinney_render::{Camera, Gpu};

use crate::command::Command;
use crate::session::Session;
use crate::widgets::{Slider, named, paint_picture, paint_text, toggle};
use crate::{theme, words};
use breeding::Variant;
use studio::{Portrait, Studio};

const SIDE: usize = 3;
const COUNT: usize = SIDE * SIDE;
const GAP: f32 = 6.0;

#[derive(Clone, PartialEq)]
enum Source {
    Seeds,
    Mutations,
    Offspring(Box<[Variant; 2]>),
}

/// All that the nine follow from, but for the graph.
#[derive(Clone, PartialEq)]
struct Recipe {
    source: Source,
    strength: f32,
    /// How often more have been asked for.
    round: u64,
}

impl Recipe {
    fn variants(&self, document: &Document) -> Vec<Variant> {
        let base = Variant::of(document);
        let variant = |number: u64| match (&self.source, Key(document.seed()).with(number)) {
            (Source::Seeds, _) => base.reseeded(number),
            (Source::Mutations, key) => base.mutated(document, self.strength, key),
            (Source::Offspring(parents), key) => parents[0].crossed(&parents[1], document, key),
        };
        (1..=COUNT as u64).map(|place| variant(self.round * COUNT as u64 + place)).collect()
    }
}

/// The nine that are shown.
struct Litter {
    document: Document,
    recipe: Recipe,
    variants: Vec<Variant>,
    portraits: Vec<Portrait>,
    coming: mpsc::Receiver<Portrait>,
}

pub struct Variants {
    studio: Studio,
    recipe: Recipe,
    litter: Option<Litter>,
    /// The first parent, while the second is being picked; and the portraits of those that were.
    picked: Option<(Variant, Portrait)>,
    parents: Vec<Portrait>,
}

impl Variants {
    pub fn new(ctx: &egui::Context, gpu: Gpu, grower: Arc<Grower>, camera: Camera) -> Self {
        let recipe = Recipe { source: Source::Seeds, strength: 0.25, round: 0 };
        Self { studio: Studio::new(ctx, gpu, grower, camera), recipe, litter: None, picked: None, parents: Vec::new() }
    }

    pub fn is_busy(&self) -> bool {
        self.litter.as_ref().is_none_or(|litter| litter.portraits.len() < COUNT)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let bar = Frame::none().fill(theme::PANEL).inner_margin(Margin::symmetric(10.0, 7.0));
        TopBottomPanel::top("variants").frame(bar).show_inside(ui, |ui| ui.horizontal(|ui| self.choices(ui, session)));
        TopBottomPanel::bottom("breeding")
            .frame(bar)
            .show_inside(ui, |ui| ui.horizontal(|ui| self.hint(ui, session.whole())));
        let grid = ui.allocate_space(ui.available_size()).1.shrink(GAP);
        let size = ((grid.size() + Vec2::splat(GAP)) / SIDE as f32 - Vec2::splat(GAP)).max(Vec2::splat(16.0));
        self.follow(session.whole(), size * ui.ctx().pixels_per_point(), ui.input(|input| input.pointer.any_down()));
        for index in 0..COUNT {
            let corner = grid.min + (size + Vec2::splat(GAP)) * vec2((index % SIDE) as f32, (index / SIDE) as f32);
            self.tile(ui, Rect::from_min_size(corner, size), index, session);
        }
    }

    fn follow(&mut self, document: &Document, pixels: Vec2, dragging: bool) {
        let is_fresh =
            |litter: &Litter| dragging || (litter.recipe == self.recipe && litter.document.grows_like(document));
        if !self.litter.as_ref().is_some_and(is_fresh) {
            let (variants, document) = (self.recipe.variants(document), document.clone());
            let grown = |variant: &Variant| {
                let mut sitter = document.clone();
                // A parent may name what has since been deleted; the graph is then shown as it is.
                sitter.apply(variant.edits()).ok();
                sitter
            };
            let coming = self.studio.portray(
                document.clone(),
                variants.iter().map(grown).collect(),
                [pixels.x as u32, pixels.y as u32],
            );
            self.litter =
                Some(Litter { document, recipe: self.recipe.clone(), variants, portraits: Vec::new(), coming });
        }
        self.litter.iter_mut().for_each(|litter| litter.portraits.extend(litter.coming.try_iter()));
    }

    fn choices(&mut self, ui: &mut Ui, session: &mut Session) {
        let (recipe, is_locked) = (&mut self.recipe, session.whole().is_seed_locked());
        if is_locked && recipe.source == Source::Seeds {
            recipe.source = Source::Mutations;
        }
        ui.add_enabled_ui(!is_locked, |ui| {
            ui.selectable_value(&mut recipe.source, Source::Seeds, "Seeds").on_disabled_hover_text("The seed is locked")
        });
        ui.selectable_value(&mut recipe.source, Source::Mutations, "Mutations");
        match recipe.source {
            Source::Seeds => {}
            Source::Offspring(_) => _ = ui.selectable_label(true, "Offspring"),
            Source::Mutations => {
                let value = f64::from(100.0 * recipe.strength).round();
                let (_, rect) = ui.allocate_space(vec2(140.0, 24.0));
                let slider = Slider {
                    name: "Mutation strength",
                    label: "Strength",
                    value,
                    span: [1.0, 100.0],
                    whole: true,
                    suffix: "%",
                };
                slider
                    .show(ui, rect)
                    .1
                    .into_iter()
                    .flatten()
                    .for_each(|percent| recipe.strength = (percent as f32 / 100.0).clamp(0.01, 1.0));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            toggle(ui, (icons::X, ""), false, "Close the variants", theme::BUTTON)
                .on_hover_text("Escape")
                .clicked()
                .then(|| session.ask(Command::Variants));
            recipe.round += u64::from(
                toggle(ui, (icons::ARROWS_CLOCKWISE, "More"), false, "More variants", theme::BUTTON).clicked(),
            );
        });
    }

    fn hint(&self, ui: &mut Ui, document: &Document) {
        let is_litter = matches!(self.recipe.source, Source::Offspring(_));
        for parent in self.parents.iter().flatten().filter(|_| is_litter) {
            let (_, rect) = ui.allocate_space(vec2(56.0, 56.0));
            paint_picture(ui, rect, parent, 5.0);
        }
        let hint = match self.recipe.source {
            Source::Mutations if !document.exposed().values().any(breeding::can_mutate) => {
                "Nothing is exposed to mutate. Click the dot before a parameter in the inspector."
            }
            _ if self.picked.is_some() => "Pick the other parent.",
            Source::Offspring(_) => "Their offspring. Click one to keep it, or pick two to breed again.",
            _ => "Click one to keep it. Pick two hearts to see their offspring.",
        };
        ui.label(RichText::new(hint).color(theme::FAINT));
    }

    fn tile(&mut self, ui: &mut Ui, rect: Rect, index: usize, session: &mut Session) {
        let Some(litter) = &self.litter else { return };
        let (variant, number) = (litter.variants[index].clone(), index + 1);
        ui.painter().rect_filled(rect, 7.0, theme::PANEL);
        let Some(portrait) = litter.portraits.get(index).cloned() else {
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                icons::HOURGLASS,
                theme::icon_font(22.0),
                theme::LINE,
            );
            return;
        };
        match &portrait {
            Ok(picture) => paint_picture(ui, rect, picture, 7.0),
            Err(why) => {
                _ = ui.new_child(UiBuilder::new()).put(
                    rect.shrink(10.0),
                    egui::Label::new(RichText::new(words::sentence(why)).color(theme::ALERT_TEXT)),
                )
            }
        }
        let caption = variant.caption(&Variant::of(&litter.document));
        paint_text(
            ui,
            rect.with_min_y(rect.bottom() - 26.0).shrink2(vec2(8.0, 0.0)),
            Align2::LEFT_CENTER,
            &caption,
            theme::BRIGHT,
        );
        let response =
            named(ui.interact(rect, Id::new(("variant", index)), Sense::click()), &format!("Variant {number}"));
        let is_picked = self.picked.as_ref().is_some_and(|(picked, _)| *picked == variant);
        if response.hovered() || is_picked {
            ui.painter().rect_stroke(rect, 7.0, (2.0, theme::ACCENT));
        }
        let corner = &mut ui.new_child(
            UiBuilder::new().id_salt(index).max_rect(rect.shrink(6.0)).layout(Layout::right_to_left(Align::Min)),
        );
        let heart = toggle(corner, (icons::HEART, ""), is_picked, &format!("Parent {number}"), theme::VEIL)
            .on_hover_text("Pick it as a parent");
        if heart.clicked() || (response.clicked() && ui.input(|input| input.modifiers.shift)) {
            self.pick(variant, portrait);
            ui.ctx().request_repaint();
        } else if response.on_hover_text(format!("{caption}\nClick to keep it.").trim()).clicked()
            && session.apply_to_whole("Keep a variant", variant.edits())
        {
            session.ask(Command::Variants);
        }
    }

    fn pick(&mut self, variant: Variant, portrait: Portrait) {
        match self.picked.take() {
            None => self.picked = Some((variant, portrait)),
            Some((first, _)) if first == variant => {}
            Some((first, its_portrait)) => {
                (self.recipe.source, self.parents) =
                    (Source::Offspring(Box::new([first, variant])), vec![its_portrait, portrait])
            }
        }
    }
}
