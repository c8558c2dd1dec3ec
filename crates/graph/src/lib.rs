//! Node declarations, the [`Document`], its edits and file format, and the evaluator with its cache.
//!
//! Nothing here knows of any particular node, of egui, or of the disk.

pub mod declare;
mod document;
pub mod eval;
pub mod file;
mod literal;
mod mark;
mod notation;
mod problem;
mod wire;

pub use declare::{Catalog, Category, Declaration, Handle, Output, Param, Spec, Type, Unit};
pub use document::{Annotation, Document, Edit, Graft, History, Node, Position, Seeding, Shelf, free_name};
pub use literal::{Literal, Shape};
pub use mark::Mark;
pub use notation::literal_ron;
pub use problem::{LineColumn, Problem, unknown};
pub use wire::{Value, WireType};
