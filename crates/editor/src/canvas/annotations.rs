//! Frames and notes. They lie under the nodes.

use egui::{Align2, CursorIcon, FontId, Id, Painter, PointerButton, Rect, Sense, Ui, Vec2, vec2};
use spinney_graph::{Annotation, Document, Edit};

use super::camera::Camera;
use super::view::Event;
use crate::session::Session;
use crate::widgets::named;
use crate::{layout, theme};

/// The least width and height that a drag leaves one.
const LEAST: Vec2 = vec2(120.0, 60.0);

/// Draws all. Gives what was done to them, and the edit of one whose corner is dragged.
pub fn show(ui: &Ui, camera: &Camera, session: &Session) -> (Vec<Event>, Option<Edit>) {
    let (document, mut events, mut resized) = (session.document(), Vec::new(), None);
    let mut largest_first = Vec::from_iter(
        document.annotations().iter().map(|(id, annotation)| (id, annotation, layout::rect(document, id))),
    );
    largest_first.sort_by(|a, b| b.2.area().total_cmp(&a.2.area()));
    for (id, annotation, place) in largest_first {
        let rect = Rect::from_min_size(camera.to_screen(place.min), place.size() * camera.zoom);
        if !rect.intersects(camera.screen) {
            continue;
        }
        // A frame is held by its title, so that a box can still be dragged within it.
        let grip = if annotation.is_frame {
            rect.with_max_y(rect.top() + (layout::FRAME_TITLE * camera.zoom).max(8.0))
        } else {
            rect
        };
        let response =
            named(ui.interact(grip, Id::new(("annotation", id)), Sense::click_and_drag()), &format!("Annotation {id}"));
        events.extend(response.dragged().then(|| Event::Dragged(id.clone())));
        events.extend(response.clicked().then(|| Event::Clicked(id.clone())));
        let corner = Rect::from_center_size(rect.max - Vec2::splat(6.0), Vec2::splat(18.0));
        let corner = named(ui.interact(corner, Id::new(("corner", id)), Sense::drag()), &format!("Corner of {id}"))
            .on_hover_cursor(CursorIcon::ResizeNwSe);
        if let Some(pointer) = corner.interact_pointer_pos().filter(|_| corner.dragged_by(PointerButton::Primary)) {
            let size = (camera.to_canvas(pointer + Vec2::splat(6.0)) - place.min).max(LEAST);
            resized = Some(layout::annotating(id, annotation, Rect::from_min_size(place.min, size)));
        }
        paint(ui.painter(), annotation, (rect, camera.zoom), tint(document, id), session.selection.contains(id));
    }
    (events, resized)
}

/// A frame takes the colour of the wire that its last node gives.
fn tint(document: &Document, id: &str) -> egui::Color32 {
    let within = layout::rect(document, id);
    let held = document
        .nodes()
        .keys()
        .map(|node| (layout::corner(document, node), node))
        .filter(|(corner, _)| within.contains(*corner));
    let last = held.max_by(|a, b| a.0.x.total_cmp(&b.0.x));
    last.and_then(|(_, node)| document.output_type(node)).map_or(theme::FAINT, theme::wire_color)
}

fn paint(
    painter: &Painter,
    annotation: &Annotation,
    (rect, zoom): (Rect, f32),
    tint: egui::Color32,
    is_selected: bool,
) {
    let (fill, ink) =
        if annotation.is_frame { (tint.gamma_multiply(0.05), tint) } else { (theme::NOTE_PAPER, theme::NOTE) };
    let outline = if is_selected { (1.8, theme::ACCENT) } else { (1.0, ink.gamma_multiply(0.4)) };
    painter.rect(rect, 10.0 * zoom, fill, outline);
    for reach in [7.0, 12.0].map(|reach| reach * zoom.min(1.0)) {
        painter.line_segment(
            [rect.max - vec2(reach + 3.0, 3.0), rect.max - vec2(3.0, reach + 3.0)],
            (1.0, ink.gamma_multiply(0.5)),
        );
    }
    if annotation.is_frame {
        // From far off the title stays readable, and stands above its frame.
        let (size, foot) =
            ((18.0 * zoom).max(13.0).round(), rect.left_top() + vec2(16.0, layout::FRAME_TITLE - 6.0) * zoom);
        painter.with_clip_rect(rect.expand2(vec2(0.0, 20.0))).text(
            foot,
            Align2::LEFT_BOTTOM,
            &annotation.text,
            FontId::proportional(size),
            ink,
        );
    } else if zoom > 0.3 {
        let within = rect.shrink(12.0 * zoom);
        let galley =
            painter.layout(annotation.text.clone(), FontId::proportional((14.0 * zoom).round()), ink, within.width());
        painter.with_clip_rect(within.expand(2.0)).galley(within.min, galley, ink);
    }
}
