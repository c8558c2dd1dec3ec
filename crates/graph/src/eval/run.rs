use std::cell::{Cell, RefCell};

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use spinney_core::{Cancel, Digest, Error, caught};

use super::context::{Reading, Usage};
use super::nesting::Enclosure;
use super::{Call, Context, Evaluator, Failure, Files};
use crate::{Declaration, Document, Node, Problem, Value};

/// A node's result.
#[derive(Debug)]
pub struct Evaluated {
    /// What the node gave.
    pub value: Value,
    /// Equal only for equal values: the key for anything made from this one.
    pub identity: Digest,
    /// The time that the node itself took, whenever that was.
    pub time: Duration,
    pub(super) usage: Usage,
}

impl Evaluated {
    /// What those nodes of `document` that made it had to say.
    pub fn warnings<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = Problem> + 'a {
        self.usage.warnings.iter().filter_map(|(salt, message)| {
            let (id, _) = document.nodes().iter().find(|(_, node)| node.salt == *salt)?;
            Some(Problem::new(&["nodes", id], message))
        })
    }
}

/// The most that one evaluation holds on to beyond the cache.
const SETTLED_BYTES: usize = 512 << 20;

type Outcome = Result<Arc<Evaluated>, Failure>;

struct Plan {
    /// A hash of the node's kind, salt, values and inputs' recipes; not of its id, note or position.
    recipe: Digest,
    readers: usize,
    /// With its wires led past muted nodes.
    node: Arc<Node>,
}

/// The evaluation of one document.
pub struct Run<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) document: &'a Document,
    pub(super) files: &'a dyn Files,
    pub(super) cancel: &'a Cancel,
    pub(super) enclosure: Enclosure<'a>,
    seed: u64,
    watch: &'a dyn Fn(&str, bool),
    plans: FxHashMap<&'a str, Plan>,
    /// Failures, and results with several readers: the cache may drop those, and a graph of diamonds
    /// would then take exponential time.
    settled: RefCell<FxHashMap<Digest, Outcome>>,
    settled_bytes: Cell<usize>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        evaluator: &'a Evaluator,
        document: &'a Document,
        files: &'a dyn Files,
        cancel: &'a Cancel,
    ) -> Self {
        let (enclosure, plans, settled, settled_bytes) = Default::default();
        let (seed, watch) = (document.seed(), &|_: &str, _| ());
        Self { evaluator, document, files, cancel, enclosure, seed, watch, plans, settled, settled_bytes }.planned()
    }

    /// The evaluation of a graph that a node of this one uses. `seed` is for [`Run::node`].
    pub(super) fn nested<'b>(&'b self, document: &'b Document, enclosure: Enclosure<'b>, seed: u64) -> Run<'b> {
        let (plans, settled, settled_bytes) = Default::default();
        Run { document, enclosure, seed, watch: &|_, _| (), plans, settled, settled_bytes, ..*self }.planned()
    }

    /// The same, telling `watch` of each node as it is asked for, and with true when it has answered.
    #[must_use]
    pub fn watched(self, watch: &'a dyn Fn(&str, bool)) -> Self {
        Self { watch, ..self }
    }

    /// The graph that is evaluated.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// Steps into each of these nodes in turn, and hands `then` the evaluation of the last one's graph as that node uses it.
    pub fn within<T>(&self, trail: &[String], then: impl FnOnce(&Run<'_>) -> T) -> Result<T, Failure> {
        let [id, rest @ ..] = trail else { return Ok(then(self)) };
        let (name, _) = self.document.inner(id).ok_or_else(|| Failure::new(format!("there is no graph in `{id}`")))?;
        let call = Call::new(
            self,
            &self.plans[id.as_str()].node,
            self.declaration(id)?,
            Context { seed: self.seed, genome: None },
        );
        let (document, enclosure) = call.inner(name)?;
        self.nested(&document, enclosure, call.seed()).watched(self.watch).within(rest, then)
    }

    fn planned(mut self) -> Self {
        for id in self.document.upstream_first() {
            let (node, mut inputs) = (self.document.rewired(id), Vec::new());
            for (pin, source) in
                node.wires.iter().flat_map(|(pin, sources)| sources.iter().map(move |source| (pin, source)))
            {
                if let Some(plan) = self.plans.get_mut(source.as_str()) {
                    plan.readers += 1;
                    inputs.push((pin, plan.recipe));
                }
            }
            let exposed = self.document.exposed_name(id).map(|(_, name)| {
                (&self.document.exposed()[name].default, self.enclosure.inputs.get(name).map(|input| input.recipe()))
            });
            let held = self.document.copy_for(id).map(|(_, kept)| kept.digest);
            let recipe = Digest::of((&node.kind, node.salt, node.seeding, &node.values, inputs, exposed, held));
            self.plans.insert(id, Plan { recipe, readers: 0, node });
        }
        self
    }

    /// The result of the node `id`, under the document's own seed.
    pub fn node(&self, id: &str) -> Outcome {
        let heard =
            self.document.unmuted(id).ok_or_else(|| Failure::new("it is muted, and has no input to hand on").on(id))?;
        self.pull(heard, Context { seed: self.seed, genome: None })
    }

    /// What the node `id` is, whatever its context.
    pub(super) fn recipe(&self, id: &str) -> Option<Digest> {
        self.plans.get(id).map(|plan| plan.recipe)
    }

    /// The id of the output node, or a failure that says to add one.
    pub fn output_id(&self) -> Result<&'a str, Failure> {
        // A misspelt output is a node of unknown kind.
        let unknown = |(id, node): (&String, &Arc<Node>)| {
            Some(Failure::new(self.document.catalog().find(&node.kind).err()?).on(id))
        };
        let missing = || Failure::new("the graph has no output node; add one and wire the plant into it");
        self.document.output().ok_or_else(|| self.document.nodes().iter().find_map(unknown).unwrap_or_else(missing))
    }

    pub(super) fn pull(&self, id: &str, context: Context) -> Outcome {
        self.cancel.check()?;
        let plan = self.plans.get(id).ok_or_else(|| Failure::new(format!("there is no node `{id}`")))?;
        let request = Digest::of((plan.recipe, context));
        if let Some(outcome) = self.settled.borrow().get(&request) {
            return outcome.clone();
        }
        (self.watch)(id, false);
        let outcome = self.cached(plan.recipe, context).map_or_else(
            // Each node in a chain adds stack frames, and a chain may be thousands long.
            || stacker::maybe_grow(256 << 10, 4 << 20, || self.compute(id, plan.recipe, context)),
            Ok,
        );
        (self.watch)(id, true);
        let held = self.settled_bytes.get() + outcome.as_ref().map_or(0, |result| result.value.bytes());
        if outcome.is_err() || (plan.readers > 1 && held <= SETTLED_BYTES) {
            self.settled_bytes.set(held);
            self.settled.borrow_mut().insert(request, outcome.clone());
        }
        outcome
    }

    fn cached(&self, recipe: Digest, context: Context) -> Option<Arc<Evaluated>> {
        let unchanged = |(reading, digest): (&Reading, &Digest)| match reading {
            Reading::File(path) => self.files.file(path).is_ok_and(|now| now.digest == *digest),
            Reading::Graph(name) => self.files.graph(name).is_ok_and(|now| now.digest == *digest),
            Reading::Ground => Digest::of(self.files.ground().map(|now| now.digest)) == *digest,
        };
        let mut candidates =
            Usage::slots(recipe, context).into_iter().filter_map(|slot| self.evaluator.recall::<Evaluated>(slot));
        candidates.find(|candidate| candidate.usage.read.iter().all(unchanged))
    }

    fn declaration(&self, id: &str) -> Result<&'static Declaration, Failure> {
        let kind =
            self.document.catalog().find(&self.document.nodes()[id].kind).map_err(|why| Failure::new(why).on(id))?;
        Ok(self.document.declaration(id).unwrap_or(kind))
    }

    fn compute(&self, id: &str, recipe: Digest, context: Context) -> Outcome {
        let (node, declaration) = (&self.plans[id].node, self.declaration(id)?);
        let started = Instant::now();
        let call = Call::new(self, node, declaration, context);
        let value = caught(|| (declaration.evaluate)(&call)).unwrap_or_else(|words| Err(Error::Internal(words).into()));
        let value = value.map_err(|failure| failure.on(id))?;
        let (usage, waited) = call.finish();
        let (slot, bytes) = (usage.slot(recipe, context), value.bytes());
        let time = started.elapsed().saturating_sub(waited);
        let evaluated = Arc::new(Evaluated { value, identity: usage.identity(recipe, context), time, usage });
        self.evaluator.store(slot, evaluated.clone(), bytes);
        Ok(evaluated)
    }
}
