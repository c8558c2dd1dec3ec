use std::sync::Arc;

use spinney_core::Digest;
use spinney_core::terrain::Facets;

use crate::Document;

/// Something that was read, and the digest of its bytes.
#[derive(Clone, Debug)]
pub struct Contents<T> {
    /// What was read.
    pub value: T,
    /// Changes whenever it does.
    pub digest: Digest,
}

/// The only way in which nodes reach the outside world. The program supplies it.
///
/// Each evaluation asks again for everything that its cached results have read, so an answer for an
/// unchanged file should be quick. Errors name what could not be read.
pub trait Files {
    /// The bytes of a file.
    fn file(&self, path: &str) -> Result<Contents<Arc<[u8]>>, String>;

    /// A library graph by name, or a graph file by path.
    fn graph(&self, name: &str) -> Result<Contents<Document>, String>;

    /// The mesh that the program has given for the ground, if any.
    fn ground(&self) -> Option<Contents<Arc<Facets>>> {
        None
    }
}
