//! A question that must be answered before anything else.

use egui::{Align, Align2, Area, Button, Frame, Id, Key, Layout, Modifiers, Order, RichText, Sense};

use crate::theme;

/// Dims the window, and takes its clicks.
pub fn veil(ctx: &egui::Context) {
    let screen = ctx.screen_rect();
    // In a lower order than dialogs, so that a click never raises it over them.
    Area::new(Id::new("veil")).order(Order::PanelResizeLine).fixed_pos(screen.min).fade_in(false).show(ctx, |ui| {
        ui.painter().rect_filled(screen, 0.0, theme::VEIL);
        ui.allocate_rect(screen, Sense::click_and_drag());
    });
}

/// The index of the chosen answer. Enter gives the first, and Escape the last.
pub fn ask(ctx: &egui::Context, title: &str, detail: &str, answers: &[&str]) -> Option<usize> {
    ask_about(ctx, title, 440.0, answers, true, |ui| drop(ui.label(detail)))
}

/// The same with any contents, and with the keys only if `by_keys`.
pub fn ask_about(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    answers: &[&str],
    by_keys: bool,
    contents: impl FnOnce(&mut egui::Ui),
) -> Option<usize> {
    let pressed = |key| by_keys && ctx.input(|input| input.key_pressed(key));
    let by_key = pressed(Key::Enter).then_some(0).or(pressed(Key::Escape).then_some(answers.len() - 1));
    veil(ctx);
    let mut chosen = None;
    Area::new(Id::new(("prompt", title))).order(Order::Foreground).anchor(Align2::CENTER_CENTER, [0.0, -60.0]).show(
        ctx,
        |ui| {
            Frame::window(ui.style()).inner_margin(20.0).show(ui, |ui| {
                ui.set_width(width);
                ui.label(RichText::new(title).heading().color(theme::BRIGHT));
                ui.add_space(4.0);
                contents(ui);
                ui.add_space(14.0);
                ui.allocate_ui_with_layout(
                    [ui.available_width(), 28.0].into(),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        for (index, answer) in answers.iter().enumerate() {
                            let button = Button::new(*answer).min_size([84.0, 28.0].into());
                            if ui.add(if index == 0 { button.fill(theme::ACTION) } else { button }).clicked() {
                                chosen = Some(index);
                            }
                        }
                    },
                );
            });
        },
    );
    if by_key.is_some() {
        ctx.input_mut(|input| [Key::Enter, Key::Escape].map(|key| input.consume_key(Modifiers::NONE, key)));
    }
    chosen.or(by_key)
}
