//! Copying part of a graph, and pasting one graph into another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Annotation, Document, Edit, Node, Position};
use crate::Param;

/// The edits that bring one graph's nodes and annotations into another, and the id that each gets there.
#[derive(Debug, Default)]
pub struct Graft {
    /// To be made together.
    pub edits: Vec<Edit>,
    /// By old id.
    pub ids: BTreeMap<String, String>,
}

/// `wish`, or the same with the first number that is not taken.
pub fn free_name(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let unnumbered = wish.rsplit_once('_').filter(|(_, end)| end.len() < 6 && end.parse::<u32>().is_ok());
    let numbered = (2..).map(|number| format!("{}_{number}", unnumbered.map_or(wish, |(start, _)| start)));
    std::iter::once(wish.into()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl Document {
    /// A graph of only these nodes and annotations, with the wires among them and all else that they need.
    #[must_use]
    pub fn excerpt(&self, ids: &BTreeSet<String>) -> Self {
        let mut part = Self { comments: Arc::default(), seed_locked: false, ..self.clone() };
        // Removing what exists is never refused.
        part.apply([Edit::Remove(self.ids().filter(|id| !ids.contains(*id)).cloned().collect())]).ok();
        let read: BTreeSet<&str> = ids.iter().filter_map(|id| Some(self.exposed_name(id)?.1)).collect();
        part.exposed.retain(|name, _| read.contains(name.as_str()));
        part
    }

    /// The ids of its nodes, and then of its annotations.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.nodes.keys().chain(self.annotations.keys())
    }

    /// Whether a node or an annotation has this id.
    pub fn has(&self, id: &str) -> bool {
        self.nodes.contains_key(id) || self.annotations.contains_key(id)
    }

    /// Brings in all of `other`, moved by `shift`, with fresh salts. A second output is left out.
    pub fn grafting(&self, other: &Self, shift: Position) -> Graft {
        let (mut graft, moved) = (Graft::default(), |[x, y]: Position| [x + shift[0], y + shift[1]]);
        let (left_out, mut taken) = (self.output().and(other.output()), BTreeSet::from_iter(self.ids().cloned()));
        for id in other.ids().filter(|id| Some(id.as_str()) != left_out) {
            let new = Edit::made_up_from(id).map_or_else(|| free_name(id, |name| taken.contains(name)), Edit::fresh_id);
            taken.insert(new.clone());
            graft.ids.insert(id.clone(), new);
        }
        // Each node comes after those that feed it.
        for old in other.upstream_first().into_iter().chain(other.annotations.keys().map(String::as_str)) {
            let Some(id) = graft.ids.get(old) else { continue };
            let Some(node) = other.nodes.get(old) else {
                let annotation = &other.annotations[old];
                graft.edits.push(Edit::Annotate {
                    id: id.clone(),
                    annotation: Annotation { at: moved(annotation.at), ..annotation.clone() },
                });
                continue;
            };
            let mut node = Node { salt: Edit::fresh_salt(), ..Node::clone(node) };
            node.wires.retain(|_, sources| {
                *sources = sources.iter().filter_map(|source| graft.ids.get(source).cloned()).collect();
                !sources.is_empty()
            });
            if let Some((key, name)) = other.exposed_name(old) {
                let spec = other.exposed[name].clone();
                let name = free_name(name, |name| self.exposed.get(name).is_some_and(|own| own.kind != spec.kind));
                node.values.insert(key.into(), name.as_str().into());
                graft.edits.extend((!self.exposed.contains_key(&name)).then_some(Edit::Expose { name, spec }));
            }
            if let Some((name, kept)) = other.copy_for(old) {
                let name = free_name(name, |name| self.copies.get(name).is_some_and(|own| own.digest != kept.digest));
                node.values.insert(Param::LIBRARY.into(), name.as_str().into());
                graft.edits.extend(
                    (!self.copies.contains_key(&name))
                        .then(|| Edit::Keep { name, graph: Box::new(kept.document.clone()) }),
                );
            }
            graft.edits.push(Edit::Insert { id: id.clone(), node });
            graft.edits.extend(other.position(old).map(|at| Edit::Move { id: id.clone(), to: moved(at) }));
        }
        graft
    }

    /// Copies these beside themselves. The copies read what their originals read.
    pub fn duplicating(&self, ids: &BTreeSet<String>, shift: Position) -> Graft {
        let mut graft = self.grafting(&self.excerpt(ids), shift);
        for (node, to) in graft.ids.iter().filter_map(|(old, new)| Some((self.nodes.get(old)?, new))) {
            for (pin, sources) in &node.wires {
                let outside = sources.iter().filter(|source| !ids.contains(*source));
                graft.edits.extend(outside.map(|from| Edit::Connect {
                    from: from.clone(),
                    to: to.clone(),
                    pin: pin.clone(),
                }));
            }
        }
        graft
    }
}
