//! The manual agrees with the program.

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use spinney::{Graph, LIBRARY, catalog};

use crate::support::process::Folder;

#[test]
fn the_node_reference_is_fresh() {
    let (folder, path) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md"));
    let page = std::fs::read_to_string(path).unwrap();
    let sections: Vec<String> = catalog().0.iter().map(|node| folder.ok(&format!("nodes {}", node.kind))).collect();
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
