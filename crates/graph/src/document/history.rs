use std::collections::VecDeque;

use super::{Document, Edit};
use crate::Problem;

/// Gestures that can be undone; older ones are forgotten.
const MOST_STEPS: usize = 10_000;

/// A document with undo and redo: one snapshot for each gesture.
#[derive(Debug)]
pub struct History {
    current: Document,
    /// The document as the unfinished gesture found it.
    gesture_start: Option<Document>,
    undone: Vec<Document>,
    done: VecDeque<Document>,
    revision: u64,
}

impl History {
    /// Starts from `document`, with nothing to undo.
    pub fn new(document: Document) -> Self {
        Self { current: document, gesture_start: None, undone: Vec::new(), done: VecDeque::new(), revision: 0 }
    }

    /// The document as it stands.
    pub fn document(&self) -> &Document {
        &self.current
    }

    /// A number that rises whenever the document changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes edits as part of the current gesture.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), Problem> {
        let before = self.current.clone();
        self.current.apply(edits)?;
        if self.current != before {
            self.gesture_start.get_or_insert(before);
            self.revision += 1;
        }
        Ok(())
    }

    /// Makes the edits since the last call one undo step, unless they cancelled out.
    pub fn end_gesture(&mut self) {
        if let Some(start) = self.gesture_start.take().filter(|start| *start != self.current) {
            self.undone.clear();
            self.done.push_back(start);
            if self.done.len() > MOST_STEPS {
                self.done.pop_front();
            }
        }
    }

    /// Whether there is a gesture to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || self.gesture_start.is_some()
    }

    /// Whether there is a gesture to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.done.pop_back() {
            self.undone.push(std::mem::replace(&mut self.current, earlier));
            self.revision += 1;
        }
    }

    /// Makes the last undone gesture again.
    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.undone.pop() {
            self.done.push_back(std::mem::replace(&mut self.current, later));
            self.revision += 1;
        }
    }
}
