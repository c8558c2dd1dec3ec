//! Which part of the canvas is on screen.

use egui::{Painter, PointerButton, Pos2, Rect, Ui, Vec2, pos2};

use crate::theme;
use crate::widgets::Scrolling;

const ZOOMS: egui::Rangef = egui::Rangef { min: 0.05, max: 2.0 };

/// The least zoom at which nodes are easy to read.
const READABLE: f32 = 0.7;

pub struct Camera {
    /// The canvas's panel.
    pub screen: Rect,
    /// The point of the canvas at the panel's top left.
    corner: Pos2,
    pub zoom: f32,
    /// Whether the button that is held went down on the canvas.
    pressed_here: bool,
    /// Whether the user has clicked or zoomed here.
    touched: bool,
    /// Framing zooms out no further than this, and shows the start of what does not fit.
    least_zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            screen: Rect::ZERO,
            corner: Pos2::ZERO,
            zoom: 1.0,
            pressed_here: false,
            touched: false,
            least_zoom: READABLE,
        }
    }
}

impl Camera {
    /// A camera that will show every node, however small.
    pub fn overview() -> Self {
        Self { least_zoom: 0.0, ..Self::default() }
    }

    pub fn to_screen(&self, point: Pos2) -> Pos2 {
        self.screen.min + (point - self.corner) * self.zoom
    }

    pub fn to_canvas(&self, point: Pos2) -> Pos2 {
        self.corner + (point - self.screen.min) / self.zoom
    }

    /// Takes its panel. Until the user takes over, it shows all of a box there, no larger than life, or else a point in it.
    /// An empty canvas gets the zoom at which a first tree fits.
    pub fn occupy(&mut self, screen: Rect, extent: impl FnOnce() -> Option<(Rect, Pos2)>) {
        if std::mem::replace(&mut self.screen, screen) == screen || self.touched {
            return;
        }
        let Some((extent, start)) = extent() else { return (self.corner, self.zoom) = (Pos2::ZERO, 0.85) };
        self.zoom = ZOOMS
            .clamp(((self.screen.size() - Vec2::splat(44.0)) / extent.size()).min_elem().clamp(self.least_zoom, 1.0));
        let (size, margin) = (self.screen.size() / self.zoom, 18.0 / self.zoom);
        let centred = extent.center() - size / 2.0;
        let along = |axis: usize| {
            if extent.size()[axis] + 2.0 * margin <= size[axis] { centred[axis] } else { start[axis] - margin }
        };
        self.corner = pos2(along(0), along(1));
    }

    /// Pans just enough to show `rect`.
    pub fn reveal(&mut self, rect: Rect) {
        self.touched = true;
        let shown = Rect::from_min_max(self.corner, self.to_canvas(self.screen.max)).shrink(12.0 / self.zoom);
        self.corner += (rect.max - shown.max).max(Vec2::ZERO) + (rect.min - shown.min).min(Vec2::ZERO);
    }

    /// Pans and zooms with the pointer, over nodes too.
    pub fn steer(&mut self, ui: &Ui, hovered: bool) {
        let (pointer, alt) = ui.input(|input| (input.pointer.clone(), input.modifiers.alt));
        if pointer.any_pressed() {
            self.pressed_here = hovered;
            self.touched |= hovered;
        } else if self.pressed_here
            && (pointer.middle_down()
                || pointer.secondary_down()
                || (alt && pointer.button_down(PointerButton::Primary)))
        {
            self.corner -= pointer.delta() / self.zoom;
        }
        if let Some(at) = pointer.hover_pos().filter(|_| hovered) {
            let before = self.to_canvas(at);
            let scrolling = Scrolling::of(ui);
            self.touched |= scrolling != Scrolling::STILL;
            self.zoom = ZOOMS.clamp(self.zoom * scrolling.zoom);
            self.corner += before - self.to_canvas(at) - scrolling.slide / self.zoom;
        }
    }

    pub fn paint_dots(&self, painter: &Painter) {
        // Doubled as the canvas shrinks, so that the dots never crowd.
        let spacing = 28.0 * (0.7 / self.zoom).log2().ceil().max(0.0).exp2();
        let first = self.to_screen(((self.corner.to_vec2() / spacing).ceil() * spacing).to_pos2());
        let (step, mut dots) = (spacing * self.zoom, egui::Mesh::default());
        let steps =
            |from: f32, to: f32| (0..((to - from) / step).ceil() as u32).map(move |count| from + count as f32 * step);
        for y in steps(first.y, self.screen.bottom()) {
            for x in steps(first.x, self.screen.right()) {
                dots.add_colored_rect(Rect::from_min_size(pos2(x, y).round(), Vec2::splat(1.5)), theme::CANVAS_DOT);
            }
        }
        painter.add(dots);
    }
}
