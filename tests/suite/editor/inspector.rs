use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use spinney::{Literal, Shape};

use super::harness::{CTRL, Harness};
use crate::support::graphs::{TREE, body, graph};

fn inspecting(id: &str) -> Harness {
    let mut ui = Harness::on(&graph(TREE));
    ui.click(&format!("Node {id}"));
    ui
}

fn shape(ui: &Harness, id: &str, key: &str) -> Shape {
    let Literal::Shape(shape) = ui.document().nodes()[id].values[key].clone() else { panic!("{key} is no shape") };
    shape
}

#[test]
fn a_drag_regrows_the_plant_and_is_one_undo_step() {
    let mut ui = inspecting("trunk");
    let (before, height) = (ui.document(), ui.editor.model().bounds().size().y);
    ui.drag(ui.at("trunk.height"), ui.at("trunk.height") + vec2(60.0, 0.0));
    assert!(ui.editor.model().bounds().size().y > height + 2.0);
    ui.press(CTRL, Key::Z);
    assert!(ui.document() == before);
}

#[test]
fn a_typed_number_may_pass_the_slider_but_not_the_hard_range() {
    let mut ui = inspecting("trunk");
    for (typed, refusal) in
        [("40 m", ""), ("-1", "must be from 0.001 to 1000 m"), ("1,5", "use a point"), ("tall", "not a number")]
    {
        ui.click("trunk.height");
        ui.enter(typed);
        assert!(shape(&ui, "trunk", "height").value == 40.0 && ui.shows(refusal), "{typed}");
    }
}

#[test]
fn keys_in_a_text_field_do_not_reach_the_canvas() {
    let mut ui = inspecting("crown");
    let model = ui.editor.model();
    ui.click("Id of crown");
    ui.press(CTRL, Key::A);
    ui.press(Modifiers::NONE, Key::Delete);
    ui.enter("limbs");
    assert_eq!(ui.document().nodes()["leaves"].sources("plant"), ["limbs"]);
    assert!(ui.shows("limbs.angle") && ui.editor.model() == model);
}

#[test]
fn a_shape_takes_a_spread_and_a_curve() {
    let mut ui = inspecting("trunk");
    ui.click("Vary trunk.radius");
    ui.click("trunk.radius spread");
    ui.enter("0.05");
    ui.click_at(ui.at("trunk.radius Along parent") + vec2(0.0, 25.0), PointerButton::Primary);
    let radius = shape(&ui, "trunk", "radius");
    assert_eq!((radius.spread, radius.along_parent.points().len()), (0.05, 3));
    assert!(radius.along_parent.at(0.5) < 0.6);
}

#[test]
fn an_exposed_parameter_keeps_its_value_and_shows_with_nothing_selected() {
    let mut ui = inspecting("crown");
    let model = ui.editor.model();
    ui.click("Expose crown.depth");
    assert!(ui.document().exposed().contains_key("depth") && ui.editor.model() == model);
    ui.click_at(ui.rect("Canvas").right_bottom() - vec2(30.0, 30.0), PointerButton::Primary);
    ui.click("depth");
    ui.enter("1");
    assert!(ui.editor.model().triangles() < model.triangles());
}

#[test]
fn a_choice_changes_which_parameters_apply() {
    let mut ui = inspecting("leaves");
    ui.click("leaves.amount");
    ui.click("Tips");
    assert!(ui.document().nodes()["leaves"].text("amount") == Some("tips") && !ui.shows("leaves.density"));
}

#[test]
fn tab_goes_on_to_the_next_number_and_escape_abandons_a_drag() {
    let mut ui = inspecting("trunk");
    ui.click("trunk.height");
    ui.send([Event::Text("3".into())]);
    ui.press(Modifiers::NONE, Key::Tab);
    ui.enter("0.4");
    assert_eq!(["height", "radius"].map(|key| shape(&ui, "trunk", key).value), [3.0, 0.4]);

    let at = ui.at("trunk.height");
    ui.send([
        Event::PointerMoved(at),
        ui.button(at, PointerButton::Primary, true),
        Event::PointerMoved(at + vec2(50.0, 0.0)),
    ]);
    ui.press(Modifiers::NONE, Key::Escape);
    assert_eq!(shape(&ui, "trunk", "height").value, 3.0);
}

#[test]
fn a_parameter_is_reset_and_an_exposed_one_is_still_set_in_place_and_taken_back() {
    let mut ui = inspecting("crown");
    assert!(ui.shows("FORKS") && !ui.shows("Reset crown.angle"));
    let before = ui.document();
    ui.click("Reset crown.depth");
    assert_eq!(ui.document().nodes()["crown"].values["depth"], 7.into());
    ui.assert_one_step("Reset Depth", &before);
    ui.click("Expose crown.depth");
    ui.click("crown.depth");
    ui.enter("2");
    assert_eq!(ui.document().exposed()["depth"].default, Some(2.into()));
    ui.click("Unexpose crown.depth");
    let document = ui.document();
    assert!(
        document.exposed().is_empty()
            && document.nodes().len() == 5
            && document.nodes()["crown"].values["depth"] == 2.into()
    );
}

#[test]
fn a_stop_of_a_ramp_is_dragged() {
    let mut ui = Harness::on(&graph("ramp color_ramp at=0.5\nskin material color<ramp\ntrunk trunk material<skin"));
    ui.click("Node ramp");
    let color = |ui: &Harness| ui.editor.model().meshes[0].primitives[0].material.color;
    assert_eq!(color(&ui).to_string(), "#5c742c");
    ui.drag(ui.at("Stop ramp.third_at"), ui.at("Stop ramp.third_at") - vec2(100.0, 0.0));
    assert!(color(&ui).0[0] > 0x70, "it is now on the way to the fourth colour");
}

#[test]
fn one_node_is_rerolled_or_locked_and_so_is_the_graph() {
    let mut ui = inspecting("trunk");
    let points = |ui: &Harness| [body(&ui.graph(), "trunk").points.clone(), body(&ui.graph(), "crown").points.clone()];
    let (first, ids) = (points(&ui), body(&ui.graph(), "crown").stems[5].id);
    ui.click("Reroll");
    let rerolled = points(&ui);
    assert!(rerolled[0] != first[0] && body(&ui.graph(), "crown").stems[5].id == ids);
    ui.click("Lock its seed");
    ui.key(Key::R);
    assert!(points(&ui)[0] == rerolled[0] && points(&ui)[1] != rerolled[1]);

    ui.click_at(ui.rect("Canvas").right_bottom() - vec2(30.0, 30.0), PointerButton::Primary);
    ui.click("Lock the graph's seed");
    ui.click("Reroll the graph");
    assert!(ui.shows("The seed is locked") && ui.document().seed() == 2 && ui.graph().document().is_seed_locked());
}

#[test]
fn hovering_gives_help_with_units() {
    let mut ui = inspecting("trunk");
    for (name, help) in [
        ("trunk.height", "From 0.001 to 1000 metres"),
        ("angle on crown", "degrees"),
        ("Node leaf", "One leaf or petal"),
        ("leaf on leaves", "Takes an Organ"),
    ] {
        ui.send([Event::PointerMoved(ui.at(name))]);
        (0..30).for_each(|_| _ = ui.frame(Vec::new(), None));
        assert!(ui.shows(help), "{name}");
    }
}
