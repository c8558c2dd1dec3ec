use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use spinney_core::terrain::Facets;
use spinney_core::{Cancel, Digest, Field, Key};

use super::context::{Reading, Usage};
use super::{Argument, Context, Evaluated, Failure, Genome, Override, Run};
use crate::declare::Choice;
use crate::{Declaration, Literal, Node, Param, Seeding, Value, unknown};

/// One node being evaluated: its way to its inputs, its context and the outside world.
///
/// It notes what the node asks for, and the result is cached by no more than that.
pub struct Call<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) node: &'a Node,
    pub(super) declaration: &'static Declaration,
    context: Context,
    pub(super) usage: RefCell<Usage>,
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

    /// The seed itself, as the node has locked or shifted it.
    pub fn seed(&self) -> u64 {
        let Seeding { locked, shift } = self.node.seeding;
        self.usage.borrow_mut().seed |= locked.is_none();
        locked.unwrap_or(self.context.seed).wrapping_add_signed(shift)
    }

    /// Tells the user of something that does not stop the node.
    pub fn warn(&self, message: String) {
        self.usage.borrow_mut().warnings.insert((self.node.salt, message));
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
        let own = self.own_value(param).filter(|_| self.sources(param).is_empty());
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

    pub(super) fn own_value(&self, param: &Param) -> Option<&Literal> {
        self.node.values.get(param.key)
    }

    pub(super) fn pull(&self, run: &Run<'_>, id: &str, replaced: Override) -> Result<Arc<Evaluated>, Failure> {
        let started = Instant::now();
        let input = run.pull(id, replaced.applied_to(self.context))?;
        self.waited.set(self.waited.get() + started.elapsed());
        self.usage.borrow_mut().absorb(&input.usage, replaced);
        Ok(input)
    }

    pub(super) fn inline(&self, key: &str, literal: &Literal) -> Result<Value, Failure> {
        Ok(match literal {
            Literal::Number(number) => Field::constant(*number as f32).into(),
            Literal::Shape(shape) => shape.field(|| self.key().with(Key::named(key).0))?.into(),
            Literal::Toggle(on) => Field::constant(f32::from(*on)).into(),
            Literal::Color(color) => (*color).into(),
            Literal::Vector(vector) => Vec3::from(vector.map(|number| number as f32)).into(),
            Literal::Curve(curve) => curve.clone().into(),
            Literal::Text(text) | Literal::Unknown(text) => text.clone().into(),
            Literal::Marks(_) => return Err(Failure::new(format!("`{key}` cannot travel on a wire"))),
        })
    }
}
