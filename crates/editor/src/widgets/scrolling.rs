//! What the wheel or the trackpad asks of a view.

use egui::{Event, Id, MouseWheelUnit, Ui, Vec2};

/// A wheel zooms. Two fingers slide the view, and a pinch zooms.
#[derive(Clone, Copy, PartialEq)]
pub struct Scrolling {
    pub slide: Vec2,
    pub zoom: f32,
}

impl Scrolling {
    pub const STILL: Self = Self { slide: Vec2::ZERO, zoom: 1.0 };

    /// Call it once a frame. Only macOS and Wayland tell fingers from a wheel; elsewhere the user says so with `always_pans`.
    pub fn listen(ctx: &egui::Context, always_pans: bool) {
        let unit = |event: &Event| if let Event::MouseWheel { unit, .. } = event { Some(*unit) } else { None };
        if let Some(unit) = ctx.input(|input| input.events.iter().find_map(unit)) {
            ctx.data_mut(|data| data.insert_temp(Id::new("fingers"), always_pans || unit == MouseWheelUnit::Point));
        }
    }

    pub fn of(ui: &Ui) -> Self {
        let (scrolled, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        if ui.data(|data| data.get_temp(Id::new("fingers"))) == Some(true) {
            Self { slide: scrolled, zoom: pinch }
        } else {
            Self { slide: Vec2::X * scrolled.x, zoom: pinch * (scrolled.y / 280.0).exp2() }
        }
    }
}
