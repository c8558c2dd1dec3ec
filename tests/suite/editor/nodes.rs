//! Inserting, copying, muting, previewing, framing and tidying nodes.

use eframe::egui::{Event, Key, PointerButton, Rect, pos2, vec2};
use spinney::{Graph, LIBRARY};
use spinney_pipeline::Opened;

use super::harness::{CTRL, Harness};
use crate::support::graphs::{TREE, graph};

fn tree() -> Harness {
    Harness::on(&graph(TREE))
}

fn assert_tidy(ui: &mut Harness) {
    ui.key(Key::Home);
    let document = ui.document();
    let titles = Vec::from_iter(document.nodes().keys().map(|id| (id, ui.rect(&format!("Node {id}")).shrink(1.0))));
    for (id, rect) in &titles {
        assert!(
            titles.iter().all(|(other, theirs)| other == id || !rect.intersects(*theirs)),
            "{id} lies on another node"
        );
        for source in document.nodes()[*id].wires.values().flatten() {
            assert!(ui.rect(&format!("Node {source}")).right() < rect.left(), "{source} lies after {id}");
        }
    }
}

#[test]
fn a_node_that_is_dropped_on_a_wire_goes_into_it_and_when_it_is_deleted_its_neighbours_rejoin() {
    let mut ui = tree();
    let gnarl = ui.add("gnarl", pos2(30.0, 400.0));
    let (before, model) = (ui.document(), ui.editor.model());
    let wire = ui.at("Pin trunk.out").lerp(ui.at("Pin crown.plant"), 0.5);
    ui.drag(ui.at(&format!("Node {gnarl}")), wire - vec2(0.0, 20.0));
    assert_eq!([ui.sources(&gnarl, "plant"), ui.sources("crown", "plant")], [["trunk"], [gnarl.as_str()]]);
    ui.assert_one_step("Insert Gnarl", &before);
    assert_tidy(&mut ui);
    ui.key(Key::Delete);
    assert!(ui.sources("crown", "plant") == ["trunk"] && ui.editor.model() == model);
}

#[test]
fn tab_adds_after_the_selected_node_or_into_a_free_pin_of_it() {
    let mut ui = tree();
    ui.click("Node trunk");
    let bark = ui.add_after("bark");
    ui.click("Node crown");
    let bent = ui.add_after("tropism");
    assert_eq!([ui.sources("trunk", "material"), ui.sources("leaves", "plant")], [[bark], [bent]]);
    assert_tidy(&mut ui);
}

#[test]
fn a_wire_from_an_input_finds_the_nodes_that_could_feed_it() {
    let mut ui = tree();
    ui.drag(ui.at("Pin trunk.material"), ui.rect("Canvas").left_bottom() + vec2(30.0, -30.0));
    assert!(ui.shows("Bark") && !ui.shows("Noise"));
    ui.enter("bark");
    assert!(ui.editor.model().meshes[0].primitives[0].material.normal_map.is_some());
}

#[test]
fn a_duplicate_reads_what_its_original_reads_and_draws_its_own_numbers() {
    let mut ui = tree();
    let before = ui.document();
    ui.select(&["crown", "leaves"]);
    ui.press(CTRL, Key::D);
    assert_eq!(
        [ui.sources("crown_2", "plant"), ui.sources("leaves_2", "plant"), ui.sources("leaves_2", "leaf")],
        [["trunk"], ["crown_2"], ["leaf"]]
    );
    assert_ne!(ui.document().nodes()["crown_2"].salt, before.nodes()["crown"].salt);
    ui.assert_one_step("Duplicate", &before);
}

#[test]
fn nodes_are_copied_as_ron_and_pasted_into_another_window() {
    let mut ui = tree();
    ui.click("Node crown");
    ui.click("Expose crown.depth");
    ui.press(CTRL, Key::A);
    ui.send([Event::Copy]);
    assert!(Graph::from_ron("copied", &ui.clipboard).unwrap().model().unwrap() == ui.editor.model());

    let mut other = Harness::new(Opened::empty(LIBRARY));
    for _ in 0..2 {
        other.send([Event::PointerMoved(pos2(40.0, 90.0)), Event::Paste(ui.clipboard.clone())]);
    }
    let document = other.document();
    assert!(document.nodes().len() == 11 && document.exposed().len() == 1 && other.editor.model().triangles() > 500);
    other.send([Event::Cut]);
    assert_eq!(other.document().nodes().len(), 6);
    other.send([Event::Paste("Dear Sir,".into())]);
    assert!(other.shows("The clipboard holds no nodes"));
}

#[test]
fn a_muted_node_is_passed_over_from_its_menu_too() {
    let mut ui = tree();
    let before = ui.document();
    ui.click_at(ui.at("Node leaves"), PointerButton::Secondary);
    ui.enter("mute");
    assert!(ui.editor.model() == graph("trunk trunk\ncrown recurse_branch depth=3 plant<trunk").model().unwrap());
    ui.assert_one_step("Mute Leaves", &before);
    ui.key(Key::M);
    assert!(ui.document() == before);
}

#[test]
fn any_node_is_previewed_and_then_the_camera_goes_back() {
    let mut ui = Harness::on(&graph(&format!(
        "bark bark resolution=64\nlumps noise min=2 max=5\n{}",
        TREE.replace("depth=3", "depth=3 gnarl<lumps")
    )));
    ui.key(Key::Home);
    let (model, camera) = (ui.editor.model(), ui.editor.look().unwrap().camera);
    let mut preview = |id: &str| {
        ui.click(&format!("Node {id}"));
        ui.key(Key::V);
        assert!(ui.shows("Previewing"));
        (ui.editor.model(), ui.shows("Blue is 2."))
    };
    assert!(preview("trunk").0.triangles() < 400);
    assert!(preview("leaf").0.bounds().size().y < 0.3);
    assert!(preview("bark").0.meshes[0].primitives[0].material.normal_map.is_some());
    assert!(preview("lumps").1);
    assert!(ui.shows("Thumbnail of bark") && ui.shows("Thumbnail of leaf") && !ui.shows("Thumbnail of trunk"));
    ui.key(Key::Escape);
    assert!(ui.editor.model() == model && ui.editor.look().unwrap().camera == camera);
}

#[test]
fn a_titled_frame_takes_its_nodes_along_and_is_saved_with_a_note() {
    let mut ui = tree();
    ui.select(&["trunk", "crown"]);
    ui.key(Key::J);
    ui.enter("Wood \"é\"");
    let (frame, evaluations) = (ui.document().annotations().keys().next().unwrap().clone(), ui.editor.evaluations());
    let (title, start) = (ui.at(&format!("Annotation {frame}")), [ui.at("Node crown"), ui.at("Node leaves")]);
    ui.drag(title, title + vec2(0.0, -40.0));
    assert!(ui.at("Node crown").distance(start[0] - vec2(0.0, 40.0)) < 2.0 && ui.at("Node leaves") == start[1]);
    let (corner, size) = (ui.at(&format!("Corner of {frame}")), ui.document().annotations()[&frame].size);
    ui.drag(corner, corner + vec2(0.0, 30.0));
    assert!(ui.document().annotations()[&frame].size[1] > size[1] + 25 && ui.editor.evaluations() == evaluations);

    ui.send([Event::PointerMoved(pos2(500.0, 440.0))]);
    ui.key(Key::N);
    ui.send([Event::Text("Two\nlines".into())]);
    ui.click_at(pos2(770.0, 60.0), PointerButton::Primary);
    let saved = ui.graph().document().clone();
    assert!(
        saved == ui.document() && saved.annotations().values().map(|each| &each.text).eq(["Wood \"é\"", "Two\nlines"])
    );
}

#[test]
fn one_key_tidies_a_heap_and_frames_keep_their_nodes() {
    let mut oak = Graph::open("oak").unwrap();
    let document = oak.document().clone();
    oak.edit([spinney::Edit::Remove(document.annotations().keys().cloned().collect())]).unwrap();
    oak.edit(document.nodes().keys().map(|id| spinney::Edit::Move { id: id.clone(), to: [0, 0] })).unwrap();
    let mut ui = Harness::on(&oak);
    let before = ui.document();
    ui.key(Key::L);
    ui.assert_one_step("Tidy the layout", &before);
    assert_tidy(&mut ui);

    ui.select(&["shoot", "side_shoots", "spurs"]);
    ui.key(Key::J);
    ui.enter("Twig");
    ui.key(Key::L);
    assert_tidy(&mut ui);
    let document = ui.document();
    let frame = document.annotations().values().next().unwrap();
    let area = Rect::from_min_size(frame.at.map(|at| at as f32).into(), frame.size.map(|side| side as f32).into());
    let within =
        document.nodes().keys().filter(|id| area.contains(document.position(id).unwrap().map(|at| at as f32).into()));
    assert!(within.eq(["shoot", "side_shoots", "spurs"]));
}

#[test]
fn a_file_without_layout_opens_tidy_and_unchanged() {
    let mut ui = Harness::new(Opened::named("typed", include_str!("../../graphs/hand_written.ron"), LIBRARY).unwrap());
    assert_tidy(&mut ui);
    assert!(!ui.shows("unsaved"));
}
