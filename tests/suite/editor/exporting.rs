//! The export dialog, and levels of detail in the viewport.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use spinney_pipeline::Opened;

use super::harness::{CTRL, Harness, keystroke};
use crate::support::graphs::{TREE, graph};
use crate::support::process::Folder;

fn saved_tree(folder: &Folder) -> Opened {
    graph(&format!("{TREE} lod lod middle=1500 far=300 resolution=128 scene<leaves"))
        .save(folder.path("tree.ron"))
        .unwrap();
    Opened::file(&folder.path("tree.ron"), spinney::LIBRARY).unwrap()
}

#[test]
fn the_dialog_exports_a_batch_repeats_it_on_one_key_and_remembers_it() {
    let folder = Folder::new();
    let open = || Harness::remembering(saved_tree(&folder), Some(folder.path("home")));
    let mut ui = open();
    ui.press(CTRL, Key::E);
    ui.send([Event::Text("game/".into())]);
    ui.click("Godot 4");
    ui.click("Individuals");
    ui.enter("2");
    ui.click("Add…");
    ui.click("fern");
    assert!(ui.shows("4 assets, tree_1.tscn to fern_2.tscn"));
    ui.click("Export");
    folder.ok("export tree.ron fern --variants 2 --target godot -o command");
    assert!(
        ["tree_2.tscn", "fern_1.tscn"]
            .iter()
            .all(|name| folder.read(&format!("game/{name}")) == folder.read(&format!("command/{name}")))
    );

    ui.click("Next seed");
    ui.press(Modifiers::NONE, Key::F5);
    assert!(
        ui.shows("Exported 4 assets")
            && folder.text("game/tree_1.tscn") == folder.text("command/tree_2.tscn").replace("tree_2", "tree_1")
    );

    let mut ui = open();
    ui.press(Modifiers::NONE, Key::F5);
    assert!(ui.shows("2 assets, tree_1.tscn to tree_2.tscn"));
    ui.press(Modifiers::NONE, Key::Enter);
    assert!(ui.shows("Replace these 2 files?"));
}

#[test]
fn a_cancelled_export_writes_nothing() {
    let folder = Folder::new();
    let mut ui = Harness::new(saved_tree(&folder));
    ui.press(CTRL, Key::E);
    ui.click("Individuals");
    ui.enter("1000");
    ui.frame(keystroke(Modifiers::NONE, Key::Enter).into(), None);
    (0..3).for_each(|_| _ = ui.frame(Vec::new(), None));
    ui.click("Cancel the export");
    assert!(ui.shows("nothing was written") && folder.names() == ["tree.ron"]);
}

#[test]
fn the_viewport_forces_a_level_lines_them_up_or_follows_the_distance() {
    let mut ui = Harness::new(saved_tree(&Folder::new()));
    let full = ui.editor.model().triangles();
    let mut show = |name: &str| {
        ui.click("Viewport shows");
        ui.click(name);
        (ui.editor.model().triangles(), ui.shows("error 0."))
    };
    assert!(matches!(show("Level 2"), (250..=300, true)));
    assert!(matches!(show("Levels side by side"), (all, true) if all > full + 1500));
    show("Levels by distance");
    ui.send([Event::PointerMoved(ui.at("Viewport")), Event::Zoom(0.002)]);
    assert!(ui.editor.model().triangles() <= 32);
    ui.send([Event::Zoom(5000.0)]);
    assert_eq!(ui.editor.model().triangles(), full);
}

#[test]
fn a_drag_shows_the_first_level_and_the_chosen_one_comes_back() {
    let mut ui = Harness::new(saved_tree(&Folder::new()));
    ui.click("Viewport shows");
    ui.click("Level 2");
    let (from, to) = (ui.at("Graph seed"), ui.at("Graph seed") + [40.0, 0.0].into());
    ui.send([Event::PointerMoved(from), ui.button(from, PointerButton::Primary, true), Event::PointerMoved(to)]);
    assert!(ui.editor.model().triangles() > 1500);
    ui.send([ui.button(to, PointerButton::Primary, false)]);
    assert!(ui.editor.model().triangles() <= 300);
}
