//! Images, meshes and terrains as people and their programs really save them.

use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use glam::{Vec2, Vec3};
use image::{GrayImage, RgbImage};
use serde_json::{Value, json};
use spinney::{Graph, Primitive};
use spinney_core::Organ;
use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;

use crate::support::graphs::{graph, value};
use crate::support::process::{Folder, assert_mentions};
use crate::support::surface::{assert_wound_outward, corners};

const MESH: &str = "it mesh file=@\nshown prop organ<it";
const IMAGE: &str = "it image file=@\nskin material image<it\ntrunk trunk material<skin";
const TERRAIN: &str = "it terrain file=@";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n";

fn reading(folder: &Folder, lines: &str, name: &str, contents: impl AsRef<[u8]>) -> Graph {
    graph(&lines.replace('@', folder.write(name, contents).to_str().unwrap()))
}

fn mesh(folder: &Folder, name: &str, contents: impl AsRef<[u8]>) -> Primitive {
    value::<Arc<Organ>>(&reading(folder, MESH, name, contents), "it").variants[0][0].clone()
}

#[test]
fn what_stands_in_for_a_file_is_named() {
    let folder = Folder::new();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (contents, cause) in [(pointer, "git lfs pull"), ("\n<!DOCTYPE html><html>", "web page"), ("", "empty")] {
        for (lines, name) in
            [(MESH, "a.obj"), (MESH, "a.glb"), (IMAGE, "a.png"), (TERRAIN, "a.raw"), (TERRAIN, "a.tif")]
        {
            assert_mentions(&reading(&folder, lines, name, contents).model().unwrap_err().to_string(), &[name, cause]);
        }
    }
    for name in ["b.obj", "b.gltf"] {
        let merged = reading(&folder, MESH, name, format!("\n<<<<<<< HEAD\n{SQUARE}=======\n{SQUARE}>>>>>>> theirs\n"));
        assert_mentions(&merged.model().unwrap_err().to_string(), &["line 2", "conflict marker"]);
    }
    for (text, cause) in [("<!DOCTYPE html>", "web page"), ("{\"nodes\": {}}", "JSON")] {
        assert_mentions(&Graph::from_ron("a", text).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn an_obj_is_the_same_however_it_was_written() {
    let folder = Folder::new();
    let clean = mesh(&folder, "a.obj", SQUARE);
    let wide = Vec::from_iter(format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes));
    let written = [
        SQUARE.replace('\n', "\r"),
        SQUARE.replace('\n', " # said\n").replace(' ', "\t"),
        SQUARE.replace("2/2 ", "2/2 \\\r\n"),
        SQUARE.replace("vt 1 0", "vt 1"),
        SQUARE.replace("vt 0 0", "usemtl\ns off\nvt 0 0 0"),
        format!("# from C:\\models\\\n{SQUARE}"),
        format!("{SQUARE}l 1 2 3 4\np 1"),
    ];
    for contents in written.into_iter().map(String::into_bytes).chain([wide]) {
        assert_eq!(mesh(&folder, "a.obj", &contents), clean, "{}", String::from_utf8_lossy(&contents));
    }
    let mixed = mesh(&folder, "a.obj", SQUARE.replace("f ", "f 1 2 4\nf "));
    assert_eq!(mixed.uvs[3..], clean.uvs[..]);
}

#[test]
fn a_concave_face_keeps_its_outline() {
    let notched =
        mesh(&Folder::new(), "a.obj", "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nf 3 4 5 1 2\nf 1 2 3 4 5");
    assert_eq!(corners(&notched).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>(), 20.0);
    assert_wound_outward(&notched);
}

#[test]
fn a_material_library_has_options_opacity_and_maps_that_are_not_used() {
    let folder = Folder::new();
    RgbImage::from_pixel(2, 1, [9, 8, 7].into()).save(folder.path("my leaf.png")).unwrap();
    GrayImage::from_fn(2, 1, |x, _| [255 * x as u8].into()).save(folder.path("mask.png")).unwrap();
    let obj = format!("mtllib \"my.mtl\"\nusemtl\tleaf\n{SQUARE}");
    assert_mentions(&reading(&folder, MESH, "a.obj", &obj).warnings()[0].to_string(), &["grey", "my.mtl"]);
    folder.write("my.mtl", "newmtl spare\nmap_Kd gone.png\nnewmtl leaf\nKa 1\nillum 2.0\nmap_Kd -s 1 1 1 -clamp on my leaf.png\nmap_d \"mask.png\"");
    let material = mesh(&folder, "a.obj", &obj).material;
    assert!(material.is_thin() && material.color_map.as_ref().unwrap().texels() == [[9, 8, 7, 0], [9, 8, 7, 255]]);
}

#[test]
fn a_colour_survives_an_untidy_material_library() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl other");
    folder.write("b.mtl", "newmtl red\nKd 1 0 0 1\nmap_d gone.png\nnewmtl \nKd 0 0 1");
    let obj = format!("mtllib a.mtl b.mtl\nusemtl red\n{SQUARE}");
    assert_eq!(mesh(&folder, "a.obj", &obj).material.color.0, [255, 0, 0]);
    assert_mentions(&reading(&folder, MESH, "a.obj", &obj).warnings()[0].to_string(), &["opacity", "gone.png"]);
}

#[test]
fn small_steep_hills_are_not_noise() {
    let wave = |at: u16| libm::sinf(f32::from(at) * 0.6);
    let heights = (0..33 * 33).map(|at| (32_000.0 * (1.0 + wave(at % 33) * wave(at / 33))) as u16);
    reading(&Folder::new(), TERRAIN, "a.raw", Vec::from_iter(heights.flat_map(u16::to_le_bytes))).model().unwrap();
}

#[test]
fn a_gltf_is_read_with_what_other_programs_put_in_it() {
    let folder = Folder::new();
    graph("bark bark resolution=16\ntrunk trunk sides=3 segments=1 material<bark")
        .export(folder.path("whole.gltf"))
        .unwrap();
    let whole: Value = serde_json::from_str(&folder.text("whole.gltf")).unwrap();
    let changed = |change: &dyn Fn(&mut Value)| {
        let mut file = whole.clone();
        change(&mut file);
        file.to_string()
    };
    let clean = mesh(&folder, "a.gltf", whole.to_string());
    let data = whole["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1;
    folder.write("parts/my data.BIN", base64::prelude::BASE64_STANDARD.decode(data).unwrap());
    for same in [
        format!("\u{feff}{whole}"),
        changed(&|file| file["scenes"].as_array_mut().unwrap().push(json!({ "name": "empty" }))),
        changed(&|file| file["buffers"][0]["uri"] = "parts/my%20data.BIN".into()),
        changed(&|file| _ = file["images"][0].as_object_mut().unwrap().remove("mimeType")),
        changed(&|file| {
            let map = file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"].take();
            file["materials"][0]["extensions"] =
                json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": map } });
        }),
    ] {
        assert!(mesh(&folder, "a.gltf", same) == clean);
    }
    let moved = json!({ "KHR_texture_transform": { "offset": [1, 2], "scale": [3, 4], "rotation": std::f32::consts::FRAC_PI_2 } });
    let moved =
        changed(&|file| file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved.clone());
    let uvs = mesh(&folder, "a.gltf", moved).uvs;
    assert!(
        uvs.iter()
            .zip(&clean.uvs)
            .all(|(uv, own)| uv.abs_diff_eq(Vec2::new(1.0 + 4.0 * own.y, 2.0 - 3.0 * own.x), 1e-3))
    );
    for (file, cause) in [
        (changed(&|file| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])), "without compression"),
        (changed(&|file| file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 99.into()), "not there"),
        (changed(&|file| file["images"][0] = json!({})), "no data"),
    ] {
        assert_mentions(&reading(&folder, MESH, "b.gltf", file).model().unwrap_err().to_string(), &["b.gltf", cause]);
    }
}

#[test]
fn half_a_jpeg_is_refused_but_one_with_more_after_its_end_is_not() {
    let (folder, mut jpeg) = (Folder::new(), Cursor::new(Vec::new()));
    RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8; 3].into()).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let jpeg = jpeg.into_inner();
    assert_mentions(
        &reading(&folder, IMAGE, "a.jpg", &jpeg[..jpeg.len() * 3 / 4]).model().unwrap_err().to_string(),
        &["cut short"],
    );
    assert!(reading(&folder, IMAGE, "b.jpg", [&jpeg[..], b"a phone's film"].concat()).model().is_ok());
}

/// Two by two pixels of three 8-bit samples.
fn tiff(samples: &[u8; 12], tags: &[(Tag, u16)]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.image_directory().unwrap();
    let strips = if tags.contains(&(Tag::PlanarConfiguration, 2)) { 3 } else { 1 };
    let offsets = Vec::from_iter(samples.chunks(12 / strips).map(|strip| image.write_data(strip).unwrap() as u32));
    image.write_tag(Tag::StripOffsets, &offsets[..]).unwrap();
    image.write_tag(Tag::StripByteCounts, &vec![12 / strips as u32; strips][..]).unwrap();
    image.write_tag(Tag::BitsPerSample, &[8u16; 3][..]).unwrap();
    let usual =
        [(Tag::ImageWidth, 2), (Tag::ImageLength, 2), (Tag::SamplesPerPixel, 3), (Tag::PhotometricInterpretation, 2)];
    usual.iter().chain(tags).for_each(|&(tag, number)| image.write_tag(tag, number).unwrap());
    image.finish().unwrap();
    bytes.into_inner()
}

#[test]
fn a_heightmap_in_planes_is_read_and_one_that_would_be_misread_is_refused() {
    let folder = Folder::new();
    let planes = tiff(&[9, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0], &[(Tag::PlanarConfiguration, 2)]);
    let model = reading(&folder, "it terrain size=2 relief=1 channel=green file=@", "a.tif", planes).model().unwrap();
    assert!(model.meshes[0].primitives[0].positions.contains(&Vec3::ONE));
    let slope = (0..64 * 64u16).map(|at| at % 64 + 2 * (at / 64));
    for (name, contents, advice) in [
        ("b.tif", tiff(&[0; 12], &[(Tag::Orientation, 4)]), "top row first"),
        ("bytes.raw", Vec::from_iter(slope.clone().map(|height| height as u8)), "8-bit"),
        ("floats.raw", Vec::from_iter(slope.flat_map(|height| (f32::from(height) * 0.137).to_le_bytes())), "16 bits"),
    ] {
        assert_mentions(&reading(&folder, TERRAIN, name, contents).model().unwrap_err().to_string(), &[name, advice]);
    }
}
