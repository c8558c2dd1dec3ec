//! The inspector's rows, and the columns that they flow into.

use egui::{Button, Id, Rect, Response, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_graph::{Literal, Spec, Type};

use crate::action::Action;
use crate::session::Session;
use crate::widgets::{Change, ValueRow, named};
use crate::{theme, words};

const COLUMN_WIDTH: f32 = 248.0;
/// The width of the small buttons before and after a control.
pub const GUTTER: f32 = 18.0;

/// Turns what is done in rows into edits.
pub struct Rows<'a> {
    pub session: &'a mut Session,
}

/// Room for a control that is `rows` high.
pub fn space(ui: &mut Ui, rows: f32) -> Rect {
    let (row, gap) = (ui.spacing().interact_size.y, ui.spacing().item_spacing.y);
    ui.allocate_space(vec2(ui.available_width(), rows * (row + gap) - gap)).1
}

/// Lays items of the given heights down as many columns as fit, in order, so that the longest is as short as can be.
pub fn columns(ui: &mut Ui, heights: &[f32], mut item: impl FnMut(&mut Ui, usize)) {
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).clamp(1, heights.len().max(1));
    let filling = |most: f32| {
        heights.iter().scan((0, 0.0), move |(column, filled), height| {
            (*column, *filled) = if *filled > 0.0 && *filled + height > most {
                (*column + 1, *height)
            } else {
                (*column, *filled + height)
            };
            Some(*column)
        })
    };
    let most = (1u16..).map(f32::from).find(|&most| filling(most).all(|column| column < count)).unwrap_or_default();
    ui.spacing_mut().item_spacing.x = 10.0;
    ui.columns(count, |columns| {
        filling(most).enumerate().for_each(|(index, column)| item(&mut columns[column], index))
    });
}

pub fn heading(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 16.0));
    let text = egui::RichText::new(text.to_uppercase()).size(10.5).color(theme::FAINT);
    ui.new_child(
        egui::UiBuilder::new().max_rect(rect.with_min_x(rect.left() + GUTTER + 2.0).translate(vec2(0.0, 3.0))),
    )
    .label(text);
}

/// A small button, which has no ground unless it is square.
pub fn icon_button(ui: &mut Ui, rect: Rect, icon: &str, lit: bool, name: &str) -> Response {
    let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size.x) = (vec2(0.0, 0.0), 0.0);
    let glyph = theme::with_icon(
        icon,
        "",
        if rect.width() > GUTTER { 12.5 } else { 10.5 },
        if lit { theme::ACCENT } else { theme::FAINT },
    );
    named(
        ui.put(
            rect,
            Button::new(glyph)
                .fill(if rect.width() > GUTTER { theme::RAISED } else { theme::PANEL })
                .sense(egui::Sense { focusable: false, ..egui::Sense::click() }),
        ),
        name,
    )
}

/// Cuts room for an icon button off the right of a row.
pub fn with_button(rect: Rect) -> (Rect, Rect) {
    let (rest, button) = rect.split_left_right_at_x(rect.right() - rect.height());
    (rest.with_max_x(rest.right() - 3.0), button)
}

/// Room for a control between its gutters, and those.
pub fn guttered(ui: &mut Ui, rows: f32) -> [Rect; 3] {
    let (rect, side) = (space(ui, rows), vec2(GUTTER, ui.spacing().interact_size.y));
    [
        Rect::from_min_size(rect.min, side),
        rect.shrink2(vec2(GUTTER, 0.0)),
        Rect::from_min_size(rect.right_top() - vec2(GUTTER, 0.0), side),
    ]
}

impl Rows<'_> {
    /// The control for the parameter `target`, named as for `--set`, in `rect`. A shape's curves take more rows.
    pub fn value(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        target: &str,
        (spec, value): (&Spec, &Literal),
        along_stem: bool,
    ) -> Response {
        self.value_as(ui, rect, [target; 2], (spec, value), along_stem)
    }

    /// The same under the name of another parameter.
    pub fn value_as(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        [name, target]: [&str; 2],
        (spec, value): (&Spec, &Literal),
        along_stem: bool,
    ) -> Response {
        let label = words::label(name.split_once('.').map_or(name, |(_, key)| key));
        let row = ValueRow { name, label: &label, spec, value, roomy: true };
        let (response, change) = if let Literal::Shape(shape) = value {
            let ((rect, button), memory) = (with_button(rect), Id::new(("varied", name)));
            let (response, change) = row.show(ui, rect);
            let mut open = ui.data(|data| data.get_temp(memory)).unwrap_or(false);
            let is_curved = !shape.along_parent.is_empty() || !shape.along_stem.is_empty();
            let icon = if open {
                icons::CARET_UP
            } else if is_curved {
                icons::BEZIER_CURVE
            } else {
                icons::PLUS_MINUS
            };
            open ^= icon_button(ui, button, icon, shape.varies(), &format!("Vary {name}"))
                .on_hover_text("Random spread, and curves")
                .clicked();
            ui.data_mut(|data| data.insert_temp(memory, open));
            (response, open.then(|| row.variation(ui, shape, along_stem)).flatten().or(change))
        } else {
            row.show(ui, rect)
        };
        match change {
            Some(Change::Set(Literal::Text(path))) if spec.kind == Type::Path && !path.trim().is_empty() => {
                // File managers copy paths in quotes.
                self.set(
                    target,
                    self.session.folder().join(path.trim().trim_matches('"')).to_string_lossy().as_ref().into(),
                );
            }
            Some(Change::Set(value)) => self.set(target, value),
            Some(Change::Refused(why)) => self.session.refuse(&why),
            Some(Change::Browse) => self.session.actions.push(Action::Browse(target.into())),
            None => {}
        }
        Some(words::help(spec)).filter(|help| !help.is_empty()).into_iter().fold(response, Response::on_hover_text)
    }

    pub fn set(&mut self, target: &str, value: Literal) {
        self.session.apply(self.session.document().assignment(target, value));
    }
}
