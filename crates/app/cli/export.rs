use std::collections::HashMap;
use std::path::{Path, PathBuf};

use spinney::Graph;
use spinney_core::limits::grouped;
use spinney_pipeline::Format;

use super::{Evaluation, Failure, print};

pub fn run(sources: &[PathBuf], output: &Path, evaluation: &Evaluation) -> Result<(), Failure> {
    let into_folder = is_folder(output, sources.len())?;
    let mut exports: Vec<(Graph, PathBuf)> = Vec::new();
    let mut taken = HashMap::new();
    for source in sources {
        let graph = evaluation.open(source)?;
        let path = if into_folder { output.join(format!("{}.glb", graph.name())) } else { output.into() };
        // Some file systems ignore case.
        if let Some(other) = taken.insert(graph.name().to_lowercase(), source) {
            return Err(Failure::usage(format!(
                "{} and {} would both be written to {}",
                other.display(),
                source.display(),
                path.display()
            )));
        }
        exports.push((graph, path));
    }
    // Every graph grows before any file is written, so that a bad one leaves the folder as it was.
    let triangles = exports
        .iter()
        .map(|(graph, _)| Ok(graph.exportable_model()?.triangles()))
        .collect::<Result<Vec<_>, Failure>>()?;
    for ((graph, path), triangles) in exports.into_iter().zip(triangles) {
        graph.export(&path)?;
        print(&format!("{}: {} triangles\n", path.display(), grouped(triangles as f64)))?;
    }
    Ok(())
}

fn is_folder(output: &Path, graphs: usize) -> Result<bool, Failure> {
    let spelt_as_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    match Format::of(output) {
        _ if spelt_as_folder || output.extension().is_none() => Ok(true),
        Some(_) if graphs == 1 => Ok(false),
        Some(_) => Err(Failure::usage("several graphs need a folder after -o, not one file")),
        None => Err(Failure::usage(format!("{} must end in .glb or .gltf, or in / for a folder", output.display()))),
    }
}
