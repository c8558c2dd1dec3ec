//! A graphics adapter that fails.

use eframe::egui::Key;
use spinney::LIBRARY;
use spinney_pipeline::Opened;
use spinney_render::{Gpu, Look, Renderer};

use crate::editor::harness::Harness;
use crate::support::graphs::{TREE, graph};
use crate::support::process::{Folder, assert_mentions};

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::headless().unwrap();
    let mut renderer = Renderer::new(gpu.clone());
    gpu.device.destroy();
    assert_mentions(&renderer.draw(&Look::default(), [8, 8]).unwrap_err().to_string(), &["graphics adapter failed"]);
}

#[test]
fn an_editor_that_loses_its_device_offers_the_work_back() {
    let folder = Folder::new();
    graph(TREE).save(folder.path("tree.ron")).unwrap();
    let open =
        || Harness::remembering(Opened::file(&folder.path("tree.ron"), LIBRARY).unwrap(), Some(folder.path("home")));
    let mut ui = open();
    ui.key(Key::R);
    ui.gpu.device.destroy();
    // In a window, egui's own painter ends the program at this point.
    let ended = Gpu::guarded(move || {
        ui.gpu.queue.submit([ui.gpu.device.create_command_encoder(&Default::default()).finish()]);
        ui
    });
    assert!(ended.is_err());
    let mut ui = open();
    ui.key(Key::Enter);
    assert_eq!(ui.document().seed(), 2);
}
