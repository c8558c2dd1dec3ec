//! The inspector's rows, and the columns that they flow into.

use egui::{Button, Id, Rect, Response, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_graph::{Literal, Spec, Type};

use crate::session::{Session, sentence};
use crate::theme;
use crate::widgets::{Change, ValueRow, named};

const COLUMN_WIDTH: f32 = 225.0;

/// Turns what is done in rows into edits.
pub struct Rows<'a> {
    pub session: &'a mut Session,
    pub browse_for: Option<String>,
}

/// Room for a control that is `rows` high.
pub fn space(ui: &mut Ui, rows: f32) -> Rect {
    let (row, gap) = (ui.spacing().interact_size.y, ui.spacing().item_spacing.y);
    ui.allocate_space(vec2(ui.available_width(), rows * (row + gap) - gap)).1
}

/// Lays items of the given heights down as many columns as fit.
pub fn columns(ui: &mut Ui, heights: &[f32], mut item: impl FnMut(&mut Ui, usize)) {
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).clamp(1, heights.len().max(1));
    let each = (heights.iter().sum::<f32>() / count as f32).ceil().max(1.0);
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.columns(count, |columns| {
        let mut above = 0.0;
        for (index, height) in heights.iter().enumerate() {
            item(&mut columns[((above / each) as usize).min(count - 1)], index);
            above += height;
        }
    });
}

/// A small square button.
pub fn icon_button(ui: &mut Ui, rect: Rect, icon: &str, lit: bool, name: &str) -> Response {
    let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    ui.spacing_mut().button_padding = vec2(0.0, 0.0);
    let glyph = theme::with_icon(icon, "", 12.5, if lit { theme::ACCENT } else { theme::FAINT });
    named(
        ui.put(
            rect,
            Button::new(glyph).fill(theme::RAISED).sense(egui::Sense { focusable: false, ..egui::Sense::click() }),
        ),
        name,
    )
}

/// Cuts room for an icon button off the right of a row.
pub fn with_button(rect: Rect) -> (Rect, Rect) {
    let (rest, button) = rect.split_left_right_at_x(rect.right() - rect.height());
    (rest.with_max_x(rest.right() - 3.0), button)
}

impl Rows<'_> {
    /// The control for the parameter `target`, named as for `--set`.
    pub fn value(&mut self, ui: &mut Ui, target: &str, spec: &Spec, value: &Literal, along_stem: bool) -> Response {
        let label = theme::label(target.split_once('.').map_or(target, |(_, key)| key));
        let row = ValueRow { name: target, label: &label, spec, value, roomy: true };
        let rect = space(ui, ValueRow::rows(spec));
        let (response, change) = if let Literal::Shape(shape) = value {
            let ((rect, button), memory) = (with_button(rect), Id::new(("varied", target)));
            let (response, change) = row.show(ui, rect);
            let mut open = ui.data(|data| data.get_temp(memory)).unwrap_or(false);
            let icon = if open { icons::CARET_UP } else { icons::PLUS_MINUS };
            open ^= icon_button(ui, button, icon, shape.varies(), &format!("Vary {target}"))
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
            Some(Change::Browse) => self.browse_for = Some(target.into()),
            None => {}
        }
        if spec.help.is_empty() { response } else { response.on_hover_text(sentence(&spec.help)) }
    }

    pub fn set(&mut self, target: &str, value: Literal) {
        self.session.apply(self.session.document().assignment(target, value));
    }
}
