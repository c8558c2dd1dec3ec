//! The `spinney` command: the editor, and everything that it does without a window.

mod cli;

use std::process::ExitCode;

use clap::Parser;

// Page faults dominate meshing; this allocator reuses memory and asks for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match cli::run(cli::Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
