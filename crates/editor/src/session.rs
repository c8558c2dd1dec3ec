//! The graph being edited: its history, its file, the selection, and what the user was last told.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spinney_graph::{Document, Edit, History};
use spinney_pipeline::{Error, Opened};

use crate::canvas;

/// A passing message.
pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
    /// The clock's reading when it was first drawn.
    pub shown_at: Option<f64>,
}

pub struct Session {
    history: History,
    /// What closing would not lose.
    saved: Document,
    pub name: String,
    pub path: Option<PathBuf>,
    pub selection: BTreeSet<String>,
    pub notice: Option<Notice>,
}

impl Session {
    /// A session on `opened` that starts as `current`.
    pub fn new(opened: Opened, current: Document) -> Self {
        let Opened { document, name, path, .. } = opened;
        let (history, saved) = (History::new(canvas::placed(current)), canvas::placed(document));
        Self { history, saved, name, path, selection: BTreeSet::new(), notice: None }
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn is_unsaved(&self) -> bool {
        *self.document() != self.saved
    }

    /// The folder that dialogs open in, and that typed paths count from.
    pub fn folder(&self) -> PathBuf {
        let file = std::path::absolute(self.path.as_deref().unwrap_or(Path::new("unsaved"))).unwrap_or_default();
        file.parent().map(Path::to_path_buf).unwrap_or_default()
    }

    /// Makes edits, or tells the user why not.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.try_apply(edits);
    }

    /// The same, giving whether they were made.
    pub fn try_apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        let outcome = self.history.apply(edits);
        match &outcome {
            Ok(()) => self.notice = None,
            Err(problem) => self.refuse(&problem.message),
        }
        self.forget_missing();
        outcome.is_ok()
    }

    /// Ends the gesture, undoes or redoes.
    pub fn step(&mut self, step: fn(&mut History)) {
        step(&mut self.history);
        self.forget_missing();
    }

    pub fn select_only(&mut self, id: &str) {
        self.selection = BTreeSet::from([id.into()]);
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        spinney_pipeline::save(self.document(), path)?;
        (self.saved, self.name, self.path) = (self.document().clone(), Opened::name_of(path), Some(path.into()));
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    pub fn tell(&mut self, text: String) {
        self.notice = Some(Notice { text, is_refusal: false, shown_at: None });
    }

    pub fn refuse(&mut self, reason: &str) {
        self.notice = Some(Notice { text: sentence(reason), is_refusal: true, shown_at: None });
    }

    fn forget_missing(&mut self) {
        self.selection.retain(|id| self.history.document().nodes().contains_key(id));
    }
}

/// A message for the screen: with a capital, and with quotes for its code marks.
pub fn sentence(message: &str) -> String {
    let mut opening = false;
    let mut letters = message.chars().map(move |letter| {
        opening ^= letter == '`';
        match letter {
            '`' if opening => '“',
            '`' => '”',
            other => other,
        }
    });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
