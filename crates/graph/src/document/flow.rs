//! What feeds what, and the edits that take a node out of a wire or put one in.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Document, Edit, Node};
use crate::{Param, WireType};

impl Document {
    /// The nodes that read `id`, each with its pin.
    pub fn readers<'a>(&'a self, id: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.nodes.iter().flat_map(move |(reader, node)| {
            let pins = node.wires.iter().filter(move |(_, sources)| sources.iter().any(|source| source == id));
            pins.map(move |(pin, _)| (reader.as_str(), pin.as_str()))
        })
    }

    /// `ids`, and all that feeds them by way of nodes that are `entered`.
    pub fn upstream<'a>(
        &'a self,
        ids: impl IntoIterator<Item = &'a str>,
        entered: impl Fn(&str) -> bool,
    ) -> BTreeSet<&'a str> {
        let (mut waiting, mut found) = (Vec::from_iter(ids), BTreeSet::new());
        while let Some(id) = waiting.pop() {
            if let Some(node) = self.nodes.get(id).filter(|_| found.insert(id)) {
                waiting.extend(node.wires.values().flatten().map(String::as_str).filter(|source| entered(source)));
            }
        }
        found
    }

    /// `id`, and then all that it feeds, each after what feeds it.
    pub fn downstream<'a>(&'a self, id: &'a str) -> Vec<&'a str> {
        let (mut found, mut reached) = (vec![id], BTreeSet::from([id]));
        for other in self.upstream_first() {
            if self.nodes[other].wires.values().flatten().any(|source| reached.contains(source.as_str()))
                && reached.insert(other)
            {
                found.push(other);
            }
        }
        found
    }

    /// The nodes that only make organs and textures, which all individuals share.
    pub fn shared_by_individuals(&self) -> BTreeSet<&str> {
        let is_shared =
            |id: &str| matches!(self.output_type(id), Some(WireType::Organ | WireType::Material | WireType::Image));
        let ids = || self.nodes.keys().map(String::as_str);
        let feeding = self.upstream(ids().filter(|id| is_shared(id)), |_| true);
        &feeding - &self.upstream(ids().filter(|id| !feeding.contains(id)), |id| !is_shared(id))
    }

    /// The node whose result could stand in for that of `id`: its first input of a fitting type.
    pub fn through(&self, id: &str) -> Option<&str> {
        let (node, given) = (self.nodes.get(id)?, self.output_type(id)?);
        let pins = self.declaration(id)?.params.iter().filter(|param| node.uses(param));
        let mut sources = pins.flat_map(|param| node.sources(param.key)).map(String::as_str);
        sources.find(|source| self.output_type(source).is_some_and(|wire| wire.fits(given)))
    }

    /// `id`, or what it hands on while it is muted.
    pub fn unmuted<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        std::iter::successors(Some(id), |id| self.through(id))
            .find(|id| self.nodes.get(*id).is_none_or(|node| !node.muted))
    }

    /// The node `id` with its wires led past all muted nodes.
    pub(crate) fn rewired(&self, id: &str) -> Arc<Node> {
        let mut node = self.nodes[id].clone();
        if node.wires.values().flatten().any(|source| self.nodes[source].muted) {
            Arc::make_mut(&mut node).wires.retain(|_, sources| {
                *sources = sources.iter().filter_map(|source| self.unmuted(source)).map(String::from).collect();
                !sources.is_empty()
            });
        }
        node
    }

    /// The edits that remove nodes, and join what fed them to what they fed.
    pub fn dissolving(&self, ids: &BTreeSet<String>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for id in ids {
            let Some(heir) =
                std::iter::successors(Some(id.as_str()), |id| self.through(id)).find(|id| !ids.contains(*id))
            else {
                continue;
            };
            edits.extend(self.readers(id).filter(|(reader, _)| !ids.contains(*reader)).map(|(to, pin)| {
                Edit::Reroute { to: to.into(), pin: pin.into(), from: id.clone(), instead: heir.into() }
            }));
        }
        edits.push(Edit::Remove(ids.clone()));
        edits
    }

    /// The free pin of the node `id` that best suits a wire of this type.
    pub fn free_pin(&self, id: &str, given: WireType) -> Option<&'static Param> {
        let node = self.nodes.get(id)?;
        let is_free =
            |param: &&Param| !param.decides && node.uses(param) && (param.many || node.sources(param.key).is_empty());
        let fitting =
            self.declaration(id)?.params.iter().filter(is_free).filter(|param| given.fits(param.spec.kind.wire()));
        fitting.min_by_key(|param| !param.featured)
    }

    /// The edits that put the node `id` into the wire from `from` to `pin` of `to`, if it fits there.
    pub fn splicing(&self, id: &str, from: &str, (to, pin): (&str, &str)) -> Option<Vec<Edit>> {
        let own = self.free_pin(id, self.output_type(from)?)?.key;
        let edits = vec![
            Edit::Connect { from: from.into(), to: id.into(), pin: own.into() },
            Edit::Reroute { to: to.into(), pin: pin.into(), from: from.into(), instead: id.into() },
        ];
        self.clone().apply(edits.clone()).ok().map(|()| edits)
    }
}
