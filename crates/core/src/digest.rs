use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

/// A hash wide enough to stand for its content in a cache. No graph file holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    /// The digest of anything hashable.
    pub fn of(content: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        content.hash(&mut hasher);
        Self(hasher.digest128())
    }

    /// Enough of it to tell files apart by name.
    pub fn low_bits(self) -> u64 {
        self.0 as u64
    }
}
