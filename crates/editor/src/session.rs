//! The graph being edited: its history, its file, the selection, and what the user was last told.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spinney_core::Digest;
use spinney_graph::{Document, Edit, History};
use spinney_pipeline::{Error, Opened, Origin, fingerprint};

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
    /// The file as it was read or last written.
    on_disk: Option<Digest>,
    /// The parameters that were set on the command line.
    launched_with: BTreeSet<String>,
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
        let (on_disk, launched_with) =
            (path.as_deref().and_then(fingerprint), history.document().overrides_of(&saved).into_keys().collect());
        Self { history, saved, on_disk, launched_with, name, path, selection: BTreeSet::new(), notice: None }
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

    /// Whether something else has written to its file, so that saving would undo that.
    pub fn is_changed_on_disk(&self) -> bool {
        self.path.as_deref().and_then(fingerprint).is_some_and(|now| Some(now) != self.on_disk)
    }

    /// What an export records. Edits count as the graph's own, so that saving them does not change its bytes.
    pub fn origin(&self) -> Origin {
        let mut overrides = self.document().overrides_of(&self.saved);
        overrides.retain(|target, _| self.launched_with.contains(target));
        Origin { graph: self.name.clone(), seed: self.document().seed(), overrides, level: None }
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
        self.on_disk = fingerprint(path);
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
