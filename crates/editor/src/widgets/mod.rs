//! The controls for values. They take their size from the style, so they work at any canvas zoom.

mod curve;
mod slider;
mod text;
mod value;

use egui::{Align2, Color32, Rect, Response, TextStyle, Ui, WidgetInfo, WidgetType};

pub use curve::curve;
pub use slider::Slider;
pub use text::{select_all, text_field};
pub use value::{Change, ValueRow};

/// Gives a widget the name that screen readers, and tests, know it by.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    response
}

/// The factor by which this frame's wheel or pinch asks to zoom.
pub fn wheel_zoom(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 280.0).exp2())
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
