use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use spinney_core::{Digest, Key};

/// What makes one individual of a species.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Genome {
    /// Its parents' genes, each from 0 to 1. They differ only in a hybrid.
    pub genes: [f32; 2],
    /// Keys how it departs from its species.
    pub individual: Key,
}

impl Hash for Genome {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.genes.map(f32::to_bits), self.individual).hash(state);
    }
}

/// What a node is evaluated under.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Context {
    /// Keys every random draw.
    pub seed: u64,
    /// None outside a species.
    pub genome: Option<Genome>,
}

/// The parts of the context that a node replaces when it asks for an input again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Override {
    /// Another seed.
    pub seed: Option<u64>,
    /// Another genome.
    pub genome: Option<Genome>,
}

impl Override {
    /// For textures, so that all variants of a plant share them.
    pub const FIXED_SEED: Self = Self::seed(0);

    /// Another seed, and nothing else.
    pub const fn seed(seed: u64) -> Self {
        Self { seed: Some(seed), genome: None }
    }

    pub(super) fn applied_to(self, context: Context) -> Context {
        Context { seed: self.seed.unwrap_or(context.seed), genome: self.genome.or(context.genome) }
    }
}

/// Something that a node read through [`Files`](super::Files).
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reading {
    File(String),
    Graph(String),
    Ground,
}

/// What a result turned out to depend on, beyond its node's recipe.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub seed: bool,
    pub genome: bool,
    pub read: BTreeMap<Reading, Digest>,
    /// What the nodes that made it had to say, each with its salt.
    pub warnings: BTreeSet<(u64, String)>,
}

impl Usage {
    /// Adds what an input used, but for the parts of the context that were replaced for it.
    pub fn absorb(&mut self, input: &Self, replaced: Override) {
        self.seed |= input.seed && replaced.seed.is_none();
        self.genome |= input.genome && replaced.genome.is_none();
        self.warnings.extend(input.warnings.iter().cloned());
        self.read.extend(input.read.iter().map(|(reading, digest)| (reading.clone(), *digest)));
    }

    /// Where a result of `recipe` with this usage is cached.
    pub fn slot(&self, recipe: Digest, context: Context) -> Digest {
        Digest::of((recipe, self.seed.then_some(context.seed), self.genome.then_some(context.genome)))
    }

    /// Every slot that could hold a result of `recipe` under `context`.
    pub fn slots(recipe: Digest, context: Context) -> [Digest; 4] {
        [(true, false), (false, false), (true, true), (false, true)]
            .map(|(seed, genome)| Self { seed, genome, ..Self::default() }.slot(recipe, context))
    }

    /// Equal only for equal results.
    pub fn identity(&self, recipe: Digest, context: Context) -> Digest {
        Digest::of((self.slot(recipe, context), &self.read))
    }
}
