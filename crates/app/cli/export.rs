use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use spinney::{Cancel, Export, Graph, Target};
use spinney_core::grouped;

use super::choice::one_of;
use super::evaluation::Evaluation;
use super::failure::Failure;
use super::output::{print, warn};

/// What to write, and where.
#[derive(Args)]
pub struct Files {
    /// A .glb or .gltf file, a .json or .csv list of placements, or a folder to hold an asset for each graph
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Portable glTF, or a folder that is ready for three.js or Godot 4
    #[arg(long, default_value = "gltf", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    target: Target,
    /// N individuals of each graph, as NAME_1 to NAME_N, with its seed and those after it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    variants: Option<u32>,
    /// That level of detail alone; every graph has level 0
    #[arg(long, value_name = "N")]
    lod: Option<usize>,
}

pub fn run(sources: &[PathBuf], files: Files, evaluation: &Evaluation) -> Result<(), Failure> {
    let export = Export { destination: files.output, target: files.target, variants: files.variants, level: files.lod };
    let graphs = sources.iter().map(|source| evaluation.open(source)).collect::<Result<Vec<_>, _>>()?;
    export.paths(&Vec::from_iter(graphs.iter().map(Graph::name))).map_err(Failure::usage)?;
    // It shows only on a terminal.
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    let cancel = raised_by_ctrl_c()?;
    let written = Graph::export_until(&graphs, &export, &cancel, |done, all| {
        bar.set_length(all as u64);
        bar.inc((done > 0).into());
    });
    bar.finish_and_clear();
    let written =
        written.map_err(|error| if cancel.check().is_ok() { error.into() } else { Failure::interrupted() })?;
    graphs.iter().for_each(warn);
    written.iter().try_for_each(|asset| {
        let counts: Vec<String> = asset.triangles.iter().map(|&count| grouped(count as f64)).collect();
        let held = asset
            .placements
            .map_or_else(|| counts.join(" / ") + " triangles", |plants| grouped(plants as f64) + " plants");
        print(&format!("{}: {held}\n", asset.path.display()))
    })
}

/// So that an export can clear away what it has written aside. A second Ctrl+C does not wait for that.
fn raised_by_ctrl_c() -> Result<Cancel, Failure> {
    let cancel = Cancel::default();
    let shared = cancel.clone();
    ctrlc::set_handler(move || match shared.check() {
        Ok(()) => shared.raise(),
        Err(_) => std::process::exit(Failure::INTERRUPTED.into()),
    })?;
    Ok(cancel)
}
