//! The sky from above, with the sun to drag across it. Up is away from the camera, and the rim is the horizon.

use egui::{Pos2, Rect, Sense, Stroke, Ui, Vec2};
use spinney_graph::{Document, Edit};
use spinney_render::Sun;

use super::compass::{RADIUS, face, label};
use super::dial::Dial;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, centre: Pos2, sun: &mut Sun, camera_azimuth: f32) {
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS)), ui.id().with("sun"), Sense::drag());
    let response =
        widgets::named(response, "Sun").on_hover_cursor(egui::CursorIcon::Grab).on_hover_text("Drag to move the sun");
    if let Some(pull) = response.interact_pointer_pos().map(|at| at - centre) {
        let azimuth = (camera_azimuth + 90.0 - pull.angle().to_degrees() + 180.0).rem_euclid(360.0) - 180.0;
        *sun = Sun { azimuth: azimuth.round(), elevation: (90.0 * (1.0 - pull.length() / RADIUS)).round() };
        sun.swing(0.0, 0.0);
    }
    let at = centre
        + Vec2::angled((camera_azimuth + 90.0 - sun.azimuth).to_radians()) * RADIUS * (1.0 - sun.elevation / 90.0);
    let painter = ui.painter();
    face(painter, &response);
    painter.line_segment([centre, at], Stroke::new(1.0, theme::SUN.gamma_multiply(0.5)));
    painter.circle_filled(at, 10.0, theme::SUN.gamma_multiply(0.25));
    painter.circle_filled(at, 6.0, theme::SUN);
    label(ui, centre, &format!("Sun {:.0}°", sun.elevation));
}

/// The edits that give the graph's sun node this sun; none if it has no such node.
pub fn keeping(document: &Document, sun: Sun) -> Vec<Edit> {
    let dials = Dial::pair(document, "sun", ["azimuth", "elevation"]).into_iter().flatten();
    dials.zip([sun.azimuth, sun.elevation]).flat_map(|(dial, degrees)| dial.set(document, degrees.round())).collect()
}
