//! The graph that the user is making. Everything else is a view of it or a result of it.

mod annotation;
mod comment;
mod edit;
mod excerpt;
mod flow;
mod group;
mod history;
mod inner;
mod overrides;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use annotation::Annotation;
pub(crate) use comment::{Comment, Seat};
pub use edit::Edit;
pub use excerpt::{Graft, free_name};
pub use history::History;
pub(crate) use inner::Kept;
pub use inner::Shelf;

use crate::{Catalog, Category, Declaration, Literal, Output, Param, Spec, Type, WireType};

/// The top left corner of a node on the canvas.
pub type Position = [i32; 2];

/// How a node's seed follows its graph's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seeding {
    /// The seed that it keeps, whatever the graph's is.
    pub locked: Option<u64>,
    /// Added to the seed. Unlike a new salt, this rerolls a node and leaves its stems their ids.
    pub shift: i64,
}

/// One node of a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it is. The kind may be unknown to this program.
    pub kind: String,
    /// Keys its random draws and the ids of its stems.
    pub salt: u64,
    /// Its own say in its seed.
    pub seeding: Seeding,
    /// Whether it is passed over, as if it had been deleted and its neighbours joined.
    pub muted: bool,
    /// The author's words.
    pub note: String,
    /// A value for every parameter that can have one.
    pub values: BTreeMap<String, Literal>,
    /// The ids of the nodes wired into each pin; never an empty list.
    pub wires: BTreeMap<String, Vec<String>>,
    pub(crate) pins: inner::Pins,
}

impl Node {
    /// The ids of the nodes wired into `pin`.
    pub fn sources(&self, pin: &str) -> &[String] {
        self.wires.get(pin).map_or(&[], Vec::as_slice)
    }

    /// The text that `key` holds.
    pub fn text(&self, key: &str) -> Option<&str> {
        match self.values.get(key) {
            Some(Literal::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether `param` applies, given the node's choices. A wired choice could be anything.
    pub fn uses(&self, param: &Param) -> bool {
        let is_listed = |(count, place): (&str, usize)| {
            self.wires.contains_key(count)
                || matches!(self.values.get(count), Some(Literal::Number(length)) if *length > place as f64)
        };
        !param.unless_wired.is_some_and(|pin| self.wires.contains_key(pin))
            && param.listed.is_none_or(is_listed)
            && param.when.as_ref().is_none_or(|(key, options)| {
                self.wires.contains_key(*key) || self.text(key).is_some_and(|chosen| options.contains(&chosen))
            })
    }
}

/// A valid graph. It changes only through [`Document::apply`], and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) catalog: &'static Catalog,
    pub(crate) seed: u64,
    pub(crate) seed_locked: bool,
    pub(crate) exposed: BTreeMap<String, Spec>,
    pub(crate) nodes: BTreeMap<String, Arc<Node>>,
    pub(crate) layout: BTreeMap<String, Position>,
    pub(crate) annotations: BTreeMap<String, Annotation>,
    pub(crate) comments: Arc<Vec<Comment>>,
    /// The graphs that it holds, by name: its groups, and the library graphs that it uses or has used.
    pub(crate) copies: BTreeMap<String, Arc<Kept>>,
    shelf: Option<Arc<dyn Shelf>>,
}

impl Document {
    /// An empty graph that may use the nodes of `catalog`.
    pub fn new(catalog: &'static Catalog) -> Self {
        let (exposed, nodes, layout, annotations, comments, copies) = Default::default();
        Self {
            catalog,
            seed: 1,
            seed_locked: false,
            exposed,
            nodes,
            layout,
            annotations,
            comments,
            copies,
            shelf: None,
        }
    }

    /// The kinds of node that it may use.
    pub fn catalog(&self) -> &'static Catalog {
        self.catalog
    }

    /// Chooses the individual.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether the author has settled on that seed, so that the editor does not reroll it.
    pub fn is_seed_locked(&self) -> bool {
        self.seed_locked
    }

    /// The frames and notes on its canvas, by id.
    pub fn annotations(&self) -> &BTreeMap<String, Annotation> {
        &self.annotations
    }

    /// Its exposed parameters, by name.
    pub fn exposed(&self) -> &BTreeMap<String, Spec> {
        &self.exposed
    }

    /// Its nodes, by id.
    pub fn nodes(&self) -> &BTreeMap<String, Arc<Node>> {
        &self.nodes
    }

    /// Where a node lies on the canvas, if it was ever placed.
    pub fn position(&self, id: &str) -> Option<Position> {
        self.layout.get(id).copied()
    }

    /// The declaration of the node `id`, unless its kind is unknown.
    pub fn declaration(&self, id: &str) -> Option<&'static Declaration> {
        let node = self.nodes.get(id)?;
        node.pins.0.or_else(|| self.catalog.get(&node.kind))
    }

    /// The id of its output node.
    pub fn output(&self) -> Option<&str> {
        self.outputs().next()
    }

    fn outputs(&self) -> impl Iterator<Item = &str> {
        let is_output =
            |node: &Node| self.catalog.get(&node.kind).is_some_and(|kind| kind.category == Category::Output);
        self.nodes.iter().filter(move |(_, node)| is_output(node)).map(|(id, _)| id.as_str())
    }

    /// The key and value with which the node `id` names an exposed parameter.
    pub fn exposed_name(&self, id: &str) -> Option<(&'static str, &str)> {
        let param = self.declaration(id)?.params.iter().find(|param| param.spec.kind == Type::ExposedName)?;
        Some((param.key, self.nodes[id].text(param.key)?))
    }

    /// What the node `id` gives, unless its kind is unknown.
    pub fn output_type(&self, id: &str) -> Option<WireType> {
        match self.declaration(id)?.output {
            Output::Fixed(wire) => Some(wire),
            Output::Chosen(key, types) => {
                types.iter().find(|(option, _)| self.nodes[id].text(key) == Some(option)).map(|pair| pair.1)
            }
            Output::Exposed => Some(self.exposed.get(self.exposed_name(id)?.1)?.kind.wire()),
        }
    }

    /// Whether both differ at most in what only the canvas shows.
    pub fn grows_like(&self, other: &Self) -> bool {
        let same_copy = |(name, own): (&String, &Arc<Kept>)| {
            other.copies.get(name).is_none_or(|theirs| own.digest == theirs.digest)
        };
        (self.seed, &self.exposed) == (other.seed, &other.exposed)
            && self.nodes.keys().eq(other.nodes.keys())
            && self.nodes.values().zip(other.nodes.values()).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
            && self.copies.iter().all(same_copy)
    }

    /// The files that its values name.
    pub fn paths(&self) -> Vec<String> {
        let paths = std::cell::RefCell::new(Vec::new());
        _ = self.with_paths(&|path| {
            paths.borrow_mut().push(path.into());
            path.into()
        });
        paths.into_inner()
    }

    /// The same graph with every file path, unless empty, passed through `change`.
    #[must_use]
    pub fn with_paths(&self, change: &dyn Fn(&str) -> String) -> Self {
        let visit = |spec: &Spec, value: &Literal| match (&spec.kind, value) {
            (Type::Path, Literal::Text(path)) if !path.is_empty() => Some(spec.coerce(change(path).into(), None)),
            _ => None,
        };
        let mut document = self.clone();
        for spec in document.exposed.values_mut() {
            spec.default = spec.default.as_ref().and_then(|value| visit(spec, value)).or(spec.default.take());
        }
        for node in document.nodes.values_mut() {
            for param in node.pins.0.or(self.catalog.get(&node.kind)).into_iter().flat_map(|kind| &kind.params) {
                if let Some(path) = node.values.get(param.key).and_then(|value| visit(&param.spec, value)) {
                    Arc::make_mut(node).values.insert(param.key.into(), path);
                }
            }
        }
        for kept in document.copies.values_mut() {
            let changed = Some(kept.document.with_paths(change)).filter(|changed| *changed != kept.document);
            *kept = changed.map_or_else(|| kept.clone(), Kept::of);
        }
        document
    }
}

/// Comments do not count: they change only along with the nodes that they belong to.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        let same_copy = |(name, own): (&String, &Arc<Kept>)| {
            other.copies.get(name).is_none_or(|theirs| Arc::ptr_eq(own, theirs) || own.document == theirs.document)
        };
        self.grows_like(other)
            && (self.seed_locked, &self.layout, &self.annotations)
                == (other.seed_locked, &other.layout, &other.annotations)
            && self.copies.iter().all(same_copy)
    }
}
