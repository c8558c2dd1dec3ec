//! The one way from a graph's file to its model and its export, shared by the editor, the command
//! line and the library API. It is the only crate that reads or writes graphs, images and exports.

mod disk;
mod error;
mod export;
mod grower;
mod library;
mod opened;
mod parts;
mod preview;
mod staging;
mod worker;
mod writing;

pub use disk::{Stamp, stamp};
pub use error::Error;
pub use export::{Export, Source, Written};
pub use grower::Grower;
pub use library::Library;
pub use opened::{Opened, fingerprint, save};
pub use spinney_export::{Format, Origin, Target};
pub use spinney_nodes::{PRESETS, catalog};
pub use worker::{Aids, Figure, Finding, Form, NodeReport, Picture, Progress, REFERENCE, Update, Wish, Worker};
pub use writing::write_atomically;
