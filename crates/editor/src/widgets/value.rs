//! The control for any parameter, chosen by its declared type.

use egui::{Align2, Id, Rect, Response, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use spinney_core::Color;
use spinney_graph::{Literal, Shape, Spec, Type};

use super::{Slider, curve, named, paint_text, text_field};
use crate::{theme, words};

/// What the user did to a value.
#[derive(Clone, Debug)]
pub enum Change {
    Set(Literal),
    /// What was typed is no value, for this reason.
    Refused(String),
    /// A file should be chosen.
    Browse,
}

pub struct ValueRow<'a> {
    /// Unique in the window; also its name for screen readers.
    pub name: &'a str,
    pub label: &'a str,
    pub spec: &'a Spec,
    pub value: &'a Literal,
    /// Whether there is room for everything, as in the inspector.
    pub roomy: bool,
}

fn numeric(entered: Option<Result<f64, String>>, literal: impl FnOnce(f64) -> Literal) -> Option<Change> {
    entered.map(|entered| entered.map_or_else(Change::Refused, |number| Change::Set(literal(number))))
}

impl ValueRow<'_> {
    /// Its height, in rows.
    pub fn rows(spec: &Spec) -> f32 {
        match spec.kind {
            Type::Vector => 2.0,
            Type::Curve => 3.0,
            _ => 1.0,
        }
    }

    /// Draws it in `rect`. The response is for help and for a context menu.
    pub fn show(&self, ui: &mut Ui, rect: Rect) -> (Response, Option<Change>) {
        match self.value {
            Literal::Number(value) | Literal::Shape(Shape { value, .. }) => {
                let suffix = match self.value {
                    Literal::Shape(Shape { spread, .. }) if *spread > 0.0 && self.roomy => {
                        format!(" ±{}{}", *spread as f32, self.spec.unit.suffix())
                    }
                    _ => self.spec.unit.suffix().into(),
                };
                let (response, entered) =
                    Slider { suffix: &suffix, ..self.slider(self.name, self.label, *value) }.show(ui, rect);
                let with_value = |value| match self.value {
                    Literal::Shape(shape) => Shape { value, ..shape.clone() }.into(),
                    _ => Literal::Number(value),
                };
                (response, numeric(entered, with_value))
            }
            Literal::Vector(vector) => self.vector(ui, rect, *vector),
            Literal::Curve(points) => {
                let response = ui.interact(rect, Id::new(self.name), Sense::hover());
                (response, curve(ui, rect, self.name, self.label, points, 1.0).map(|curve| Change::Set(curve.into())))
            }
            Literal::Toggle(on) => self.labelled(ui, rect, |ui, _| {
                let mut on = *on;
                named(ui.checkbox(&mut on, ""), self.name).changed().then_some(Change::Set(on.into()))
            }),
            Literal::Color(Color(rgb)) => self.labelled(ui, rect, |ui, rect| {
                let (mut picked, (swatch, field)) =
                    (*rgb, rect.split_left_right_at_fraction(if self.roomy { 0.36 } else { 1.0 }));
                ui.spacing_mut().interact_size = swatch.size();
                let changed = named(ui.color_edit_button_srgb(&mut picked), self.name).changed();
                let typed = self.roomy.then(|| {
                    text_field(
                        ui,
                        field.with_min_x(field.left() + 3.0),
                        &format!("{} hex", self.name),
                        &Color(*rgb).to_string(),
                        "",
                    )
                    .1
                });
                changed.then_some(Color(picked).into()).or(typed.flatten().map(Literal::Text)).map(Change::Set)
            }),
            Literal::Marks(marks) => (self.caption(ui, rect, &words::counted(marks.len(), "mark")), None),
            Literal::Text(text) | Literal::Unknown(text) => {
                self.labelled(ui, rect, |ui, rect| self.text(ui, rect, text))
            }
        }
    }

    fn slider<'a>(&'a self, name: &'a str, label: &'a str, value: f64) -> Slider<'a> {
        Slider {
            name,
            label,
            value,
            span: self.spec.slider,
            whole: self.spec.kind == Type::Integer,
            suffix: self.spec.unit.suffix(),
        }
    }

    /// The label on the left, and a control in the rest.
    fn labelled(
        &self,
        ui: &mut Ui,
        rect: Rect,
        control: impl FnOnce(&mut Ui, Rect) -> Option<Change>,
    ) -> (Response, Option<Change>) {
        let is_short = self.spec.kind == Type::Path && self.label.len() < 6;
        let (left, right) = rect.split_left_right_at_fraction(if is_short { 0.2 } else { 0.42 });
        let response = self.caption(ui, left, self.label);
        (response, control(&mut ui.new_child(UiBuilder::new().id_salt(self.name).max_rect(right)), right))
    }

    fn caption(&self, ui: &Ui, rect: Rect, text: &str) -> Response {
        let indent = if self.roomy { ui.spacing().button_padding.x * 0.8 } else { 0.0 };
        paint_text(ui, rect.with_min_x(rect.min.x + indent), Align2::LEFT_CENTER, text, theme::TEXT);
        ui.interact(rect, Id::new(("label", self.name)), if self.roomy { Sense::click() } else { Sense::hover() })
    }

    fn vector(&self, ui: &mut Ui, rect: Rect, vector: [f64; 3]) -> (Response, Option<Change>) {
        let (top, bottom) = rect.split_top_bottom_at_fraction(0.5);
        let unit = self.spec.unit.suffix().trim();
        let response = self.caption(
            ui,
            top,
            &if unit.is_empty() { self.label.into() } else { format!("{} ({unit})", self.label) },
        );
        let (gap, mut change) = (rect.height() / 16.0, None);
        let size = vec2((rect.width() - 2.0 * gap) / 3.0, bottom.height() - gap / 2.0);
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let place = Rect::from_min_size(bottom.min + vec2(axis as f32 * (size.x + gap), gap / 2.0), size);
            let name = format!("{} {letter}", self.name);
            let (_, entered) = Slider { suffix: "", ..self.slider(&name, letter, vector[axis]) }.show(ui, place);
            change = change.or(numeric(entered, |number| {
                Literal::Vector(std::array::from_fn(|at| if at == axis { number } else { vector[at] }))
            }));
        }
        (response, change)
    }

    fn text(&self, ui: &mut Ui, rect: Rect, text: &str) -> Option<Change> {
        let typed =
            |ui: &mut Ui, rect| text_field(ui, rect, self.name, text, "").1.map(|text| Change::Set(text.into()));
        match &self.spec.kind {
            Type::Choice(options) => {
                ui.spacing_mut().interact_size.y = rect.height();
                ui.spacing_mut().button_padding.y = 0.0;
                let list = egui::ComboBox::from_id_salt(self.name)
                    .width(rect.width())
                    .height(520.0)
                    .truncate()
                    .selected_text(words::label(text));
                let shown = list.show_ui(ui, |ui| {
                    options
                        .iter()
                        .filter(|option| ui.selectable_label(*option == text, words::label(option)).clicked())
                        .last()
                });
                named(shown.response, self.name);
                shown.inner.flatten().map(|option| Change::Set(option.as_str().into()))
            }
            Type::Path if self.roomy => {
                let (field, button) = rect.split_left_right_at_x(rect.right() - rect.height() * 1.4);
                let browse = egui::Button::new(theme::with_icon(icons::FOLDER_OPEN, "", 13.0, theme::TEXT));
                let browsed = named(ui.put(button, browse), &format!("Browse for {}", self.name)).clicked();
                typed(ui, field.with_max_x(field.right() - 3.0)).or(browsed.then_some(Change::Browse))
            }
            Type::Path => {
                ui.spacing_mut().button_padding.y = 0.0;
                let file = text.rsplit('/').next().filter(|file| !file.is_empty()).unwrap_or("Choose…");
                named(ui.put(rect, egui::Button::new(file).truncate()), self.name).clicked().then_some(Change::Browse)
            }
            _ => typed(ui, rect),
        }
    }

    /// A shape's spread and curves, in rows of their own. The curve along the stem is offered only where it has an effect.
    pub fn variation(&self, ui: &mut Ui, shape: &Shape, along_stem: bool) -> Option<Change> {
        let row = ui.spacing().interact_size.y;
        let mut space = |rows: f32| {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), rows * row));
            rect.with_min_x(rect.left() + 1.25 * row).with_max_x(rect.right() - 0.75 * row)
        };
        let along_stem = along_stem || !shape.along_stem.is_empty();
        let (spread_rect, parent_rect, stem_rect) = (space(1.0), space(3.5), along_stem.then(|| space(3.5)));

        let name = format!("{} spread", self.name);
        let slider = Slider {
            span: [0.0, (self.spec.slider[1] - self.spec.slider[0]) / 2.0],
            ..self.slider(&name, "Spread ±", shape.spread)
        };
        let spread = numeric(slider.show(ui, spread_rect).1, |spread| Shape { spread, ..shape.clone() }.into());
        let shaped = |rect, label: &str, points| curve(ui, rect, &format!("{} {label}", self.name), label, points, 2.0);
        let by_parent = shaped(parent_rect, "Along parent", &shape.along_parent)
            .map(|along_parent| Shape { along_parent, ..shape.clone() });
        let by_stem = stem_rect
            .and_then(|rect| shaped(rect, "Along stem", &shape.along_stem))
            .map(|along_stem| Shape { along_stem, ..shape.clone() });
        spread.or(by_parent.or(by_stem).map(|shape| Change::Set(shape.into())))
    }
}
