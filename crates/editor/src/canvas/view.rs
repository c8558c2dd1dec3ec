//! Mirrors the document into egui_node_graph2's graph, and draws its nodes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::sync::Arc;

use egui::layers::ShapeIdx;
use egui::{
    Align2, Color32, CursorIcon, FontId, Id, PointerButton, Pos2, Rect, Rounding, Sense, Shadow, Shape, Ui, UiBuilder,
    Vec2, vec2,
};
use egui_node_graph2::{AnyParameterId, GraphNodeWidget, InputParamKind, NodeId, NodeResponse, PanZoom};
use spinney_graph::{Document, History};

use super::camera::Camera;
use super::card::{self, Card, Cards, Changed, Pin, Zoom};
use super::layout;
use super::wiring::{End, LooseWire};
use crate::live::Reports;
use crate::theme;
use crate::widgets::{Change, named};

/// Below this zoom the library's rows stop shrinking, so nodes are drawn as plain boxes.
const PLAIN_BELOW: f32 = 0.5;

/// What the user did to a node.
pub enum Event {
    Clicked(String),
    Dragged(String),
    PinDragged(LooseWire),
    Changed(String, Change),
}

/// Where a node came out on screen.
pub struct DrawnNode {
    pub rect: Rect,
    pub output: Pos2,
    /// Each visible pin, with a place for each of its wires and perhaps one more.
    inputs: Vec<(String, Vec<Pos2>)>,
    has_output_pin: bool,
    /// Later nodes cover earlier ones.
    layer: usize,
}

impl DrawnNode {
    /// Where the `index`th wire into `pin` ends.
    pub fn hook(&self, pin: &str, index: usize) -> Pos2 {
        let hooks = self.inputs.iter().find(|(key, _)| key == pin);
        hooks.and_then(|(_, hooks)| hooks.get(index)).copied().unwrap_or(self.rect.left_center())
    }
}

#[derive(Default)]
pub struct Drawn {
    pub nodes: BTreeMap<String, DrawnNode>,
}

impl Drawn {
    /// Every visible pin.
    pub fn pins(&self) -> impl Iterator<Item = (End, Pos2)> {
        self.nodes.iter().flat_map(|(id, node)| {
            let inputs = node
                .inputs
                .iter()
                .flat_map(move |(pin, hooks)| hooks.iter().map(move |&at| (End::Input(id.clone(), pin.clone()), at)));
            inputs.chain(node.has_output_pin.then(|| (End::Output(id.clone()), node.output)))
        })
    }

    pub fn node_at(&self, point: Pos2) -> Option<&str> {
        self.nodes
            .iter()
            .filter(|(_, node)| node.rect.contains(point))
            .max_by_key(|(_, node)| node.layer)
            .map(|(id, _)| id.as_str())
    }
}

#[derive(Default)]
pub struct View {
    /// Rebuilt in the document's order, so that a node keeps its library id through a drag.
    cards: Cards,
    mirrored: Option<(u64, Arc<Reports>)>,
}

impl View {
    /// Catches up with the document, and gives the ids of the nodes that are new to it.
    pub fn follow(&mut self, history: &History, reports: &Arc<Reports>) -> Vec<String> {
        if self
            .mirrored
            .as_ref()
            .is_some_and(|(revision, known)| *revision == history.revision() && Arc::ptr_eq(known, reports))
        {
            return Vec::new();
        }
        let (document, mut cards) = (history.document(), Cards::new());
        let (mut outputs, mut wires) = (HashMap::new(), Vec::new());
        for (id, node) in document.nodes() {
            let card = Card::new(document, id, reports.get(id).cloned());
            let output = card.output;
            let card = cards.add_node(String::new(), card, |_, _| ());
            for row in card::rows(document, id) {
                // The library would draw a wide pin's name in a style of its own.
                let label = if row.many { String::new() } else { theme::label(&row.key) };
                let sources = node.sources(&row.key);
                let kind =
                    if row.pin.is_some() { InputParamKind::ConnectionOrConstant } else { InputParamKind::ConstantOnly };
                let (pin, most) = (row.pin.unwrap_or(Pin(None)), NonZeroU32::new(1).filter(|_| !row.many));
                wires.push((cards.add_wide_input_param(card, label, pin, row, kind, most, true), sources));
            }
            outputs.extend(output.map(|pin| (id, cards.add_output_param(card, String::new(), pin))));
        }
        for (input, sources) in wires {
            cards.connections.insert(input, sources.iter().filter_map(|source| outputs.get(source).copied()).collect());
        }
        let known: BTreeSet<&String> = self.cards.nodes.values().map(|card| &card.user_data.id).collect();
        let added = document.nodes().keys().filter(|id| !known.contains(id)).cloned().collect();
        (self.cards, self.mirrored) = (cards, Some((history.revision(), reports.clone())));
        added
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        camera: &Camera,
        document: &Document,
        selection: &BTreeSet<String>,
    ) -> (Drawn, Vec<Event>) {
        let mut pan_zoom = PanZoom { zoom: camera.zoom, ..PanZoom::default() };
        pan_zoom.zoom(camera.screen, ui.style(), 1.0);
        let mut ui = ui.new_child(UiBuilder::new().style(pan_zoom.zoomed_style.clone()));
        ui.spacing_mut().item_spacing = Vec2::ZERO;

        let mut order: Vec<NodeId> = self.cards.iter_nodes().collect();
        order.sort_by_key(|&card| selection.contains(&self.cards[card].user_data.id));
        let (mut drawn, mut events) = (Drawn::default(), Vec::new());
        for (layer, card) in order.into_iter().enumerate() {
            let id = self.cards[card].user_data.id.clone();
            let on_canvas = layout::rect(document, &id);
            let rect = Rect::from_min_size(camera.to_screen(on_canvas.min).round(), on_canvas.size() * camera.zoom);
            let has_output_pin = self.cards[card].user_data.output.is_some();
            let mut node = DrawnNode { rect, output: rect.right_center(), inputs: Vec::new(), has_output_pin, layer };
            // An error's text makes a node taller than its layout says.
            if rect.expand2(vec2(20.0, 200.0)).intersects(camera.screen) {
                let selected = selection.contains(&id);
                if camera.zoom < PLAIN_BELOW {
                    events.extend(plain_box(&ui, &self.cards[card].user_data, rect, selected));
                } else {
                    events.extend(self.full_node(&mut ui, &pan_zoom, card, selected, &mut node));
                }
                events.extend(grab_pins(&ui, document, &id, &node, camera.zoom).map(Event::PinDragged));
            }
            drawn.nodes.insert(id, node);
        }
        (drawn, events)
    }

    fn full_node(
        &mut self,
        ui: &mut Ui,
        pan_zoom: &PanZoom,
        card: NodeId,
        selected: bool,
        node: &mut DrawnNode,
    ) -> Vec<Event> {
        let (mut ports, mut hooks, mut rects) = Default::default();
        let before = ui.painter().add(Shape::Noop);
        let widget = GraphNodeWidget {
            position: &mut node.rect.min,
            graph: &mut self.cards,
            port_locations: &mut ports,
            conn_locations: &mut hooks,
            node_rects: &mut rects,
            node_id: card,
            ongoing_drag: None,
            selected: false,
            pan: Vec2::ZERO,
        };
        let responses = widget.show(pan_zoom, ui, &mut Zoom(pan_zoom.zoom));
        let (shown, zoom) = (&self.cards[card], pan_zoom.zoom);
        // The library's rectangle hangs below its contents by half a title, less its rounding.
        node.rect = rects[&card].with_max_y(rects[&card].bottom() - (card::HEADER + 5.0) * zoom / 2.0 + 4.0 * zoom);
        let port = |id: AnyParameterId| ports.get(&id).cloned();
        node.inputs = shown
            .input_ids()
            .filter_map(|input| Some((self.cards[input].value.key.clone(), port(input.into())?)))
            .collect();
        node.output = shown.output_ids().find_map(|output| port(output.into())).map_or(node.output, |places| places[0]);
        // The library's own colours are fixed. Its first two shapes are the outline and the body.
        ui.painter()
            .set(ShapeIdx(before.0 + 2), body(&shown.user_data, node.rect, card::HEADER * zoom, zoom, selected));

        let id = &shown.user_data.id;
        named(
            ui.interact(
                node.rect.with_max_y(node.rect.top() + card::HEADER * zoom),
                Id::new(("title", id)),
                Sense::hover(),
            ),
            &format!("Node {id}"),
        );
        let event = |response| match response {
            NodeResponse::SelectNode(_) => Some(Event::Clicked(id.clone())),
            NodeResponse::MoveNode { .. } => Some(Event::Dragged(id.clone())),
            NodeResponse::User(Changed(target, change)) => Some(Event::Changed(target, change)),
            _ => None,
        };
        responses.into_iter().filter_map(event).collect()
    }
}

fn body(card: &Card, rect: Rect, header: f32, zoom: f32, selected: bool) -> Shape {
    let radius = 8.0 * zoom;
    let shadow =
        Shadow { offset: vec2(0.0, 4.0 * zoom), blur: 16.0 * zoom, spread: 0.0, color: Color32::from_black_alpha(90) };
    let outline = if selected { (1.8, theme::ACCENT) } else { (1.0, theme::LINE) };
    Shape::Vec(vec![
        shadow.as_shape(rect, radius).into(),
        Shape::rect_filled(rect, radius, theme::RAISED),
        Shape::rect_filled(
            rect.with_max_y(rect.top() + header),
            Rounding { nw: radius, ne: radius, ..Rounding::ZERO },
            card.color(),
        ),
        Shape::rect_stroke(rect, radius, outline),
    ])
}

fn plain_box(ui: &Ui, card: &Card, rect: Rect, selected: bool) -> Option<Event> {
    let (zoom, header) = (rect.width() / card::WIDTH, rect.with_max_y(rect.top() + (rect.height() * 0.8).min(20.0)));
    ui.painter().add(body(card, rect, header.height(), zoom, selected));
    if zoom > 0.14 {
        ui.painter().with_clip_rect(header.shrink(2.0)).text(
            header.left_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            &card.title,
            FontId::proportional((44.0 * zoom).clamp(8.0, 12.0).round()),
            theme::BRIGHT,
        );
    }
    let response =
        named(ui.interact(rect, Id::new(("box", &card.id)), Sense::click_and_drag()), &format!("Node {}", card.id));
    let dragged = response.dragged().then(|| Event::Dragged(card.id.clone()));
    dragged.or(response.clicked().then(|| Event::Clicked(card.id.clone())))
}

/// Gives pins a larger grip than the library's, and names them. Gives the wire that is being picked up.
fn grab_pins(ui: &Ui, document: &Document, id: &str, node: &DrawnNode, zoom: f32) -> Option<LooseWire> {
    let grabbed = |name: String, at: Pos2, height: f32| {
        let response =
            ui.interact(Rect::from_center_size(at, vec2(22.0, height) * zoom), Id::new(("pin", &name)), Sense::drag());
        named(response, &name).on_hover_cursor(CursorIcon::Crosshair).drag_started_by(PointerButton::Primary)
    };
    let mut loose = None;
    if node.has_output_pin && grabbed(format!("Pin {id}.out"), node.output, 24.0) {
        loose = Some(LooseWire { fixed: End::Output(id.into()), pulled_from: None });
    }
    for (pin, hooks) in &node.inputs {
        for (index, &at) in hooks.iter().enumerate() {
            let name = if index + 1 == hooks.len() {
                format!("Pin {id}.{pin}")
            } else {
                format!("Pin {id}.{pin} {}", index + 1)
            };
            if grabbed(name, at, if hooks.len() == 1 { 24.0 } else { 10.0 }) {
                loose = Some(match document.nodes()[id].sources(pin).get(index) {
                    Some(source) => {
                        LooseWire { fixed: End::Output(source.clone()), pulled_from: Some((id.into(), pin.clone())) }
                    }
                    None => LooseWire { fixed: End::Input(id.into(), pin.clone()), pulled_from: None },
                });
            }
        }
    }
    loose
}
