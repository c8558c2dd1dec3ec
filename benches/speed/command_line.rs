//! The `spinney` command, each time as a whole process.

use std::path::Path;
use std::process::{Command, Stdio};

use divan::Bencher;

use crate::{BIG_TREES, DENSE_TREE, single_plants};

/// In a memory file system where there is one, so that no disk is timed.
fn running(bencher: Bencher<'_, '_>, arguments: &str, status: i32) {
    let memory = Some(Path::new("/dev/shm").into()).filter(|folder: &std::path::PathBuf| folder.is_dir());
    let folder = tempfile::tempdir_in(memory.unwrap_or_else(std::env::temp_dir)).unwrap();
    std::fs::copy(DENSE_TREE, folder.path().join("dense_tree.ron")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_spinney"));
    command.args(arguments.split(' ')).current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
    bencher.bench_local(|| assert_eq!(command.status().unwrap().code(), Some(status)));
}

fn exporting(bencher: Bencher<'_, '_>, arguments: &str) {
    running(bencher, &format!("export {arguments}"), 0);
}

/// The dense tree for each target, at one million triangles and at ten.
#[divan::bench(args = [("gltf", 9), ("gltf", 90), ("three", 9), ("three", 90), ("godot", 9), ("godot", 90)], sample_count = 21, max_time = 3)]
fn export_dense_tree(bencher: Bencher<'_, '_>, (target, twigs): (&str, u32)) {
    exporting(bencher, &format!("dense_tree.ron --set twigs={twigs} --target {target} -o out"));
}

/// Until a request that is past a limit has been refused.
#[divan::bench(sample_count = 3, args = [
    "recursive_tree --set depth=30",
    "dense_tree.ron --set leaves.density=9000",
    "dense_tree.ron --set twigs=1000",
    "lowpoly_forest --set size=100000",
])]
fn refusal(bencher: Bencher<'_, '_>, graph: &str) {
    running(bencher, &format!("export {graph} -o a.glb"), 1);
}

/// The whole `spinney export` process, for the first level.
#[divan::bench(args = single_plants(), sample_count = 10)]
fn export_command(bencher: Bencher<'_, '_>, name: &str) {
    exporting(bencher, &format!("{name} --lod 0 -o plant.glb"));
}

/// Forty trees with all their levels and textures, as a whole process.
#[divan::bench(args = ["gltf", "three", "godot"], sample_count = 3)]
fn export_batch(bencher: Bencher<'_, '_>, target: &str) {
    exporting(bencher, &format!("{} --variants 8 --target {target} -o trees", BIG_TREES.join(" ")));
}

/// The library's forest from its text, as a whole process.
#[divan::bench(args = ["gltf", "three", "godot"], sample_count = 3)]
fn export_forest(bencher: Bencher<'_, '_>, target: &str) {
    exporting(bencher, &format!("forest --target {target} -o forest/"));
}
