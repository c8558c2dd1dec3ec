//! The user's terrains, as their programs save them.

use std::io::Cursor;
use std::sync::Arc;

use glam::Vec2;
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use spinney::{Graph, Terrain};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::support::graphs::graph;
use crate::support::process::{Folder, assert_mentions};
use crate::support::surface::assert_sound;

const SIZE: [u32; 2] = [41, 21];

/// Lopsided both ways, from 0 at the top left to 1 at the bottom right.
fn share(column: u32, row: u32) -> f32 {
    0.7 * (column * column) as f32 / 1600.0 + 0.3 * row as f32 / 20.0
}

fn shares() -> Vec<f32> {
    (0..SIZE[0] * SIZE[1]).map(|at| share(at % SIZE[0], at / SIZE[0])).collect()
}

fn levels() -> Vec<u16> {
    shares().iter().map(|share| (share * 65535.0).round() as u16).collect()
}

fn on(folder: &Folder, file: &str, settings: &str) -> Graph {
    graph(&format!("ground terrain size=80 relief=10 file={} {settings}", folder.path(file).display()))
}

fn terrain(graph: &Graph) -> Arc<Terrain> {
    let model = graph.model().unwrap();
    assert_sound(&model, "terrain");
    model.terrain.clone().unwrap()
}

fn float_tiff(heights: &[f32], hole: Option<&str>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::Gray32Float>(SIZE[0], SIZE[1]).unwrap();
    hole.into_iter().for_each(|hole| image.encoder().write_tag(Tag::GdalNodata, hole).unwrap());
    image.write_data(heights).unwrap();
    bytes.into_inner()
}

/// Each triangle has vertices of its own.
fn obj(vertex: impl Fn(f32, f32, f32) -> [f32; 3]) -> String {
    let corners = (0..40 * 20)
        .flat_map(|cell| [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(x, z)| (cell % 40 + x, cell / 40 + z)));
    let vertices = corners.map(|(x, z)| vertex(2.0 * x as f32 - 40.0, 10.0 * share(x, z), 2.0 * z as f32 - 20.0));
    let faces = (0..1600).map(|face| format!("f {} {} {}\n", 3 * face + 1, 3 * face + 2, 3 * face + 3));
    vertices.map(|[x, y, z]| format!("v {x} {y} {z}\n")).chain(faces).collect()
}

fn samples() -> Folder {
    let (folder, [width, height]) = (Folder::new(), SIZE);
    let deep = ImageBuffer::<Luma<u16>, _>::from_raw(width, height, levels()).unwrap();
    deep.save(folder.path("deep.png")).unwrap();
    let byte = |x, y| (share(x, y) * 255.0).round() as u8;
    GrayImage::from_fn(width, height, |x, y| Luma([byte(x, y)])).save(folder.path("grey.PNG")).unwrap();
    RgbImage::from_fn(width, height, |x, y| Rgb([byte(x, y); 3])).save(folder.path("rgb.png")).unwrap();
    RgbImage::from_fn(width, height, |x, y| Rgb([y as u8, byte(x, y), 0])).save(folder.path("packed.png")).unwrap();
    folder.write("little.r16", Vec::from_iter(levels().into_iter().flat_map(u16::to_le_bytes)));
    folder.write("big.raw", Vec::from_iter(levels().into_iter().flat_map(u16::to_be_bytes)));
    folder.write("metres.tif", float_tiff(&Vec::from_iter(shares().iter().map(|share| 900.0 + 300.0 * share)), None));
    let mut tiff = Cursor::new(Vec::new());
    TiffEncoder::new(&mut tiff).unwrap().write_image::<colortype::Gray16>(width, height, &levels()).unwrap();
    folder.write("deep.tiff", tiff.into_inner());
    let high = |x, y| 40.0 * share(x as u32, y as u32) - 5.0;
    exr::prelude::write_rgb_file(folder.path("red.exr"), 41, 21, |x, y| (high(x, y), 0f32, 0f32)).unwrap();
    exr::prelude::write_rgba_file(folder.path("grey.exr"), 41, 21, |x, y| (high(x, y), high(x, y), high(x, y), 1f32))
        .unwrap();
    folder.write("soup.obj", obj(|x, y, z| [x, y, z]));
    folder.write("z_up.obj", obj(|x, y, z| [x, -z, y]));
    on(&folder, "deep.png", "").export(folder.path("mesh.glb")).unwrap();
    folder
}

#[test]
fn one_lopsided_oblong_terrain_gives_the_same_heights_from_every_format() {
    let folder = samples();
    let exact = ["deep.png", "metres.tif", "deep.tiff", "red.exr", "grey.exr", "soup.obj", "mesh.glb"]
        .map(|file| (file, "", 1e-3));
    let others = [
        ("grey.PNG", "", 0.02),
        ("rgb.png", "", 0.02),
        ("packed.png", "channel=green", 0.02),
        ("little.r16", "columns=41", 1e-3),
        ("big.raw", "columns=41", 1e-3),
        ("z_up.obj", "up=z", 1e-3),
    ];
    for (file, settings, within) in exact.into_iter().chain(others) {
        let terrain = terrain(&on(&folder, file, settings));
        assert!(terrain.bounds.size().abs_diff_eq([80.0, 10.0, 40.0].into(), 1e-3), "{file}");
        for (at, share) in shares().into_iter().enumerate() {
            let place = Vec2::new((at % 41) as f32, (at / 41) as f32) * 2.0 - Vec2::new(40.0, 20.0);
            assert!((terrain.height_at(place).unwrap() - 10.0 * share).abs() <= within, "{file} at {place}");
        }
    }
    let stored = terrain(&on(&folder, "metres.tif", "heights=stored")).bounds;
    assert_eq!([stored.min.y, stored.max.y], [900.0, 1200.0]);
}

#[test]
fn a_sixteen_bit_ramp_keeps_all_its_steps() {
    let folder = Folder::new();
    ImageBuffer::from_fn(256, 256, |x, y| Luma([(256 * y + x) as u16])).save(folder.path("ramp.png")).unwrap();
    folder.write("ramp.raw", Vec::from_iter((0..=u16::MAX).flat_map(u16::to_le_bytes)));
    for file in ["ramp.png", "ramp.raw"] {
        let model = on(&folder, file, "").model().unwrap();
        let heights = model.meshes[0].primitives[0].positions.iter().map(|position| position.y);
        assert!(heights.len() == 65536 && heights.is_sorted_by(|a, b| a < b), "{file}");
    }
}

#[test]
fn holes_hold_no_ground_and_no_plants_and_do_not_squash_the_rest() {
    let folder = Folder::new();
    for (hole, tag) in [(-500.0, Some("-500")), (f32::NAN, Some("nan")), (f32::MIN, None), (-9999.0, None)] {
        let holed = shares()
            .into_iter()
            .enumerate()
            .map(|(at, share)| if (15..25).contains(&(at % 41)) { hole } else { share });
        folder.write("holed.tif", float_tiff(&Vec::from_iter(holed), tag));
        let mut graph = Graph::open("lowpoly_forest").unwrap();
        graph.set("terrain_file", folder.path("holed.tif").to_str().unwrap()).unwrap();
        let terrain = terrain(graph.set("size", 160).unwrap().set("relief", 10).unwrap());
        assert!(terrain.height_at(Vec2::ZERO).is_none() && terrain.height_at([-80.0, -40.0].into()) == Some(0.0));
        let places = Vec::from_iter(
            graph.plantings().unwrap().iter().flat_map(|each| each.spots.iter().map(|spot| spot.translation)),
        );
        assert!(places.len() > 40 && places.iter().all(|at| !(-24.0..20.0).contains(&at.x)), "{hole}");
    }
}

#[test]
fn a_mesh_keeps_its_own_coordinates() {
    let folder = Folder::new();
    folder.write("far.obj", obj(|x, y, z| [x + 5000.0, y - 300.0, z + 100.0]));
    let mut graph = Graph::open("lowpoly_forest").unwrap();
    let model = graph.set("terrain_file", folder.path("far.obj").to_str().unwrap()).unwrap().model().unwrap();
    assert_eq!(model.terrain.as_ref().unwrap().bounds.min.to_array(), [4960.0, -300.0, 80.0]);
    let spots = Vec::from_iter(model.scatters.iter().flat_map(|scatter| scatter.spots.iter()));
    assert!(spots.len() > 20 && spots.iter().all(|spot| spot.translation.x > 4960.0 && spot.translation.y < -289.0));
}

#[test]
fn a_damaged_or_ambiguous_file_gets_a_message_that_says_what_to_set() {
    let folder = samples();
    folder.write("map.jpg", b"text");
    folder.write("odd.raw", [0; 4001]);
    // Both have as many heights as a square of 40.
    for (name, width) in [("tall.raw", 20), ("wide.raw", 80)] {
        folder.write(
            name,
            Vec::from_iter((0..1600u16).flat_map(|at| (300 * (at % width) + 200 * (at / width)).to_le_bytes())),
        );
    }
    folder.write("void.tif", float_tiff(&[f32::NAN; 41 * 21], None));
    for (file, settings, words) in [
        ("little.r16", "", "set `columns` to its width; it looks like 41"),
        ("little.r16", "columns=40", "correct `columns`"),
        ("tall.raw", "", "it looks like 20"),
        ("wide.raw", "", "it looks like 80"),
        ("packed.png", "", "set `channel`"),
        ("z_up.obj", "", "`up` to z"),
        ("map.jpg", "", ".png, .tif, .exr"),
        ("odd.raw", "", "cut short"),
        ("void.tif", "", "all holes"),
        ("missing.png", "", "cannot read"),
    ] {
        assert_mentions(&on(&folder, file, settings).model().unwrap_err().to_string(), &["`ground`", file, words]);
    }
    for file in ["deep.png", "metres.tif", "red.exr", "mesh.glb", "big.raw"] {
        let whole = folder.read(file);
        for length in [0, 7, whole.len() / 2] {
            let name = format!("{length}_{file}");
            folder.write(&name, &whole[..length]);
            let message = on(&folder, &name, "").model().unwrap_err().to_string();
            assert!(message.contains(&name) && !message.contains("internal"), "{message}");
        }
    }
}
