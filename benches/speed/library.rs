//! Whole graphs, through the public API.

use std::sync::Arc;

use divan::Bencher;
use spinney::{Cancel, Graph, LIBRARY};
use spinney_core::Plant;
use spinney_pipeline::Grower;

use crate::{BIG_TREES, DENSE_TREE, single_plants};

/// From the graph to the mesh with an empty cache, at one million triangles and at ten: the twigs, and the threads.
#[divan::bench(args = [(9, 1), (9, 2), (90, 1), (90, 2)], sample_count = 21, max_time = 4)]
fn dense_tree(bencher: Bencher<'_, '_>, (twigs, threads): (u32, usize)) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let opened = || {
        let mut graph = Graph::open(DENSE_TREE).unwrap();
        graph.set("twigs", twigs).unwrap();
        graph
    };
    let triangles = opened().model().unwrap().stored_triangles();
    bencher.counter(triangles).with_inputs(opened).bench_local_refs(|graph| pool.install(|| graph.model().unwrap()));
}

/// Each run grows a seed that the cache has not seen; textures are cached.
fn reseeding(bencher: Bencher<'_, '_>, graph: &mut Graph) {
    let mut seed = 1000;
    graph.model().unwrap();
    bencher.bench_local(|| {
        seed += 1;
        graph.set_seed(seed).unwrap().model().unwrap()
    });
}

/// From a change of seed to the meshes.
#[divan::bench(args = single_plants(), sample_count = 300, max_time = 3)]
fn reseed(bencher: Bencher<'_, '_>, name: &str) {
    reseeding(bencher, &mut Graph::open(name).unwrap());
}

/// The same for plain geometry at about 0.1, 1.3 and 7 million triangles.
#[divan::bench(args = [7, 10, 12], sample_count = 10)]
fn reseed_by_depth(bencher: Bencher<'_, '_>, depth: u32) {
    reseeding(bencher, Graph::open("recursive_tree").unwrap().set("depth", depth).unwrap());
}

/// From a change to one value of the oak, to its meshes and textures.
#[divan::bench(args = ["height", "season", "bark.relief"], sample_count = 20)]
fn edit(bencher: Bencher<'_, '_>, target: &str) {
    let (mut graph, mut value) = (Graph::open("oak").unwrap(), if target == "height" { 12.0 } else { 0.5 });
    graph.model().unwrap();
    bencher.bench_local(|| {
        value += 0.01;
        graph.set(target, value).unwrap().model().unwrap()
    });
}

/// The simulation alone, from the seed with an empty cache, at about 100,000 and a million internodes.
#[divan::bench(args = [0.24, 0.09], sample_count = 5)]
fn grow_wave(bencher: Bencher<'_, '_>, room: f64) {
    let mut graph = Graph::new();
    graph.add("tree", "grow_wave").unwrap().set("tree.years", 40).unwrap();
    for (key, value) in [("room", room), ("internode", room / 2.0), ("branching", 3.0 / room)] {
        graph.set(&format!("tree.{key}"), value).unwrap();
    }
    let grow = || Grower::new(LIBRARY).run(graph.document(), &Cancel::default()).node("tree").unwrap();
    let plant: Arc<Plant> = grow().value.clone().try_into().unwrap();
    let body = &plant.parts()[0].body;
    bencher.counter(body.points.len() - body.stems.len()).bench_local(grow);
}

/// From one more year on the slider to the meshes, as in a drag from 30 to 40.
#[divan::bench(sample_count = 10)]
fn one_more_year(bencher: Bencher<'_, '_>) {
    let (mut graph, mut years) = (Graph::open("grown_tree").unwrap(), 30);
    graph.set("years", years).unwrap().model().unwrap();
    bencher.bench_local(|| {
        years += 1;
        graph.set("years", years).unwrap().model().unwrap()
    });
}

/// From a change to every species to where every plant stands: about 100,000 of them, and a million on ten times the area.
#[divan::bench(args = [("lowpoly_forest", 2000), ("lowpoly_forest", 6325), ("forest", 1870), ("forest", 5913)], sample_count = 3)]
fn placement(bencher: Bencher<'_, '_>, (name, size): (&str, u32)) {
    let mut graph = Graph::open(name).unwrap();
    let plants: usize = graph.set("size", size).unwrap().plantings().unwrap().iter().map(|kind| kind.spots.len()).sum();
    // Every layer is settled again.
    let species = graph.document().nodes().iter().filter(|(_, node)| node.kind == "species");
    let (targets, mut spread) = (Vec::from_iter(species.map(|(id, _)| format!("{id}.tint_spread"))), 0.2);
    bencher.counter(plants).bench_local(|| {
        spread += 0.01;
        targets.iter().for_each(|target| _ = graph.set(target, spread).unwrap());
        graph.plantings().unwrap()
    });
}

/// From the graph's text to its meshes and textures, with an empty cache.
#[divan::bench(args = single_plants(), sample_count = 10)]
fn from_nothing(name: &str) -> Arc<spinney::Model> {
    Graph::open(name).unwrap().model().unwrap()
}

/// From a change of seed to every level of detail.
#[divan::bench(args = BIG_TREES, sample_count = 10)]
fn all_levels(bencher: Bencher<'_, '_>, name: &str) {
    let (mut graph, mut seed) = (Graph::open(name).unwrap(), 1000);
    graph.model().unwrap();
    bencher.bench_local(|| {
        seed += 1;
        graph.set_seed(seed).unwrap().asset().unwrap()
    });
}

/// The same for plain geometry at about 0.1 and 1.3 million triangles.
#[divan::bench(args = [7, 10], sample_count = 3)]
fn all_levels_by_depth(bencher: Bencher<'_, '_>, depth: u32) {
    let (mut graph, mut seed) = (Graph::open("recursive_tree").unwrap(), 1000);
    graph
        .set("depth", depth)
        .unwrap()
        .add("lod", "lod")
        .unwrap()
        .connect("wind", "lod", "scene")
        .unwrap()
        .connect("lod", "output", "scene")
        .unwrap();
    bencher.bench_local(|| {
        seed += 1;
        graph.set_seed(seed).unwrap().asset().unwrap()
    });
}
