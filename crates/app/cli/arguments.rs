use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::evaluation::Evaluation;

/// Wire nodes into a plant, watch it grow, and export it as glTF.
///
/// With no command, opens the editor. GRAPH is a .ron file, or the name of a library graph.
#[derive(Parser)]
#[command(name = "spinney", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// The graph to edit
    pub graph: Option<PathBuf>,
    #[command(flatten)]
    pub evaluation: Evaluation,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a library graph to a file; without NAME, list them
    New {
        /// The library graph
        name: Option<String>,
        /// The file to make [default: NAME.ron]
        #[arg(short, long, value_name = "FILE", requires = "name")]
        output: Option<PathBuf>,
    },
    /// Export as glTF, or for an engine. Needs no display and no graphics adapter
    Export {
        /// Graph files or library graphs
        #[arg(required = true, value_name = "GRAPH")]
        graphs: Vec<PathBuf>,
        #[command(flatten)]
        files: super::export::Files,
        #[command(flatten)]
        evaluation: Evaluation,
    },
    /// Draw a picture, as the viewport would
    #[cfg(feature = "render")]
    Render {
        /// A graph file or library graph
        graph: PathBuf,
        #[command(flatten)]
        picture: super::render::Picture,
        #[command(flatten)]
        evaluation: Evaluation,
    },
    /// Read and evaluate every node; write nothing
    Check {
        /// Graph files or library graphs
        #[arg(required = true, value_name = "GRAPH")]
        graphs: Vec<PathBuf>,
        #[command(flatten)]
        evaluation: Evaluation,
    },
    /// Show a graph's size, triangles, exposed parameters and nodes
    Info {
        /// A graph file or library graph
        graph: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        evaluation: Evaluation,
    },
    /// Print a script that completes these commands in your shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// List the kinds of node, or show one with its parameters
    Nodes {
        /// The kind to show
        kind: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}
