//! The command line.

mod arguments;
mod choice;
mod evaluation;
mod export;
mod failure;
mod info;
mod nodes;
mod output;
#[cfg(feature = "render")]
mod render;

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use spinney::LIBRARY;
use spinney_pipeline::write_atomically;

pub use arguments::Arguments;
use arguments::Command;
use evaluation::Evaluation;
use failure::Failure;
use output::{print, warn};

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(command) = arguments.command else {
        return edit(arguments.graph.as_deref(), &arguments.evaluation);
    };
    match command {
        Command::New { name: None, .. } => print(&LIBRARY.names().map(|name| format!("{name}\n")).collect::<String>()),
        Command::New { name: Some(name), output } => new(&name, output),
        Command::Export { graphs, files, evaluation } => export::run(&graphs, files, &evaluation),
        #[cfg(feature = "render")]
        Command::Render { graph, picture, evaluation } => {
            let graph = evaluation.open(&graph)?;
            spinney_render::Gpu::guarded(|| render::run(&graph, &picture))?
        }
        Command::Check { graphs, evaluation } => check(&graphs, &evaluation),
        Command::Info { graph, json, evaluation } => print(&info::describe(&evaluation.open(&graph)?, json)?),
        Command::Completions { shell } => completions(shell),
        Command::Nodes { kind, json } => print(&nodes::describe(kind.as_deref(), json)?),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "spinney", &mut script);
    print(&String::from_utf8_lossy(&script))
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
        .map_err(failure::without_graphics)
}

#[cfg(not(feature = "editor"))]
fn edit(_: Option<&Path>, _: &Evaluation) -> Result<(), Failure> {
    Err(Failure::usage("this build has no editor; see `spinney --help` for its commands"))
}
