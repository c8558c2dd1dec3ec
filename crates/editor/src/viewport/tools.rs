//! Hands on the plant: picking its parts, and cutting, bending, stretching and drawing its stems.

use egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Response, Shape, Stroke, Ui};
use egui_phosphor::regular as icons;
use glam::{Quat, Vec3};
use spinney_core::Plant;
use spinney_core::plant::{Hit, Standing};
use spinney_graph::{Document, History, Mark};

use super::lens::Lens;
use super::marking::{self, Drawing, Keeper};
use crate::action::Action;
use crate::command::Command;
use crate::live::Live;
use crate::session::Session;
use crate::theme;

/// The points by which the pointer may miss a stem.
const REACH: f32 = 7.0;
/// Picking runs between two frames, so it is left out on plants of more triangles than this.
const MOST_TRIANGLES: f64 = 3e7;
/// A cut this near a stem's base takes it all, and a line from this near a trunk's foot redraws that.
const BASE: f32 = 0.06;
/// The points of the screen between those of a stored line, and the most that it has.
const LINE_STEP: f32 = 22.0;
const LINE_POINTS: f32 = 24.0;

/// Each tool's command, icon and use.
pub const TOOLS: [(Command, &str, &str); 5] = [
    (Command::SelectTool, icons::CURSOR, "Click a part of the plant to select the node that made it"),
    (Command::CutTool, icons::SCISSORS, "Click a stem to cut it there"),
    (Command::BendTool, icons::HAND_GRABBING, "Drag a stem to bend it"),
    (Command::StretchTool, icons::ARROWS_OUT_SIMPLE, "Drag along a stem to lengthen or shorten it"),
    (Command::DrawTool, icons::SCRIBBLE, "Draw a limb from a stem, or a trunk from the ground"),
];

/// A stem that is being pulled.
struct Grip {
    keeper: Keeper,
    stem: u64,
    at: f32,
    base: Vec3,
    held: Vec3,
    last: Option<Mark>,
}

#[derive(Default)]
enum Gesture {
    #[default]
    None,
    Pulling(Box<Grip>),
    Drawing(Vec<Pos2>),
}

pub struct Tools {
    pub tool: Command,
    gesture: Gesture,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Command::SelectTool, gesture: Gesture::None }
    }
}

fn stem_at(plant: &Plant, lens: Lens, at: Pos2) -> Option<Hit<'_>> {
    plant.stem_under(lens.ray(at), |far| REACH * lens.point_width(far))
}

impl Tools {
    /// Gives whether a tool has the primary button, so that the camera does not.
    pub fn work(&mut self, ui: &Ui, response: &Response, lens: Lens, live: &Live, session: &mut Session) -> bool {
        let plant = live.shown.plant.clone().filter(|plant| plant.triangles() < MOST_TRIANGLES).unwrap_or_default();
        let (pointer, modifiers, escaped) =
            ui.input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(Key::Escape)));
        let Some(at) = pointer.latest_pos() else { return false };
        if self.tool == Command::SelectTool {
            response.clicked().then(|| select(&plant, lens, at, session));
            return false;
        }
        if let Some(from) =
            pointer.press_origin().filter(|_| response.drag_started_by(PointerButton::Primary) && modifiers.is_none())
        {
            self.begin(&plant, lens, from, live, session);
        }
        let is_held = pointer.primary_down() && !escaped;
        match &mut self.gesture {
            Gesture::None if response.hovered() && !response.dragged() => {
                self.hover(ui, response, stem_at(&plant, lens, at), lens, (live, session))
            }
            Gesture::None => {}
            Gesture::Pulling(_) if escaped => session.step(History::abandon_gesture),
            Gesture::Pulling(grip) => grip.pull(self.tool, lens, at, session),
            Gesture::Drawing(line) => {
                line.push(at);
                ui.painter_at(lens.rect).add(Shape::line(line.clone(), Stroke::new(3.0, theme::ACCENT)));
                (!is_held && !escaped)
                    .then(|| draw(&plant, lens, line, live, session).map_err(|why| session.refuse(&why)));
            }
        }
        let was_working = !matches!(self.gesture, Gesture::None);
        if !is_held {
            self.gesture = Gesture::None;
        }
        was_working
    }

    fn begin(&mut self, plant: &Plant, lens: Lens, from: Pos2, live: &Live, session: &mut Session) {
        if self.tool == Command::DrawTool {
            return self.gesture = Gesture::Drawing(vec![from]);
        }
        let Some(Hit { on, at, .. }) = stem_at(plant, lens, from).filter(|_| self.tool != Command::CutTool) else {
            return;
        };
        // Held at its very base, the least pull would fling it about.
        let at = at.max(0.15);
        let [base, held] = [0.0, at].map(|share| on.point_at(share).position);
        match Keeper::for_shaping(session.document(), live) {
            Ok(keeper) => {
                self.gesture = Gesture::Pulling(Box::new(Grip { keeper, stem: on.id().0, at, base, held, last: None }))
            }
            Err(why) => session.refuse(&why),
        }
    }

    /// Shows what a press would take hold of, and makes a cut.
    fn hover(
        &self,
        ui: &Ui,
        response: &Response,
        hit: Option<Hit<'_>>,
        lens: Lens,
        (live, session): (&Live, &mut Session),
    ) {
        (hit.is_some() || self.tool == Command::DrawTool).then(|| ui.ctx().set_cursor_icon(CursorIcon::Crosshair));
        let Some(Hit { on, at, .. }) = hit else { return };
        let cut = if at < BASE { 0.0 } else { at };
        match self.tool {
            Command::CutTool => paint_stem(ui, lens, &on, [cut, 1.0], theme::ALERT_TEXT),
            Command::DrawTool if !redraws(&on, at) => {}
            _ => paint_stem(ui, lens, &on, [0.0, 1.0], theme::ACCENT),
        }
        lens.project(on.point_at(at).position)
            .into_iter()
            .for_each(|at| _ = ui.painter().circle_filled(at, 4.5, theme::BRIGHT));
        if self.tool == Command::CutTool && response.clicked() {
            let keeper = Keeper::for_shaping(session.document(), live).map_err(|why| session.refuse(&why));
            keeper
                .into_iter()
                .for_each(|keeper| keep(session, &keeper, Mark::Cut { stem: on.id().0, at: cut }, self.tool));
        }
    }
}

impl Grip {
    fn pull(&mut self, tool: Command, lens: Lens, pointer: Pos2, session: &mut Session) {
        let Some(target) = lens.ray(pointer).meets(self.held, lens.back()) else { return };
        let (from, to, rounded) =
            (self.held - self.base, target - self.base, |number: f32| (number * 100.0).round() / 100.0 + 0.0);
        let mark = if tool == Command::BendTool {
            // An even bend turns the chord by half as much as the end.
            let turn =
                Quat::from_rotation_arc(from.normalize_or(Vec3::Y), to.normalize_or(Vec3::Y)).to_scaled_axis() * 2.0;
            Mark::Bend {
                stem: self.stem,
                at: self.at,
                by: turn.to_array().map(|radians| rounded(radians.to_degrees())),
            }
        } else {
            Mark::Stretch {
                stem: self.stem,
                by: rounded((to.dot(from) / from.length_squared().max(1e-12)).clamp(0.1, 10.0)),
            }
        };
        if self.last.replace(mark.clone()) != self.last {
            session.step(History::abandon_gesture);
            keep(session, &self.keeper, mark, tool);
        }
    }
}

fn keep(session: &mut Session, keeper: &Keeper, mark: Mark, tool: Command) {
    if session.apply_as(tool.label(), keeper.with(mark)) {
        session.select_only(&keeper.id);
        // A preview of the node before it would hide the change.
        let before = session.document().through(&keeper.id).map(String::from);
        session
            .previewed
            .iter_mut()
            .filter(|id| Some(&**id) == before.as_ref())
            .for_each(|id| id.clone_from(&keeper.id));
    }
}

fn redraws(stem: &Standing<'_>, at: f32) -> bool {
    stem.stem.parent.is_none() && at < 2.0 * BASE
}

fn draw(plant: &Plant, lens: Lens, stroke: &[Pos2], live: &Live, session: &mut Session) -> Result<(), String> {
    let length: f32 = stroke.array_windows().map(|[from, to]| from.distance(*to)).sum();
    let (step, mut kept) = (LINE_STEP.max(length / LINE_POINTS), vec![stroke[0]]);
    for (index, &point) in stroke.iter().enumerate() {
        let least = if index + 1 == stroke.len() { step / 3.0 } else { step };
        kept.extend((kept[kept.len() - 1].distance(point) >= least).then_some(point));
    }
    let (hit, upright) = (stem_at(plant, lens, stroke[0]), lens.back().with_y(0.0).normalize_or(Vec3::Z));
    let (drawing, plane) = match hit {
        Some(Hit { on, at, .. }) if redraws(&on, at) => (Drawing::Redrawn(on), (on.point_at(0.0).position, upright)),
        Some(Hit { on, at, .. }) => (Drawing::Limb(on, at), (on.point_at(at).position, lens.back())),
        None => {
            (Drawing::Trunk(plant.standing().find(|each| !each.body.style_of(each.stem).inert)), (Vec3::ZERO, upright))
        }
    };
    let mut line = Vec::from_iter(kept.into_iter().filter_map(|at| lens.ray(at).meets(plane.0, plane.1)));
    let [first, .., last] = line[..] else { return Err("draw a longer line, seen from the side".into()) };
    if let Drawing::Trunk(other) = drawing {
        (last.y < first.y).then(|| line.reverse());
        let foot = line[0];
        if other.is_some() && foot.y > 0.3 * first.distance(last) {
            return Err("start a limb on a stem, or a trunk at the ground".into());
        }
        // A plant's first trunk stands at the origin.
        line.iter_mut().for_each(|point| *point -= if other.is_some() { Vec3::Y * foot.y } else { foot });
    }
    let (keeper, mark) = marking::drawn(session.document(), live, drawing, &line)?;
    keep(session, &keeper, mark, Command::DrawTool);
    Ok(())
}

fn select(plant: &Plant, lens: Lens, at: Pos2, session: &mut Session) {
    let (stem, organ) = (stem_at(plant, lens, at), plant.organ_under(lens.ray(at)));
    let wood =
        stem.filter(|hit| organ.is_none_or(|(_, far)| hit.miss == 0.0 && hit.far < far)).map(|hit| hit.on.stem.node);
    match wood.or(organ.map(|(node, _)| node)).and_then(|salt| maker(session.document(), salt)) {
        Some(id) => session.actions.push(Action::Reveal(id.into())),
        None => session.selection.clear(),
    }
}

/// The node that has this salt, or whose graph has one that does.
fn maker(document: &Document, salt: u64) -> Option<&str> {
    let own = document.nodes().iter().find(|(_, node)| node.salt == salt).map(|(id, _)| id);
    let holder =
        || document.nodes().keys().find(|id| document.inner(id).is_some_and(|(_, inner)| maker(inner, salt).is_some()));
    own.or_else(holder).map(String::as_str)
}

fn paint_stem(ui: &Ui, lens: Lens, stem: &Standing<'_>, [from, to]: [f32; 2], color: Color32) {
    let points = (0..=32u8)
        .filter_map(|step| lens.project(stem.point_at(egui::lerp(from..=to, f32::from(step) / 32.0)).position));
    ui.painter_at(lens.rect).add(Shape::line(points.collect(), Stroke::new(3.0, color)));
}
