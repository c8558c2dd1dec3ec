//! From an edit to the picture, and the frames of the canvas and the viewport.

use std::sync::{Arc, mpsc};

use divan::Bencher;
use eframe::{egui, egui_wgpu, wgpu};
use spinney::{Edit, Graph, LIBRARY, THUMBNAILS};
use spinney_editor::{Editor, Host, Launch};
use spinney_pipeline::{Figure, Form, Grower, Opened, Picture, Update, Worker};
use spinney_render::{Camera, Gpu, Look, Moment, Renderer};

/// Graphs at their usual size, and one at ten times that.
const EDITED: [&str; 5] = ["oak", "spruce", "meadow", "recursive_tree", "recursive_tree depth=10"];

/// From a new seed, through the worker, to a model on the graphics adapter: all that the editor does before it draws.
#[divan::bench(args = EDITED, sample_count = 100, max_time = 3)]
fn edit_to_upload(bencher: Bencher<'_, '_>, graph: &str) {
    editing(bencher, graph, false);
}

/// The same up to the finished frame of 800 by 800 pixels, on whatever adapter there is.
#[divan::bench(args = EDITED, sample_count = 100, max_time = 3)]
fn edit_to_picture(bencher: Bencher<'_, '_>, graph: &str) {
    editing(bencher, graph, true);
}

fn editing(bencher: Bencher<'_, '_>, name_and_values: &str, draws: bool) {
    let (gpu, mut words) = (Gpu::headless().unwrap(), name_and_values.split(' '));
    let (mut graph, mut renderer) = (Graph::open(words.next().unwrap()).unwrap(), Renderer::new(gpu.clone()));
    words
        .filter_map(|word| word.split_once('='))
        .for_each(|(name, value)| _ = graph.set_from_text(name, value).unwrap());
    let (mut uploader, (sender, uploads)) = (renderer.uploader(), mpsc::channel());
    let mut worker = Worker::spawn(Arc::new(Grower::new(LIBRARY)), move |_, update| {
        if let Update::Picture(Picture { figure: Ok(Figure::Model(model)), .. }) = update {
            sender.send(uploader.upload(&model)).unwrap();
        }
    });
    let (mut document, mut camera) = (graph.document().clone(), Camera::default());
    let mut edit = || {
        document.apply([Edit::Seed(document.seed() + 1)]).unwrap();
        worker.submit(document.clone(), Form::Level(0), document.seed(), false);
        renderer.show(uploads.recv().unwrap());
        if draws {
            camera.frame(renderer.model().bounds, 1.0);
            renderer.draw(&camera.into(), [800, 800]).unwrap();
        }
        gpu.queue.submit([]);
        gpu.device.poll(wgpu::Maintain::Wait);
    };
    // The first paints the textures and compiles the shaders.
    edit();
    bencher.bench_local(edit);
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
