//! The graph that the user is making. Everything else is a view of it or a result of it.

mod edit;
mod history;
mod inner;
mod overrides;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use edit::Edit;
pub use history::History;
pub(crate) use inner::Kept;
pub use inner::Shelf;

use crate::file::Comment;
use crate::{Catalog, Category, Declaration, Literal, Output, Param, Spec, Type, WireType};

/// The top left corner of a node on the canvas.
pub type Position = [i32; 2];

/// One node of a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it is. The kind may be unknown to this program.
    pub kind: String,
    /// Keys its random draws and the ids of its stems.
    pub salt: u64,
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
    pub(crate) exposed: BTreeMap<String, Spec>,
    pub(crate) nodes: BTreeMap<String, Arc<Node>>,
    pub(crate) layout: BTreeMap<String, Position>,
    pub(crate) comments: Arc<Vec<Comment>>,
    /// The library graphs that it uses or has used, by name.
    pub(crate) copies: BTreeMap<String, Arc<Kept>>,
    shelf: Option<Arc<dyn Shelf>>,
}

impl Document {
    /// An empty graph that may use the nodes of `catalog`.
    pub fn new(catalog: &'static Catalog) -> Self {
        let (exposed, nodes, layout, comments) = Default::default();
        Self { catalog, seed: 1, exposed, nodes, layout, comments, copies: BTreeMap::new(), shelf: None }
    }

    /// The kinds of node that it may use.
    pub fn catalog(&self) -> &'static Catalog {
        self.catalog
    }

    /// Chooses the individual.
    pub fn seed(&self) -> u64 {
        self.seed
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

    /// The files that its values name.
    pub fn paths(&self) -> Vec<String> {
        let paths = std::cell::RefCell::new(Vec::new());
        _ = self.with_paths(|path| {
            paths.borrow_mut().push(path.into());
            path.into()
        });
        paths.into_inner()
    }

    /// The same graph with every file path, unless empty, passed through `change`.
    #[must_use]
    pub fn with_paths(&self, change: impl Fn(&str) -> String) -> Self {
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
        document
    }
}

/// Comments do not count: they change only along with the nodes that they belong to.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.nodes.values().zip(other.nodes.values());
        (self.seed, &self.exposed, &self.layout) == (other.seed, &other.exposed, &other.layout)
            && self.nodes.keys().eq(other.nodes.keys())
            && pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}
