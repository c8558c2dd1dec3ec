//! Graphs that are used as nodes. Such a node has a pin for each parameter that its graph exposes.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use parking_lot::Mutex;
use spinney_core::Digest;

use super::edit::move_entry;
use super::{Document, Edit, Node};
use crate::notation;
use crate::{Declaration, Literal, Param, Problem, Type};

/// Where a document finds the graphs that it uses. The program supplies it.
pub trait Shelf: Debug + Send + Sync {
    /// The names of the library's graphs.
    fn names(&self) -> Vec<String>;

    /// One of those, or a message that offers the nearest name.
    fn library(&self, name: &str) -> Result<Document, String>;

    /// The graph in a file, if it can be read. Only what it exposes is used.
    fn file(&self, path: &str) -> Option<Document>;
}

/// A group, or a library graph as it was when it was first used. It is saved with the document.
#[derive(Debug)]
pub struct Kept {
    pub document: Document,
    /// Of all but what only the canvas shows.
    pub digest: Digest,
}

impl Kept {
    pub fn of(document: Document) -> Arc<Self> {
        let nodes = document.nodes.iter().map(|(id, node)| {
            let held = document.copy_for(id).map(|(_, kept)| kept.digest);
            (id, &node.kind, node.salt, node.seeding, node.muted, &node.note, &node.values, &node.wires, held)
        });
        let exposed = format!("{:?}", document.exposed);
        let digest = Digest::of((document.seed, document.seed_locked, exposed, Vec::from_iter(nodes)));
        Arc::new(Self { digest, document })
    }
}

/// A node's own declaration, if its graph gives it more pins than its kind has. It follows from the node's values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pins(pub(crate) Option<&'static Declaration>);

impl PartialEq for Pins {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Node {
    /// The file of the graph that it uses, if it is such a node and has one.
    pub fn graph_file(&self) -> Option<&str> {
        self.text(Param::FILE).filter(|path| !path.is_empty())
    }
}

impl Document {
    /// The same graph, with pins for the graphs that it uses, and with copies of those that are the library's.
    pub fn linked(mut self, shelf: Arc<dyn Shelf>) -> Result<Self, Problem> {
        for kept in self.copies.values_mut() {
            *kept = Kept::of(kept.document.clone().linked(shelf.clone())?);
        }
        self.shelf = Some(shelf);
        for id in Vec::from_iter(self.nodes.keys().filter(|id| self.uses_graph(id)).cloned()) {
            self.link_read(&id)?;
        }
        Ok(self)
    }

    /// Gives a node that came from a text the pins of its graph, if it uses one.
    pub(super) fn link_read(&mut self, id: &str) -> Result<(), Problem> {
        if !self.uses_graph(id) {
            return Ok(());
        }
        let as_read = self.nodes[id].clone();
        let outcome = self.link(id).and_then(|()| self.check_node(id));
        // A file may have changed since. Then the node says so, and the rest of the graph still opens.
        if outcome.is_err() && as_read.graph_file().is_some() {
            self.nodes.insert(id.into(), as_read);
            return Ok(());
        }
        outcome
    }

    /// The graph that the node `id` uses and this one holds, and its name.
    pub fn inner(&self, id: &str) -> Option<(&str, &Self)> {
        self.copy_for(id).map(|(name, kept)| (name.as_str(), &kept.document))
    }

    /// The graph that is reached by stepping into each of these nodes in turn.
    pub fn within(&self, trail: &[String]) -> Option<&Self> {
        trail.iter().try_fold(self, |outer, id| Some(outer.inner(id)?.1))
    }

    pub(super) fn keep(&mut self, name: String, graph: Self) -> Result<(), Problem> {
        let graph = self.shelf.iter().try_fold(graph, |graph, shelf| graph.linked(shelf.clone()))?;
        self.copies.insert(name, Kept::of(graph));
        Ok(())
    }

    /// The pins of all that use the graph follow what it exposes, and the node `id` takes any value that was set there.
    pub(super) fn change_within(&mut self, id: &str, edits: Vec<Edit>) -> Result<(), Problem> {
        let (name, old) = self
            .copy_for(id)
            .map(|(name, kept)| (name.clone(), kept.clone()))
            .ok_or_else(|| Problem::new(&["nodes", id], "it uses no graph that this one holds"))?;
        let (kind, mut graph) =
            (self.catalog.find(&self.nodes[id].kind).map_err(|why| Problem::new(&[], why))?, old.document.clone());
        graph.apply(edits.clone())?;
        let users = self.nodes.keys().filter(|user| {
            graph.exposed != old.document.exposed && self.copy_for(user).is_some_and(|(used, _)| *used == name)
        });
        let users = Vec::from_iter(users.cloned());
        self.copies.insert(name, Kept::of(graph));
        for user in users {
            let node = self.node_mut(&user)?;
            for edit in &edits {
                match edit {
                    Edit::RenameExposed { name, to } => {
                        move_entry(&mut node.values, &kind.pin_for(name), Some(&kind.pin_for(to)));
                        move_entry(&mut node.wires, &kind.pin_for(name), Some(&kind.pin_for(to)));
                    }
                    Edit::SetExposed { name, .. } if user == id => _ = node.values.remove(&kind.pin_for(name)),
                    _ => {}
                }
            }
            self.relink(&user, true)?;
        }
        Ok(())
    }

    pub(super) fn uses_graph(&self, id: &str) -> bool {
        self.declaration(id).is_some_and(Declaration::uses_graph)
    }

    /// The held graph that the node `id` uses, and its name.
    pub(crate) fn copy_for(&self, id: &str) -> Option<(&String, &Arc<Kept>)> {
        let node = self.nodes.get(id).filter(|node| self.uses_graph(id) && node.graph_file().is_none())?;
        self.copies.get_key_value(node.text(Param::LIBRARY)?)
    }

    /// Gives a node the pins of the graph that it has just been set to, and drops what those cannot hold.
    pub(super) fn relink(&mut self, id: &str, keeps_values: bool) -> Result<(), Problem> {
        let Some(kind) = self.catalog.get(&self.nodes[id].kind).filter(|kind| kind.uses_graph()) else { return Ok(()) };
        let mut old = Node::clone(&self.nodes[id]);
        let values = old.values.extract_if(.., |key, _| kind.param(key).is_ok()).collect();
        self.nodes
            .insert(id.into(), Arc::new(Node { values, wires: BTreeMap::new(), pins: Pins(None), ..old.clone() }));
        self.link(id)?;
        let (mut node, declaration) = (Node::clone(&self.nodes[id]), self.declaration(id).unwrap_or(kind));
        for (key, value) in old.values.into_iter().filter(|_| keeps_values) {
            let fitting = declaration
                .param(&key)
                .ok()
                .and_then(|param| typed(param, value).ok().filter(|value| param.spec.check(&key, value).is_ok()));
            node.values.extend(fitting.map(|value| (key, value)));
        }
        old.wires.retain(|pin, sources| {
            declaration.param(pin).is_ok() && self.check_wires(Some(declaration), pin, sources).is_ok()
        });
        self.nodes.insert(id.into(), Arc::new(Node { wires: old.wires, ..node }));
        Ok(())
    }

    fn link(&mut self, id: &str) -> Result<(), Problem> {
        let (mut node, Some(shelf)) = (Node::clone(&self.nodes[id]), self.shelf.clone()) else { return Ok(()) };
        let (name, at) =
            (node.text(Param::LIBRARY).unwrap_or_default().to_string(), |key| ["nodes", id, "values", key]);
        if node.graph_file().is_none() && !self.copies.contains_key(&name) {
            let graph = shelf.library(&name).map_err(|why| Problem::new(&at(Param::LIBRARY), why))?;
            self.copies.insert(name.clone(), Kept::of(graph));
        }
        let inner =
            node.graph_file().map_or_else(|| Some(self.copies[&name].document.clone()), |path| shelf.file(path));
        let (Some(inner), Some(kind)) = (inner, self.catalog.get(&node.kind)) else { return Ok(()) };
        let mut names = shelf.names();
        names.extend((!names.contains(&name)).then_some(name));
        let declaration = with_pins(kind, names, &inner);
        for param in &declaration.params {
            let value = node.values.remove(param.key).or(param.spec.default.clone()).map(|value| typed(param, value));
            let value = value.transpose().map_err(|why| Problem::new(&at(param.key), why))?;
            node.values.extend(value.map(|value| (param.key.into(), value)));
        }
        self.nodes.insert(id.into(), Arc::new(Node { pins: Pins(Some(declaration)), ..node }));
        Ok(())
    }
}

/// A value that was read before its type was known.
fn typed(param: &Param, value: Literal) -> Result<Literal, String> {
    let Literal::Unknown(ron) = value else { return Ok(value) };
    Ok(param.spec.coerce(notation::parse(&param.spec, param.key, &ron)?, None))
}

/// Declarations live for ever, so each distinct one is made only once.
fn with_pins(kind: &'static Declaration, library: Vec<String>, inner: &Document) -> &'static Declaration {
    static MADE: Mutex<BTreeMap<String, &'static Declaration>> = Mutex::new(BTreeMap::new());
    let described = format!("{} {library:?} {:?}", kind.kind, inner.exposed);
    MADE.lock().entry(described).or_insert_with(|| {
        let mut params = kind.params.clone();
        params
            .iter_mut()
            .filter(|param| param.key == Param::LIBRARY)
            .for_each(|param| param.spec.kind = Type::Choice(library.clone()));
        params.extend(
            inner.exposed.iter().map(|(name, spec)| Param::of_exposed(kind.pin_for(name).leak(), spec.clone())),
        );
        Box::leak(Box::new(Declaration { params, ..*kind }))
    })
}
