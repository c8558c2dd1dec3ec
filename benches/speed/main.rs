//! Times every node, mesher, baker and target, through the library, the command line and the editor.
//!
//! `cargo bench` runs them all; `cargo bench -- reseed` some. `RAYON_NUM_THREADS=1` uses one thread.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod command_line;
mod editor;
mod library;
mod stages;

#[path = "../../tests/suite/support/examples.rs"]
mod examples;
#[path = "../../tests/suite/support/graphs.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod graphs;

use spinney::LIBRARY;
use spinney_render::Gpu;

// As in the `spinney` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BIG_TREES: [&str; 5] = ["oak", "birch", "pine", "spruce", "willow"];
const DENSE_TREE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/graphs/dense_tree.ron");

/// A forest takes a second or more for each sample, and has benchmarks of its own.
fn single_plants() -> impl Iterator<Item = &'static str> {
    LIBRARY.names().filter(|name| *name != "forest")
}

fn main() {
    println!("Graphics adapter: {}", Gpu::headless().map_or_else(|error| error.to_string(), |gpu| gpu.info.name));
    divan::main();
}
