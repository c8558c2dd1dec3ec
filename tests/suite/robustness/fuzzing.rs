//! Damaged copies of every kind of file that is read here.

use std::io::Cursor;

use image::ImageFormat;
use spinney::Graph;
use spinney_core::Key;

use super::rounds;
use super::samples::{SAMPLES, sample};
use crate::support::exported::glb_or_clear_error;
use crate::support::graphs::graph;
use crate::support::process::Folder;

const WORDS: [&str; 36] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "//",
    "/*",
    "*/",
    "r#\"",
    "#![",
    "\n",
    "\r",
    " ",
    "-",
    "0",
    "1",
    "-1",
    "4294967295",
    "18446744073709551616",
    "1e39",
    "1e-46",
    "NaN",
    "inf",
    "null",
    "é",
    "\u{feff}",
    "\0",
    "()",
    "Some(",
    "/",
];

/// Up to three changes: a byte, a word in place of another or of a number, a gap, a repeat, or the end cut off.
fn damaged(whole: &[u8], seed: u64) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for draw in (0..=seed % 3).map(|change| Key(seed).with(change)) {
        let below = |part: u64, count: usize| (draw.with(part).unit() * count as f32) as usize;
        let (from, word) = (below(0, bytes.len()), WORDS[below(1, WORDS.len())].bytes());
        let to = (from + below(2, 24)).min(bytes.len());
        let number = from + bytes[from..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
        let digits = bytes[number..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
        match below(3, 12) {
            0..3 => bytes.iter_mut().skip(from).take(1).for_each(|byte| *byte = [draw.0 as u8, 0, 255][below(4, 3)]),
            3..5 => _ = bytes.splice(from..from, word),
            5..9 => _ = bytes.splice(number..number + digits, WORDS[20 + below(4, 10)].bytes()),
            9 => _ = bytes.drain(from..to),
            10 => _ = bytes.splice(from..from, bytes[from..to].to_vec()),
            _ => bytes.truncate(from),
        }
    }
    bytes
}

#[test]
fn a_graph_is_refused_or_else_saves_as_it_was_read() {
    let short = include_str!("../../../docs/file-format.md").split("```").nth(1).unwrap().trim_start_matches("ron");
    let texts = Vec::from_iter(
        SAMPLES.map(|(name, _)| sample(name).to_ron().unwrap()).into_iter().chain(vec![short.into(); 9]),
    );
    let (folder, mut read) = (Folder::new(), 0);
    for seed in rounds(3000) {
        let Ok(graph) =
            Graph::open(folder.write("a.ron", damaged(texts[(seed / 3) as usize % texts.len()].as_bytes(), seed)))
        else {
            continue;
        };
        let saved = graph.to_ron().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let again = Graph::from_ron("again", &saved).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let resaved = again.to_ron().unwrap();
        assert!(resaved == saved, "seed {seed}: {:?}", saved.lines().zip(resaved.lines()).find(|(a, b)| a != b));
        read += 1;
    }
    assert!(read > 100, "{read}");
}

#[test]
fn a_typed_value_is_refused_or_else_saves() {
    let mut graph = graph("drawn by_hand\nvine random_walk plant<drawn\ncut prune plant<vine\ndark tint plant<cut");
    let values = [
        ("drawn.marks", "[Bend(stem: 7, at: 0.5, by: (0, 0, 30)), Trunk(line: [(0, 0, 0), (0, 5, 1)])]"),
        ("dark.amount", "(value: 1.0, spread: 0.2, along_stem: [(0, 1), (1, 0.5)])"),
        ("cut.envelope", "[(0, 1), (0.5, 0.8), (1, 0)]"),
        ("vine.start", "1, 2.5, 3"),
        ("dark.color", "#5d8a3a"),
    ];
    for seed in rounds(2000) {
        let (target, value) = values[seed as usize % values.len()];
        if graph.set_from_text(target, &String::from_utf8_lossy(&damaged(value.as_bytes(), seed))).is_ok() {
            assert!(
                Graph::from_ron("again", &graph.to_ron().unwrap()).unwrap().document() == graph.document(),
                "seed {seed}"
            );
        }
    }
}

fn assert_damage_is_borne(name: &str, whole: &[u8], lines: &str) {
    let folder = Folder::new();
    let mut graph = graph(lines);
    for seed in rounds(500) {
        // A new name, since a file is known by its length and its time.
        let path = folder.write(&format!("{seed}{name}"), if seed == 0 { whole.into() } else { damaged(whole, seed) });
        graph.set("reader.file", path.to_str().unwrap()).unwrap();
        let glb = glb_or_clear_error(&graph, &format!("{name}, seed {seed}"));
        assert!(glb.is_some() || seed > 0, "{name}: {:?}", graph.errors());
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_mesh_is_refused_or_else_sound() {
    let folder = Folder::new();
    let small = graph(
        "leaf leaf variants=1\ntrunk trunk sides=3 segments=1\ntip foliage amount=tips plant<trunk leaf<leaf\ntwo symmetry copies=2 plant<tip",
    );
    let exported = |name: &str| small.export(folder.path(name)).map(|()| folder.read(name)).unwrap();
    let obj = b"o a\nv 0 0 0\nv 1 0 0\nv 1 0.5 1\nv 0 0 1\nvt 0 0\nvt 1 1\nvn 0 1 0\nusemtl b\nf 1/1/1 3/2/1 2/1/1\nf -1 -2 -4\n";
    for (name, whole) in [("a.obj", obj.to_vec()), ("a.gltf", exported("a.gltf")), ("a.glb", exported("a.glb"))] {
        assert_damage_is_borne(name, &whole, "reader mesh\nshown prop organ<reader");
        assert_damage_is_borne(name, &whole, "reader terrain");
    }
}

#[test]
fn a_heightmap_or_an_image_is_refused_or_else_sound() {
    let heights =
        image::DynamicImage::from(image::ImageBuffer::from_fn(6, 6, |x, y| image::Luma([(x * y * 999) as u16])));
    let encoded = |image: &image::DynamicImage, format| {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).map(|()| bytes.into_inner()).unwrap()
    };
    let folder = Folder::new();
    exr::prelude::write_rgb_file(folder.path("a.exr"), 6, 6, |x, y| ((x * y) as f32, (x * y) as f32, (x * y) as f32))
        .unwrap();
    let maps = [
        ("a.png", encoded(&heights, ImageFormat::Png)),
        ("a.tif", encoded(&heights, ImageFormat::Tiff)),
        ("a.exr", folder.read("a.exr")),
        ("a.r16", heights.as_bytes().into()),
    ];
    maps.iter().for_each(|(name, whole)| assert_damage_is_borne(name, whole, "reader terrain cells=8"));
    for (name, format) in [("a.tga", ImageFormat::Tga), ("a.jpg", ImageFormat::Jpeg), ("a.webp", ImageFormat::WebP)] {
        let lines = "reader image\nskin material image<reader\ntrunk trunk sides=3 segments=1 material<skin";
        assert_damage_is_borne(name, &encoded(&heights.to_rgb8().into(), format), lines);
    }
}
