use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use spinney_core::Key;

use super::{Annotation, Document, Node, Position, Seeding};
use crate::{Declaration, Literal, Param, Problem, Spec, unknown};

/// One change to a document. Every interface makes its changes through these.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Edit {
    /// Adds a node of `kind` with default values. It takes its salt from its `id`.
    Add { id: String, kind: String },
    /// Adds a node of another document, as it is.
    Insert { id: String, node: Node },
    /// Removes nodes with their wires, and annotations.
    Remove(BTreeSet<String>),
    /// Gives a node another id. The plant does not change.
    Rename { id: String, to: String },
    /// Puts a node or an annotation somewhere on the canvas.
    Move { id: String, to: Position },
    /// Sets a value. A bare number for a shape keeps its spread and curves.
    Set { id: String, key: String, value: Literal },
    /// Replaces a node's note.
    Note { id: String, note: String },
    /// Rerolls one node, and gives its stems new ids.
    Salt { id: String, salt: u64 },
    /// Locks or shifts one node's seed.
    Seeding { id: String, seeding: Seeding },
    /// Passes over a node, or takes it up again.
    Mute { id: String, muted: bool },
    /// Adds or replaces a frame or a note.
    Annotate { id: String, annotation: Annotation },
    /// Wires the output of `from` into `pin` of `to`, replacing any wire unless the pin takes many.
    Connect { from: String, to: String, pin: String },
    /// Removes that wire.
    Disconnect { from: String, to: String, pin: String },
    /// Feeds that wire from another node. Among a pin's many wires, it keeps its place.
    Reroute { from: String, to: String, pin: String, instead: String },
    /// Sets the graph's seed.
    Seed(u64),
    /// Says whether the author has settled on it.
    LockSeed(bool),
    /// Holds a graph under a name, for nodes to use.
    Keep { name: String, graph: Box<Document> },
    /// Changes the graph that the node `id` uses and this one holds.
    Within { id: String, edits: Vec<Edit> },
    /// Adds or replaces an exposed parameter.
    Expose { name: String, spec: Spec },
    /// Sets an exposed parameter's value.
    SetExposed { name: String, value: Literal },
    /// Renames an exposed parameter, also in the nodes that read it.
    RenameExposed { name: String, to: String },
    /// Removes an exposed parameter and the nodes that read it.
    RemoveExposed { name: String },
}

impl Edit {
    /// A salt that no other node has, short enough to read.
    pub fn fresh_salt() -> u64 {
        rand::random::<u64>() >> 24
    }

    /// An id for a new node that will not collide with one that somebody else adds.
    pub fn fresh_id(kind: &str) -> String {
        format!("{kind}_{:06x}", rand::random::<u32>() >> 8)
    }

    /// The kind in an id that was made up in that way, and so means nothing to the user.
    pub fn made_up_from(id: &str) -> Option<&str> {
        let (kind, digits) = id.rsplit_once('_')?;
        (digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(kind)
    }
}

impl Node {
    /// A node with no wires, salted by its id, and with the default values of its kind if that is known.
    pub(crate) fn new(id: &str, kind: &str, declaration: Option<&Declaration>) -> Self {
        let params = declaration.into_iter().flat_map(|declaration| &declaration.params);
        let values = params.filter_map(|param| Some((param.key.into(), param.spec.default.clone()?))).collect();
        Self {
            kind: kind.into(),
            salt: Key::named(id).0 >> 24,
            seeding: Seeding::default(),
            muted: false,
            note: String::new(),
            values,
            wires: BTreeMap::new(),
            pins: Default::default(),
        }
    }
}

impl Document {
    /// Makes all of `edits`, or, if the result would be invalid, none of them.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), Problem> {
        let mut draft = self.clone();
        edits.into_iter().try_for_each(|edit| draft.change(edit))?;
        draft.validate()?;
        *self = draft;
        Ok(())
    }

    fn change(&mut self, edit: Edit) -> Result<(), Problem> {
        match edit {
            Edit::Add { id, kind } => {
                let declaration = self.catalog.find(&kind).map_err(|message| Problem::new(&[], message))?;
                refuse_taken(&self.nodes, "a node", &id)?;
                self.nodes.insert(id.clone(), Arc::new(Node::new(&id, &kind, Some(declaration))));
                self.relink(&id, false)?;
            }
            Edit::Insert { id, node } => {
                refuse_taken(&self.nodes, "a node", &id)?;
                self.nodes.insert(id.clone(), Arc::new(node));
                self.link_read(&id)?;
            }
            Edit::Remove(mut ids) => {
                ids.retain(|id| self.annotations.remove(id).is_none());
                self.replace_ids(&ids, None)?;
            }
            Edit::Rename { id, to } if id == to => self.node(&id).map(drop)?,
            Edit::Rename { id, to } => {
                refuse_taken(&self.nodes, "a node", &to)?;
                self.replace_ids(&[id].into(), Some(&to))?;
            }
            Edit::Move { id, to } => match self.annotations.get_mut(&id) {
                Some(annotation) => annotation.at = to,
                None => {
                    self.node(&id)?;
                    self.layout.insert(id, to);
                }
            },
            Edit::Set { id, key, value } => {
                let spec = self.spec_of(&id, &key)?;
                let values = &mut self.node_mut(&id)?.values;
                let value = spec.coerce(value, values.get(&key));
                let is_another = values.insert(key.clone(), value.clone()) != Some(value);
                if (key == Param::LIBRARY && is_another) || key == Param::FILE {
                    // An oak's height is of no use to a fern, but a file is mostly chosen again because it has changed.
                    self.relink(&id, self.nodes[&id].graph_file().is_some())?;
                }
            }
            Edit::Note { id, note } => self.node_mut(&id)?.note = note,
            Edit::Salt { id, salt } => self.node_mut(&id)?.salt = salt,
            Edit::Seeding { id, seeding } => self.node_mut(&id)?.seeding = seeding,
            Edit::Mute { id, muted } => self.node_mut(&id)?.muted = muted,
            Edit::Annotate { id, annotation } => _ = self.annotations.insert(id, annotation),
            Edit::Reroute { from, to, pin, instead } => {
                if let Some(sources) = self.node_mut(&to)?.wires.get_mut(&pin).filter(|sources| sources.contains(&from))
                {
                    sources.retain(|source| *source != instead || from == instead);
                    sources.iter_mut().filter(|source| **source == from).for_each(|source| source.clone_from(&instead));
                }
            }
            Edit::Connect { from, to, pin } => {
                let many = self.declaration(&to).is_some_and(|kind| kind.param(&pin).is_ok_and(|param| param.many));
                let sources = self.node_mut(&to)?.wires.entry(pin).or_default();
                if !sources.contains(&from) {
                    sources.retain(|_| many);
                    sources.push(from);
                }
            }
            Edit::Disconnect { from, to, pin } => self.node_mut(&to)?.wires.retain(|key, sources| {
                sources.retain(|source| (key, source) != (&pin, &from));
                !sources.is_empty()
            }),
            Edit::Seed(seed) => self.seed = seed,
            Edit::LockSeed(locked) => self.seed_locked = locked,
            Edit::Keep { name, graph } => self.keep(name, *graph)?,
            Edit::Within { id, edits } => self.change_within(&id, edits)?,
            Edit::Expose { name, spec } => {
                let default = spec.default.clone().map(|value| spec.coerce(value, None));
                self.exposed.insert(name, Spec { default, ..spec });
            }
            Edit::SetExposed { name, value } => {
                let spec = self.exposed_spec(&name)?;
                let spec = Spec { default: Some(spec.coerce(value, spec.default.as_ref())), ..spec.clone() };
                self.exposed.insert(name, spec);
            }
            Edit::RenameExposed { name, to } if name == to => self.exposed_spec(&name).map(drop)?,
            Edit::RenameExposed { name, to } => {
                refuse_taken(&self.exposed, "an exposed parameter", &to)?;
                self.replace_exposed(&name, Some(&to))?;
            }
            Edit::RemoveExposed { name } => self.replace_exposed(&name, None)?,
        }
        Ok(())
    }

    /// Gives nodes a new id, or with none removes them, along with all that mentions them.
    fn replace_ids(&mut self, ids: &BTreeSet<String>, new: Option<&str>) -> Result<(), Problem> {
        for id in ids {
            self.node(id)?;
            move_entry(&mut self.nodes, id, new);
            move_entry(&mut self.layout, id, new);
        }
        self.move_comments(&["nodes", "layout"], ids, new);
        for node in
            self.nodes.values_mut().filter(|node| node.wires.values().flatten().any(|source| ids.contains(source)))
        {
            Arc::make_mut(node).wires.retain(|_, sources| {
                let replaced =
                    |source: String| if ids.contains(&source) { new.map(String::from) } else { Some(source) };
                *sources = sources.drain(..).filter_map(replaced).collect();
                !sources.is_empty()
            });
        }
        Ok(())
    }

    /// Gives an exposed parameter a new name, or with none removes it and the nodes that read it.
    fn replace_exposed(&mut self, name: &str, new: Option<&str>) -> Result<(), Problem> {
        self.exposed_spec(name)?;
        move_entry(&mut self.exposed, name, new);
        self.move_comments(&["exposed"], &[name.into()].into(), new);
        let reads =
            |id: &String| self.exposed_name(id).filter(|(_, read)| *read == name).map(|(key, _)| (id.clone(), key));
        for (id, key) in self.nodes.keys().filter_map(reads).collect::<Vec<_>>() {
            self.change(match new {
                Some(new) => Edit::Set { id, key: key.into(), value: new.into() },
                None => Edit::Remove([id].into()),
            })?;
        }
        Ok(())
    }

    fn move_comments(&mut self, sections: &[&str], names: &BTreeSet<String>, new: Option<&str>) {
        Arc::make_mut(&mut self.comments).retain_mut(|comment| match &mut comment.path[..] {
            [section, owner, ..] if sections.contains(&section.as_str()) && names.contains(owner) => {
                new.map(|new| *owner = new.into()).is_some() || comment.is_heading()
            }
            _ => true,
        });
    }

    fn node(&self, id: &str) -> Result<&Arc<Node>, Problem> {
        self.nodes.get(id).ok_or_else(|| Problem::new(&[], unknown("node", id, self.nodes.keys().map(String::as_str))))
    }

    pub(super) fn node_mut(&mut self, id: &str) -> Result<&mut Node, Problem> {
        let node = self.node(id)?.clone();
        Ok(Arc::make_mut(self.nodes.entry(id.into()).or_insert(node)))
    }

    pub(super) fn spec_of(&self, id: &str, key: &str) -> Result<&'static Spec, Problem> {
        let declaration = self.catalog.find(&self.node(id)?.kind).map(|kind| self.declaration(id).unwrap_or(kind));
        let param = declaration.and_then(|declaration| declaration.param(key));
        Ok(&param.map_err(|message| Problem::new(&["nodes", id], message))?.spec)
    }

    pub(super) fn exposed_spec(&self, name: &str) -> Result<&Spec, Problem> {
        let names = self.exposed.keys().map(String::as_str);
        self.exposed.get(name).ok_or_else(|| Problem::new(&[], unknown("exposed parameter", name, names)))
    }
}

fn refuse_taken<T>(map: &BTreeMap<String, T>, what: &str, name: &str) -> Result<(), Problem> {
    if map.contains_key(name) {
        Err(Problem::new(&[], format!("there is already {what} called `{name}`")))
    } else {
        Ok(())
    }
}

pub(super) fn move_entry<T>(map: &mut BTreeMap<String, T>, key: &str, new: Option<&str>) {
    if let (Some(value), Some(new)) = (map.remove(key), new) {
        map.insert(new.into(), value);
    }
}
