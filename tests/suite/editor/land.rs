//! The compass, the push tool, and the other controls over a land.

use eframe::egui::{Event, Key, Modifiers, vec2};
use spinney::Literal;
use spinney_render::GrassStyle;

use super::harness::{Harness, keystroke};
use crate::support::graphs::graph;

fn patch() -> Harness {
    Harness::on(&graph(
        "field spring_field size=4 blades=200 stiffness=10 damping=1\nwind wind scene<field\nsun sun elevation=12 scene<wind",
    ))
}

#[test]
fn a_drag_of_the_compass_sets_the_wind_and_is_one_step_of_undo() {
    let mut ui = patch();
    let (before, centre) = (ui.document(), ui.at("Wind compass"));
    let moves = [vec2(5.0, 5.0), vec2(20.0, 0.0), vec2(0.0, -19.0)].map(|by| Event::PointerMoved(centre + by));
    let [press, release] = [true, false].map(|pressed| {
        ui.button(centre + vec2(0.0, if pressed { 0.0 } else { -19.0 }), eframe::egui::PointerButton::Primary, pressed)
    });
    for event in [Event::PointerMoved(centre), press].into_iter().chain(moves).chain([release]) {
        ui.frame(vec![event], None);
    }
    assert!(ui.editor.look().unwrap().moment.is_some_and(|moment| moment.of == "wind"));
    ui.frame(keystroke(Modifiers::NONE, Key::Space).into(), None);
    // Up is away from the camera, which stands at 20 degrees.
    let values = &ui.document().nodes()["wind"].values.clone();
    assert_eq!([&values["direction"], &values["speed"]], [&Literal::from(110), &Literal::from(10)]);
    ui.press(Modifiers::COMMAND, Key::Z);
    assert!(ui.document() == before);
}

#[test]
fn the_push_tool_follows_the_pointer_and_then_the_editor_rests() {
    let mut ui = patch();
    // The counts are read back only so often.
    ui.until(|ui| ui.shows("Springs"));
    assert_eq!(ui.editor.look().unwrap().sun.elevation, 12.0);
    ui.click("Push");
    let (view, camera) = (ui.rect("Viewport"), ui.editor.look().unwrap().camera);
    ui.drag(view.lerp_inside(vec2(0.5, 0.9)), view.lerp_inside(vec2(0.6, 0.95)));
    let look = ui.editor.look().unwrap();
    assert!(
        look.camera == camera && look.grass.clock > 0.0 && look.grass.push.is_some_and(|[_, to]| to.y.abs() < 0.01)
    );
    ui.click("Viewport shows");
    ui.click("Grass as exported");
    let grass = ui.editor.look().unwrap().grass;
    assert!(grass.style == GrassStyle::Exported && grass.push.is_none() && !ui.frame(Vec::new(), None));
}

#[test]
fn keys_fly_the_camera_but_never_into_the_ground() {
    let mut ui = patch();
    let start = ui.editor.look().unwrap().camera.eye();
    ui.send([Event::PointerMoved(ui.at("Viewport"))]);
    for key in [Key::W, Key::Q] {
        let [down, up] = keystroke(Modifiers::NONE, key);
        ui.frame(vec![down], None);
        (0..if key == Key::W { 5 } else { 30 }).for_each(|_| _ = ui.frame(Vec::new(), None));
        ui.send([up]);
    }
    let eye = ui.editor.look().unwrap().camera.eye();
    assert!(eye.z < start.z - 0.2 && (0.1..0.2).contains(&eye.y), "{start} {eye}");
}
