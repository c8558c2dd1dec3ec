//! Wires: how they look, and what dropping one does.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Id, Pos2, Rect, RichText, Shape, Stroke, Ui, vec2};
use spinney_graph::{Document, Edit};

use super::camera::Camera;
use super::card;
use super::popup::Entry;
use super::view::Drawn;
use crate::session::sentence;
use crate::theme;

/// How near to a pin, on screen, a wire snaps to it.
const SNAP: f32 = 16.0;

/// A pin.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// The output of this node.
    Output(String),
    /// This node's pin of this name.
    Input(String, String),
}

/// A wire with one end in the user's hand. The document does not change until it is dropped.
#[derive(Clone, Debug)]
pub struct LooseWire {
    pub fixed: End,
    /// The input that it was pulled out of.
    pub pulled_from: Option<(String, String)>,
}

pub enum Dropped {
    Edits(Vec<Edit>),
    Refused(String),
    /// It fits several pins of the node that it fell on.
    Choose(Vec<Entry>),
    /// It fell on empty canvas.
    Search(End),
}

fn color(document: &Document, end: &End) -> Color32 {
    let wire = match end {
        End::Output(id) => document.output_type(id),
        End::Input(id, pin) => {
            document.declaration(id).and_then(|kind| kind.param(pin).ok()).map(|param| param.spec.kind.wire())
        }
    };
    wire.map_or(theme::FAINT, theme::wire_color)
}

fn curve(from: Pos2, to: Pos2, color: Color32, zoom: f32) -> Shape {
    let (across, down) = ((to.x - from.x).abs(), (to.y - from.y).abs());
    let reach = vec2((across / 2.0).max((down / 3.0).min(70.0 * zoom)).min(160.0 * zoom), 0.0);
    let stroke = Stroke::new((2.4 * zoom).max(1.2), color);
    CubicBezierShape::from_points_stroke([from, from + reach, to - reach, to], false, Color32::TRANSPARENT, stroke)
        .into()
}

/// Every wire that may be on screen, but for one that has been pulled loose.
pub fn wires(document: &Document, drawn: &Drawn, camera: &Camera, loose: Option<&LooseWire>) -> Shape {
    let pulled = loose.and_then(LooseWire::cut);
    let mut shapes = Vec::new();
    for (to, node) in document.nodes() {
        for (pin, sources) in &node.wires {
            for (hook, from) in sources.iter().enumerate() {
                let is_pulled = matches!(&pulled, Some(Edit::Disconnect { from: a, to: b, pin: c }) if (a, b, c) == (from, to, pin));
                let is_unused = document
                    .declaration(to)
                    .and_then(|kind| kind.param(pin).ok())
                    .is_some_and(|param| !node.uses(param));
                let (start, end) = (drawn.nodes[from].output, drawn.nodes[to].hook(pin, hook));
                if !is_pulled && Rect::from_two_pos(start, end).expand(100.0).intersects(camera.screen) {
                    let color = color(document, &End::Output(from.clone()));
                    shapes.push(curve(
                        start,
                        end,
                        color.gamma_multiply(if is_unused { 0.3 } else { 1.0 }),
                        camera.zoom,
                    ));
                }
            }
        }
    }
    Shape::Vec(shapes)
}

impl LooseWire {
    fn cut(&self) -> Option<Edit> {
        let (End::Output(from), (to, pin)) = (&self.fixed, self.pulled_from.clone()?) else { return None };
        Some(Edit::Disconnect { from: from.clone(), to, pin })
    }

    /// The edits that plug it into `end`, or why that cannot be.
    fn plugged(&self, document: &Document, end: &End) -> Result<Vec<Edit>, String> {
        let (from, to, pin) = match (&self.fixed, end) {
            (End::Output(from), End::Input(to, pin)) | (End::Input(to, pin), End::Output(from)) => (from, to, pin),
            _ => return Err("a wire runs from an output, on the right of a node, to an input, on the left".into()),
        };
        if self.pulled_from == Some((to.clone(), pin.clone())) {
            return Ok(Vec::new());
        }
        let wanted = document.declaration(to).and_then(|kind| kind.param(pin).ok()).map(|param| param.spec.kind.wire());
        // The validator would say the same, but by ids that the user has never seen.
        if let Some((given, wanted)) =
            document.output_type(from).zip(wanted).filter(|&(given, wanted)| !given.fits(wanted))
        {
            return Err(format!(
                "`{}` takes {}, and this wire carries {}",
                theme::label(pin),
                wanted.wanted(),
                given.with_article()
            ));
        }
        let connect = Edit::Connect { from: from.clone(), to: to.clone(), pin: pin.clone() };
        let edits: Vec<Edit> = self.cut().into_iter().chain([connect]).collect();
        let by_title = |message: String| {
            document
                .nodes()
                .keys()
                .filter(|id| card::is_generated(document, id))
                .fold(message, |text, id| text.replace(id, &card::title(document, id)))
        };
        document.clone().apply(edits.clone()).map(|()| edits).map_err(|problem| by_title(problem.message))
    }

    fn nearest_pin(&self, drawn: &Drawn, pointer: Pos2) -> Option<(End, Pos2)> {
        let near = drawn.pins().filter(|(end, at)| at.distance(pointer) < SNAP && *end != self.fixed);
        near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))
    }

    /// Draws it to the pointer. Over a pin that would refuse it, says why.
    pub fn paint(&self, ui: &Ui, document: &Document, drawn: &Drawn, camera: &Camera, pointer: Pos2) {
        let Some((_, fixed)) = drawn.pins().find(|(end, _)| *end == self.fixed) else { return };
        let (mut free, mut color) = (pointer, color(document, &self.fixed));
        match self.nearest_pin(drawn, pointer).map(|(end, at)| (self.plugged(document, &end), at)) {
            Some((Ok(_), at)) => free = at,
            Some((Err(why), _)) => {
                color = theme::ALERT_TEXT;
                egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), Id::new("refusal"), |ui| {
                    ui.label(RichText::new(sentence(&why)).color(color))
                });
            }
            None => {}
        }
        let (from, to) = if let End::Output(_) = self.fixed { (fixed, free) } else { (free, fixed) };
        ui.painter().add(curve(from, to, color, camera.zoom));
        ui.painter().circle_filled(free, 5.0 * camera.zoom, color);
    }

    pub fn drop_at(&self, document: &Document, drawn: &Drawn, pointer: Pos2) -> Dropped {
        let plug = |end: &End| self.plugged(document, end).map_or_else(Dropped::Refused, Dropped::Edits);
        if let Some((end, _)) = self.nearest_pin(drawn, pointer) {
            return plug(&end);
        }
        let (End::Output(own) | End::Input(own, _)) = &self.fixed;
        match (drawn.node_at(pointer), &self.fixed) {
            (None, fixed) => self.cut().map_or_else(|| Dropped::Search(fixed.clone()), |cut| Dropped::Edits(vec![cut])),
            (Some(id), _) if id == own => Dropped::Edits(Vec::new()),
            (Some(id), End::Input(..)) => plug(&End::Output(id.into())),
            (Some(id), End::Output(from)) => self.drop_on_body(document, from, id),
        }
    }

    /// Offers every parameter that the wire fits, shown on the node or not.
    fn drop_on_body(&self, document: &Document, from: &str, id: &str) -> Dropped {
        let (given, params) =
            (document.output_type(from), document.declaration(id).into_iter().flat_map(|kind| &kind.params));
        let params = params.filter(|param| !param.decides && document.nodes()[id].uses(param));
        let entries =
            params.filter(|param| given.is_none_or(|given| given.fits(param.spec.kind.wire()))).map(|param| {
                let edits = self.plugged(document, &End::Input(id.into(), param.key.into()))?;
                Ok(Entry {
                    label: theme::label(param.key),
                    help: param.spec.help.clone(),
                    kind: None,
                    edits,
                    adds: None,
                })
            });
        match entries.collect::<Result<Vec<Entry>, String>>() {
            Ok(entries) if entries.len() > 1 => Dropped::Choose(entries),
            Ok(mut entries) => entries.pop().map(|entry| Dropped::Edits(entry.edits)).unwrap_or_else(|| {
                let carried = given.map_or_else(|| "this wire".into(), |given| given.with_article());
                Dropped::Refused(format!("nothing on `{}` takes {carried}", card::title(document, id)))
            }),
            Err(why) => Dropped::Refused(why),
        }
    }
}
