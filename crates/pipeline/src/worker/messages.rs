//! What the editor asks of the worker, and what it gets back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use spinney_core::{Asset, Bounds, Image, Model, Organ, Plant, Skeleton, Stroke};
use spinney_graph::eval::Failure;

/// The form in which the plant is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The triangles of this level of detail, or of the last that it has.
    Level(usize),
    /// All its levels side by side.
    Lineup,
    /// Its structure, which takes no meshing.
    Skeleton,
}

/// The plant in one of those forms.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Its triangles.
    Model(Arc<Model>),
    /// Its structure.
    Skeleton(Arc<Skeleton>),
}

impl Default for Figure {
    fn default() -> Self {
        Self::Model(Arc::default())
    }
}

impl Figure {
    /// Whether both came from the same entry of the cache.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Model(a), Self::Model(b)) => Arc::ptr_eq(a, b),
            (Self::Skeleton(a), Self::Skeleton(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// What is wanted of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    /// The form of the plant.
    pub form: Form,
    /// The nodes that have been stepped into. All other ids are those of the innermost graph.
    pub trail: Vec<String>,
    /// The node to show in place of the output.
    pub previewed: Option<String>,
    /// The nodes whose parts are lit up.
    pub lit: BTreeSet<String>,
}

impl From<Form> for Wish {
    fn from(form: Form) -> Self {
        Self { form, trail: Vec::new(), previewed: None, lit: BTreeSet::new() }
    }
}

/// What the viewport should show.
#[derive(Debug)]
pub struct Picture {
    /// What there is to see, or why there is nothing.
    pub figure: Result<Figure, Failure>,
    /// The node that gave it: the previewed one, the output, or one that stands in for that.
    pub node: Option<String>,
    /// Its stems and organs, if it is one plant where that stands.
    pub plant: Option<Arc<Plant>>,
    /// Words that explain a preview.
    pub legend: Option<String>,
    /// The time from document to model.
    pub time: Duration,
}

/// What is known of a node that works.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its own time.
    pub time: Duration,
    /// What it has to say.
    pub warning: Option<String>,
    /// Its result, if that is a plant and the cache still holds it.
    pub plant: Weak<Plant>,
    /// The box around its result, if that is an organ.
    pub bounds: Option<Bounds>,
}

/// That, or the node's own error. A node that is muted or waits on a failed one has no report.
pub type NodeReport = Result<Finding, String>;

/// What helps the user to work on the plant, and is no part of it.
#[derive(Debug, Default)]
pub struct Aids {
    /// The parts of the nodes that are lit.
    pub lit: Vec<Stroke>,
    /// The picture to stand behind the plant.
    pub reference: Option<Arc<Organ>>,
    /// By node.
    pub thumbnails: BTreeMap<String, Arc<Image>>,
}

/// What the worker delivers for each document, in this order.
#[derive(Debug)]
pub enum Update {
    /// The result of the output.
    Picture(Picture),
    /// Every node's outcome, by id.
    Reports(BTreeMap<String, NodeReport>),
    /// What is drawn around it.
    Aids(Aids),
    /// After a pause, every level of detail; none if there is only one, or they cannot be made.
    Levels(Option<Asset>),
}

/// How far the running job has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The nodes that have been asked and have not answered. The last is at work.
    pub asked: Vec<String>,
    /// Those that have answered.
    pub answered: BTreeSet<String>,
}
