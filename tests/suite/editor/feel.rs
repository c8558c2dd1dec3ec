//! The window, the palette, the trackpad and the fonts.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{Event, FontId, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, vec2};
use spinney::LIBRARY;
use spinney_pipeline::Opened;

use super::harness::{CTRL, Harness, keystroke};
use crate::support::graphs::{TREE, graph};
use crate::support::process::Folder;

#[test]
fn panels_are_resized_and_remembered() {
    let folder = Folder::new();
    let open = || Harness::remembering(Opened::empty(LIBRARY), Some(folder.path("home")));
    let mut ui = open();
    let canvas = ui.rect("Canvas");
    ui.drag(canvas.right_center() + vec2(4.0, 0.0), canvas.right_center() + vec2(204.0, 0.0));
    ui.drag(canvas.center_bottom() + vec2(0.0, 4.0), canvas.center_bottom() - vec2(0.0, 96.0));
    let resized = ui.rect("Canvas");
    assert!(resized.max.distance(canvas.max + vec2(200.0, -100.0)) < 3.0, "{resized:?}");
    ui.press(CTRL, Key::Q);
    assert!(open().rect("Canvas").max.distance(resized.max) < 2.0);
}

#[test]
fn the_palette_runs_commands_adds_nodes_finds_them_and_opens_graphs() {
    let mut ui = Harness::on(&graph(TREE));
    ui.command("seed next");
    ui.command("add noise");
    ui.command("go to crown");
    assert!(ui.document().seed() == 2 && ui.document().nodes().len() == 6 && ui.shows("crown.depth"));
    ui.command("open tumbleweed");
    ui.click("Don't save");
    assert!(ui.document().exposed().contains_key("copies"));
}

#[test]
fn shortcuts_are_written_as_the_system_writes_them() {
    let mut ui = Harness::on(&graph(TREE));
    for (system, written) in
        [(OperatingSystem::Windows, ["Ctrl+Shift+S"; 2]), (OperatingSystem::Mac, ["⌘S", "Shift+Cmd+S"])]
    {
        ui.ctx.set_os(system);
        ui.click("File");
        assert!(written.iter().any(|keys| ui.painted.iter().any(|text| text.contains(keys))), "{:?}", ui.painted);
        ui.key(Key::Escape);
    }
    ui.press(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::A);
    assert!(ui.shows("5 nodes") && ui.shows("Group into a graph"));
}

#[test]
fn keys_that_arrive_in_one_slow_frame_all_count() {
    let mut ui = Harness::on(&graph(TREE));
    let typed = |(key, letter): (Key, &str)| {
        let [down, up] = keystroke(Modifiers::NONE, key);
        [down, Event::Text(letter.into()), up]
    };
    ui.send([(Key::R, "r"), (Key::H, "h"), (Key::R, "r")].into_iter().flat_map(typed));
    assert!(ui.document().seed() == 3 && ui.editor.look().unwrap().figure.is_some());
}

#[test]
fn a_click_outlasts_a_slow_frame() {
    let mut ui = Harness::on(&graph(TREE));
    let at = ui.at("Next seed");
    ui.send([Event::PointerMoved(at), ui.button(at, PointerButton::Primary, true)]);
    ui.time += 3.0;
    ui.send([ui.button(at, PointerButton::Primary, false)]);
    assert_eq!(ui.document().seed(), 2);
}

#[test]
fn two_fingers_pan_the_canvas_and_orbit_the_plant_and_a_pinch_zooms() {
    let mut ui = Harness::on(&graph(TREE));
    let swipe = |at| {
        [
            Event::PointerMoved(at),
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta: vec2(30.0, 20.0), modifiers: Modifiers::NONE },
        ]
    };
    let (title, camera) = (ui.rect("Node crown"), ui.editor.look().unwrap().camera);
    ui.send(swipe(title.center()));
    let slid = ui.rect("Node crown").translate(-vec2(30.0, 20.0));
    assert!(slid.min.distance(title.min) + slid.max.distance(title.max) < 3.0, "{slid:?} {title:?}");
    ui.send([Event::Zoom(1.5)]);
    assert!(ui.rect("Node crown").width() > 1.4 * title.width());
    ui.send(swipe(ui.at("Viewport")));
    let now = ui.editor.look().unwrap().camera;
    assert!(now.azimuth != camera.azimuth && now.distance == camera.distance);
}

#[test]
fn at_200_percent_the_picture_has_every_pixel_and_a_small_screen_holds_the_controls() {
    let mut ui = Harness::on(&graph(TREE));
    ui.size = vec2(1366.0, 700.0);
    ui.ctx.set_pixels_per_point(2.0);
    (0..3).for_each(|_| ui.send([]));
    assert_eq!(ui.picture().width(), (2.0 * ui.rect("Viewport").width()).round() as u32);
    ui.click("Node trunk");
    let screen = Rect::from_min_size(Pos2::ZERO, ui.size);
    let names =
        ["trunk.height", "trunk.flare", "Reroll", "Draw a stem", "Camera", "Variants", "Sun", "Open the export dialog"];
    for (index, name) in names.iter().enumerate() {
        assert!(
            screen.contains_rect(ui.rect(name))
                && names[..index].iter().all(|other| !ui.rect(other).intersects(ui.rect(name))),
            "{name}"
        );
    }
    ui.press(CTRL, Key::L);
    assert!(LIBRARY.names().all(|name| screen.contains_rect(ui.rect(&format!("Open {name}")))));
}

#[test]
fn names_and_paths_in_any_script_are_drawn_and_saved() {
    let (folder, mut ui) = (Folder::new(), Harness::on(&graph(TREE)));
    let has_glyphs =
        |ui: &Harness| ui.ctx.fonts(|fonts| fonts.has_glyphs(&FontId::proportional(13.0), "楓もみじДерево"));
    assert!(!has_glyphs(&ui));
    ui.click("Node crown");
    ui.set("Id of crown", "楓もみじДерево");
    ui.until(has_glyphs);
    ui.press(CTRL, Key::S);
    ui.enter(folder.path("カエデ شجرة.ron").to_str().unwrap());
    assert!(Harness::on_file(&folder.path("カエデ شجرة.ron")).document() == ui.document());
}
