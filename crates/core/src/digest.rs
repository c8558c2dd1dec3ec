use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

/// A hash wide enough to stand for its content in a cache. It is never stored in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    /// The digest of anything hashable.
    pub fn of(content: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        content.hash(&mut hasher);
        Self(hasher.digest128())
    }
}
