//! Graph files: RON that a person can read, type and diff.

mod comments;
mod outline;
mod read;
mod schema;
mod write;

pub use read::{Source, read};
pub use write::write;

/// The format that is written, and the newest that is read.
pub const FORMAT: u64 = 1;
