//! A curve that is shaped by its points: drag one, click to add one, double-click one to remove it.

use egui::emath::RectTransform;
use egui::{Align2, Id, PointerButton, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use spinney_core::Curve;

use super::{named, paint_text};
use crate::theme;

/// Draws `curve` in `rect`, from 0 up to at least `top`. Gives the changed curve.
pub fn curve(ui: &Ui, rect: Rect, name: &str, label: &str, curve: &Curve, top: f32) -> Option<Curve> {
    let mut points = if curve.is_empty() { vec![[0.0, 1.0], [1.0, 1.0]] } else { curve.points().to_vec() };
    let shown = points.iter().fold(Rect::from_min_max(Pos2::ZERO, pos2(1.0, top)), |shown, &point| {
        shown.union(Rect::from_pos(point.into()))
    });
    let handle = ui.spacing().interact_size.y / 6.0;
    let (caption, plot) = rect.shrink2(vec2(2.0 * handle, 0.0)).split_top_bottom_at_y(rect.top() + 5.0 * handle);
    let plot = plot.with_max_y(plot.bottom() - 2.0 * handle);
    let to_screen = RectTransform::from_to(shown, Rect::from_min_max(plot.left_bottom(), plot.right_top()));
    let from_screen = |at: Pos2| {
        let point = shown.clamp(to_screen.inverse() * at);
        [point.x, point.y].map(|coordinate| (coordinate * 100.0).round() / 100.0)
    };

    let (id, painter) = (Id::new(("curve", name)), ui.painter());
    let background = named(ui.interact(rect, id, Sense::click()), name);
    painter.rect_filled(rect, ui.visuals().widgets.inactive.rounding, theme::WELL);
    for level in [0.0, 1.0] {
        painter.hline(plot.x_range(), (to_screen * pos2(0.0, level)).y, Stroke::new(1.0, theme::RAISED));
    }
    paint_text(ui, caption, Align2::LEFT_CENTER, label, theme::FAINT);
    let pointed_at = ui.ctx().pointer_hover_pos().filter(|_| background.contains_pointer()).map(from_screen);
    paint_text(
        ui,
        caption,
        Align2::RIGHT_CENTER,
        &pointed_at.map_or_else(|| format!("0 to {}", shown.max.y), |[x, y]| format!("{x:.2}, {y:.2}")),
        theme::FAINT,
    );
    let along = (0..=48).map(|step| egui::lerp(shown.x_range(), step as f32 / 48.0));
    let color = if curve.is_empty() { theme::FAINT } else { theme::ACCENT };
    painter
        .add(Shape::line(along.map(|x| to_screen * pos2(x, curve.at(x))).collect(), Stroke::new(handle / 2.5, color)));

    let mut changed = false;
    for index in 0..points.len() {
        let at = to_screen * Pos2::from(points[index]);
        let response =
            ui.interact(Rect::from_center_size(at, vec2(4.0, 4.0) * handle), id.with(index), Sense::click_and_drag());
        painter.circle_filled(
            at,
            handle * 0.9,
            if response.hovered() || response.dragged() { theme::BRIGHT } else { color },
        );
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary)) {
            // Between its neighbours, so that it keeps its index through the drag.
            let ([x, y], neighbour) = (from_screen(pointer), |index: usize| points.get(index).map(|point| point[0]));
            points[index] =
                [x.max(neighbour(index.wrapping_sub(1)).unwrap_or(x)).min(neighbour(index + 1).unwrap_or(f32::MAX)), y];
            changed = true;
        } else if response.double_clicked() || response.secondary_clicked() {
            points.remove(index);
            return Some(if points.len() < 2 { Curve::default() } else { Curve::new(points) });
        }
    }
    let added = background.interact_pointer_pos().filter(|_| background.clicked()).map(from_screen);
    points.extend(added);
    (changed || added.is_some()).then(|| Curve::new(points))
}
