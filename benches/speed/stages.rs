//! Each node, mesher, baker and target alone, at its usual size and at about ten times the work.

use std::sync::Arc;

use divan::Bencher;
use spinney::{Cancel, Edit, Export, Graph, LIBRARY, Target};
use spinney_core::Scene;
use spinney_pipeline::Grower;

use crate::examples::{EXAMPLES, example};
use crate::graphs::value;

/// Names, each of which a size follows.
fn at_both_sizes(names: impl IntoIterator<Item = &'static str>) -> Vec<String> {
    names.into_iter().flat_map(|name| [name.into(), format!("{name} x10")]).collect()
}

fn sized_example(argument: &str) -> (Graph, &'static str) {
    example(argument.trim_end_matches(" x10"), argument.ends_with(" x10"))
}

/// One node with its inputs cached. A new salt makes it work again.
#[divan::bench(args = at_both_sizes(EXAMPLES.iter().map(|(kind, ..)| *kind)), sample_count = 20, max_time = 0.4)]
fn node(bencher: Bencher<'_, '_>, kind: &str) {
    let ((graph, id), grower, cancel) = (sized_example(kind), Grower::new(LIBRARY), Cancel::default());
    let (mut document, mut salt) = (graph.document().clone(), 0);
    let mut evaluate = || {
        salt += 1;
        document.apply([Edit::Salt { id: id.into(), salt }]).unwrap();
        rayon::scope(|_| grower.run(&document, &cancel).node(id).unwrap())
    };
    evaluate();
    bencher.bench_local(evaluate);
}

/// The mesh of a node's example: tubes, collars, ribs, leaves, wind data, a rig.
#[divan::bench(args = at_both_sizes(["recurse_branch", "branch", "cross_section", "foliage", "wind", "rig"]), sample_count = 20, max_time = 0.4)]
fn mesher(bencher: Bencher<'_, '_>, kind: &str) {
    let scene: Arc<Scene> = value(&sized_example(kind).0, "output");
    bencher.bench_local(|| rayon::scope(|_| spinney_mesh::model(&scene, &Cancel::default()).unwrap()));
}

/// From an empty cache to all levels: the ground, tiles of grass, and the cards and the impostor that `lod` bakes.
#[divan::bench(args = at_both_sizes(["terrain", "spring_field", "lod"]), sample_count = 5, max_time = 2)]
fn baker(bencher: Bencher<'_, '_>, kind: &str) {
    bencher.with_inputs(|| sized_example(kind).0).bench_local_refs(|graph| graph.asset().unwrap());
}

/// Writing a tree with all its levels, which have been made.
#[divan::bench(args = at_both_sizes(Target::ALL.map(Target::name)), sample_count = 5, max_time = 2)]
fn target(bencher: Bencher<'_, '_>, name: &str) {
    let ((mut graph, _), folder) = (example("lod", name.ends_with(" x10")), tempfile::tempdir().unwrap());
    let target = Target::ALL.into_iter().find(|target| name.starts_with(target.name())).unwrap();
    graph.set("it.near", 10_000_000).unwrap().asset().unwrap();
    let export = Export { target, ..Export::to(folder.path().join("out")) };
    bencher.bench_local(|| Graph::export_all([&graph], &export, |_, _| {}).unwrap());
}
