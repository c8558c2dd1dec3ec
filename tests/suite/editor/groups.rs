//! Graphs within graphs.

use eframe::egui::{Event, Key, pos2};
use spinney::Graph;

use super::harness::{CTRL, Harness};
use crate::support::graphs::{TREE, graph};
use crate::support::process::Folder;

#[test]
fn a_selection_becomes_a_graph_that_is_stepped_into_changed_and_used_again() {
    let (folder, mut ui) = (Folder::new(), Harness::on(&graph(TREE)));
    let (before, model) = (ui.document(), ui.editor.model());
    ui.select(&["crown", "leaves", "leaf"]);
    ui.press(CTRL, Key::G);
    assert!(ui.document().nodes().len() == 3 && ui.editor.model() == model);
    ui.assert_one_step("Group", &before);

    ui.double_click("Node group");
    assert!(ui.shows("Back to test") && ui.editor.model() == model);
    ui.set("depth on crown", "2");
    ui.click("Node crown");
    ui.click("Expose crown.angle");
    ui.command("save this inner");
    ui.enter(folder.path("crown.ron").to_str().unwrap());
    assert!(Graph::open(folder.path("crown.ron")).unwrap().document().exposed().keys().eq(["angle", "plant"]));
    ui.click("Back to test");
    assert!(ui.shows("angle on group") && ui.editor.model().triangles() < model.triangles());
    assert!(ui.graph().model().unwrap() == ui.editor.model());

    let second = ui.add("group", pos2(300.0, 400.0));
    assert_eq!(ui.document().inner(&second).unwrap().0, "group");
    ui.send([Event::Copy]);
    assert!(ui.clipboard.contains("recurse_branch"), "a copy takes its graph along");

    ui.key(Key::I);
    (0..4).for_each(|_| ui.press(CTRL, Key::Z));
    assert!(ui.document() == before && !ui.shows("Back to"));
}

#[test]
fn a_selection_with_two_results_is_refused() {
    let mut ui = Harness::on(&graph(TREE));
    ui.select(&["crown", "leaf"]);
    ui.press(CTRL, Key::G);
    assert!(ui.shows("A group has one result") && ui.document().nodes().len() == 5);
}

#[test]
fn a_graph_file_is_stepped_into_and_what_is_saved_there_shows_outside() {
    let folder = Folder::new();
    graph(TREE).save(folder.path("tree.ron")).unwrap();
    graph(&format!("tree graph file={}", folder.path("tree.ron").display())).save(folder.path("outer.ron")).unwrap();
    let mut ui = Harness::on_file(&folder.path("outer.ron"));
    let triangles = ui.editor.model().triangles();
    ui.double_click("Node tree");
    ui.set("depth on crown", "1");
    ui.key(Key::U);
    ui.click("Save");
    assert!(ui.shows("Node tree") && ui.editor.model().triangles() < triangles);
}
