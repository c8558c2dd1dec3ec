//! What a panel can ask of the editor, beyond an edit of its own.

use std::path::PathBuf;

use egui::Pos2;
use spinney_graph::Edit;

use crate::command::Command;
use crate::layout::{Joint, Newcomer};
use crate::widgets::Chooser;

#[derive(Clone)]
pub enum Action {
    Command(Command),
    Edits(Vec<Edit>),
    /// At this point of the canvas.
    Add(Newcomer, Pos2, Joint),
    /// Opens the search for nodes at this point of the screen.
    Search(Pos2, Joint),
    Choose(Box<Chooser<Action>>),
    /// Selects a node, and brings it into view.
    Reveal(String),
    /// Asks for a file as the value of this parameter, named as for `--set`.
    Browse(String),
    /// Undoes so many steps.
    Rewind(usize),
    /// Steps out until so many graphs are left around.
    StepOutTo(usize),
    Leave(Destination),
}

/// What takes the open graph's place.
#[derive(Clone, Debug)]
pub enum Destination {
    Empty,
    /// A file that is yet to be chosen.
    Chosen,
    Library(&'static str),
    File(PathBuf),
    /// A file that the open graph uses as a node.
    Inner(PathBuf),
    /// The file from which the open one was stepped into.
    Outer,
    /// The work that is on offer for recovery.
    Recovered,
    Quit,
}
