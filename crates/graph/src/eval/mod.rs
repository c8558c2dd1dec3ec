//! Evaluation: a node pulls its inputs under a context, and every result is cached.

mod argument;
mod cache;
mod call;
mod context;
mod files;
mod nesting;
mod run;

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use spinney_core::{Cancel, Digest, Error};

pub use argument::{Argument, Deferred};
pub use call::Call;
pub use context::{Context, Genome, Override};
pub use files::{Contents, Files};
pub use run::{Evaluated, Run};

use crate::{Document, Problem};
use cache::Cache;

/// Why a node gave no result.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// The node at fault, which may lie upstream of the one that was asked for.
    pub node: Option<String>,
    /// The cause.
    pub error: Error,
}

impl Failure {
    /// A failure in words for the user. The evaluator adds the node.
    pub fn new(message: impl Into<String>) -> Self {
        Error::Invalid(message.into()).into()
    }

    /// The same failure, laid on `node` unless it already has one.
    #[must_use]
    pub fn on(self, node: &str) -> Self {
        Self { node: self.node.or_else(|| Some(node.into())), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { node: None, error }
    }
}

impl From<Failure> for Problem {
    fn from(Failure { node, error }: Failure) -> Self {
        let path = node.map_or(Vec::new(), |node| vec!["nodes".into(), node]);
        Self { path, at: None, message: error.to_string() }
    }
}

/// Evaluates documents, and keeps their results for as long as its byte budget allows.
#[derive(Debug)]
pub struct Evaluator {
    cache: Mutex<Cache>,
}

impl Default for Evaluator {
    fn default() -> Self {
        Self::with_budget(512 << 20)
    }
}

impl Evaluator {
    /// An evaluator whose cache holds about `bytes`, and always its newest result.
    pub fn with_budget(bytes: usize) -> Self {
        Self { cache: Mutex::new(Cache::new(bytes)) }
    }

    /// Prepares to evaluate the nodes of one document.
    pub fn run<'a>(&'a self, document: &'a Document, files: &'a dyn Files, cancel: &'a Cancel) -> Run<'a> {
        Run::new(self, document, files, cancel)
    }

    /// What was stored under `key`, if it is still there.
    pub fn recall<T: Send + Sync + 'static>(&self, key: Digest) -> Option<Arc<T>> {
        self.cache().get(key)
    }

    /// Keeps something of `bytes` bytes that is made from results, such as a model.
    pub fn store<T: Send + Sync + 'static>(&self, key: Digest, value: Arc<T>, bytes: usize) {
        self.cache().insert(key, value, bytes);
    }

    /// The bytes that the cache holds.
    pub fn cached_bytes(&self) -> usize {
        self.cache().bytes()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock()
    }
}
