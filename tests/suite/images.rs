//! Files that nodes read: their paths, their changes, and their way into an export.

use image::{Rgba, RgbaImage};
use spinney::Graph;

use crate::support::process::{Folder, assert_mentions};
use crate::support::validator::assert_valid;

fn textured(path: &str) -> String {
    format!(
        r#"(nodes: {{
            "picture": (kind: "image", values: {{"file": {path}}}),
            "skin": (kind: "material", wires: {{"image": "picture"}}),
            "trunk": (kind: "trunk", wires: {{"material": "skin"}}),
            "leaf": (kind: "leaf", values: {{"form": "card"}}, wires: {{"material": "skin"}}),
            "leaves": (kind: "foliage", wires: {{"plant": "trunk", "leaf": "leaf"}}),
            "out": (kind: "output", wires: {{"scene": "leaves"}}),
        }})"#
    )
}

fn paint(folder: &Folder, name: &str, side: u32, red: u8) {
    RgbaImage::from_pixel(side, side, Rgba([red, 2, 3, 255])).save(folder.write(name, "")).unwrap();
}

fn red(graph: &Graph) -> u8 {
    graph.model().unwrap().meshes[0].primitives[0].material.color_map.as_ref().unwrap().texel(0, 0)[0]
}

#[test]
fn a_path_counts_from_the_graph_however_its_slashes_lean() {
    let folder = Folder::new();
    paint(&folder, "art/textures/new bark.png", 4, 40);
    for path in [
        r#""textures/new bark.png""#,
        r#""textures\new bark.png""#,
        r#""textures\\new bark.png""#,
        r#"r".\textures\new bark.png""#,
    ] {
        assert_eq!(red(&Graph::open(folder.write("art/tree.ron", textured(path))).unwrap()), 40, "{path}");
    }
}

#[test]
fn a_backslash_does_not_hide_a_misspelt_key() {
    let error = Graph::from_ron("typed", &textured(r#""maps\bark.png""#).replace("file", "fil")).unwrap_err();
    assert_mentions(&error.to_string(), &["did you mean `file`?"]);
}

#[test]
fn saving_elsewhere_keeps_the_path_relative_and_true() {
    let folder = Folder::new();
    paint(&folder, "art/bark.png", 4, 40);
    let mut graph = Graph::open(folder.write("art/tree.ron", textured("\"bark.png\""))).unwrap();
    for (file, path) in [("other/deep/tree.ron", "\"../../art/bark.png\""), ("art/tree.ron", "\"bark.png\"")] {
        graph.save(folder.path(file)).unwrap();
        assert_mentions(&folder.text(file), &[path]);
        assert_eq!(red(&Graph::open(folder.path(file)).unwrap()), 40);
    }
}

#[test]
fn a_changed_missing_or_damaged_file_is_noticed_through_the_cache() {
    let folder = Folder::new();
    paint(&folder, "bark.png", 4, 40);
    let graph = Graph::open(folder.write("tree.ron", textured("\"bark.png\""))).unwrap();
    assert_eq!(red(&graph), 40);
    paint(&folder, "bark.png", 16, 90);
    assert_eq!(red(&graph), 90);
    folder.write("bark.png", &folder.read("bark.png")[..50]);
    assert_mentions(&graph.model().unwrap_err().to_string(), &["node `picture`", "bark.png"]);
    std::fs::remove_file(folder.path("bark.png")).unwrap();
    assert_mentions(&graph.model().unwrap_err().to_string(), &["node `picture`", "bark.png"]);
}

#[test]
fn an_image_past_the_limit_is_refused() {
    let folder = Folder::new();
    RgbaImage::new(16_385, 1).save(folder.path("wide.png")).unwrap();
    let graph = Graph::open(folder.write("tree.ron", textured("\"wide.png\""))).unwrap();
    assert_mentions(&graph.model().unwrap_err().to_string(), &["16,385", "16,384", "wide.png"]);
}

#[test]
fn each_format_is_embedded_once_and_valid() {
    let (folder, mut files) = (Folder::new(), Vec::new());
    for extension in ["png", "webp", "tga", "tiff"] {
        paint(&folder, &format!("bark.{extension}"), 8, 40);
        let graph = Graph::open(folder.write("tree.ron", textured(&format!("\"bark.{extension}\"")))).unwrap();
        assert_eq!(red(&graph), 40);
        files.push(folder.path(&format!("{extension}.glb")));
        graph.export(&files[files.len() - 1]).unwrap();
    }
    assert_eq!(gltf::Gltf::from_slice(&folder.read("png.glb")).unwrap().images().count(), 1);
    assert_valid(&files);
}

#[test]
fn a_path_keeps_its_odd_characters_through_a_save() {
    let mut graph = crate::support::graphs::graph("sheet image\ntrunk trunk");
    graph.set("sheet.file", "a\tb\n\0\"é.png").unwrap();
    assert!(Graph::from_ron("again", &graph.to_ron().unwrap()).unwrap().document() == graph.document());
}
