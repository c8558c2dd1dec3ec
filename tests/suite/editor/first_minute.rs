//! The gallery, dropped files, new nodes, and the manual's walk-through.

use eframe::egui::{Key, pos2};
use spinney::{LIBRARY, catalog};
use spinney_editor::Launch;
use spinney_graph::{Category, WireType};
use spinney_pipeline::{Opened, PRESETS};

use super::harness::{CTRL, Harness};
use crate::support::graphs::{TREE, graph};
use crate::support::process::Folder;

fn bare_start(folder: &Folder) -> Harness {
    let opened = Opened::empty(LIBRARY);
    Harness::launch(Launch { changed: opened.document.clone(), opened, is_chosen: false }, Some(folder.path("home")))
}

#[test]
fn the_gallery_opens_a_plant_and_later_offers_what_was_saved() {
    let folder = Folder::new();
    let mut ui = bare_start(&folder);
    ui.click("Open tumbleweed");
    ui.press(CTRL, Key::S);
    ui.enter(folder.path("mine.ron").to_str().unwrap());
    let document = ui.document();
    ui.press(CTRL, Key::Q);

    let mut ui = bare_start(&folder);
    ui.click("Recent mine");
    assert!(ui.document() == document && !ui.shows("Open oak"));
    let mut ui = bare_start(&folder);
    ui.key(Key::Escape);
    assert!(ui.shows("add a trunk") && !ui.shows("Open oak"));
}

#[test]
fn a_dropped_file_opens_or_becomes_a_node() {
    let (folder, mut ui) = (Folder::new(), Harness::new(Opened::empty(LIBRARY)));
    graph(TREE).save(folder.path("tree.ron")).unwrap();
    graph(TREE).export(folder.path("tree.GLB")).unwrap();
    image::GrayImage::from_fn(8, 8, |x, y| [(x * y) as u8].into()).save(folder.path("map.png")).unwrap();
    let mut drop = |name: &str, choice: Option<&str>| {
        ui.dropped.push(folder.path(name));
        ui.send([]);
        choice.into_iter().for_each(|choice| ui.click(choice));
        (
            Vec::from_iter(
                ui.document().nodes().values().filter(|node| node.text("file").is_some()).map(|node| node.kind.clone()),
            ),
            ui.shows("is no graph"),
        )
    };
    drop("tree.ron", None);
    drop("map.png", Some("Image"));
    drop("map.png", Some("Terrain"));
    drop("tree.GLB", Some("Mesh"));
    assert_eq!(drop("notes.txt", None), (["image", "mesh", "terrain"].map(String::from).into(), true));
    assert!(ui.document().nodes().contains_key("crown") && ui.graph().errors().is_empty());
}

#[test]
fn whatever_is_added_to_a_plant_works_at_once() {
    let mut ui = Harness::on(&graph("trunk trunk height=5 taper=0.8"));
    let takes_a_plant = |kind: &&spinney_graph::Declaration| {
        kind.category != Category::Output
            && kind.params.first().is_some_and(|pin| WireType::Plant.fits(pin.spec.kind.wire()))
    };
    // A placement has nothing to place until it is given species.
    let kinds =
        catalog().0.iter().filter(takes_a_plant).map(|kind| kind.kind).filter(|kind| *kind != "species_placement");
    for name in kinds.chain(
        PRESETS.iter().map(|(name, _)| *name).filter(|name| catalog().get(name).is_none() && *name != "woodland"),
    ) {
        ui.command("go to trunk");
        ui.add_after(name);
        assert!(ui.graph().errors().is_empty(), "{name}: {:?}", ui.graph().errors());
        ui.press(CTRL, Key::Z);
    }
    for name in ["frond", "flower", "cluster"] {
        ui.add(name, pos2(400.0, 300.0));
    }
    assert!(ui.graph().errors().is_empty());
}

#[test]
fn the_walk_through_builds_the_librarys_maple_and_plants_it() {
    let (folder, mut ui) = (Folder::new(), Harness::new(Opened::empty(LIBRARY)));
    ui.add("trunk", pos2(300.0, 80.0));
    [("height", "11"), ("radius", "0.3"), ("taper", "0.9")]
        .into_iter()
        .for_each(|(key, value)| ui.set(&format!("trunk.{key}"), value));
    ["limbs", "boughs", "leafy crown", "game ready", "output"].into_iter().for_each(|preset| _ = ui.add_after(preset));
    ui.command("go to leaf");
    [("width", "0.55"), ("fingers", "5"), ("teeth", "3"), ("tooth_depth", "0.3")]
        .into_iter()
        .for_each(|(key, value)| ui.set(&format!("leaf.{key}"), value));
    ui.command("go to leaf color");
    ui.set("leaf_color.fourth hex", "#e87c28");
    ui.set("leaf_color.at", "0.73");
    ui.press(CTRL, Key::E);
    ui.enter(folder.path("maple.glb").to_str().unwrap());
    assert!(folder.path("maple.glb").exists());

    let (built, maple) = (ui.document(), spinney::Graph::open("maple").unwrap());
    assert_eq!(built.exposed(), maple.document().exposed());
    for (id, node) in maple.document().nodes().iter().filter(|(id, _)| *id != "output") {
        assert_eq!((&built.nodes()[id].values, &built.nodes()[id].wires), (&node.values, &node.wires), "{id}");
    }
    ui.command("go to lod");
    ui.add_after("woodland");
    assert!(ui.editor.model().census()[0].1 > 30);
}
