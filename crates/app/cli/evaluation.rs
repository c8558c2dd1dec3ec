use std::path::Path;

use clap::Args;
use spinney::Graph;

use super::failure::Failure;

/// Options for wherever a graph is evaluated.
#[derive(Args)]
pub struct Evaluation {
    /// Grow another individual
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set an exposed parameter (NAME=VALUE) or any other (NODE_ID.KEY=VALUE)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Threads to use; the result is the same on any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (target, value) = text.split_once('=').ok_or("write it as NAME=VALUE or NODE_ID.KEY=VALUE")?;
    Ok((target.trim().into(), value.into()))
}

impl Evaluation {
    /// Reads a graph and applies these options to it.
    pub fn open(&self, path_or_name: &Path) -> Result<Graph, Failure> {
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
