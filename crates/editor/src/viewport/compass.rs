//! The wind as an arrow to drag. Up is away from the camera.

use egui::{Align2, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use spinney_graph::{Document, Edit, Literal, WireType};

use crate::{theme, widgets};

const RADIUS: f32 = 44.0;
/// The metres a second at the rim.
const FULL_SPEED: f32 = 20.0;

/// A number of the wind node: its own, or the exposed parameter that is wired to it.
struct Dial {
    /// As `--set` names it.
    target: String,
    value: f32,
}

impl Dial {
    fn of(document: &Document, id: &str, key: &str) -> Option<Self> {
        let node = &document.nodes()[id];
        let (target, literal) = match node.sources(key).first() {
            None => (format!("{id}.{key}"), node.values.get(key)?),
            Some(source) => {
                let (_, name) = document.exposed_name(source)?;
                (name.into(), document.exposed().get(name)?.default.as_ref()?)
            }
        };
        if let Literal::Number(value) = literal { Some(Self { target, value: *value as f32 }) } else { None }
    }
}

/// The last wind node before the output.
fn wind_node(document: &Document) -> Option<&str> {
    let before = |id: &&str| {
        let pin = document.declaration(id)?.params.iter().find(|param| param.spec.kind.wire() == WireType::Scene)?;
        document.nodes()[*id].sources(pin.key).first().map(String::as_str)
    };
    std::iter::successors(document.output(), before).find(|id| document.nodes()[*id].kind == "wind")
}

/// Draws it in the corner of `within`, if the graph has a wind that can be set. A drag gives edits.
pub fn show(ui: &mut Ui, within: Rect, document: &Document, camera_azimuth: f32) -> Vec<Edit> {
    let dials =
        wind_node(document).and_then(|id| Dial::of(document, id, "direction").zip(Dial::of(document, id, "speed")));
    let Some((direction, speed)) = dials else { return Vec::new() };
    let centre = within.right_bottom() - vec2(RADIUS + 14.0, RADIUS + 36.0);
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS)), ui.id().with("wind"), Sense::drag());
    let response = widgets::named(response, "Wind compass").on_hover_cursor(egui::CursorIcon::Grab);
    let way = |degrees: f32| Vec2::angled((camera_azimuth - degrees).to_radians());
    let painter = ui.painter();
    painter.circle(
        centre,
        RADIUS,
        theme::VEIL,
        Stroke::new(1.0, if response.hovered() { theme::BRIGHT } else { theme::FAINT }),
    );
    painter.circle_stroke(centre, RADIUS / 2.0, Stroke::new(0.5, theme::FAINT));
    for (axis, degrees) in [("X", 0.0), ("Z", -90.0)] {
        painter.text(
            centre + way(degrees) * (RADIUS - 9.0),
            Align2::CENTER_CENTER,
            axis,
            egui::FontId::proportional(10.0),
            theme::FAINT,
        );
    }
    arrow(ui, centre, way(direction.value), RADIUS * (speed.value / FULL_SPEED).min(1.0));
    let label = Rect::from_center_size(centre + vec2(0.0, RADIUS + 14.0), vec2(2.0 * RADIUS, 20.0));
    painter.rect_filled(label, 6.0, theme::VEIL);
    ui.put(
        label,
        egui::Label::new(egui::RichText::new(format!("{:.1} m/s", speed.value)).size(12.0).color(theme::BRIGHT)),
    );

    let pointer = response.on_hover_text("Drag to set the wind's direction and speed").interact_pointer_pos();
    let Some(pull) = pointer.map(|at| at - centre) else { return Vec::new() };
    let degrees = f64::from(camera_azimuth - pull.angle().to_degrees()).round().rem_euclid(360.0);
    let tenths = f64::from(10.0 * FULL_SPEED * (pull.length() / RADIUS).min(1.5)).round();
    [(direction, degrees), (speed, tenths / 10.0)]
        .into_iter()
        .flat_map(|(dial, value)| document.assignment(&dial.target, value.into()))
        .collect()
}

fn arrow(ui: &Ui, from: Pos2, way: Vec2, length: f32) {
    let (tip, across) = (from + way * length, way.rot90() * 5.0);
    ui.painter().line_segment([from, tip], Stroke::new(2.5, theme::ACCENT));
    ui.painter().circle_filled(from, 2.5, theme::ACCENT);
    let head = vec![tip + way * 6.0, tip - way * 4.0 - across, tip - way * 4.0 + across];
    ui.painter().add(egui::Shape::convex_polygon(head, theme::ACCENT, Stroke::NONE));
}
