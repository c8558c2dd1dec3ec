//! The manual agrees with the program.

use eframe::egui::{Key, vec2};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use spinney::{Graph, LIBRARY, catalog};

use crate::editor::harness::Harness;
use crate::support::examples::example;
use crate::support::process::Folder;

#[test]
fn the_node_reference_is_fresh() {
    let (folder, path) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md"));
    let page = std::fs::read_to_string(path).unwrap();
    let section = |kind: &str| {
        folder.ok(&format!("nodes {kind}")).replacen(
            "\n\n",
            &format!("\n\n![An example of {kind}](images/nodes/{kind}.jpg)\n\n"),
            1,
        )
    };
    let sections: Vec<String> = catalog().0.iter().map(|node| section(node.kind)).collect();
    let fresh = format!("{}{}", &page[..page.find("## trunk").unwrap()], sections.join("\n"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, &fresh).unwrap();
    }
    assert!(page == fresh, "docs/nodes.md is stale; run the tests once with UPDATE_DOCS=1");
}

#[test]
fn the_graph_in_the_file_format_page_grows() {
    let page = include_str!("../../docs/file-format.md");
    let ron = page.split("```ron").nth(1).unwrap().split("```").next().unwrap();
    assert!(Graph::from_ron("example", ron).unwrap().model().unwrap().triangles() > 1000);
}

/// Adapters draw a little differently, so pictures are compared in blocks.
fn assert_fresh(path: &str, fresh: &RgbImage) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    let blocks = |picture: &RgbImage| image::imageops::thumbnail(picture, 16, 16).into_raw();
    let is_fresh = image::open(&path)
        .is_ok_and(|kept| blocks(&kept.into_rgb8()).iter().zip(blocks(fresh)).all(|(a, b)| a.abs_diff(b) < 12));
    if !is_fresh && std::env::var_os("UPDATE_DOCS").is_some() {
        return JpegEncoder::new_with_quality(std::fs::File::create(path).unwrap(), 85).encode_image(fresh).unwrap();
    }
    assert!(is_fresh, "{path} is stale; run the tests once with UPDATE_DOCS=1");
}

#[test]
fn the_gallerys_thumbnails_are_fresh() {
    let folder = Folder::new();
    for name in LIBRARY.names() {
        folder.ok(&format!("render {name} --size 320x320 -o a.png"));
        assert_fresh(&format!("graphs/thumbnails/{name}.jpg"), &image::open(folder.path("a.png")).unwrap().into_rgb8());
    }
}

#[test]
fn each_nodes_picture_is_fresh() {
    for kind in catalog().0.iter().map(|node| node.kind) {
        let (graph, id) = example(kind, false);
        let mut ui = Harness::on(&graph);
        ui.size = vec2(800.0, 404.0);
        let is_seen_in_use =
            ["flower", "trait", "mask", "prop", "parameter", "color_ramp", "species", "reference"].contains(&kind);
        if !is_seen_in_use {
            ui.command(&format!("go to {id}"));
            ui.key(Key::V);
        }
        let clicks: &[&str] = match kind {
            "collider" => &["Viewport shows", "Colliders"],
            "lod" => &["Viewport shows", "Levels side by side"],
            "rig" => &["Bones"],
            _ => &[],
        };
        clicks.iter().for_each(|name| ui.click(name));
        ui.key(Key::F);
        assert_fresh(&format!("docs/images/nodes/{kind}.jpg"), &image::DynamicImage::from(ui.picture()).into_rgb8());
    }
}
