use std::fmt;
use std::path::Path;

use spinney_graph::{LineColumn, Problem};

/// A failure, with the file, line, column and node where they apply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    /// The file or library graph that it concerns.
    pub file: Option<String>,
    /// What went wrong, and where in that file.
    pub problem: Problem,
}

impl Error {
    /// A failure of a file as a whole.
    pub fn of_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self { file: Some(path.display().to_string()), problem: Problem::new(&[], cause.to_string()) }
    }

    pub(crate) fn unwritable(path: &Path, cause: &std::io::Error) -> Self {
        Self::of_file(path, format_args!("cannot write it: {cause}"))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { file: None, problem }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.problem.at) {
            (Some(file), Some(LineColumn { line, column })) => write!(f, "{file}:{line}:{column}: ")?,
            (None, Some(LineColumn { line, column })) => write!(f, "line {line}, column {column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, None) => {}
        }
        self.problem.fmt(f)
    }
}
