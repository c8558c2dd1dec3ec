//! The desktop editor. Every panel reads the document and emits edits; none evaluates anything.

mod action;
mod bars;
mod canvas;
mod command;
mod dropping;
mod editor;
mod export;
mod files;
mod fonts;
mod gallery;
mod inspector;
mod layout;
mod live;
mod palette;
mod picker;
mod porter;
mod progress;
mod prompt;
mod recovery;
mod session;
mod settings;
mod split;
mod textures;
mod theme;
mod trickle;
mod variants;
mod viewport;
mod watch;
mod widgets;
mod window;
mod words;

pub use editor::{Editor, Host, Launch};
pub use gallery::Thumbnails;
pub use window::{Error, run};
