//! A number in a bar: drag to change it, click to type it.

use egui::{Align, Align2, CursorIcon, Id, Key, PointerButton, Rect, Response, Sense, TextEdit, Ui, WidgetInfo, vec2};
use spinney_core::grouped;

use super::paint_text;
use crate::theme;

pub struct Slider<'a> {
    /// Unique in the window; also its name for screen readers.
    pub name: &'a str,
    pub label: &'a str,
    pub value: f64,
    /// What the bar spans. Typing reaches further.
    pub span: [f64; 2],
    pub whole: bool,
    pub suffix: &'a str,
}

impl Slider<'_> {
    /// Draws it in `rect`. Gives the new value, or why what was typed is none.
    pub fn show(&self, ui: &mut Ui, rect: Rect) -> (Response, Option<Result<f64, String>>) {
        let id = Id::new(("slider", self.name));
        if let Some(typed) = ui.data(|data| data.get_temp::<String>(id)) {
            return self.typing(ui, rect, id, typed);
        }
        let response = ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo::slider(true, self.value, self.name));
        // Tab brings the focus here, and the user means to type.
        if response.clicked() || response.gained_focus() {
            self.start_typing(ui, id);
        }
        let abandoned = response.drag_stopped() && ui.input(|input| input.key_pressed(Key::Escape));
        let began_at = || ui.data(|data| data.get_temp::<(f64, f64)>(id.with("drag"))).map(|(_, first)| first);
        let dragged = if abandoned {
            began_at()
        } else {
            response.dragged_by(PointerButton::Primary).then(|| self.dragged(ui, &response))
        };
        self.paint(ui, &response, dragged.unwrap_or(self.value));
        (response, dragged.filter(|&value| value != self.value).map(Ok))
    }

    fn dragged(&self, ui: &Ui, response: &Response) -> f64 {
        let (fine, since_press) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                input.modifiers.shift,
                pointer.interact_pos().zip(pointer.press_origin()).map_or(0.0, |(now, then)| now.x - then.x),
            )
        });
        // The unrounded value, or a slow drag would never reach the next step; and the value that it began at.
        let memory = response.id.with("drag");
        let remembered = ui.data(|data| data.get_temp(memory)).filter(|_| !response.drag_started());
        let ((exact, first), moved) =
            remembered.map_or(((self.value, self.value), since_press), |state| (state, response.drag_delta().x));
        let [low, high] = self.span;
        let per_point = (high - low) / f64::from(response.rect.width().max(100.0)) / if fine { 10.0 } else { 1.0 };
        let (low, high) = (low.min(first), high.max(first));
        let exact: f64 = (exact + f64::from(moved) * per_point).clamp(low, high);
        ui.data_mut(|data| data.insert_temp(memory, (exact, first)));
        if self.whole {
            return exact.clamp(low.ceil().min(first), high.floor().max(first)).round();
        }
        let decimals = (-per_point.log10()).ceil().clamp(0.0, 8.0) as usize;
        egui::emath::round_to_decimals(exact, decimals).clamp(low, high)
    }

    fn paint(&self, ui: &Ui, response: &Response, value: f64) {
        let (rect, rounding) = (response.rect, ui.visuals().widgets.inactive.rounding);
        let share = ((value - self.span[0]) / (self.span[1] - self.span[0]).max(1e-9)).clamp(0.0, 1.0) as f32;
        let lit = response.hovered() || response.dragged() || response.has_focus();
        ui.painter().rect_filled(rect, rounding, theme::WELL);
        let filled = ui.painter().with_clip_rect(Rect::from_min_size(rect.min, rect.size() * vec2(share, 1.0)));
        filled.rect_filled(rect, rounding, if lit { theme::FILL_LIT } else { theme::FILL });
        let mut inner = rect.shrink2(vec2(ui.spacing().button_padding.x * 0.8, 0.0));
        inner.max.x -=
            paint_text(ui, inner, Align2::RIGHT_CENTER, &format!("{}{}", self.text(value), self.suffix), theme::BRIGHT)
                + 4.0;
        paint_text(ui, inner, Align2::LEFT_CENTER, self.label, if lit { theme::BRIGHT } else { theme::TEXT });
    }

    fn text(&self, value: f64) -> String {
        match value.abs() {
            _ if self.whole && value >= 0.0 => grouped(value),
            size => {
                egui::emath::round_to_decimals(value, (3.0 - size.log10()).clamp(0.0, 8.0) as usize + 1).to_string()
            }
        }
    }

    fn start_typing(&self, ui: &Ui, id: Id) {
        let (text, field) = (self.value.to_string(), id.with("field"));
        super::select_all(ui.ctx(), field);
        ui.data_mut(|data| data.insert_temp(id, text));
        ui.memory_mut(|memory| memory.request_focus(field));
        ui.ctx().request_repaint();
    }

    fn typing(&self, ui: &mut Ui, rect: Rect, id: Id, mut typed: String) -> (Response, Option<Result<f64, String>>) {
        let field =
            TextEdit::singleline(&mut typed).id(id.with("field")).vertical_align(Align::Center).margin(vec2(6.0, 0.0));
        let response = super::text::put(ui, rect, field);
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed));
            return (response, None);
        }
        ui.data_mut(|data| data.remove::<String>(id));
        ui.ctx().request_repaint();
        let entered = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
        (response, entered.then(|| self.parse(&typed)))
    }

    fn parse(&self, typed: &str) -> Result<f64, String> {
        let number =
            typed.trim_end_matches(|letter: char| !letter.is_ascii_digit() && self.suffix.contains(letter)).trim();
        // A comma is a decimal point to some and a separator of thousands to others; in a whole number it can only be the second.
        let regrouped = number.replace(',', "").parse().ok().filter(|&value| self.whole && grouped(value) == number);
        let hint = if number.contains(',') { "; use a point for decimals" } else { "" };
        number
            .parse()
            .ok()
            .or(regrouped)
            .filter(|value: &f64| value.is_finite())
            .ok_or_else(|| format!("`{typed}` is not a number{hint}"))
    }
}
