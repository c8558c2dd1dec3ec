use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use spinney_core::terrain::Facets;
use spinney_core::{Cancel, Digest, Field, Key, limits};

use super::context::{Reading, Usage};
use super::run::Enclosure;
use super::{Argument, Context, Evaluated, Failure, Genome, Override, Run};
use crate::declare::Choice;
use crate::file::parse_literal;
use crate::{Declaration, Document, Literal, Node, Param, Problem, Value, unknown};

/// One node being evaluated: its way to its inputs, its context and the outside world.
///
/// It notes what the node asks for, and the result is cached by no more than that.
pub struct Call<'a> {
    run: &'a Run<'a>,
    node: &'a Node,
    declaration: &'static Declaration,
    context: Context,
    usage: RefCell<Usage>,
    /// Time spent in other nodes.
    waited: Cell<Duration>,
}

impl<'a> Call<'a> {
    pub(super) fn new(run: &'a Run<'a>, node: &'a Node, declaration: &'static Declaration, context: Context) -> Self {
        Self { run, node, declaration, context, usage: RefCell::default(), waited: Cell::default() }
    }

    pub(super) fn finish(self) -> (Usage, Duration) {
        (self.usage.into_inner(), self.waited.get())
    }

    /// The node's salt, for the ids of what it makes. It does not depend on the seed.
    pub fn salt(&self) -> u64 {
        self.node.salt
    }

    /// The key of the node's random draws: the seed and its salt.
    pub fn key(&self) -> Key {
        Key::default().with(self.seed()).with(self.node.salt)
    }

    /// The genome of the individual being grown.
    pub fn genome(&self) -> Option<Genome> {
        self.usage.borrow_mut().genome = true;
        self.context.genome
    }

    /// The same, or outside a species one that the seed draws, which is the same for every node.
    pub fn genome_or_stray(&self) -> Genome {
        self.genome().unwrap_or_else(|| {
            let individual = Key::named("stray").with(self.seed());
            Genome { genes: [individual.unit(); 2], individual }
        })
    }

    /// The seed itself.
    pub fn seed(&self) -> u64 {
        self.usage.borrow_mut().seed = true;
        self.context.seed
    }

    /// The mesh that the program has given for the ground, if any.
    pub fn ground(&self) -> Option<Arc<Facets>> {
        let given = self.run.files.ground();
        self.usage.borrow_mut().read.insert(Reading::Ground, Digest::of(given.as_ref().map(|given| given.digest)));
        given.map(|given| given.value)
    }

    /// The flag to check inside long loops.
    pub fn cancel(&self) -> &'a Cancel {
        self.run.cancel
    }

    /// The bytes of a file.
    pub fn file(&self, path: &str) -> Result<Arc<[u8]>, Failure> {
        if path.is_empty() {
            return Err(Failure::new("choose a file"));
        }
        let contents = self.run.files.file(path).map_err(Failure::new)?;
        self.usage.borrow_mut().read.insert(Reading::File(path.into()), contents.digest);
        Ok(contents.value)
    }

    /// The result of another graph under this context. Each of the node's parameters that decides nothing is one that it exposes.
    pub fn graph(&self, name: &str) -> Result<Value, Failure> {
        let mut trail = self.run.enclosure.trail.clone();
        if trail.iter().any(|outer| outer == name) {
            return Err(Failure::new(format!("the graph `{name}` includes itself")));
        }
        trail.push(name.into());
        limits::NESTING.check(trail.len() as f64, "how deeply graphs use one another")?;
        let document = match self.run.document.copies.get(name).filter(|_| self.node.graph_file().is_none()) {
            Some(kept) => kept.document.clone(),
            None => {
                let contents = self.run.files.graph(name).map_err(Failure::new)?;
                self.usage.borrow_mut().read.insert(Reading::Graph(name.into()), contents.digest);
                contents.value
            }
        };
        let inner = self.run.nested(&document, Enclosure { inputs: self.inputs_of(&document)?, trail });
        let result = inner.output_id().and_then(|output| self.pull(&inner, output, Override::default()));
        self.run.cancel.check()?;
        // The inner graph's ids mean nothing out here, so the failure becomes this node's.
        result
            .map(|result| result.value.clone())
            .map_err(|failure| Failure::new(format!("in `{name}`, {}", Problem::from(failure))))
    }

    /// They are checked again, since a file may have changed since the node was given its pins.
    fn inputs_of(&self, inner: &Document) -> Result<BTreeMap<String, (Value, Digest)>, Failure> {
        let pins: BTreeMap<String, _> =
            inner.exposed().iter().map(|exposed| (self.declaration.pin_for(exposed.0), exposed)).collect();
        let given =
            self.node.values.keys().filter(|key| !self.node.wires.contains_key(*key)).chain(self.node.wires.keys());
        let input = |key: &String| {
            let missing = || Failure::new(unknown("exposed parameter", key, pins.keys().map(String::as_str)));
            let (name, spec) = pins.get(key).ok_or_else(missing)?;
            let input = match (self.node.sources(key), self.node.values.get(key)) {
                ([source, ..], _) => {
                    let input = self.pull(self.run, source, Override::default())?;
                    (input.value.clone().entering(spec.kind.wire()), input.identity)
                }
                (_, value) => {
                    let literal = match value.ok_or_else(missing)? {
                        Literal::Unknown(ron) => {
                            spec.coerce(parse_literal(spec, key, ron).map_err(Failure::new)?, None)
                        }
                        typed => spec.coerce(typed.clone(), None),
                    };
                    spec.check(key, &literal).map_err(Failure::new)?;
                    let draws = matches!(&literal, Literal::Shape(shape) if shape.varies()).then(|| self.key());
                    (self.inline(key, &literal)?, Digest::of((&literal, draws)))
                }
            };
            Ok((name.to_string(), input))
        };
        given.filter(|key| !self.declaration.param(key).is_ok_and(|param| param.decides)).map(input).collect()
    }

    /// The value of one of the graph's exposed parameters.
    pub fn exposed(&self, name: &str) -> Result<Value, Failure> {
        let default = self.run.document.exposed().get(name).and_then(|spec| spec.default.as_ref());
        match (self.run.enclosure.inputs.get(name), default) {
            (Some((supplied, _)), _) => Ok(supplied.clone()),
            (None, Some(literal)) => self.inline(name, literal),
            (None, None) => {
                Err(Failure::new(format!("`{name}` has a value only when another graph wires one into it")))
            }
        }
    }

    /// A state that this kind of node saved with [`Call::save_checkpoint`], if it is still cached.
    pub fn checkpoint<T: Send + Sync + 'static>(&self, key: impl Hash) -> Option<Arc<T>> {
        self.run.evaluator.recall(Digest::of((self.declaration.kind, key)))
    }

    /// Caches a simulation's state. `key` must cover everything that the state depends on.
    pub fn save_checkpoint<T: Send + Sync + 'static>(&self, key: impl Hash, state: Arc<T>, bytes: usize) {
        self.run.evaluator.store(Digest::of((self.declaration.kind, key)), state, bytes);
    }

    #[doc(hidden)]
    pub fn argument<A: Argument>(&self, key: &str) -> Result<A, Failure> {
        A::read(self, self.declaration.param(key).map_err(Failure::new)?)
    }

    #[doc(hidden)]
    pub fn choice<C: Choice>(&self, param: &'static Param) -> Result<C, Failure> {
        let chosen = String::read(self, param)?;
        let option = C::OPTIONS.iter().find(|(_, key)| *key == chosen).map(|(option, _)| *option);
        option.ok_or_else(|| Failure::new(unknown(param.key, &chosen, C::OPTIONS.iter().map(|(_, key)| *key))))
    }

    /// What is wired into `param`, or else its own value, or else nothing.
    pub(super) fn values(&self, param: &Param, replaced: Override) -> impl Iterator<Item = Result<Value, Failure>> {
        let own = self.node.values.get(param.key).filter(|_| self.sources(param).is_empty());
        let wired = self.wired(param, replaced).map(|input| Ok(input?.value.clone().entering(param.spec.kind.wire())));
        wired.chain(own.map(|literal| self.inline(param.key, literal)))
    }

    /// The results of the nodes that are wired into `param`.
    pub(super) fn wired(
        &self,
        param: &Param,
        replaced: Override,
    ) -> impl Iterator<Item = Result<Arc<Evaluated>, Failure>> {
        self.sources(param).iter().map(move |source| self.pull(self.run, source, replaced))
    }

    /// The result of one of them.
    pub(super) fn wire(&self, param: &Param, index: usize, replaced: Override) -> Option<Result<Value, Failure>> {
        let source = self.sources(param).get(index)?;
        Some(self.pull(self.run, source, replaced).map(|input| input.value.clone().entering(param.spec.kind.wire())))
    }

    /// What is wired into `param`, whatever its context.
    pub(super) fn recipes(&self, param: &Param) -> Digest {
        Digest::of(Vec::from_iter(self.sources(param).iter().map(|source| self.run.recipe(source))))
    }

    pub(super) fn sources(&self, param: &Param) -> &'a [String] {
        if self.node.uses(param) { self.node.sources(param.key) } else { &[] }
    }

    fn pull(&self, run: &Run<'_>, id: &str, replaced: Override) -> Result<Arc<Evaluated>, Failure> {
        let started = Instant::now();
        let input = run.pull(id, replaced.applied_to(self.context))?;
        self.waited.set(self.waited.get() + started.elapsed());
        self.usage.borrow_mut().absorb(&input.usage, replaced);
        Ok(input)
    }

    fn inline(&self, key: &str, literal: &Literal) -> Result<Value, Failure> {
        Ok(match literal {
            Literal::Number(number) => Field::constant(*number as f32).into(),
            Literal::Shape(shape) => shape.field(|| self.key().with(Key::named(key).0))?.into(),
            Literal::Toggle(on) => Field::constant(f32::from(*on)).into(),
            Literal::Color(color) => (*color).into(),
            Literal::Vector(vector) => Vec3::from(vector.map(|number| number as f32)).into(),
            Literal::Curve(curve) => curve.clone().into(),
            Literal::Text(text) | Literal::Unknown(text) => text.clone().into(),
        })
    }
}
