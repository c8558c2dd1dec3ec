use std::path::Path;

use spinney_graph::{Document, Shelf};

use crate::Opened;

/// The graphs that come with the program: each name with its RON.
#[derive(Clone, Copy, Debug)]
pub struct Library(pub &'static [(&'static str, &'static str)]);

impl Library {
    /// The names of all.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }

    /// The RON of one, or a message that offers the nearest name.
    pub fn text(self, name: &str) -> Result<&'static str, String> {
        let found = self.0.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
        found.ok_or_else(|| spinney_graph::unknown("library graph", name, self.names()))
    }
}

impl Shelf for Library {
    fn names(&self) -> Vec<String> {
        Self::names(*self).map(String::from).collect()
    }

    fn library(&self, name: &str) -> Result<Document, String> {
        Opened::named(name, self.text(name)?, *self).map(|opened| opened.document).map_err(|error| error.to_string())
    }

    fn file(&self, path: &str) -> Option<Document> {
        // A device or a pipe may never end.
        Some(Opened::unlinked(Some(Path::new(path)).filter(|path| path.is_file())?).ok()?.document)
    }
}
