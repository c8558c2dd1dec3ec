//! The desktop editor. Every panel reads the document and emits edits; none evaluates anything.

mod bars;
mod canvas;
mod command;
mod editor;
mod export;
mod files;
mod inspector;
mod live;
mod picker;
mod prompt;
mod session;
mod split;
mod theme;
mod trickle;
mod viewport;
mod widgets;
mod window;

pub use editor::{Editor, Host};
pub use window::{Error, run};
