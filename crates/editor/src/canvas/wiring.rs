//! Wires: how they look, and what dropping one does.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Id, Pos2, Rect, RichText, Stroke, Ui, vec2};
use spinney_graph::{Document, Edit};

use super::camera::Camera;
use super::view::Drawn;
use crate::action::Action;
use crate::layout::End;
use crate::theme;
use crate::widgets::Entry;
use crate::words::{self, sentence};

/// How near to a pin, on screen, a wire snaps to it.
const SNAP: f32 = 16.0;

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
    Choose(Vec<Entry<Action>>),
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

fn curve(from: Pos2, to: Pos2, color: Color32, zoom: f32) -> CubicBezierShape {
    let (across, down) = ((to.x - from.x).abs(), (to.y - from.y).abs());
    let reach = vec2((across / 2.0).max((down / 3.0).min(70.0 * zoom)).min(160.0 * zoom), 0.0);
    let stroke = Stroke::new((2.4 * zoom).max(1.2), color);
    CubicBezierShape::from_points_stroke([from, from + reach, to - reach, to], false, Color32::TRANSPARENT, stroke)
}

/// A wire as it lies on screen.
pub struct Wire<'a> {
    pub from: &'a str,
    /// The node and its pin.
    pub to: (&'a str, &'a str),
    pub curve: CubicBezierShape,
}

/// Every wire that may be on screen.
pub fn wires<'a>(document: &'a Document, drawn: &Drawn, camera: &Camera) -> Vec<Wire<'a>> {
    let mut wires = Vec::new();
    for (to, node) in document.nodes() {
        for (pin, sources) in &node.wires {
            for (hook, from) in sources.iter().enumerate() {
                let (start, end) = (drawn.nodes[from].output, drawn.nodes[to].hook(pin, hook));
                if Rect::from_two_pos(start, end).expand(100.0).intersects(camera.screen) {
                    let is_unused = document
                        .declaration(to)
                        .and_then(|kind| kind.param(pin).ok())
                        .is_some_and(|param| !node.uses(param));
                    let is_faint = is_unused || document.unmuted(from).is_none();
                    let color =
                        color(document, &End::Output(from.clone())).gamma_multiply(if is_faint { 0.3 } else { 1.0 });
                    wires.push(Wire { from, to: (to, pin), curve: curve(start, end, color, camera.zoom) });
                }
            }
        }
    }
    wires
}

/// The wire that runs under the node `id`, if that has no readers and fits there; and the edits that put it in.
pub fn splice<'a>(
    document: &Document,
    wires: &'a [Wire<'a>],
    id: &str,
    node: Rect,
) -> Option<(&'a Wire<'a>, Vec<Edit>)> {
    document.readers(id).next().is_none().then_some(())?;
    let nearness = |wire: &Wire<'_>| {
        let under = (4..=28).map(|step| wire.curve.sample(step as f32 / 32.0)).filter(|&point| node.contains(point));
        under.map(|point| point.distance(node.center()) as u32).min()
    };
    let mut under =
        Vec::from_iter(wires.iter().filter(|wire| wire.to.0 != id).filter_map(|wire| Some((nearness(wire)?, wire))));
    under.sort_by_key(|(nearness, _)| *nearness);
    under.into_iter().find_map(|(_, wire)| Some((wire, document.splicing(id, wire.from, wire.to)?)))
}

impl LooseWire {
    pub fn is(&self, wire: &Wire<'_>) -> bool {
        self.fixed == End::Output(wire.from.into())
            && self.pulled_from.as_ref().is_some_and(|(to, pin)| (&**to, &**pin) == wire.to)
    }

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
                words::label(pin),
                wanted.wanted(),
                given.with_article()
            ));
        }
        let connect = Edit::Connect { from: from.clone(), to: to.clone(), pin: pin.clone() };
        let edits: Vec<Edit> = self.cut().into_iter().chain([connect]).collect();
        document
            .clone()
            .apply(edits.clone())
            .map(|()| edits)
            .map_err(|problem| words::titled(document, &problem.message))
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
                    help: words::help(&param.spec),
                    ..Entry::new(words::label(param.key), Action::Edits(edits))
                })
            });
        match entries.collect::<Result<Vec<_>, String>>() {
            Ok(entries) => match &entries[..] {
                [Entry { choice: Action::Edits(edits), .. }] => Dropped::Edits(edits.clone()),
                [] => {
                    let carried = given.map_or_else(|| "this wire".into(), |given| given.with_article());
                    Dropped::Refused(format!("nothing on `{}` takes {carried}", words::title(document, id)))
                }
                _ => Dropped::Choose(entries),
            },
            Err(why) => Dropped::Refused(why),
        }
    }
}
