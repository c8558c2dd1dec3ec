use std::any::Any;
use std::sync::Arc;

use lru::LruCache;
use spinney_core::Digest;

/// Counted for each entry, so that countless tiny ones fill the budget too.
const OVERHEAD: usize = 256;

/// Results of any type by digest. The least recently used go first.
#[derive(Debug)]
pub struct Cache {
    entries: LruCache<Digest, (Arc<dyn Any + Send + Sync>, usize)>,
    bytes: usize,
    budget: usize,
}

impl Cache {
    pub fn new(budget: usize) -> Self {
        Self { entries: LruCache::unbounded(), bytes: 0, budget }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get<T: Send + Sync + 'static>(&mut self, key: Digest) -> Option<Arc<T>> {
        self.entries.get(&key)?.0.clone().downcast().ok()
    }

    pub fn insert(&mut self, key: Digest, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        self.bytes += bytes + OVERHEAD;
        self.bytes -= self.entries.put(key, (value, bytes + OVERHEAD)).map_or(0, |(_, replaced)| replaced);
        while self.bytes > self.budget && self.entries.len() > 1 {
            self.bytes -= self.entries.pop_lru().map_or(0, |(_, (_, evicted))| evicted);
        }
    }
}
