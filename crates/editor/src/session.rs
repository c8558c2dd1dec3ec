//! The graph being edited: its history, its file, the selection, and what the user was last told.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spinney_graph::{Document, Edit, History};
use spinney_pipeline::{Error, Opened, Origin, fingerprint};

use crate::action::Action;
use crate::command::Command;
use crate::{layout, words};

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
    /// Stands for the file as it was read or last written.
    pub on_disk: Option<u64>,
    /// The parameters that were set on the command line.
    launched_with: BTreeSet<String>,
    /// The nodes that have been stepped into.
    trail: Vec<String>,
    /// The files from which this one was stepped into, outermost first.
    pub outer_files: Vec<PathBuf>,
    pub name: String,
    pub path: Option<PathBuf>,
    /// Nodes and annotations.
    pub selection: BTreeSet<String>,
    /// Whether the selection's parts are lit up. An edit puts them out, so that its effect can be seen.
    pub is_lit: bool,
    pub previewed: Option<String>,
    pub notice: Option<Notice>,
    /// What the panels have asked for in this frame.
    pub actions: Vec<Action>,
}

fn on_disk(path: Option<&Path>) -> Option<u64> {
    Some(fingerprint(path?)?.low_bits())
}

impl Session {
    /// A session on `opened` that starts as `current`.
    pub fn new(opened: Opened, current: Document) -> Self {
        let Opened { document, name, path, .. } = opened;
        let (history, saved) = (History::new(layout::placed(current)), layout::placed(document));
        Self {
            on_disk: on_disk(path.as_deref()),
            launched_with: history.document().overrides_of(&saved).into_keys().collect(),
            trail: Vec::new(),
            outer_files: Vec::new(),
            selection: BTreeSet::new(),
            is_lit: false,
            previewed: None,
            notice: None,
            actions: Vec::new(),
            history,
            saved,
            name,
            path,
        }
    }

    /// The graph on the canvas: the whole, or the one that has been stepped into.
    pub fn document(&self) -> &Document {
        self.whole().within(&self.trail).unwrap_or(self.whole())
    }

    /// What is saved and exported.
    pub fn whole(&self) -> &Document {
        self.history.document()
    }

    /// The graph on the canvas as it was last saved, if it was there then.
    pub fn saved(&self) -> Option<&Document> {
        self.saved.within(&self.trail)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn trail(&self) -> &[String] {
        &self.trail
    }

    pub fn is_unsaved(&self) -> bool {
        *self.whole() != self.saved
    }

    /// Whether something else has written to its file, so that saving would undo that.
    pub fn is_changed_on_disk(&self) -> bool {
        on_disk(self.path.as_deref()).is_some_and(|now| Some(now) != self.on_disk)
    }

    /// What an export records. Edits count as the graph's own, so that saving them does not change its bytes.
    pub fn origin(&self) -> Origin {
        let mut overrides = self.whole().overrides_of(&self.saved);
        overrides.retain(|target, _| self.launched_with.contains(target));
        Origin { graph: self.name.clone(), seed: self.whole().seed(), overrides, level: None }
    }

    /// The folder that dialogs open in, and that typed paths count from.
    pub fn folder(&self) -> PathBuf {
        let file = std::path::absolute(self.path.as_deref().unwrap_or(Path::new("unsaved"))).unwrap_or_default();
        file.parent().map(Path::to_path_buf).unwrap_or_default()
    }

    /// Makes edits to the graph on the canvas, or tells the user why not. Gives whether they were made.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        let edits = Vec::from_iter(edits);
        self.apply_as(&words::step(self.document(), &edits), edits)
    }

    /// The same, with a name for the step of undo.
    pub fn apply_as(&mut self, name: &str, edits: Vec<Edit>) -> bool {
        let edits = self.trail.iter().rev().fold(edits, |edits, id| vec![Edit::Within { id: id.clone(), edits }]);
        self.apply_to_whole(name, edits)
    }

    pub fn apply_to_whole(&mut self, name: &str, edits: Vec<Edit>) -> bool {
        let outcome = self.history.apply(name, edits);
        match &outcome {
            Ok(()) => (self.notice, self.is_lit) = (None, false),
            Err(problem) => self.refuse(&problem.message),
        }
        self.forget_missing();
        outcome.is_ok()
    }

    /// Chooses another individual, unless the seed is locked.
    pub fn set_seed(&mut self, seed: u64) {
        if self.whole().is_seed_locked() {
            return self.refuse("the seed is locked; unlock it in the inspector or the Plant menu");
        }
        self.apply_to_whole(&words::step(self.whole(), &[Edit::Seed(seed)]), vec![Edit::Seed(seed)]);
    }

    /// Ends or abandons the gesture, undoes or redoes.
    pub fn step(&mut self, step: fn(&mut History)) {
        step(&mut self.history);
        self.forget_missing();
    }

    pub fn ask(&mut self, command: Command) {
        self.actions.push(Action::Command(command));
    }

    pub fn select_only(&mut self, id: &str) {
        self.selection = BTreeSet::from([id.into()]);
    }

    /// The selected nodes, without the annotations.
    pub fn selected_nodes(&self) -> impl Iterator<Item = &String> {
        self.selection.iter().filter(|id| self.document().nodes().contains_key(*id))
    }

    /// The selected node, if there is just one.
    pub fn sole_node(&self) -> Option<&String> {
        self.selected_nodes().next().filter(|_| self.selected_nodes().count() == 1)
    }

    pub fn step_in(&mut self, id: &str) {
        self.trail.push(id.into());
        (self.selection, self.previewed) = Default::default();
        self.forget_missing();
    }

    /// Steps out until so many graphs are left around, and selects the node that it came out of.
    pub fn step_out_to(&mut self, depth: usize) {
        if let Some(id) = self.trail.get(depth).cloned() {
            self.trail.truncate(depth);
            (self.selection, self.previewed) = ([id].into(), None);
        }
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        spinney_pipeline::save(self.whole(), path)?;
        (self.saved, self.name, self.path) = (self.whole().clone(), Opened::name_of(path), Some(path.into()));
        self.on_disk = on_disk(Some(path));
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    /// Takes up its file as that now is, in a step that can be undone.
    pub fn reload(&mut self, document: Document) {
        (self.saved, self.on_disk) = (layout::placed(document), on_disk(self.path.as_deref()));
        self.history.end_gesture();
        self.history.replace("Reload", self.saved.clone());
        self.forget_missing();
        self.tell(format!("Reloaded {}, which changed on disk", self.name));
    }

    pub fn tell(&mut self, text: String) {
        self.notice = Some(Notice { text, is_refusal: false, shown_at: None });
    }

    pub fn refuse(&mut self, reason: &str) {
        let text = words::sentence(&words::titled(self.document(), reason));
        self.notice = Some(Notice { text, is_refusal: true, shown_at: None });
    }

    fn forget_missing(&mut self) {
        let whole = self.history.document();
        while whole.within(&self.trail).is_none() {
            self.trail.pop();
        }
        let document = whole.within(&self.trail).unwrap_or(whole);
        self.selection.retain(|id| document.has(id));
        self.previewed.take_if(|id| !document.nodes().contains_key(id));
    }
}
