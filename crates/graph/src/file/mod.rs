//! Graph files: RON that a person can read, type and diff.

mod comments;
mod outline;
mod read;
mod schema;
mod values;
mod write;

pub(crate) use comments::Comment;
pub use read::{Source, read};
pub use values::literal_ron;
pub(crate) use values::{parse as parse_literal, parse_argument};
pub use write::write;

/// The format that is written, and the newest that is read.
pub const FORMAT: u64 = 1;
