use eframe::egui::Key;
use spinney::{Edit, Graph, Literal, Spec, Type};

use super::harness::Harness;
use crate::support::graphs::{TREE, body, graph};

fn tree() -> Graph {
    let mut tree = graph(TREE);
    let spec = Spec { slider: [1.0, 5.0], ..Spec::new(Type::Number, Some(3.0.into())) };
    let reader = [
        Edit::Add { id: "tall".into(), kind: "parameter".into() },
        Edit::Set { id: "tall".into(), key: "name".into(), value: "tall".into() },
    ];
    tree.edit([Edit::Expose { name: "tall".into(), spec }].into_iter().chain(reader))
        .unwrap()
        .connect("tall", "trunk", "height")
        .unwrap();
    tree
}

fn tallness(ui: &Harness) -> f64 {
    let Some(Literal::Number(tall)) = ui.document().exposed()["tall"].default else { panic!() };
    tall
}

#[test]
fn one_of_nine_seeds_is_kept() {
    let mut ui = Harness::on(&tree());
    let before = ui.document();
    ui.key(Key::B);
    assert!(ui.shows("Variant 9") && ui.document() == before);
    ui.click("More variants");
    ui.click("Variant 4");
    assert!(ui.document().seed() == 14 && ui.shows("Viewport"));
    ui.assert_one_step("Keep a variant", &before);
}

#[test]
fn mutations_stray_within_their_strength_and_keep_a_locked_seed() {
    let mut ui = Harness::on(&tree());
    ui.click("Lock the graph's seed");
    ui.click("Try variants");
    ui.set("Mutation strength", "10");
    ui.click("Variant 1");
    assert!(ui.document().seed() == 1 && tallness(&ui) != 3.0 && (tallness(&ui) - 3.0).abs() <= 0.4);
}

#[test]
fn offspring_take_each_node_from_one_parent() {
    let trunk_of = |seed| body(tree().set_seed(seed).unwrap(), "trunk").points.clone();
    let mut from_second = Vec::new();
    for child in 1..=4 {
        let mut ui = Harness::on(&tree());
        ui.key(Key::B);
        ui.click("Parent 1");
        ui.click("Parent 5");
        assert!(ui.shows("Offspring"));
        ui.click(&format!("Variant {child}"));
        let trunk = &body(&ui.graph(), "trunk").points.clone();
        assert!(*trunk == trunk_of(2) || *trunk == trunk_of(6));
        from_second.extend(["trunk", "crown", "leaves"].map(|id| ui.document().nodes()[id].seeding.shift == 4));
    }
    assert!(from_second.chunks(3).any(|child| child.contains(&true) && child.contains(&false)));
}
