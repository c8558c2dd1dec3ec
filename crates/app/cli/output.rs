use std::io::Write;

use spinney::Graph;

use super::failure::Failure;

/// Writes to standard output. A reader that stops early, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn warn(graph: &Graph) {
    graph.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
}
