//! The pointer in the viewport.

use std::sync::Arc;

use eframe::egui::{Event, Key, PointerButton, Pos2, vec2};
use glam::Vec3;
use spinney::{LIBRARY, Literal};
use spinney_core::plant::Body;
use spinney_pipeline::Opened;

use super::harness::Harness;
use crate::support::graphs::{body, graph};
use crate::support::process::Folder;

/// A trunk with one level limb along X, twigs on that, and leaves on those; twice as large in the end.
const TREE: &str = "
    trunk trunk height=4 radius=0.1 gnarl=0
    limb branch count=1 from=0.5 to=0.5 scatter=0 order=alternate angle=(value:90) curvature=0 length=(value:0.5) plant<trunk
    twigs branch count=3 length=(value:0.2) plant<limb
    leaf leaf length=0.1 variants=1
    leaves foliage amount=tips plant<twigs leaf<leaf
    size resize height=8 plant<leaves
";

fn tree() -> Harness {
    let mut ui = Harness::on(&graph(TREE));
    ui.key(Key::Num1);
    ui
}

fn shown(ui: &Harness) -> Arc<Body> {
    body(&ui.graph(), &ui.sources("output", "scene")[0])
}

fn point(ui: &Harness, stem: usize, share: f32) -> Vec3 {
    let body = shown(ui);
    body.point_at(&body.stems[stem], share).position
}

fn on(ui: &Harness, stem: usize, share: f32) -> Pos2 {
    ui.project(point(ui, stem, share))
}

fn lit_pixels(ui: &Harness) -> usize {
    ui.picture().pixels().filter(|pixel| pixel[0] > 220 && (130..215).contains(&pixel[1]) && pixel[2] < 110).count()
}

#[test]
fn a_click_selects_the_node_that_made_a_part_and_lights_its_parts_until_an_edit() {
    let mut ui = tree();
    assert_eq!(lit_pixels(&ui), 0);
    let all = shown(&ui);
    let seats = all.organs[0].anchors.iter().map(|anchor| all.seat_of(&all.organs[0], anchor));
    let facing = seats.max_by(|a, b| a.z_axis.z.abs().total_cmp(&b.z_axis.z.abs())).unwrap();
    let leaf = facing.transform_point3(spinney::Primitive::bounds_of(&all.organs[0].shape).centre());
    let mut lit = Vec::new();
    for (at, id) in [(on(&ui, 0, 0.2), "trunk"), (on(&ui, 1, 0.15), "limb"), (ui.project(leaf), "leaves")] {
        ui.click_at(at, PointerButton::Primary);
        assert!(ui.shows(&format!("Id of {id}")), "{id}");
        lit.push(lit_pixels(&ui));
    }
    assert!(lit[0] > lit[1] && lit[1] > lit[2] && lit[1] > 100, "{lit:?}");
    ui.click("Node limb");
    ui.key(Key::R);
    assert_eq!(lit_pixels(&ui), 0);
}

#[test]
fn a_stem_is_cut_bent_and_stretched_and_each_is_one_step() {
    let mut ui = tree();
    let (before, camera, tip) = (ui.document(), ui.editor.look().unwrap().camera, point(&ui, 1, 1.0));
    ui.key(Key::G);
    let (from, to) = (on(&ui, 1, 0.2), on(&ui, 1, 0.2) - vec2(0.0, 20.0));
    ui.drag(from, to);
    assert!(on(&ui, 1, 0.2).distance(to) < 8.0 && point(&ui, 1, 1.0).y > tip.y + 1.0);
    assert_eq!(ui.editor.look().unwrap().camera.azimuth, camera.azimuth);
    ui.assert_one_step("Bend a stem", &before);

    let before = ui.document();
    ui.key(Key::T);
    ui.drag(on(&ui, 0, 0.25), on(&ui, 0, 0.3));
    assert!((point(&ui, 0, 1.0).y - 9.6).abs() < 0.2);
    ui.assert_one_step("Stretch a stem", &before);

    let (before, stems) = (ui.document(), shown(&ui).stems.len());
    ui.key(Key::C);
    ui.click_at(on(&ui, 1, 0.2), PointerButton::Primary);
    assert_eq!(shown(&ui).stems.len(), stems - 3);
    ui.assert_one_step("Cut a stem", &before);
    assert_eq!(ui.document().nodes().len(), 8, "one node holds all three");
}

#[test]
fn escape_abandons_a_bend() {
    let mut ui = tree();
    let (before, from) = (ui.document(), on(&ui, 0, 0.3));
    ui.key(Key::G);
    ui.send([
        Event::PointerMoved(from),
        ui.button(from, PointerButton::Primary, true),
        Event::PointerMoved(from + vec2(40.0, 0.0)),
    ]);
    assert!(ui.document() != before);
    ui.key(Key::Escape);
    ui.send([ui.button(from, PointerButton::Primary, false)]);
    assert!(ui.document() == before);
}

#[test]
fn a_cut_outlasts_other_edits_and_is_reported_while_its_stem_is_gone() {
    let mut ui = tree();
    ui.key(Key::C);
    ui.click_at(on(&ui, 1, 0.2), PointerButton::Primary);
    ui.key(Key::R);
    ui.click("Node limb");
    ui.click("Reroll");
    assert_eq!(shown(&ui).stems.len(), 2);
    ui.set("limb.count", "0");
    assert!(ui.shows("cut 1 is on a stem that is gone"));
    ui.set("limb.count", "1");
    assert!(!ui.shows("is gone") && shown(&ui).stems.len() == 2);
    ui.command("go to hand edits");
    ui.click("Remove mark 1");
    assert_eq!(shown(&ui).stems.len(), 5);
}

#[test]
fn a_drawn_limb_lies_under_the_pointer_and_bears_what_its_siblings_do() {
    let mut ui = tree();
    let (before, start, stems) = (ui.document(), on(&ui, 0, 0.3), shown(&ui).stems.len());
    let away = (start.x - on(&ui, 1, 1.0).x).signum();
    let line = [0.0, 30.0, 60.0, 90.0].map(|far| start + vec2(away * far, -far * far / 200.0));
    let target = ui.editor.look().unwrap().camera;
    ui.key(Key::P);
    ui.trace(&line);
    assert!(ui.sources("twigs", "plant") == ["drawn"] && shown(&ui).stems.len() == stems + 4);
    let rect = ui.rect("Viewport");
    let tip = target.project(point(&ui, 2, 1.0), rect.aspect_ratio()).unwrap();
    assert!((rect.center() + vec2(tip.x, -tip.y) * rect.size() / 2.0).distance(line[3]) < 6.0);
    ui.assert_one_step("Draw a stem", &before);
}

#[test]
fn a_trunk_is_drawn_on_an_empty_canvas_or_redrawn_from_its_foot() {
    let mut ui = Harness::new(Opened::empty(LIBRARY));
    ui.key(Key::P);
    let foot = ui.project(Vec3::ZERO);
    ui.trace(&[foot, foot + vec2(10.0, -100.0), foot + vec2(80.0, -200.0)]);
    ui.add_after("recurse");
    assert!(ui.editor.model().triangles() > 5000);

    let mut ui = tree();
    ui.key(Key::P);
    let foot = on(&ui, 0, 0.03);
    ui.trace(&[foot, foot + vec2(0.0, -150.0), foot + vec2(150.0, -300.0)]);
    assert!(ui.sources("limb", "plant") == ["drawn"] && point(&ui, 0, 1.0).x > 2.0 && shown(&ui).stems.len() == 5);
}

#[test]
fn a_gizmo_moves_and_turns_a_transform_and_moves_an_obstacle() {
    let mut ui = Harness::on(&graph("wall solid foot=3,0,0\ntrunk trunk height=8\nmoved transform plant<trunk"));
    ui.key(Key::Num1);
    let vector = |ui: &Harness, id: &str, key: &str| {
        let Literal::Vector(vector) = ui.document().nodes()[id].values[key] else { panic!() };
        vector
    };
    ui.click("Node moved");
    let (before, centre) = (ui.document(), ui.project(Vec3::ZERO));
    let metre = ui.project(Vec3::X).x - centre.x;
    ui.drag(centre + vec2(45.0, 0.0), centre + vec2(45.0 + metre, 0.0));
    let [x, y, z] = vector(&ui, "moved", "offset");
    assert!((x - 1.0).abs() < 0.05 && y == 0.0 && z == 0.0, "{x}");
    ui.assert_one_step("Move Moved in the viewport", &before);
    let centre = ui.project(Vec3::X * x as f32);
    ui.drag(centre + eframe::egui::Vec2::angled(-0.6) * 75.0, centre + eframe::egui::Vec2::angled(-1.1) * 75.0);
    assert!((vector(&ui, "moved", "rotation")[2] - 28.6).abs() < 2.0, "{:?}", vector(&ui, "moved", "rotation"));

    ui.click("Node wall");
    let centre = ui.project(Vec3::X * 3.0);
    ui.drag(centre - vec2(0.0, 90.0), centre - vec2(0.0, 130.0));
    assert!(vector(&ui, "wall", "foot")[1] > 0.3);
    let centre = ui.project(vector(&ui, "wall", "foot").map(|part| part as f32).into());
    ui.drag(centre - vec2(0.0, 60.0), centre - vec2(0.0, 120.0));
    assert!(vector(&ui, "wall", "size")[1] > 1.5);
}

#[test]
fn the_sun_is_dragged_and_a_sun_node_keeps_it() {
    let mut ui = Harness::on(&graph("trunk trunk\nsun sun scene<trunk"));
    let (before, dial) = (ui.document(), ui.rect("Sun"));
    ui.drag(dial.center(), dial.center() - vec2(0.0, dial.height() / 4.0));
    // Up is away from the camera, which stands at 20 degrees.
    let values = &ui.document().nodes()["sun"].values.clone();
    assert_eq!([&values["azimuth"], &values["elevation"]], [&Literal::from(-160), &Literal::from(45)]);
    ui.assert_one_step("Move the sun", &before);
}

#[test]
fn an_orthographic_view_shows_a_figure_and_a_reference_picture_at_their_true_sizes() {
    let (folder, mut ui) = (Folder::new(), Harness::on(&graph("trunk trunk height=4 radius=0.05")));
    ui.key(Key::Num1);
    assert!(ui.project(Vec3::ONE).distance(ui.project(Vec3::new(1.0, 1.0, -3.0))) < 0.01);
    let rows = |ui: &Harness, is: fn(&[u8; 4]) -> bool| {
        let (picture, metre) = (ui.picture(), ui.project(Vec3::ZERO).y - ui.project(Vec3::Y).y);
        picture.rows().filter(|row| row.clone().any(|pixel| is(&pixel.0))).count() as f32 / metre
    };
    ui.key(Key::H);
    let figure = rows(&ui, |&[red, _, blue, _]| red > 120 && blue >= red - 20);
    assert!((figure - 1.8).abs() < 0.1, "{figure}");

    image::RgbImage::from_pixel(8, 8, image::Rgb([255, 0, 255])).save(folder.path("photo.png")).unwrap();
    let model = ui.editor.model();
    ui.command("reference picture");
    ui.key(Key::Slash);
    ui.enter(folder.path("photo.png").to_str().unwrap());
    let id = ui.document().nodes().keys().find(|id| id.starts_with("reference")).unwrap().clone();
    ui.set(&format!("{id}.height"), "3");
    let photo = rows(&ui, |&[red, green, blue, _]| red > 180 && blue > 180 && green < 90);
    assert!((photo - 3.0).abs() < 0.05 && ui.editor.model() == model, "{photo}");
}
