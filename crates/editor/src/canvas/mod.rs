//! The node canvas: a view of the document that emits edits. Only this module knows egui_node_graph2.

mod adding;
mod camera;
mod card;
mod layout;
mod popup;
mod view;
mod wiring;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, Key, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui, Vec2, vec2};
use spinney_graph::{Document, Edit, Position};

pub use adding::exposing;
pub use card::{described, title};
pub use layout::placed;

use crate::live::Reports;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, Change};
use camera::Camera;
use popup::{Popup, Verdict};
use view::{Drawn, Event, View};
use wiring::{Dropped, LooseWire};

/// What the primary button is doing.
#[derive(Default)]
enum Gesture {
    #[default]
    None,
    /// Where the pointer and each moving node began, on the canvas.
    Moving(Pos2, Vec<(String, Position)>),
    /// Where the box began, and what was selected before.
    Boxing(Pos2, BTreeSet<String>),
    Wiring(LooseWire),
}

#[derive(Default)]
pub struct Canvas {
    camera: Camera,
    view: View,
    gesture: Gesture,
    popup: Option<Popup>,
}

impl Canvas {
    pub fn zoom(&self) -> f32 {
        self.camera.zoom
    }

    pub fn is_searching(&self) -> bool {
        self.popup.is_some()
    }

    pub fn frame_all(&mut self) {
        self.camera = Camera::overview();
    }

    /// Opens the node search at the pointer, or in the middle if the pointer is elsewhere.
    pub fn search_at(&mut self, pointer: Option<Pos2>) {
        let at = pointer
            .filter(|&at| self.camera.screen.contains(at))
            .unwrap_or(self.camera.screen.center() - vec2(100.0, 120.0));
        self.popup = Some(Popup::search(at, self.camera.to_canvas(at), None));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, reports: &Arc<Reports>) {
        let (id, rect) = ui.allocate_space(ui.available_size());
        // Short of the panels' dividers, which would otherwise be hard to grab.
        let background = widgets::named(
            ui.interact(Rect::from_min_max(rect.min, rect.max - Vec2::splat(4.0)), id, Sense::click_and_drag()),
            "Canvas",
        );
        ui.set_clip_rect(rect);
        self.camera.occupy(rect, || layout::extent(session.document()));
        if self.popup.is_none() {
            self.camera.steer(ui, background.contains_pointer());
        }
        self.camera.paint_dots(ui.painter());
        if session.document().nodes().is_empty() && self.popup.is_none() {
            let hint = "Right-click or press Shift+A to add a node.\nA trunk is a good start.";
            let mut job = egui::text::LayoutJob::simple(
                hint.into(),
                egui::FontId::proportional(15.0),
                theme::FAINT,
                f32::INFINITY,
            );
            job.halign = egui::Align::Center;
            ui.painter().galley(
                Align2::CENTER_CENTER.pos_in_rect(&background.rect) - vec2(0.0, 20.0),
                ui.fonts(|fonts| fonts.layout_job(job)),
                theme::FAINT,
            );
        }

        // Wires go under the nodes, but only the nodes know where their pins are.
        let wires = ui.painter().add(Shape::Noop);
        let document = session.document().clone();
        if let [added] = &self.view.follow(session.history(), reports)[..] {
            self.camera.reveal(layout::rect(&document, added));
        }
        let (drawn, events) = self.view.show(ui, &self.camera, &document, &session.selection);
        let loose = if let Gesture::Wiring(loose) = &self.gesture { Some(loose) } else { None };
        ui.painter().set(wires, wiring::wires(&document, &drawn, &self.camera, loose));

        events.into_iter().for_each(|event| self.node_event(ui, session, event));
        self.background_event(ui, session, &background);
        self.continue_gesture(ui, session, &document, &drawn);
        match self.popup.as_mut().map(|popup| popup.show(ui.ctx(), &document)) {
            Some(Verdict::Chosen(edits, added)) => {
                if let (true, Some(id)) = (session.try_apply(edits), added) {
                    session.select_only(&id);
                }
                self.popup = None;
            }
            Some(Verdict::Dismissed) => self.popup = None,
            Some(Verdict::Open) | None => {}
        }
    }

    fn node_event(&mut self, ui: &Ui, session: &mut Session, event: Event) {
        let (modifiers, press) =
            ui.input(|input| (input.modifiers, input.pointer.press_origin().filter(|_| input.pointer.primary_down())));
        let adding = modifiers.shift || modifiers.command;
        match event {
            Event::Clicked(id) if !adding => session.select_only(&id),
            Event::Clicked(id) => session.selection = &session.selection ^ &BTreeSet::from([id]),
            Event::Dragged(id) => {
                if let (Gesture::None, Some(press), false) = (&self.gesture, press, modifiers.alt) {
                    if !session.selection.contains(&id) && !adding {
                        session.selection.clear();
                    }
                    session.selection.insert(id);
                    let start = |id: &String| Some((id.clone(), session.document().position(id)?));
                    self.gesture = Gesture::Moving(
                        self.camera.to_canvas(press),
                        session.selection.iter().filter_map(start).collect(),
                    );
                }
            }
            Event::PinDragged(loose) => self.gesture = Gesture::Wiring(loose),
            Event::Changed(target, Change::Set(value)) => session.apply(session.document().assignment(&target, value)),
            Event::Changed(_, Change::Refused(why)) => session.refuse(&why),
            Event::Changed(_, Change::Browse) => {}
        }
    }

    fn background_event(&mut self, ui: &Ui, session: &mut Session, background: &Response) {
        let (modifiers, press, right_click) =
            ui.input(|input| (input.modifiers, input.pointer.press_origin(), input.pointer.secondary_clicked()));
        let boxing = background.drag_started_by(PointerButton::Primary) && !modifiers.alt;
        if (boxing || background.clicked()) && !modifiers.shift && !modifiers.command {
            session.selection.clear();
        }
        if let Some(press) = press.filter(|_| boxing) {
            self.gesture = Gesture::Boxing(self.camera.to_canvas(press), session.selection.clone());
        }
        if right_click && background.contains_pointer() {
            self.search_at(ui.ctx().pointer_interact_pos());
        }
    }

    fn continue_gesture(&mut self, ui: &Ui, session: &mut Session, document: &Document, drawn: &Drawn) {
        let (pointer, held, escaped) = ui
            .input(|input| (input.pointer.latest_pos(), input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        match (&self.gesture, pointer) {
            (Gesture::None, _) => return,
            (Gesture::Moving(start, nodes), Some(pointer)) => {
                let shift = if escaped { Vec2::ZERO } else { (self.camera.to_canvas(pointer) - *start).round() };
                let moved = |(id, [x, y]): &(String, Position)| Edit::Move {
                    id: id.clone(),
                    to: [x + shift.x as i32, y + shift.y as i32],
                };
                session.apply(nodes.iter().map(moved));
            }
            (Gesture::Boxing(start, before), Some(pointer)) => {
                let area = Rect::from_two_pos(self.camera.to_screen(*start), pointer);
                ui.painter().rect(
                    area,
                    3.0,
                    theme::ACCENT.gamma_multiply(0.07),
                    (1.0, theme::ACCENT.gamma_multiply(0.6)),
                );
                let caught = drawn.nodes.iter().filter(|(_, node)| node.rect.intersects(area)).map(|(id, _)| id);
                session.selection = before.iter().chain(caught).cloned().collect();
            }
            (Gesture::Wiring(loose), Some(pointer)) if held => loose.paint(ui, document, drawn, &self.camera, pointer),
            (Gesture::Wiring(loose), Some(pointer)) if self.camera.screen.contains(pointer) => {
                match loose.drop_at(document, drawn, pointer) {
                    Dropped::Edits(edits) => session.apply(edits),
                    Dropped::Refused(why) => session.refuse(&why),
                    Dropped::Choose(choices) => self.popup = Some(Popup::choices(pointer, choices)),
                    Dropped::Search(end) => {
                        self.popup = Some(Popup::search(pointer, self.camera.to_canvas(pointer), Some(end)))
                    }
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
