//! A ramp of colours, with stops to drag along it.

use egui::{Color32, CursorIcon, Id, Mesh, PointerButton, Rect, Sense, Stroke, Ui, pos2, vec2};
use spinney_core::Color;

use super::named;
use crate::theme;

const STEPS: u32 = 64;

fn shown(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Draws it in `rect`, with a line where it is `read`. Gives the stop that was dragged, and its new place.
pub fn ramp(ui: &Ui, rect: Rect, names: &[String], stops: &[(f32, Color)], read: Option<f32>) -> Option<(usize, f32)> {
    let bar = rect.shrink2(vec2(9.0, 0.0)).with_max_y(rect.bottom() - 12.0);
    let (x_of, mut mesh) = (|share: f32| egui::lerp(bar.x_range(), share.clamp(0.0, 1.0)), Mesh::default());
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        [bar.top(), bar.bottom()]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(pos2(x_of(share), y), shown(Color::along(stops, share))));
        (2 * step..2 * step + 2)
            .filter(|_| step < STEPS)
            .for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    }
    ui.painter().add(mesh);
    read.into_iter()
        .for_each(|share| _ = ui.painter().vline(x_of(share), bar.y_range(), Stroke::new(1.5, theme::BRIGHT)));
    let mut dragged = None;
    for (index, (&(share, color), name)) in stops.iter().zip(names).enumerate() {
        let at = pos2(x_of(share), bar.bottom());
        let response =
            named(ui.interact(Rect::from_center_size(at, vec2(18.0, 22.0)), Id::new(name), Sense::drag()), name);
        let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().circle(
            at,
            7.5,
            shown(color),
            Stroke::new(2.0, if response.hovered() { theme::ACCENT } else { theme::BRIGHT }),
        );
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary)) {
            dragged = Some((index, (egui::remap_clamp(pointer.x, bar.x_range(), 0.0..=100.0)).round() / 100.0));
        }
    }
    dragged
}
