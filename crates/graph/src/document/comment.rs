/// Where a comment stands in relation to its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Above,
    /// At the end of the entry's first line.
    Beside,
    /// At the end of its last line.
    After,
    /// Above the entry's closing bracket.
    Last,
    Below,
}

/// A comment, tied to the keys of the entry that it stood by.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub path: Vec<String>,
    pub seat: Seat,
    pub text: String,
}

impl Comment {
    /// Whether it stands over a whole node or parameter. It may then be a heading, or another node commented out.
    pub fn is_heading(&self) -> bool {
        self.seat == Seat::Above && self.path.len() == 2
    }
}
