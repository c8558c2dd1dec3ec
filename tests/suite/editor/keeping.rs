//! Work is never lost: recovery, files that change on disk, and long work.

use eframe::egui::{Key, Modifiers};
use spinney::{Graph, LIBRARY};
use spinney_editor::Launch;
use spinney_pipeline::Opened;

use super::harness::{CTRL, Harness, keystroke};
use crate::support::graphs::{TREE, graph};
use crate::support::process::Folder;

fn saved_tree() -> Folder {
    let folder = Folder::new();
    graph(TREE).save(folder.path("tree.ron")).unwrap();
    folder
}

fn open(folder: &Folder) -> Harness {
    Harness::remembering(Opened::file(&folder.path("tree.ron"), LIBRARY).unwrap(), Some(folder.path("home")))
}

/// Ends an editor that has an edit, with no chance to ask.
fn crash(folder: &Folder) {
    open(folder).key(Key::R);
}

#[test]
fn work_is_offered_until_it_is_recovered_or_discarded() {
    let folder = saved_tree();
    crash(&folder);
    open(&folder).key(Key::Escape);
    let mut ui = open(&folder);
    ui.key(Key::Enter);
    assert!(ui.document().seed() == 2 && ui.shows("tree.ron  ·  unsaved"));
    drop(ui);
    open(&folder).click("Discard");
    assert!(!open(&folder).shows("Recover"));
}

#[test]
fn nothing_is_offered_of_a_running_editor_or_after_a_choice_not_to_save() {
    let folder = saved_tree();
    let mut ui = open(&folder);
    ui.key(Key::R);
    ui.until(|_| std::fs::read_dir(folder.path("home/unsaved")).is_ok_and(|files| files.count() == 2));
    assert!(!open(&folder).shows("Recover"));
    ui.press(CTRL, Key::Q);
    ui.click("Don't save");
    drop(ui);
    assert!(!open(&folder).shows("Recover"));
}

#[test]
fn work_on_another_graph_interrupts_only_a_bare_start() {
    let folder = saved_tree();
    crash(&folder);
    let launch = |is_chosen| {
        let opened = Opened::empty(LIBRARY);
        Harness::launch(Launch { changed: opened.document.clone(), opened, is_chosen }, Some(folder.path("home")))
    };
    assert!(launch(false).shows("Recover unsaved work?"));
    let mut ui = launch(true);
    assert!(ui.shows("can be recovered from the File menu"));
    ui.command("recover");
    ui.key(Key::Enter);
    assert_eq!(ui.document().seed(), 2);
}

#[test]
fn recovered_work_is_not_saved_unasked_over_a_file_that_has_changed_since() {
    let folder = saved_tree();
    crash(&folder);
    graph(TREE).set_seed(9).unwrap().save(folder.path("tree.ron")).unwrap();
    let mut ui = open(&folder);
    ui.key(Key::Enter);
    ui.press(CTRL, Key::S);
    assert!(ui.shows("changed") && Graph::open(folder.path("tree.ron")).unwrap().document().seed() == 9);
}

#[test]
fn a_graph_that_changes_on_disk_reloads_and_asks_first_if_there_are_edits() {
    let folder = saved_tree();
    let mut ui = open(&folder);
    let write = |seed| graph(TREE).set_seed(seed).unwrap().save(folder.path("tree.ron")).unwrap();
    write(70);
    ui.until(|ui| ui.document().seed() == 70);
    assert!(!ui.shows("unsaved"));
    folder.write("tree.ron", "(nodes: {");
    ui.until(|ui| ui.shows("cannot be reloaded"));
    ui.key(Key::R);
    write(800);
    ui.until(|ui| ui.shows("has changed on disk") && ui.shows("Keep my edits"));
    assert_eq!(ui.document().seed(), 71);
    ui.click("Reload");
    assert_eq!(ui.document().seed(), 800);
    ui.press(CTRL, Key::Z);
    assert_eq!(ui.document().seed(), 71);
}

#[test]
fn a_texture_or_a_terrain_that_changes_on_disk_reloads() {
    let folder = Folder::new();
    let paint = |side| {
        image::GrayImage::from_fn(side, side, |x, y| [(x * y) as u8].into()).save(folder.path("map.png")).unwrap()
    };
    let path = folder.path("map.png").display().to_string();
    let mut tree =
        Harness::on(&graph(&format!("map image file={path}\nskin material image<map\ntrunk trunk material<skin")));
    assert!(tree.shows("cannot read"));
    paint(4);
    let mut land = Harness::on(&graph(&format!("ground terrain file={path}")));
    paint(8);
    tree.until(|ui| {
        ui.editor
            .model()
            .primitives()
            .any(|piece| piece.material.color_map.as_ref().is_some_and(|map| map.size() == [8, 8]))
    });
    land.until(|ui| ui.editor.model().triangles() == 98);
}

#[test]
fn long_work_names_its_node_and_is_cancelled() {
    let mut ui = Harness::on(&graph("slow grow_wave years=1 room=0.09 internode=0.045 branching=30"));
    let model = ui.editor.model();
    ui.click("years on slow");
    ui.frame(vec![eframe::egui::Event::Text("200".into())], None);
    ui.frame(keystroke(Modifiers::NONE, Key::Enter).into(), None);
    while !ui.shows("Growing Slow") {
        ui.frame(Vec::new(), None);
        assert!(ui.editor.is_busy());
    }
    ui.click("Cancel the growing");
    assert!(ui.shows("Cancelled") && ui.editor.model() == model);
    ui.press(CTRL, Key::Z);
    assert!(!ui.shows("Cancelled"));
}

#[test]
fn the_edit_menu_undoes_back_through_named_steps() {
    let mut ui = Harness::on(&graph(TREE));
    ui.key(Key::R);
    let before = ui.document();
    ui.set("depth on crown", "2");
    ui.wire("trunk.out", "leaves.plant");
    ui.click("Edit");
    ui.click("Undo back through");
    assert!(ui.shows("Wire Trunk to Leaves") && ui.shows("Seed 2"));
    ui.click("Set Depth of Crown");
    assert!(ui.document() == before);
}

#[test]
fn a_graph_too_heavy_to_grow_opens_and_can_be_put_right() {
    let mut ui = Harness::on(&graph("trunk trunk\ncrown recurse_branch depth=60 plant<trunk"));
    assert!(ui.shows("20,000,000"));
    ui.set("depth on crown", "2");
    assert!(ui.editor.model().triangles() > 0);
}
