//! Where nodes lie, and places for those that a file left unplaced.

use std::collections::BTreeMap;

use egui::{Rect, pos2, vec2};
use spinney_graph::{Document, Edit};

use super::card;

const COLUMN: f32 = card::WIDTH + 50.0;
const GAP: f32 = 24.0;

/// A node's place and size on the canvas.
pub fn rect(document: &Document, id: &str) -> Rect {
    let [x, y] = document.position(id).unwrap_or_default();
    Rect::from_min_size(pos2(x as f32, y as f32), vec2(card::WIDTH, card::height(document, id)))
}

/// The box around the nodes that have a place.
pub fn extent(document: &Document) -> Option<Rect> {
    document
        .nodes()
        .keys()
        .filter(|id| document.position(id).is_some())
        .map(|id| rect(document, id))
        .reduce(|a, b| a.union(b))
}

/// The first place at or below `wanted` that no node overlaps.
pub fn free_place(document: &Document, mut wanted: Rect) -> Rect {
    let mut taken: Vec<Rect> = document.nodes().keys().map(|id| rect(document, id)).collect();
    taken.sort_by(|a, b| a.top().total_cmp(&b.top()));
    for other in taken {
        if other.expand(GAP / 2.0).intersects(wanted) {
            wanted = wanted.translate(vec2(0.0, other.bottom() + GAP - wanted.top()));
        }
    }
    wanted
}

/// `document` with a place for every node. New places lie below the old, each a column before its nearest reader.
pub fn placed(mut document: Document) -> Document {
    let top = extent(&document).map_or(0.0, |extent| extent.bottom() + 2.0 * GAP);
    let order = document.upstream_first();
    let mut columns: BTreeMap<&str, usize> = BTreeMap::new();
    let mut bottoms = vec![top; order.len()];
    let mut moves = Vec::new();
    for &id in order.iter().rev() {
        let column = *columns.entry(id).or_default();
        for source in document.nodes()[id].wires.values().flatten() {
            let known = columns.entry(source).or_default();
            *known = (*known).max(column + 1);
        }
        if document.position(id).is_none() {
            moves.push(Edit::Move { id: id.into(), to: [-(column as i32) * COLUMN as i32, bottoms[column] as i32] });
            bottoms[column] += card::height(&document, id) + GAP;
        }
    }
    // Moving nodes that exist is never refused.
    document.apply(moves).ok();
    document
}
