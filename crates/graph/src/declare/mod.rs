//! How a node says what it is. Widgets, search, validation and the reference all come from this.

mod macros;
mod param;
mod spec;

pub use param::{Choice, Handle, Param};
pub use spec::{Spec, Type, Unit};

use crate::eval::{Call, Failure};
use crate::{Value, WireType, unknown};

/// A menu heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// Grows stems.
    Structure,
    /// Bends, cuts and dresses stems.
    Shaping,
    /// Makes and places leaves.
    Organs,
    /// Describes surfaces.
    Materials,
    /// Copies, moves and joins plants.
    Arrange,
    /// Makes the ground, and covers it.
    Ground,
    /// Makes species of a plant, and places them.
    Species,
    /// Makes a finished plant move, and readies it for a game.
    Scene,
    /// Makes numbers that vary.
    Fields,
    /// The node whose input is the graph's result. A graph has at most one.
    Output,
}

/// The type of a node's output pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Always this.
    Fixed(WireType),
    /// That of the exposed parameter which the node names.
    Exposed,
    /// That which goes with the option chosen for this parameter.
    Chosen(&'static str, &'static [(&'static str, WireType)]),
}

impl From<WireType> for Output {
    fn from(wire: WireType) -> Self {
        Self::Fixed(wire)
    }
}

/// Everything about one kind of node. Write it with [`node!`](crate::node).
#[derive(Debug)]
pub struct Declaration {
    /// Its name in files.
    pub kind: &'static str,
    /// What it does. The first sentence stands alone.
    pub help: &'static str,
    /// Where it is listed.
    pub category: Category,
    /// The name of a Phosphor icon.
    pub icon: &'static str,
    /// Its input pins and values, in the order shown.
    pub params: Vec<Param>,
    /// Its output pin.
    pub output: Output,
    /// Its algorithm.
    pub evaluate: fn(&Call<'_>) -> Result<Value, Failure>,
}

impl Declaration {
    /// The parameter called `key`, or a message that offers the nearest.
    pub fn param(&self, key: &str) -> Result<&Param, String> {
        let keys = self.params.iter().map(|param| param.key);
        self.params.iter().find(|param| param.key == key).ok_or_else(|| unknown("parameter", key, keys))
    }

    /// Whether it uses another graph, whose exposed parameters are then its pins too.
    pub fn uses_graph(&self) -> bool {
        self.params.iter().any(|param| param.decides && param.key == Param::LIBRARY)
    }

    /// Whether its result is best known by a small picture.
    pub fn has_thumbnail(&self) -> bool {
        matches!(self.output, Output::Fixed(WireType::Organ | WireType::Material | WireType::Image))
    }

    /// The key of the pin for a parameter that that graph exposes.
    pub(crate) fn pin_for(&self, exposed: &str) -> String {
        if self.params.iter().any(|own| own.decides && own.key == exposed) {
            format!("its_{exposed}")
        } else {
            exposed.into()
        }
    }

    /// The first sentence of its help.
    pub fn summary(&self) -> &'static str {
        self.help.find(". ").map_or(self.help, |end| &self.help[..=end])
    }
}

/// The kinds of node that a program has.
#[derive(Debug)]
pub struct Catalog(pub Vec<Declaration>);

impl Catalog {
    /// The declaration of `kind`.
    pub fn get(&self, kind: &str) -> Option<&Declaration> {
        self.0.iter().find(|declaration| declaration.kind == kind)
    }

    /// The declaration of `kind`, or a message that offers the nearest.
    pub fn find(&self, kind: &str) -> Result<&Declaration, String> {
        self.get(kind).ok_or_else(|| unknown("node kind", kind, self.0.iter().map(|declaration| declaration.kind)))
    }
}
