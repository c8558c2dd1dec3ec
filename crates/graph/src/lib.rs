//! Node declarations, the [`Document`], its edits and file format, and the evaluator with its cache.
//!
//! Nothing here knows of any particular node, of egui, or of the disk.

pub mod declare;
mod document;
pub mod eval;
pub mod file;
mod literal;
mod problem;
mod wire;

pub use declare::{Catalog, Category, Declaration, Output, Param, Spec, Type, Unit};
pub use document::{Document, Edit, History, Node, Position, Shelf};
pub use literal::{Literal, Shape};
pub use problem::{LineColumn, Problem, unknown};
pub use wire::{Value, WireType};
