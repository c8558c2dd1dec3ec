use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};

use super::harness::{CTRL, CTRL_SHIFT, Harness};
use crate::support::graphs::{TREE, graph};

/// A place on the canvas that the test tree leaves free.
const EMPTY: Pos2 = pos2(560.0, 500.0);

fn tree() -> Harness {
    Harness::on(&graph(TREE))
}

#[test]
fn right_click_searches_and_escape_adds_nothing() {
    let mut ui = tree();
    let before = ui.document();
    ui.click_at(EMPTY, PointerButton::Secondary);
    ui.press(Modifiers::NONE, Key::Escape);
    assert!(ui.document() == before && !ui.shows("Symmetry"));
    ui.click_at(EMPTY, PointerButton::Secondary);
    ui.enter("random");
    assert_eq!(ui.document().nodes()[&ui.new_node(&before)].kind, "random");
}

#[test]
fn rewiring_is_one_undo_step_and_dropping_a_wire_cuts_it() {
    let mut ui = tree();
    let before = ui.document();
    ui.wire("leaves.plant", "output.scene");
    assert_eq!((ui.sources("leaves", "plant"), ui.sources("output", "scene")), (vec![], vec!["crown".to_string()]));
    let rewired = ui.document();
    ui.press(CTRL, Key::Z);
    assert!(ui.document() == before);
    ui.press(CTRL_SHIFT, Key::Z);
    assert!(ui.document() == rewired);
    ui.drag(ui.at("Pin output.scene"), EMPTY);
    assert!(ui.sources("output", "scene").is_empty());
}

#[test]
fn a_wrong_type_or_a_cycle_is_refused_with_the_reason() {
    let mut ui = tree();
    let before = ui.document();
    ui.wire("leaf.out", "crown.plant");
    assert!(ui.shows("takes a Plant, and this wire carries an Organ"));
    ui.wire("leaves.out", "crown.plant");
    assert!(ui.shows("cycle: crown → leaves → crown"));
    ui.wire("leaves.leaf", "crown.depth");
    assert!(ui.document() == before, "a refused rewiring leaves the old wire");
}

#[test]
fn a_wire_dropped_on_a_node_can_enter_any_parameter() {
    let mut ui = tree();
    let noise = ui.add("noise", pos2(30.0, 450.0));
    ui.drag(ui.at(&format!("Pin {noise}.out")), ui.at("Node crown"));
    ui.enter("gnarl");
    assert_eq!(ui.sources("crown", "gnarl"), [noise]);
    assert!(ui.shows("Pin crown.gnarl"));
}

#[test]
fn a_wire_dropped_on_empty_canvas_offers_only_nodes_that_fit() {
    let mut ui = tree();
    let before = ui.document();
    ui.drag(ui.at("Pin trunk.out"), pos2(420.0, 440.0));
    assert!(ui.shows("Symmetry") && !ui.shows("Noise"));
    ui.enter("merge");
    let merge = ui.new_node(&before);
    ui.wire("crown.out", &format!("{merge}.plants"));
    assert_eq!(ui.sources(&merge, "plants"), ["trunk", "crown"]);
    ui.drag(ui.at(&format!("Pin {merge}.plants 1")), pos2(760.0, 540.0));
    assert_eq!(ui.sources(&merge, "plants"), ["crown"]);
}

#[test]
fn selected_nodes_move_together_without_regrowing_the_plant() {
    let mut ui = tree();
    let (before, model) = (ui.document(), ui.editor.model());
    let places = |ui: &Harness| ["trunk", "crown", "leaf"].map(|id| ui.at(&format!("Node {id}")));
    let start = places(&ui);
    ui.click("Node trunk");
    ui.modifiers = Modifiers::SHIFT;
    ui.click("Node crown");
    ui.modifiers = Modifiers::NONE;
    ui.drag(start[0], start[0] + vec2(40.0, 90.0));
    for ((now, then), shift) in places(&ui).into_iter().zip(start).zip([1.0, 1.0, 0.0]) {
        assert!(now.distance(then + shift * vec2(40.0, 90.0)) < 2.0);
    }
    assert!(std::sync::Arc::ptr_eq(&model, &ui.editor.model()));
    ui.press(CTRL, Key::Z);
    assert!(ui.document() == before);
}

#[test]
fn a_box_or_ctrl_a_selects_and_delete_removes() {
    let mut ui = tree();
    ui.drag(pos2(5.0, 50.0), ui.at("Node trunk"));
    ui.press(Modifiers::NONE, Key::Delete);
    assert!(ui.document().nodes().len() == 4 && ui.sources("crown", "plant").is_empty());
    ui.press(CTRL, Key::A);
    ui.press(Modifiers::NONE, Key::Delete);
    assert!(ui.document().nodes().is_empty() && ui.editor.model().meshes.is_empty());
}

#[test]
fn the_canvas_pans_and_zooms_about_the_pointer_and_frames_again() {
    let mut ui = tree();
    let (before, start) = (ui.document(), ui.rect("Node crown"));
    ui.drag_with(PointerButton::Middle, EMPTY, EMPTY + vec2(-50.0, 20.0));
    assert!(ui.at("Node crown").distance(start.center() + vec2(-50.0, 20.0)) < 2.0);
    let corner = ui.rect("Node crown").min;
    for turn in [100.0, -400.0] {
        let width = ui.rect("Node crown").width();
        ui.send([
            Event::PointerMoved(corner),
            Event::MouseWheel { unit: MouseWheelUnit::Line, delta: vec2(0.0, turn / 40.0), modifiers: Modifiers::NONE },
        ]);
        assert!(
            (ui.rect("Node crown").width() - width) * turn > 0.0 && ui.rect("Node crown").min.distance(corner) < 2.0
        );
    }
    ui.press(Modifiers::NONE, Key::Home);
    assert_eq!(ui.rect("Node crown"), start);
    assert!(ui.document() == before);
}

#[test]
fn an_error_shows_on_its_node_and_the_last_good_picture_stays() {
    let mut ui = tree();
    let model = ui.editor.model();
    ui.click("depth on crown");
    ui.enter("30");
    assert!(ui.shows("the limit is 20,000,000; lower “depth”") && ui.editor.model() == model);
    ui.press(CTRL, Key::Z);
    assert!(!ui.shows("the limit is"));
}
