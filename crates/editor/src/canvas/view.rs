//! Mirrors the document into egui_node_graph2's graph, and draws its nodes.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;

use egui::layers::ShapeIdx;
use egui::{
    Align2, Color32, CursorIcon, FontId, Id, PointerButton, Pos2, Rect, Rounding, Sense, Shadow, Shape, Ui, UiBuilder,
    Vec2, vec2,
};
use egui_node_graph2::{AnyParameterId, GraphNodeWidget, InputParamKind, NodeId, NodeResponse, PanZoom};
use spinney_graph::Document;

use super::camera::Camera;
use super::card::{Card, Cards, Changed, State, Zoom};
use crate::layout::face::{self, Pin};
use crate::layout::{self, End};
use crate::live::Live;
use crate::session::Session;
use crate::widgets::{Change, named, paint_picture};
use crate::{theme, words};

/// Below this zoom the library's rows stop shrinking, so nodes are drawn as plain boxes.
const PLAIN_BELOW: f32 = 0.5;

/// What the user did to a node.
pub enum Event {
    Clicked(String),
    Dragged(String),
    /// With the input that the wire was pulled out of.
    PinDragged(End, Option<(String, String)>),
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
    mirrored: Option<Document>,
}

impl View {
    /// Catches up with the document.
    pub fn follow(&mut self, document: &Document) {
        if self.mirrored.as_ref().is_some_and(|mirrored| mirrored.grows_like(document)) {
            return;
        }
        let mut cards = Cards::new();
        let (mut outputs, mut wires) = (HashMap::new(), Vec::new());
        for (id, node) in document.nodes() {
            let rows = face::rows(document, id);
            let card = Card::new(document, id, &rows);
            let output = card.output;
            let card = cards.add_node(String::new(), card, |_, _| ());
            for row in rows {
                // The library would draw a wide pin's name in a style of its own.
                let label = if row.many.is_some() { String::new() } else { words::label(&row.key) };
                let sources = node.sources(&row.key);
                let kind =
                    if row.pin.is_some() { InputParamKind::ConnectionOrConstant } else { InputParamKind::ConstantOnly };
                let (pin, most) = (row.pin.unwrap_or(Pin(None)), NonZeroU32::new(1).filter(|_| row.many.is_none()));
                wires.push((cards.add_wide_input_param(card, label, pin, row, kind, most, true), sources));
            }
            outputs.extend(output.map(|pin| (id, cards.add_output_param(card, String::new(), pin))));
        }
        for (input, sources) in wires {
            cards.connections.insert(input, sources.iter().filter_map(|source| outputs.get(source).copied()).collect());
        }
        (self.cards, self.mirrored) = (cards, Some(document.clone()));
    }

    pub fn show(&mut self, ui: &mut Ui, camera: &Camera, session: &Session, live: &Live) -> (Drawn, Vec<Event>) {
        let (document, selection) = (session.document(), &session.selection);
        let mut pan_zoom = PanZoom { zoom: camera.zoom, ..PanZoom::default() };
        pan_zoom.zoom(camera.screen, ui.style(), 1.0);
        let mut ui = ui.new_child(UiBuilder::new().style(pan_zoom.zoomed_style.clone()));
        ui.spacing_mut().item_spacing = Vec2::ZERO;

        let mut order: Vec<NodeId> = self.cards.iter_nodes().collect();
        order.sort_by_key(|&card| selection.contains(&self.cards[card].user_data.id));
        let (mut drawn, mut events) = (Drawn::default(), Vec::new());
        for (layer, card) in order.into_iter().enumerate() {
            let id = self.cards[card].user_data.id.clone();
            let size = vec2(face::WIDTH, self.cards[card].user_data.height) * camera.zoom;
            let rect = Rect::from_min_size(camera.to_screen(layout::corner(document, &id)).round(), size);
            let has_output_pin = self.cards[card].user_data.output.is_some();
            let mut node = DrawnNode { rect, output: rect.right_center(), inputs: Vec::new(), has_output_pin, layer };
            // An error's text makes a node taller than its layout says.
            if rect.expand2(vec2(20.0, 200.0)).intersects(camera.screen) {
                let selected = selection.contains(&id);
                let (report, thumbnail) = (live.reports.get(&id).cloned(), live.thumbnails.get(&id).cloned());
                self.cards[card].user_data.state =
                    State { report, thumbnail, is_previewed: session.previewed.as_ref() == Some(&id) };
                ui.set_opacity(if self.cards[card].user_data.is_muted { 0.55 } else { 1.0 });
                if camera.zoom < PLAIN_BELOW {
                    events.extend(plain_box(&ui, &self.cards[card].user_data, rect, selected));
                } else {
                    events.extend(self.full_node(&mut ui, &pan_zoom, card, selected, &mut node));
                }
                events.extend(grab_pins(&ui, document, &id, &node, camera.zoom));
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
        node.rect = rects[&card].with_max_y(rects[&card].bottom() - (face::HEADER + 5.0) * zoom / 2.0 + 4.0 * zoom);
        let port = |id: AnyParameterId| ports.get(&id).cloned();
        node.inputs = shown
            .input_ids()
            .filter_map(|input| Some((self.cards[input].value.key.clone(), port(input.into())?)))
            .collect();
        node.output = shown.output_ids().find_map(|output| port(output.into())).map_or(node.output, |places| places[0]);
        // The library's own colours are fixed. Its first two shapes are the outline and the body.
        ui.painter()
            .set(ShapeIdx(before.0 + 2), body(&shown.user_data, node.rect, face::HEADER * zoom, zoom, selected));

        let id = &shown.user_data.id;
        let title = node.rect.with_max_y(node.rect.top() + face::HEADER * zoom);
        let title = named(ui.interact(title, Id::new(("title", id)), Sense::hover()), &format!("Node {id}"));
        // egui would keep the help up over a list that has opened at the pointer.
        title.contains_pointer().then(|| title.on_hover_text(words::sentence(shown.user_data.help)));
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
    let outline = match (selected, card.state.is_previewed) {
        (_, true) => (2.2, theme::SUN),
        (true, _) => (1.8, theme::ACCENT),
        _ => (1.0, theme::LINE),
    };
    Shape::Vec(vec![
        // Too small to see, and there may be hundreds.
        if zoom < PLAIN_BELOW { Shape::Noop } else { shadow.as_shape(rect, radius).into() },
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
    let (zoom, header) = (rect.width() / face::WIDTH, rect.with_max_y(rect.top() + (rect.height() * 0.8).min(20.0)));
    ui.painter().add(body(card, rect, header.height(), zoom, selected));
    card.state
        .thumbnail
        .iter()
        .for_each(|picture| paint_picture(ui, rect.with_min_y(header.bottom()).shrink(8.0 * zoom), picture, 0.0));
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
    let response = response.on_hover_ui(|ui| _ = ui.label(format!("{}\n{}", card.title, words::sentence(card.help))));
    let dragged = response.dragged().then(|| Event::Dragged(card.id.clone()));
    dragged.or(response.clicked().then(|| Event::Clicked(card.id.clone())))
}

/// Gives pins a larger grip than the library's, and names them. Gives the wire that is being picked up.
fn grab_pins(ui: &Ui, document: &Document, id: &str, node: &DrawnNode, zoom: f32) -> Option<Event> {
    let grabbed = |name: String, at: Pos2, height: f32| {
        let response =
            ui.interact(Rect::from_center_size(at, vec2(22.0, height) * zoom), Id::new(("pin", &name)), Sense::drag());
        named(response, &name).on_hover_cursor(CursorIcon::Crosshair).drag_started_by(PointerButton::Primary)
    };
    let mut loose = None;
    if node.has_output_pin && grabbed(format!("Pin {id}.out"), node.output, 24.0) {
        loose = Some(Event::PinDragged(End::Output(id.into()), None));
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
                    Some(source) => Event::PinDragged(End::Output(source.clone()), Some((id.into(), pin.clone()))),
                    None => Event::PinDragged(End::Input(id.into(), pin.clone()), None),
                });
            }
        }
    }
    loose
}
