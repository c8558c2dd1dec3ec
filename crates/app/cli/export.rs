use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use spinney::{Export, Graph, Target};
use spinney_core::limits::grouped;

use super::{Evaluation, Failure, print, warn};

/// What to write, and where.
#[derive(Args)]
pub struct Files {
    /// A .glb or .gltf file, a .json or .csv list of placements, or a folder to hold an asset for each graph
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Portable glTF, or a folder that is ready for three.js or Godot 4
    #[arg(long, value_name = "gltf|three|godot", default_value = "gltf", value_parser = target)]
    target: Target,
    /// N individuals of each graph, as NAME_1 to NAME_N, with its seed and those after it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    variants: Option<u32>,
    /// That level of detail alone; every graph has level 0
    #[arg(long, value_name = "N")]
    lod: Option<usize>,
}

fn target(text: &str) -> Result<Target, &'static str> {
    Target::ALL
        .into_iter()
        .find(|target| target.name().eq_ignore_ascii_case(text))
        .ok_or("it must be gltf, three or godot")
}

pub fn run(sources: &[PathBuf], files: Files, evaluation: &Evaluation) -> Result<(), Failure> {
    let export = Export { destination: files.output, target: files.target, variants: files.variants, level: files.lod };
    let graphs = sources.iter().map(|source| evaluation.open(source)).collect::<Result<Vec<_>, _>>()?;
    export.paths(&Vec::from_iter(graphs.iter().map(Graph::name))).map_err(Failure::usage)?;
    // It shows only on a terminal.
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    let written = Graph::export_all(&graphs, &export, |done, all| {
        bar.set_length(all as u64);
        bar.inc((done > 0).into());
    });
    bar.finish_and_clear();
    let written = written?;
    graphs.iter().for_each(warn);
    written.iter().try_for_each(|asset| {
        let counts: Vec<String> = asset.triangles.iter().map(|&count| grouped(count as f64)).collect();
        let held = asset
            .placements
            .map_or_else(|| counts.join(" / ") + " triangles", |plants| grouped(plants as f64) + " plants");
        print(&format!("{}: {held}\n", asset.path.display()))
    })
}
