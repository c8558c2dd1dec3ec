//! The wind as an arrow to drag. Up is away from the camera.

use egui::{Align2, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use spinney_graph::{Document, Edit};

use super::dial::Dial;
use crate::{theme, widgets};

pub const RADIUS: f32 = 38.0;
/// The metres a second at the rim.
const FULL_SPEED: f32 = 20.0;

/// Draws it, if the graph has a wind that can be set. A drag gives edits.
pub fn show(ui: &mut Ui, centre: Pos2, document: &Document, camera_azimuth: f32) -> Vec<Edit> {
    let Some([direction, speed]) = Dial::pair(document, "wind", ["direction", "speed"]) else { return Vec::new() };
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS)), ui.id().with("wind"), Sense::drag());
    let response = widgets::named(response, "Wind compass").on_hover_cursor(egui::CursorIcon::Grab);
    let way = |degrees: f32| Vec2::angled((camera_azimuth - degrees).to_radians());
    let painter = ui.painter();
    face(painter, &response);
    for (axis, degrees) in [("X", 0.0), ("Z", -90.0)] {
        painter.text(
            centre + way(degrees) * (RADIUS - 9.0),
            Align2::CENTER_CENTER,
            axis,
            egui::FontId::proportional(10.0),
            theme::FAINT,
        );
    }
    arrow(ui, centre, way(direction.number()), RADIUS * (speed.number() / FULL_SPEED).min(1.0));
    label(ui, centre, &format!("{:.1} m/s", speed.number()));

    let pointer = response.on_hover_text("Drag to set the wind's direction and speed").interact_pointer_pos();
    let Some(pull) = pointer.map(|at| at - centre) else { return Vec::new() };
    let degrees = f64::from(camera_azimuth - pull.angle().to_degrees()).round().rem_euclid(360.0);
    let tenths = f64::from(10.0 * FULL_SPEED * (pull.length() / RADIUS).min(1.5)).round();
    [direction.set(document, degrees), speed.set(document, tenths / 10.0)].concat()
}

/// Writes under a dial.
pub fn label(ui: &mut Ui, centre: Pos2, text: &str) {
    let label = Rect::from_center_size(centre + vec2(0.0, RADIUS + 14.0), vec2(2.0 * RADIUS, 20.0));
    ui.painter().rect_filled(label, 6.0, theme::VEIL);
    ui.put(label, egui::Label::new(egui::RichText::new(text).size(12.0).color(theme::BRIGHT)));
}

fn arrow(ui: &Ui, from: Pos2, way: Vec2, length: f32) {
    let (tip, across) = (from + way * length, way.rot90() * 5.0);
    ui.painter().line_segment([from, tip], Stroke::new(2.5, theme::ACCENT));
    ui.painter().circle_filled(from, 2.5, theme::ACCENT);
    let head = vec![tip + way * 6.0, tip - way * 4.0 - across, tip - way * 4.0 + across];
    ui.painter().add(egui::Shape::convex_polygon(head, theme::ACCENT, Stroke::NONE));
}

/// The disc behind a control that is dragged from its middle.
pub fn face(painter: &egui::Painter, response: &egui::Response) {
    let (centre, rim) = (response.rect.center(), if response.hovered() { theme::BRIGHT } else { theme::FAINT });
    painter.circle(centre, RADIUS, theme::VEIL, Stroke::new(1.0, rim));
    painter.circle_stroke(centre, RADIUS / 2.0, Stroke::new(0.5, theme::FAINT));
}
