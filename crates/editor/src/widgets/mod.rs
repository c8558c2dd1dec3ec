//! The controls for values. They take their size from the style, so they work at any canvas zoom.

mod chooser;
mod curve;
mod ramp;
mod scrolling;
mod slider;
mod text;
mod value;

use egui::{Align2, Color32, Rect, Response, TextStyle, Ui, WidgetInfo, WidgetType};

pub use chooser::{Chooser, Entry, Verdict};
pub use curve::curve;
pub use ramp::ramp;
pub use scrolling::Scrolling;
pub use slider::Slider;
pub use text::{select_all, start_typing, text_field};
pub use value::{Change, ValueRow};

use crate::theme;

/// Gives a widget the name that screen readers, and tests, know it by.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    response
}

/// A button of an icon, and perhaps words, that is filled while it is `on`.
pub fn toggle(ui: &mut Ui, (icon, words): (&str, &str), on: bool, name: &str, off_fill: Color32) -> Response {
    let button = egui::Button::new(theme::with_icon(icon, words, 12.5, theme::BRIGHT));
    named(ui.add(button.fill(if on { theme::ACTION } else { off_fill })), name)
}

/// Paints a picture as large as fits the middle of `rect`.
pub fn paint_picture(ui: &Ui, rect: Rect, picture: &egui::TextureHandle, rounding: f32) {
    let size = picture.size_vec2() * (rect.size() / picture.size_vec2()).min_elem();
    egui::Image::new(picture).rounding(rounding).paint_at(ui, Rect::from_center_size(rect.center(), size));
}

/// Paints one line of text at a side of `rect`, cut short if need be, and gives its width.
pub fn paint_text(ui: &Ui, rect: Rect, side: Align2, text: &str, color: Color32) -> f32 {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), TextStyle::Body.resolve(ui.style()), color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let galley = ui.fonts(|fonts| fonts.layout_job(job));
    let place = side.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, color);
    place.width()
}
