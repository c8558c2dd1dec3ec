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
