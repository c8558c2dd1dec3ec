//! Where things lie on the canvas, and the edits that put them there. Nothing here draws.

mod adding;
pub mod face;
mod tidy;

use std::collections::BTreeSet;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use spinney_graph::{Annotation, Document, Edit, Position};

pub use adding::{End, Joint, Newcomer, exposing, unexposing};
pub use tidy::{first_in_flow, tidying};

/// The space between columns, and between the nodes in one.
pub const GAP: Vec2 = vec2(50.0, 24.0);
/// The room in a frame around its nodes, and the height of its title.
const PADDING: f32 = 22.0;
pub const FRAME_TITLE: f32 = 36.0;

pub fn point([x, y]: Position) -> Pos2 {
    pos2(x as f32, y as f32)
}

pub fn position(point: Pos2) -> Position {
    [point.x, point.y].map(|coordinate| coordinate.round().clamp(-1e7, 1e7) as i32)
}

/// The top left corner of a node or an annotation.
pub fn corner(document: &Document, id: &str) -> Pos2 {
    point(document.annotations().get(id).map(|annotation| annotation.at).or(document.position(id)).unwrap_or_default())
}

/// Its place and size.
pub fn rect(document: &Document, id: &str) -> Rect {
    let size = document.annotations().get(id).map_or_else(
        || vec2(face::WIDTH, face::height(document, id, &face::rows(document, id))),
        |annotation| point(annotation.size).to_vec2(),
    );
    Rect::from_min_size(corner(document, id), size)
}

fn is_placed(document: &Document, id: &str) -> bool {
    document.position(id).is_some() || document.annotations().contains_key(id)
}

/// The box around those of these that have a place.
pub fn around<'a>(document: &Document, ids: impl IntoIterator<Item = &'a String>) -> Option<Rect> {
    ids.into_iter().filter(|id| is_placed(document, id)).map(|id| rect(document, id)).reduce(|a, b| a.union(b))
}

/// The frame that fits around this box.
pub fn framing(contents: Rect) -> Rect {
    contents.expand(PADDING).with_min_y(contents.top() - FRAME_TITLE - 6.0)
}

pub fn annotating(id: &str, annotation: &Annotation, rect: Rect) -> Edit {
    Edit::Annotate {
        id: id.into(),
        annotation: Annotation { at: position(rect.min), size: position(rect.size().to_pos2()), ..annotation.clone() },
    }
}

/// Whether `frame` holds a node, a note or a smaller frame: by where its title lies.
fn holds(document: &Document, frame: &str, id: &str) -> bool {
    let outer = rect(document, frame);
    let is_smaller =
        !document.annotations().contains_key(id) || (rect(document, id).area(), id) < (outer.area(), frame);
    document.annotations()[frame].is_frame && is_smaller && outer.contains(corner(document, id) + vec2(20.0, 10.0))
}

/// These, and all that the frames among them hold.
pub fn with_contents(document: &Document, ids: &BTreeSet<String>) -> BTreeSet<String> {
    let frames = Vec::from_iter(ids.iter().filter(|id| document.annotations().contains_key(*id)));
    document
        .ids()
        .filter(|id| ids.contains(*id) || frames.iter().any(|frame| holds(document, frame, id)))
        .cloned()
        .collect()
}

/// The first place at or below `wanted` that overlaps none of `taken`.
fn free_place(mut taken: Vec<Rect>, mut wanted: Rect) -> Rect {
    taken.sort_by(|a, b| a.top().total_cmp(&b.top()));
    for other in taken {
        if other.expand(GAP.y / 2.0 - 1.0).intersects(wanted) {
            wanted = wanted.translate(vec2(0.0, other.bottom() + GAP.y - wanted.top()));
        }
    }
    wanted
}

/// The edits that move all which lies right of `x` further by `width`, but for `fixed`. Frames across that line widen.
pub fn making_room(document: &Document, x: f32, width: f32, fixed: &str) -> Vec<Edit> {
    let moved = |id: &String| match document.annotations().get(id) {
        _ if width <= 0.0 || id == fixed => None,
        _ if corner(document, id).x >= x => {
            Some(Edit::Move { id: id.clone(), to: position(corner(document, id) + vec2(width, 0.0)) })
        }
        Some(frame) if frame.is_frame && rect(document, id).right() > x => Some(annotating(
            id,
            frame,
            rect(document, id).expand2(vec2(width / 2.0, 0.0)).translate(vec2(width / 2.0, 0.0)),
        )),
        _ => None,
    };
    document.ids().filter_map(moved).collect()
}

/// The edits that give every node a place, in the graphs that it holds too. New places lie below the old.
pub fn placing(document: &Document) -> Vec<Edit> {
    let unplaced = document.nodes().keys().filter(|id| !is_placed(document, id)).map(String::as_str).collect();
    let below = around(document, document.ids()).map_or(Pos2::ZERO, |all| all.left_bottom() + vec2(0.0, 2.0 * GAP.y));
    let inner = document.nodes().keys().filter_map(|id| Some((id.clone(), placing(document.inner(id)?.1))));
    let inner = inner.filter(|(_, edits)| !edits.is_empty()).map(|(id, edits)| Edit::Within { id, edits });
    tidying(document, &unplaced, below).into_iter().chain(inner).collect()
}

pub fn placed(mut document: Document) -> Document {
    // Moving nodes that exist is never refused.
    document.apply(placing(&document)).ok();
    document
}
