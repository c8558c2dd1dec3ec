//! The command line.

mod arguments;
mod export;
mod failure;
mod info;
mod nodes;
#[cfg(feature = "render")]
mod render;

use std::io::Write;
use std::path::{Path, PathBuf};

use spinney::{Graph, LIBRARY};
use spinney_pipeline::write_atomically;

pub use arguments::Arguments;
use arguments::{Command, Evaluation};
use failure::Failure;

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(command) = arguments.command else {
        return edit(arguments.graph.as_deref(), &arguments.evaluation);
    };
    match command {
        Command::New { name: None, .. } => print(&LIBRARY.names().map(|name| format!("{name}\n")).collect::<String>()),
        Command::New { name: Some(name), output } => new(&name, output),
        Command::Export { graphs, files, evaluation } => export::run(&graphs, files, &evaluation),
        #[cfg(feature = "render")]
        Command::Render { graph, picture, evaluation } => render::run(&evaluation.open(&graph)?, &picture),
        Command::Check { graphs, evaluation } => check(&graphs, &evaluation),
        Command::Info { graph, json, evaluation } => print(&info::describe(&evaluation.open(&graph)?, json)?),
        Command::Nodes { kind, json } => print(&nodes::describe(kind.as_deref(), json)?),
    }
}

impl Evaluation {
    /// Reads a graph and applies these options to it.
    fn open(&self, path_or_name: &Path) -> Result<Graph, Failure> {
        if let Some(threads) = self.threads {
            // It fails only when an earlier graph has already set the same number.
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().ok();
        }
        let mut graph = Graph::open(path_or_name)?;
        if let Some(seed) = self.seed {
            graph.set_seed(seed)?;
        }
        for (target, value) in &self.set {
            let refused = |error| Failure::new(format!("{}: --set {target}={value}: {error}", path_or_name.display()));
            graph.set_from_text(target, value).map_err(refused)?;
        }
        Ok(graph)
    }
}

/// Writes to standard output. A reader that stops early, such as `head`, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn warn(graph: &Graph) {
    graph.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
}

fn new(name: &str, output: Option<PathBuf>) -> Result<(), Failure> {
    // As a saved graph does, it takes along copies of those that it uses.
    let text = spinney::Graph::from_ron(name, LIBRARY.text(name).map_err(Failure::new)?)?.to_ron()?;
    let path = output.unwrap_or_else(|| format!("{name}.ron").into());
    if path.metadata().is_ok_and(|old| old.len() > 0) {
        return Err(Failure::new(format!(
            "{} already exists; remove it, or name another file with -o",
            path.display()
        )));
    }
    write_atomically(&path, |file| file.write_all(text.as_bytes()))?;
    print(&format!("{}\n", path.display()))
}

fn check(graphs: &[PathBuf], evaluation: &Evaluation) -> Result<(), Failure> {
    let mut failures = Vec::new();
    for path in graphs {
        let graph = evaluation.open(path).inspect(warn);
        let found =
            graph.map_or_else(|failure| vec![failure], |graph| graph.errors().into_iter().map(Failure::from).collect());
        if found.is_empty() {
            print(&format!("{}: ok\n", path.display()))?;
        }
        failures.extend(found);
    }
    failures.into_iter().reduce(Failure::and).map_or(Ok(()), Err)
}

#[cfg(feature = "editor")]
fn edit(graph: Option<&Path>, evaluation: &Evaluation) -> Result<(), Failure> {
    let (is_chosen, graph) = (graph.is_some(), graph.unwrap_or(Path::new(LIBRARY.0[0].0)));
    let changed = evaluation.open(graph)?.document().clone();
    let opened = spinney_pipeline::Opened::find(graph, LIBRARY)?;
    spinney_editor::run(spinney_editor::Launch { opened, changed, is_chosen }, LIBRARY, spinney::THUMBNAILS)
        .map_err(without_graphics)
}

#[cfg(not(feature = "editor"))]
fn edit(_: Option<&Path>, _: &Evaluation) -> Result<(), Failure> {
    Err(Failure::usage("this build has no editor; see `spinney --help` for its commands"))
}

#[cfg(feature = "render")]
fn without_graphics(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format!(
        "{cause}\n`spinney export GRAPH -o plant.glb` needs neither a display nor a graphics adapter."
    ))
}
