//! A graph that a node uses, and the way from its exposed parameters back out to that node's inputs.

use std::collections::BTreeMap;

use spinney_core::{Digest, limits};

use super::context::Reading;
use super::{Call, Failure, Override, Run};
use crate::notation;
use crate::{Document, Literal, Problem, Seeding, Spec, Value, unknown};

/// The value of an exposed parameter.
pub(super) enum Input<'a> {
    /// With its identity.
    Given(Value, Digest),
    /// A node outside, which is asked under the context that holds inside. So grouping nodes changes nothing.
    Wired(&'a Run<'a>, &'a str),
}

impl Input<'_> {
    pub fn recipe(&self) -> Option<Digest> {
        match self {
            Self::Given(_, identity) => Some(*identity),
            Self::Wired(outer, id) => outer.recipe(id),
        }
    }
}

/// What an enclosing graph gives to a graph that it uses as a node.
#[derive(Default)]
pub(super) struct Enclosure<'a> {
    pub inputs: BTreeMap<String, Input<'a>>,
    /// The graph files that lead here, outermost first, and the number of all graphs that do.
    files: Vec<String>,
    depth: usize,
}

impl<'a> Call<'a> {
    /// The result of the graph that the node names. Each of its parameters that decides nothing is one that this exposes.
    pub fn graph(&self, name: &str) -> Result<Value, Failure> {
        let (document, enclosure) = self.inner(name)?;
        let (inner, seed) = (self.run.nested(&document, enclosure, 0), self.is_reseeded().then(|| self.seed()));
        let result = inner.output_id().and_then(|output| self.pull(&inner, output, Override { seed, genome: None }));
        self.run.cancel.check()?;
        // The inner graph's ids mean nothing out here, so its failure and its warnings become this node's.
        let result = result.map_err(|failure| Failure::new(format!("in `{name}`, {}", Problem::from(failure))))?;
        result.warnings(&document).for_each(|warning| self.warn(format!("in `{name}`, {warning}")));
        Ok(result.value.clone())
    }

    fn is_reseeded(&self) -> bool {
        self.node.seeding != Seeding::default()
    }

    pub(super) fn inner(&self, name: &str) -> Result<(Document, Enclosure<'a>), Failure> {
        let (mut files, depth) = (self.run.enclosure.files.clone(), self.run.enclosure.depth + 1);
        limits::NESTING.check(depth as f64, "how deeply graphs use one another")?;
        let document = match self.run.document.copies.get(name).filter(|_| self.node.graph_file().is_none()) {
            Some(kept) => kept.document.clone(),
            None if files.iter().any(|outer| outer == name) => {
                return Err(Failure::new(format!("the graph `{name}` includes itself")));
            }
            None => {
                let contents = self.run.files.graph(name).map_err(Failure::new)?;
                self.usage.borrow_mut().read.insert(Reading::Graph(name.into()), contents.digest);
                files.push(name.into());
                contents.value
            }
        };
        let inputs = self.inputs_of(&document)?;
        Ok((document, Enclosure { inputs, files, depth }))
    }

    /// They are checked again, since a file may have changed since the node was given its pins.
    fn inputs_of(&self, inner: &Document) -> Result<BTreeMap<String, Input<'a>>, Failure> {
        let pins: BTreeMap<String, _> =
            inner.exposed().iter().map(|exposed| (self.declaration.pin_for(exposed.0), exposed)).collect();
        let given =
            self.node.values.keys().filter(|key| !self.node.wires.contains_key(*key)).chain(self.node.wires.keys());
        let input = |key: &String| {
            let missing = || Failure::new(unknown("exposed parameter", key, pins.keys().map(String::as_str)));
            let (name, spec) = pins.get(key).ok_or_else(missing)?;
            let input = match self.node.sources(key).first() {
                Some(source) => {
                    // Asked here too, so that its failure is its own. The node's own seed must not reach it.
                    let input = self.pull(self.run, source, Override::default())?;
                    if self.is_reseeded() {
                        Input::Given(input.value.clone(), input.identity)
                    } else {
                        Input::Wired(self.run, source)
                    }
                }
                None => self.given(key, spec, self.node.values.get(key).ok_or_else(missing)?)?,
            };
            Ok((name.to_string(), input))
        };
        given.filter(|key| !self.declaration.param(key).is_ok_and(|param| param.decides)).map(input).collect()
    }

    fn given(&self, key: &str, spec: &Spec, value: &Literal) -> Result<Input<'a>, Failure> {
        let literal = match value {
            Literal::Unknown(ron) => spec.coerce(notation::parse(spec, key, ron).map_err(Failure::new)?, None),
            typed => spec.coerce(typed.clone(), None),
        };
        spec.check(key, &literal).map_err(Failure::new)?;
        let draws = matches!(&literal, Literal::Shape(shape) if shape.varies()).then(|| self.key());
        Ok(Input::Given(self.inline(key, &literal)?, Digest::of((&literal, draws))))
    }

    /// The value of one of the graph's exposed parameters.
    pub fn exposed(&self, name: &str) -> Result<Value, Failure> {
        let default = self.run.document.exposed().get(name).and_then(|spec| spec.default.as_ref());
        match (self.run.enclosure.inputs.get(name), default) {
            (Some(Input::Given(value, _)), _) => Ok(value.clone()),
            (Some(Input::Wired(outer, id)), _) => Ok(self.pull(outer, id, Override::default())?.value.clone()),
            (None, Some(literal)) => self.inline(name, literal),
            (None, None) => {
                Err(Failure::new(format!("`{name}` has a value only when another graph wires one into it")))
            }
        }
    }
}
