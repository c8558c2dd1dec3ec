//! Lays nodes out in columns, with each node's first input level with it. A frame is laid out as one block.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Pos2, Rect, Vec2, vec2};
use spinney_graph::{Document, Edit};

use super::{GAP, annotating, framing, holds, position, rect};

/// What feeds a node, in the order of its pins. What it hands on comes first.
fn sources<'a>(document: &'a Document, id: &str) -> Vec<&'a str> {
    let Some(node) = document.nodes().get(id) else { return Vec::new() };
    let order =
        |pin: &str| document.declaration(id).and_then(|kind| kind.params.iter().position(|param| param.key == pin));
    let mut pins = Vec::from_iter(&node.wires);
    pins.sort_by_key(|(pin, _)| order(pin));
    pins.into_iter().flat_map(|(_, sources)| sources).map(String::as_str).collect()
}

/// The node at which the way to the output starts.
pub fn first_in_flow(document: &Document) -> Option<&str> {
    std::iter::successors(document.output(), |id| sources(document, id).first().copied()).last()
}

/// The edits that lay out these nodes and annotations from `corner`.
pub fn tidying(document: &Document, ids: &BTreeSet<&str>, corner: Pos2) -> Vec<Edit> {
    let frames = Vec::from_iter(ids.iter().copied().filter(|id| document.annotations().contains_key(*id)));
    let holder = |id: &str| {
        let holding = frames.iter().copied().filter(|frame| holds(document, frame, id));
        holding.min_by(|a, b| rect(document, a).area().total_cmp(&rect(document, b).area()))
    };
    let ranks = document.upstream_first().into_iter().zip(1..).collect();
    let tidy = Tidy { document, holders: ids.iter().map(|&id| (id, holder(id))).collect(), ranks };
    let edit = |(id, place): (&str, Rect)| match (document.annotations().get(id), place.translate(corner.to_vec2())) {
        (Some(annotation), place) => annotating(id, annotation, place),
        (None, place) => Edit::Move { id: id.into(), to: position(place.min) },
    };
    tidy.contents(None).into_iter().map(edit).collect()
}

struct Tidy<'a> {
    document: &'a Document,
    /// The smallest frame around each.
    holders: BTreeMap<&'a str, Option<&'a str>>,
    /// Rising with the flow.
    ranks: BTreeMap<&'a str, usize>,
}

/// A node, a note, or a frame with all that it holds, which comes first. It lies at the origin.
struct Block<'a> {
    items: Vec<(&'a str, Rect)>,
    size: Vec2,
}

impl<'a> Tidy<'a> {
    fn block(&self, id: &'a str) -> Block<'a> {
        let mut items = if self.document.annotations().contains_key(id) { self.contents(Some(id)) } else { Vec::new() };
        let own =
            items.iter().map(|(_, place)| *place).reduce(|a, b| a.union(b)).map_or(rect(self.document, id), framing);
        items.push((id, own));
        items.iter_mut().for_each(|(_, place)| *place = place.translate(-own.min.to_vec2()));
        Block { items, size: own.size() }
    }

    /// The places of all within a frame, or with none on the canvas itself.
    fn contents(&self, frame: Option<&str>) -> Vec<(&'a str, Rect)> {
        let members = self.holders.iter().filter(|(_, holder)| **holder == frame);
        let mut blocks = Vec::from_iter(members.map(|(id, _)| self.block(id)));
        let rank = |id: &str| self.ranks.get(id).copied().unwrap_or(0);
        let is_output = |id: &str| Some(id) == self.document.output();
        // Readers first, so that a wire from a later block is no cycle.
        blocks.sort_by_cached_key(|block| {
            std::cmp::Reverse(block.items.iter().map(|(id, _)| (is_output(id), rank(id))).max())
        });
        let owners: BTreeMap<&str, usize> = blocks
            .iter()
            .enumerate()
            .flat_map(|(at, block)| block.items.iter().map(move |(id, _)| (*id, at)))
            .collect();
        let feeders = |(at, block): (usize, &Block<'a>)| {
            let mut nodes = Vec::from_iter(block.items.iter().map(|(id, _)| *id));
            nodes.sort_by_key(|id| rank(id));
            let feeding = nodes
                .into_iter()
                .flat_map(|id| sources(self.document, id))
                .filter_map(|source| owners.get(source).copied());
            feeding.filter(|&other| other > at).collect()
        };
        let corners = columns(
            &Vec::from_iter(blocks.iter().map(|block| block.size)),
            &Vec::from_iter(blocks.iter().enumerate().map(feeders)),
        );
        let placed = blocks.into_iter().zip(corners);
        placed
            .flat_map(|(block, corner)| block.items.into_iter().map(move |(id, place)| (id, place.translate(corner))))
            .collect()
    }
}

/// The corner of each block. `feeders` come later in the list than what they feed.
fn columns(sizes: &[Vec2], feeders: &[Vec<usize>]) -> Vec<Vec2> {
    // Each ends a gap before its leftmost reader.
    let mut rights = vec![0f32; sizes.len()];
    for (at, feeding) in feeders.iter().enumerate() {
        let right = rights[at] - sizes[at].x - GAP.x;
        feeding.iter().for_each(|&feeder| rights[feeder] = rights[feeder].min(right));
    }
    let left = |at: usize| rights[at] - sizes[at].x;
    let (mut tops, mut skyline) = (vec![None::<f32>; sizes.len()], BTreeMap::<i64, f32>::new());
    let strips = |at: usize| (left(at) / GAP.x).floor() as i64..(rights[at] / GAP.x).ceil() as i64;
    let mut waiting = Vec::from_iter((0..sizes.len()).rev().map(|at| (at, 0f32)));
    while let Some((start, least)) = waiting.pop() {
        // A chain of first inputs is one level row.
        let next = |at: &usize| feeders[*at].first().copied().filter(|&feeder| tops[feeder].is_none());
        let chain = Vec::from_iter(std::iter::successors(tops[start].is_none().then_some(start), next));
        let top = chain
            .iter()
            .flat_map(|&at| strips(at))
            .filter_map(|strip| skyline.get(&strip).copied())
            .fold(least, f32::max);
        for &at in &chain {
            tops[at] = Some(top);
            skyline.extend(strips(at).map(|strip| (strip, top + sizes[at].y + GAP.y)));
            waiting.extend(feeders[at].iter().rev().map(|&feeder| (feeder, top)));
        }
    }
    let leftmost = (0..sizes.len()).map(left).fold(0.0, f32::min);
    (0..sizes.len()).map(|at| vec2(left(at) - leftmost, tops[at].unwrap_or(0.0))).collect()
}
