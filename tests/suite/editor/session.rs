//! New, open, save, export and quit.

use eframe::egui::{Event, Key, Modifiers, ViewportEvent, pos2};
use spinney::Graph;
use spinney_pipeline::Opened;

use super::harness::{CTRL, CTRL_SHIFT, Harness};
use crate::support::process::Folder;

const TYPED: &str = include_str!("../../graphs/hand_written.ron");

/// Answers the file dialog of a command.
fn choose(ui: &mut Harness, modifiers: Modifiers, key: Key, folder: &Folder, name: &str) {
    ui.press(modifiers, key);
    if key == Key::O {
        ui.press(Modifiers::NONE, Key::Slash);
    }
    ui.enter(folder.path(name).to_str().unwrap());
}

fn edited(folder: &Folder) -> Harness {
    let mut ui = Harness::on_file(&folder.write("typed.ron", TYPED));
    ui.click("Next seed");
    ui
}

#[test]
fn a_tree_is_built_from_nothing_saved_reopened_and_exported_as_the_command_line_would() {
    let (folder, mut ui) = (Folder::new(), Harness::new(Opened::empty(spinney::LIBRARY)));
    ui.add("trunk", pos2(260.0, 80.0));
    let crown = ui.add_after("recurse");
    ui.set(&format!("depth on {crown}"), "4");
    ["foliage", "output"].into_iter().for_each(|query| _ = ui.add_after(query));
    let (document, model) = (ui.document(), ui.editor.model());
    assert!(model.meshes[0].primitives.len() == 2 && ui.shows("triangles"));
    choose(&mut ui, CTRL, Key::S, &folder, "tree");
    ui.press(CTRL, Key::Q);
    assert!(ui.closed);

    let mut ui = Harness::new(Opened::empty(spinney::LIBRARY));
    choose(&mut ui, CTRL, Key::O, &folder, "tree.ron");
    assert!(ui.document() == document && ui.editor.model() == model);
    choose(&mut ui, CTRL, Key::E, &folder, "editor.glb");
    folder.ok("export tree.ron -o command.glb");
    assert!(folder.read("editor.glb") == folder.read("command.glb"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    for (answer, closed, seed) in [("Cancel", false, 3), ("Don't save", true, 3), ("Save", true, 4)] {
        let folder = Folder::new();
        let mut ui = edited(&folder);
        ui.frame(Vec::new(), Some(ViewportEvent::Close));
        ui.send([]);
        assert!(!ui.closed);
        ui.click(answer);
        assert_eq!((ui.closed, Graph::open(folder.path("typed.ron")).unwrap().document().seed()), (closed, seed));
        assert!(folder.text("typed.ron").contains("// thin on purpose"));
    }
}

#[test]
fn new_asks_only_while_there_is_something_to_lose() {
    let mut ui = edited(&Folder::new());
    ui.press(CTRL, Key::N);
    ui.press(Modifiers::NONE, Key::Escape);
    assert_eq!(ui.document().seed(), 4);
    ui.press(CTRL, Key::Z);
    ui.press(CTRL, Key::N);
    assert!(ui.document().nodes().is_empty());
}

#[test]
fn saving_takes_in_a_number_that_is_still_being_typed() {
    let folder = Folder::new();
    let mut ui = edited(&folder);
    ui.click("height on stem");
    ui.send([Event::Text("7.5".into())]);
    ui.press(CTRL, Key::S);
    assert!(folder.text("typed.ron").contains("\"height\": 7.5,"));
}

#[test]
fn a_failed_open_or_save_says_why_and_keeps_the_work() {
    let folder = Folder::new();
    let mut ui = edited(&folder);
    let document = ui.document();
    choose(&mut ui, CTRL_SHIFT, Key::S, &folder, "typed.ron/inside.ron");
    assert!(ui.shows("The graph was not saved"));
    ui.click("OK");
    ui.press(CTRL, Key::S);
    folder.write("cut.ron", &TYPED[..300]);
    choose(&mut ui, CTRL, Key::O, &folder, "cut.ron");
    assert!(ui.shows("cut short") && ui.document() == document);
}

#[test]
fn a_file_that_changed_on_disk_is_not_saved_over_unasked() {
    let folder = Folder::new();
    let mut ui = edited(&folder);
    folder.write("typed.ron", format!("{TYPED}// From a colleague."));
    ui.until(|ui| ui.shows("has changed on disk"));
    ui.click("Keep my edits");
    ui.press(CTRL, Key::S);
    ui.click("Cancel");
    assert!(folder.text("typed.ron").contains("colleague"));
    ui.press(CTRL, Key::S);
    ui.click("Replace");
    assert!(folder.text("typed.ron").contains("seed: 4"));
}

#[test]
fn an_added_extension_never_replaces_a_file_unasked() {
    let folder = Folder::new();
    let mut ui = edited(&folder);
    folder.write("other.ron", "precious");
    choose(&mut ui, CTRL_SHIFT, Key::S, &folder, "other");
    ui.click("Cancel");
    assert_eq!(folder.text("other.ron"), "precious");
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut ui = edited(&Folder::new());
    ui.click("height on stem");
    assert!((0..50).all(|_| !ui.frame(Vec::new(), None)));
}
