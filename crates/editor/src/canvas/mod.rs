//! The node canvas: a view of the document that emits edits. Only this module knows egui_node_graph2.

mod annotations;
mod camera;
mod card;
mod crumbs;
mod selection;
mod view;
mod wiring;

use std::collections::BTreeSet;

use egui::{Key, PointerButton, Pos2, Rect, Response, RichText, Sense, Shape, Ui, Vec2, vec2};
use spinney_graph::{Document, Edit};

use crate::action::Action;
use crate::command::Command;
use crate::layout::{self, Joint};
use crate::live::Live;
use crate::session::Session;
use crate::widgets::{self, Change, Chooser};
use crate::{palette, theme, words};
use camera::Camera;
use view::{Drawn, Event, View};
use wiring::{Dropped, LooseWire, Wire};

/// What the primary button is doing.
#[derive(Default)]
enum Gesture {
    #[default]
    None,
    /// Where the pointer and each moving thing began, on the canvas.
    Moving(Pos2, Vec<(String, Pos2)>),
    /// Where the box began, and what was selected before.
    Boxing(Pos2, BTreeSet<String>),
    Wiring(LooseWire),
}

#[derive(Default)]
pub struct Canvas {
    camera: Camera,
    /// Those of the graphs that have been stepped out of, outermost first.
    outer_cameras: Vec<Camera>,
    view: View,
    gesture: Gesture,
}

impl Canvas {
    pub fn zoom(&self) -> f32 {
        self.camera.zoom
    }

    pub fn frame_all(&mut self) {
        self.camera = Camera::overview();
    }

    pub fn reveal(&mut self, rect: Rect) {
        self.camera.reveal(rect);
    }

    /// The pointer, or the middle if the pointer is elsewhere.
    pub fn spot(&self, ctx: &egui::Context) -> Pos2 {
        let pointer = ctx.input(|input| input.pointer.latest_pos());
        pointer
            .filter(|&at| self.camera.screen.contains(at))
            .unwrap_or(self.camera.screen.center() - vec2(100.0, 120.0))
    }

    pub fn to_canvas(&self, on_screen: Pos2) -> Pos2 {
        self.camera.to_canvas(on_screen)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &Live) {
        crumbs::show(ui, session);
        self.follow_trail(session.trail().len());
        let (id, rect) = ui.allocate_space(ui.available_size());
        // Short of the panels' dividers, which would otherwise be hard to grab.
        let background =
            ui.interact(Rect::from_min_max(rect.min, rect.max - Vec2::splat(4.0)), id, Sense::click_and_drag());
        let (background, document) = (widgets::named(background, "Canvas"), session.document().clone());
        ui.set_clip_rect(rect);
        self.camera.occupy(rect, || {
            let all = layout::around(&document, document.ids())?;
            Some((
                all,
                layout::first_in_flow(&document).map_or(all.min, |id| layout::framing(layout::rect(&document, id)).min),
            ))
        });
        self.camera.steer(ui, background.contains_pointer());
        self.camera.paint_dots(ui.painter());
        if document.ids().next().is_none() {
            invite(ui, rect);
        }

        let (mut events, resized) = annotations::show(ui, &self.camera, session);
        // Wires go under the nodes, but only the nodes know where their pins are.
        let under = ui.painter().add(Shape::Noop);
        self.view.follow(&document);
        let (drawn, on_nodes) = self.view.show(ui, &self.camera, session, live);
        let mut wires = wiring::wires(&document, &drawn, &self.camera);
        wires.retain(|wire| !matches!(&self.gesture, Gesture::Wiring(loose) if loose.is(wire)));
        ui.painter().set(under, Shape::Vec(wires.iter().map(|wire| wire.curve.clone().into()).collect()));

        events.extend(on_nodes);
        events.into_iter().for_each(|event| self.node_event(ui, session, event));
        resized.map(|edit| session.apply([edit]));
        self.background_event(ui, session, &background, &drawn);
        self.continue_gesture(ui, session, &document, &drawn, &wires);
    }

    /// Each graph that is stepped into gets a camera of its own.
    fn follow_trail(&mut self, depth: usize) {
        while self.outer_cameras.len() < depth {
            self.outer_cameras.push(std::mem::take(&mut self.camera));
        }
        if let Some(camera) = self.outer_cameras.drain(depth..).next() {
            self.camera = camera;
        }
    }

    fn node_event(&mut self, ui: &Ui, session: &mut Session, event: Event) {
        let (modifiers, pointer) = ui.input(|input| (input.modifiers, input.pointer.clone()));
        let (adding, press) =
            (modifiers.shift || modifiers.command, pointer.press_origin().filter(|_| pointer.primary_down()));
        match event {
            Event::Clicked(id) if modifiers.shift && modifiers.command => {
                session.select_only(&id);
                session.toggle_preview();
            }
            Event::Clicked(id) if adding => {
                (session.selection, session.is_lit) = (&session.selection ^ &BTreeSet::from([id]), true)
            }
            Event::Clicked(id) => {
                if pointer.button_double_clicked(PointerButton::Primary) && session.selection.contains(&id) {
                    session.ask(Command::StepIn);
                }
                (session.selection, session.is_lit) = ([id].into(), true);
            }
            Event::Dragged(id) => {
                if let (Gesture::None, Some(press), false) = (&self.gesture, press, modifiers.alt) {
                    if !session.selection.contains(&id) && !adding {
                        session.selection.clear();
                    }
                    session.selection.insert(id);
                    let document = session.document();
                    let moving = layout::with_contents(document, &session.selection).into_iter();
                    self.gesture = Gesture::Moving(
                        self.camera.to_canvas(press),
                        moving.map(|id| (id.clone(), layout::corner(document, &id))).collect(),
                    );
                }
            }
            Event::PinDragged(fixed, pulled_from) => self.gesture = Gesture::Wiring(LooseWire { fixed, pulled_from }),
            Event::Changed(target, Change::Set(value)) => {
                _ = session.apply(session.document().assignment(&target, value))
            }
            Event::Changed(_, Change::Refused(why)) => session.refuse(&why),
            Event::Changed(target, Change::Browse) => session.actions.push(Action::Browse(target)),
        }
    }

    fn background_event(&mut self, ui: &Ui, session: &mut Session, background: &Response, drawn: &Drawn) {
        let (modifiers, pointer) = ui.input(|input| (input.modifiers, input.pointer.clone()));
        let boxing = background.drag_started_by(PointerButton::Primary) && !modifiers.alt;
        if (boxing || background.clicked()) && !modifiers.shift && !modifiers.command {
            session.selection.clear();
        }
        if let Some(press) = pointer.press_origin().filter(|_| boxing) {
            self.gesture = Gesture::Boxing(self.camera.to_canvas(press), session.selection.clone());
        }
        let Some(at) = pointer.interact_pos().filter(|_| pointer.secondary_clicked() && background.contains_pointer())
        else {
            return;
        };
        match drawn.node_at(at) {
            Some(id) => {
                if !session.selection.contains(id) {
                    session.select_only(id);
                }
                session.actions.push(Action::Choose(Box::new(Chooser::new(
                    at,
                    "With the selection…",
                    palette::on_selection(ui.ctx(), session),
                ))));
            }
            None => session.actions.push(Action::Search(at, Joint::Loose)),
        }
    }

    fn continue_gesture(
        &mut self,
        ui: &Ui,
        session: &mut Session,
        document: &Document,
        drawn: &Drawn,
        wires: &[Wire<'_>],
    ) {
        let (pointer, held, escaped) = ui
            .input(|input| (input.pointer.latest_pos(), input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        match (&self.gesture, pointer) {
            (Gesture::None, _) => return,
            (Gesture::Moving(start, moving), Some(pointer)) => {
                let shift = if escaped { Vec2::ZERO } else { self.camera.to_canvas(pointer) - *start };
                session.apply(
                    moving.iter().map(|(id, from)| Edit::Move { id: id.clone(), to: layout::position(*from + shift) }),
                );
                if let ([(id, _)], false) = (&moving[..], escaped) {
                    drop_on_wire(ui, session, id, (drawn, wires), held);
                }
            }
            (Gesture::Boxing(start, before), Some(pointer)) => {
                let area = Rect::from_two_pos(self.camera.to_screen(*start), pointer);
                ui.painter().rect(
                    area,
                    3.0,
                    theme::ACCENT.gamma_multiply(0.07),
                    (1.0, theme::ACCENT.gamma_multiply(0.6)),
                );
                let nodes = drawn.nodes.iter().filter(|(_, node)| node.rect.intersects(area)).map(|(id, _)| id);
                let on_canvas = Rect::from_two_pos(*start, self.camera.to_canvas(pointer));
                let annotations =
                    document.annotations().keys().filter(|id| on_canvas.contains_rect(layout::rect(document, id)));
                let caught = before.iter().chain(nodes).chain(annotations).filter(|id| session.document().has(id));
                (session.selection, session.is_lit) = (caught.cloned().collect(), !held);
            }
            (Gesture::Wiring(loose), Some(pointer)) if held => loose.paint(ui, document, drawn, &self.camera, pointer),
            (Gesture::Wiring(loose), Some(pointer)) if self.camera.screen.contains(pointer) => {
                match loose.drop_at(document, drawn, pointer) {
                    Dropped::Edits(edits) => _ = session.apply(edits),
                    Dropped::Refused(why) => session.refuse(&why),
                    Dropped::Choose(pins) => {
                        session.actions.push(Action::Choose(Box::new(Chooser::new(pointer, "Wire into…", pins))))
                    }
                    Dropped::Search(end) => session.actions.push(Action::Search(pointer, Joint::To(end))),
                }
            }
            _ => {}
        }
        if !held || escaped {
            self.gesture = Gesture::None;
            ui.ctx().request_repaint();
        }
    }
}

/// Lights the wire that a moving node would go into, and once that is let go puts it there.
fn drop_on_wire(ui: &Ui, session: &mut Session, id: &str, (drawn, wires): (&Drawn, &[Wire<'_>]), is_held: bool) {
    let document = session.document();
    let Some((wire, mut edits)) = drawn.nodes.get(id).and_then(|node| wiring::splice(document, wires, id, node.rect))
    else {
        return;
    };
    if is_held {
        ui.painter()
            .add(egui::epaint::CubicBezierShape { stroke: egui::Stroke::new(4.0, theme::BRIGHT).into(), ..wire.curve });
        return;
    }
    let (from, to, own) =
        (layout::rect(document, wire.from), layout::corner(document, wire.to.0), layout::rect(document, id));
    let own = own.translate(vec2((from.right() + layout::GAP.x - own.left()).max(0.0), 0.0));
    edits.push(Edit::Move { id: id.into(), to: layout::position(own.min) });
    if to.x > from.right() {
        edits.extend(layout::making_room(document, to.x, own.right() + layout::GAP.x - to.x, id));
    }
    session.apply_as(&format!("Insert {}", words::title(document, id)), edits);
}

fn invite(ui: &mut Ui, rect: Rect) {
    let [add, after, draw] =
        [Command::AddNode, Command::AddAfter, Command::DrawTool].map(|command| command.shortcut_text(ui.ctx()));
    let words = format!(
        "Right-click or press {add}, and add a trunk.\nThen press {after} to add each next node to it.\n\nOr press {draw} and draw a trunk in the viewport,\nor drop a graph, an image or a mesh here."
    );
    ui.new_child(egui::UiBuilder::new())
        .put(rect, egui::Label::new(RichText::new(words).size(15.0).color(theme::FAINT)).halign(egui::Align::Center));
}
