use std::collections::VecDeque;

use super::{Document, Edit};
use crate::Problem;

/// Gestures that can be undone; older ones are forgotten.
const MOST_STEPS: usize = 10_000;

/// A gesture's name, and the document on its far side.
type Step = (String, Document);

/// A document with undo and redo: one named snapshot for each gesture.
#[derive(Debug)]
pub struct History {
    current: Document,
    /// The unfinished gesture, with the document as it found it.
    gesture: Option<Step>,
    undone: Vec<Step>,
    done: VecDeque<Step>,
    revision: u64,
}

impl History {
    /// Starts from `document`, with nothing to undo.
    pub fn new(document: Document) -> Self {
        Self { current: document, gesture: None, undone: Vec::new(), done: VecDeque::new(), revision: 0 }
    }

    /// The document as it stands.
    pub fn document(&self) -> &Document {
        &self.current
    }

    /// The document as the unfinished gesture found it.
    pub fn before_gesture(&self) -> &Document {
        self.gesture.as_ref().map_or(&self.current, |(_, before)| before)
    }

    /// A number that rises whenever the document changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes edits as part of the current gesture, which takes the last `name` that it is given.
    pub fn apply(&mut self, name: &str, edits: impl IntoIterator<Item = Edit>) -> Result<(), Problem> {
        let mut changed = self.current.clone();
        changed.apply(edits)?;
        self.replace(name, changed);
        Ok(())
    }

    /// The same with a whole document.
    pub fn replace(&mut self, name: &str, document: Document) {
        let before = std::mem::replace(&mut self.current, document);
        if self.current != before {
            self.gesture = Some((name.into(), self.gesture.take().map_or(before, |(_, start)| start)));
            self.revision += 1;
        }
    }

    /// Takes back all of the unfinished gesture.
    pub fn abandon_gesture(&mut self) {
        if let Some((_, start)) = self.gesture.take() {
            (self.current, self.revision) = (start, self.revision + 1);
        }
    }

    /// Makes the edits since the last call one undo step, unless they cancelled out.
    pub fn end_gesture(&mut self) {
        if let Some(step) = self.gesture.take().filter(|(_, start)| *start != self.current) {
            self.undone.clear();
            self.done.push_back(step);
            if self.done.len() > MOST_STEPS {
                self.done.pop_front();
            }
        }
    }

    /// The names of the gestures that can be undone, the next first.
    pub fn undoable(&self) -> impl Iterator<Item = &str> {
        self.gesture.iter().chain(self.done.iter().rev()).map(|(name, _)| name.as_str())
    }

    /// The same for those that can be made again.
    pub fn redoable(&self) -> impl Iterator<Item = &str> {
        self.undone.iter().rev().map(|(name, _)| name.as_str())
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some((name, earlier)) = self.done.pop_back() {
            self.undone.push((name, std::mem::replace(&mut self.current, earlier)));
            self.revision += 1;
        }
    }

    /// Makes the last undone gesture again.
    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some((name, later)) = self.undone.pop() {
            self.done.push_back((name, std::mem::replace(&mut self.current, later)));
            self.revision += 1;
        }
    }
}
