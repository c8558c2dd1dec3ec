//! Playing clips, and the skeleton view.

use eframe::egui::{Key, Modifiers};

use super::harness::{Harness, keystroke};
use crate::support::graphs::{TREE, graph};

fn moving_tree() -> Harness {
    Harness::on(&graph(&format!("{TREE} wind wind scene<leaves\nrig rig grow_time=1 scene<wind")))
}

fn moment(ui: &Harness) -> Option<(&'static str, f32)> {
    ui.editor.look().unwrap().moment.map(|moment| (moment.of, moment.seconds))
}

#[test]
fn a_clip_plays_to_its_end_and_evaluates_nothing() {
    let mut ui = moving_tree();
    let (model, evaluations) = (ui.editor.model(), ui.editor.evaluations());
    assert_eq!(moment(&ui), None);
    ui.click("Play");
    assert_eq!(moment(&ui), Some(("grow", 1.0)));
    let track = ui.rect("Time").shrink(10.0);
    ui.drag(track.left_center(), track.center());
    ui.click("Bones");
    assert!(moment(&ui).is_some_and(|(_, seconds)| (seconds - 0.5).abs() < 0.01) && ui.editor.look().unwrap().bones);
    ui.click("rest");
    assert!(moment(&ui).is_none() && std::sync::Arc::ptr_eq(&model, &ui.editor.model()));
    assert_eq!(ui.editor.evaluations(), evaluations);
}

#[test]
fn the_wind_blows_until_it_is_paused_and_then_the_editor_rests() {
    let mut ui = Harness::on(&graph(&format!("{TREE} wind wind scene<leaves")));
    ui.frame(keystroke(Modifiers::NONE, Key::Space).into(), None);
    assert!((0..5).all(|_| ui.frame(Vec::new(), None)));
    ui.press(Modifiers::NONE, Key::Space);
    assert!(moment(&ui).is_some_and(|(of, seconds)| of == "wind" && (0.15..0.4).contains(&seconds)));
    assert!(!ui.frame(Vec::new(), None));
}

#[test]
fn the_skeleton_takes_the_place_of_the_mesh_and_gives_it_back() {
    let mut ui = moving_tree();
    let model = ui.editor.model();
    ui.click("Viewport shows");
    ui.click("Skeleton by order");
    assert!(ui.shows("internodes") && ui.shows("yellow order 3"));
    ui.click("Viewport shows");
    ui.click("Shaded");
    assert!(ui.shows("triangles") && ui.editor.model() == model);
}
