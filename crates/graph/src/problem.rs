use std::fmt;

/// A place in a text, counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl LineColumn {
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1 }
    }
}

/// Why a file, an edit or a node was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Problem {
    /// The keys that lead to it in the graph's file, such as `nodes`, `trunk`, `values`, `height`.
    pub path: Vec<String>,
    /// Where it is in that file, if that is known.
    pub at: Option<LineColumn>,
    /// The cause, in words for the user.
    pub message: String,
}

impl Problem {
    /// A problem with what `path` leads to.
    pub fn new(path: &[&str], message: impl Into<String>) -> Self {
        Self { path: path.iter().map(|&key| key.into()).collect(), at: None, message: message.into() }
    }

    /// The id of the node that it concerns.
    pub fn node(&self) -> Option<&str> {
        match &self.path[..] {
            [section, id, ..] if section == "nodes" => Some(id),
            _ => None,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(node) = self.node() {
            write!(f, "node `{node}`: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Says that there is no `what` called `name`, and offers the nearest of `known`.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let known: Vec<&str> = known.into_iter().collect();
    let shown: String = name.chars().take(80).collect();
    let typed = shown.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let contained =
            typed.len() > 2 && (candidate.contains(&typed) || (candidate.len() > 2 && typed.contains(&candidate)));
        strsim::normalized_damerau_levenshtein(&typed, &candidate).max(if contained { 0.6 } else { 0.0 })
    };
    let nearest =
        known.iter().rev().map(|&candidate| (likeness(candidate), candidate)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, nearest)) if likeness >= 0.5 => {
            format!("there is no {what} `{shown}`; did you mean `{nearest}`?")
        }
        Some(_) if known.len() <= LISTED => format!("there is no {what} `{shown}`; choose from {}", known.join(", ")),
        _ => format!("there is no {what} `{shown}`"),
    }
}
