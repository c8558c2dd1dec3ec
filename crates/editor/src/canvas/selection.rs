//! The commands that act on what is selected.

use egui::{Pos2, Rect, vec2};
use spinney_graph::{Annotation, Edit, Graft, file};

use crate::action::{Action, Destination};
use crate::layout;
use crate::session::Session;

/// How far a duplicate lies from its original.
const ASIDE: [i32; 2] = [40, 48];
const NOTE_SIZE: egui::Vec2 = vec2(240.0, 130.0);

impl Session {
    /// The selection as the text of a graph.
    pub fn copied(&mut self) -> Option<String> {
        let part = self.document().excerpt(&layout::with_contents(self.document(), &self.selection));
        file::write(&part).map_err(|problem| self.refuse(&problem.message)).ok().filter(|_| !self.selection.is_empty())
    }

    /// Adds the graph that `text` holds, with its top left at `at`.
    pub fn paste(&mut self, text: &str, at: Pos2) {
        let other = match file::read(text.as_bytes(), self.document().catalog()) {
            Ok((other, _)) => layout::placed(other),
            Err(problem) => return self.refuse(&format!("the clipboard holds no nodes: {}", problem.message)),
        };
        let from = layout::around(&other, other.ids()).map_or(at, |all| all.min);
        self.graft("Paste", self.document().grafting(&other, layout::position((at - from).to_pos2())));
    }

    pub fn duplicate(&mut self) {
        let document = self.document();
        self.graft("Duplicate", document.duplicating(&layout::with_contents(document, &self.selection), ASIDE));
    }

    fn graft(&mut self, name: &str, Graft { mut edits, ids }: Graft) {
        let mut draft = self.document().clone();
        edits.extend(draft.apply(edits.clone()).map(|()| layout::placing(&draft)).unwrap_or_default());
        if self.apply_as(name, edits) {
            self.selection = ids.into_values().collect();
        }
    }

    /// Their neighbours rejoin.
    pub fn delete(&mut self) {
        let edits = self.document().dissolving(&self.selection);
        // Joining may be refused where removing is not.
        let joins = self.document().clone().apply(edits.clone()).is_ok();
        self.apply(if joins { edits } else { vec![Edit::Remove(self.selection.clone())] });
    }

    pub fn cut(&mut self) {
        self.selection = layout::with_contents(self.document(), &self.selection);
        self.delete();
    }

    pub fn toggle_mute(&mut self) {
        let document = self.document();
        let ids = Vec::from_iter(self.selected_nodes().filter(|id| Some(id.as_str()) != document.output()).cloned());
        let muted = ids.iter().any(|id| !document.nodes()[id].muted);
        self.apply(ids.into_iter().map(|id| Edit::Mute { id, muted }));
    }

    pub fn toggle_preview(&mut self) {
        self.previewed = self.sole_node().filter(|id| self.previewed.as_ref() != Some(id)).cloned();
        self.is_lit = false;
    }

    /// Adds a frame around the selection, or a note at `at`. Gives its id.
    pub fn annotate(&mut self, is_frame: bool, at: Pos2) -> Option<String> {
        let around = layout::around(self.document(), &self.selection).filter(|_| is_frame).map(layout::framing);
        let rect = around.unwrap_or(Rect::from_min_size(at, NOTE_SIZE * if is_frame { 2.0 } else { 1.0 }));
        let (kind, text) = if is_frame { ("frame", "Frame") } else { ("note", "") };
        let (id, annotation) =
            (Edit::fresh_id(kind), Annotation { is_frame, text: text.into(), at: [0; 2], size: [0; 2] });
        self.apply_as(&format!("Add a {kind}"), vec![layout::annotating(&id, &annotation, rect)]).then_some(())?;
        self.select_only(&id);
        Some(id)
    }

    pub fn tidy(&mut self) {
        let document = self.document();
        let corner = layout::around(document, document.ids()).map_or(Pos2::ZERO, |all| all.min);
        self.apply_as(
            "Tidy the layout",
            layout::tidying(document, &document.ids().map(String::as_str).collect(), corner),
        );
    }

    pub fn group(&mut self) {
        let (document, frame) =
            (self.document(), self.selection.iter().find_map(|id| self.document().annotations().get(id)));
        let title =
            frame.map(|frame| frame.text.trim().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_"));
        let wish = title.filter(|title| !title.is_empty()).unwrap_or_else(|| "group".into());
        let mut draft = document.clone();
        let grouped = document.grouping(&layout::with_contents(document, &self.selection), &wish);
        match grouped.and_then(|(id, edits)| draft.apply(edits.clone()).map(|()| (id, edits))) {
            Ok((id, mut edits)) => {
                let tidied = draft
                    .inner(&id)
                    .map(|(_, inner)| layout::tidying(inner, &inner.ids().map(String::as_str).collect(), Pos2::ZERO));
                edits.push(Edit::Within { id: id.clone(), edits: tidied.unwrap_or_default() });
                self.apply_as("Group", edits).then(|| self.select_only(&id));
            }
            Err(problem) => self.refuse(&problem.message),
        }
    }

    /// A graph file takes the open one's place.
    pub fn step_into_selected(&mut self) {
        let Some(id) = self.sole_node().cloned() else { return };
        let (document, uses_graph) =
            (self.document(), self.document().declaration(&id).is_some_and(|kind| kind.uses_graph()));
        match document.nodes()[&id].graph_file().filter(|_| uses_graph) {
            Some(path) => self.actions.push(Action::Leave(Destination::Inner(path.into()))),
            None if uses_graph => self.step_in(&id),
            None => {}
        }
    }
}
