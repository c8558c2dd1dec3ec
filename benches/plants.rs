//! Times each library graph through the library, the command line and the editor's worker.
//!
//! `cargo bench` runs them all; `cargo bench -- reseed` some. `RAYON_NUM_THREADS=1` uses one thread.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};

use divan::Bencher;
use eframe::{egui, egui_wgpu, wgpu};
use spinney::{Edit, Graph, LIBRARY, THUMBNAILS};
use spinney_core::{Cancel, Plant};
use spinney_editor::{Editor, Host, Launch};
use spinney_pipeline::{Figure, Form, Grower, Opened, Picture, Update, Worker};
use spinney_render::{Camera, Gpu, Look, Moment, Renderer};

// As in the `spinney` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BIG_TREES: [&str; 5] = ["oak", "birch", "pine", "spruce", "willow"];

/// A forest takes a second or more for each sample, and has benchmarks of its own.
fn single_plants() -> impl Iterator<Item = &'static str> {
    LIBRARY.names().filter(|name| *name != "forest")
}

fn main() {
    println!("Graphics adapter: {}", Gpu::headless().map_or_else(|error| error.to_string(), |gpu| gpu.info.name));
    divan::main();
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
#[divan::bench(args = single_plants(), sample_count = 200)]
fn reseed(bencher: Bencher<'_, '_>, name: &str) {
    reseeding(bencher, &mut Graph::open(name).unwrap());
}

/// The same for plain geometry at about 0.1, 1.3 and 7 million triangles.
#[divan::bench(args = [7, 10, 12], sample_count = 10)]
fn reseed_by_depth(bencher: Bencher<'_, '_>, depth: u32) {
    reseeding(bencher, Graph::open("recursive_tree").unwrap().set("depth", depth).unwrap());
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

/// The library's forest from its text, as a whole process.
#[divan::bench(args = ["gltf", "three", "godot"], sample_count = 3)]
fn export_forest(bencher: Bencher<'_, '_>, target: &str) {
    exporting(bencher, &format!("forest --target {target} -o forest/"));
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

fn exporting(bencher: Bencher<'_, '_>, arguments: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_spinney"));
    command.arg("export").args(arguments.split(' ')).current_dir(folder.path()).stdout(Stdio::null());
    bencher.bench_local(|| assert!(command.status().unwrap().success()));
}

/// Forty trees with all their levels and textures, as a whole process.
#[divan::bench(args = ["gltf", "three", "godot"], sample_count = 3)]
fn export_batch(bencher: Bencher<'_, '_>, target: &str) {
    exporting(bencher, &format!("{} --variants 8 --target {target} -o trees", BIG_TREES.join(" ")));
}

/// The whole `spinney export` process, for the first level.
#[divan::bench(args = single_plants(), sample_count = 10)]
fn export_command(bencher: Bencher<'_, '_>, name: &str) {
    exporting(bencher, &format!("{name} --lod 0 -o plant.glb"));
}

/// From an edit, through the worker, to a model on the graphics adapter: all that the editor does before it draws.
#[divan::bench(args = ["oak", "spruce", "recursive_tree", "meadow"], sample_count = 50)]
fn edit_to_upload(bencher: Bencher<'_, '_>, name: &str) {
    let gpu = Gpu::headless().unwrap();
    let (mut uploader, (sender, uploads)) = (Renderer::new(gpu.clone()).uploader(), mpsc::channel());
    let mut worker = Worker::spawn(Arc::new(Grower::new(LIBRARY)), move |_, update| {
        if let Update::Picture(Picture { figure: Ok(Figure::Model(model)), .. }) = update {
            sender.send(uploader.upload(&model)).unwrap();
        }
    });
    let mut document = Graph::open(name).unwrap().document().clone();
    bencher.bench_local(|| {
        document.apply([Edit::Seed(document.seed() + 1)]).unwrap();
        worker.submit(document.clone(), Form::Level(0), document.seed(), false);
        drop(uploads.recv().unwrap());
        gpu.queue.submit([]);
    });
}

/// One frame of the whole editor, up to its triangles, while a canvas of this many nodes is panned: close up, or all in view.
#[divan::bench(args = [(500, "close"), (500, "all"), (5000, "close"), (5000, "all")], sample_count = 60)]
fn canvas_frame(bencher: Bencher<'_, '_>, (nodes, view): (usize, &str)) {
    let mut graph = Graph::new();
    for number in 0..nodes {
        let (id, kind) = (
            format!("n{number}"),
            if number % 20 == 0 { "trunk" } else { ["gnarl", "tropism", "thicken"][number % 3] },
        );
        graph.add(&id, kind).unwrap();
        (kind != "trunk").then(|| graph.connect(&format!("n{}", number - 1), &id, "plant").unwrap());
    }
    let (ctx, gpu) = (egui::Context::default(), Gpu::headless().unwrap());
    let painter = egui_wgpu::Renderer::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm, None, 1, false);
    let painter = Arc::new(egui::mutex::RwLock::new(painter));
    let host = Host { gpu, painter, library: LIBRARY, thumbnails: THUMBNAILS, system_dialogs: false, home: None };
    let opened = Opened::named("nodes", &graph.to_ron().unwrap(), LIBRARY).unwrap();
    let mut editor = Editor::new(&ctx, host, Launch { changed: opened.document.clone(), opened, is_chosen: true });
    let frame = |editor: &mut Editor, event: egui::Event| {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let input = egui::RawInput { screen_rect, events: vec![event], ..Default::default() };
        ctx.tessellate(ctx.run(input, |ctx| editor.show(ctx)).shapes, 1.0)
    };
    let (modifiers, mut way) = (egui::Modifiers::NONE, 1.0);
    while !frame(&mut editor, egui::Event::PointerMoved(egui::pos2(400.0, 300.0))).is_empty() && editor.is_busy() {}
    if view == "all" {
        frame(
            &mut editor,
            egui::Event::Key { key: egui::Key::Home, physical_key: None, pressed: true, repeat: false, modifiers },
        );
    }
    bencher.bench_local(|| {
        way = -way;
        frame(
            &mut editor,
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta: egui::Vec2::X * way, modifiers },
        )
    });
}

/// One frame of 800 by 800 pixels on whatever adapter there is: at rest, or playing.
#[divan::bench(args = [("oak", None), ("oak", Some("wind")), ("recursive_tree", None), ("recursive_tree", Some("sway-loop"))], sample_count = 10)]
fn frame(bencher: Bencher<'_, '_>, (name, clip): (&str, Option<&'static str>)) {
    let model = Graph::open(name).unwrap().model().unwrap();
    let mut camera = Camera::default();
    camera.frame(model.bounds(), 1.0);
    drawing(bencher, &model, camera, clip);
}

/// The same for a meadow in the wind, from head height near its edge: with its levels of detail, or every blade in full.
#[divan::bench(args = [(100_000, "levels"), (100_000, "full"), (1_000_000, "levels"), (1_000_000, "full")], sample_count = 5)]
fn meadow_frame(bencher: Bencher<'_, '_>, (blades, detail): (u32, &str)) {
    let mut graph = Graph::open("meadow").unwrap();
    graph.set("blades", blades).unwrap();
    if detail == "full" {
        graph.set("field.near", 1000).unwrap();
    }
    let (model, mut camera) = (graph.model().unwrap(), Camera::OVER_LAND);
    let terrain = model.terrain.as_ref().unwrap();
    camera.survey(terrain, model.bounds());
    let eye = camera.eye();
    camera.stand_at(eye.with_y(terrain.height_at([eye.x, eye.z].into()).unwrap() + 1.7));
    drawing(bencher, &model, camera, Some("wind"));
}

fn drawing(bencher: Bencher<'_, '_>, model: &spinney::Model, camera: Camera, clip: Option<&'static str>) {
    let gpu = Gpu::headless().unwrap();
    let (mut renderer, mut seconds) = (Renderer::new(gpu.clone()), 0.0);
    renderer.show(renderer.uploader().upload(model));
    let mut draw = || {
        seconds += 0.1;
        let (moment, sun) = (clip.map(|of| Moment { of, seconds }), model.sun.unwrap_or_default());
        renderer.draw(&Look { moment, sun, ..camera.into() }, [800, 800]).unwrap();
        gpu.device.poll(wgpu::Maintain::Wait);
    };
    // The first frame compiles the shaders.
    draw();
    bencher.bench_local(draw);
}
