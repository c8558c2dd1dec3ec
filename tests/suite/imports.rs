//! The user's own maps, scanned sheets and meshes.

use std::sync::Arc;

use glam::Vec3;
use image::{GrayImage, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use spinney::{Graph, Material};
use spinney_core::Organ;

use crate::nodes::organs::bearing;
use crate::support::graphs::{TREE, graph, value};
use crate::support::process::{Folder, assert_mentions};
use crate::support::surface::{assert_wound_outward, distance_to};
use crate::support::validator::assert_valid;

/// Lines with `@` standing for the folder.
fn within(folder: &Folder, lines: &str) -> Graph {
    bearing(&lines.replace('@', folder.path("").to_str().unwrap()))
}

/// Three upright ellipses of different reds, and a speck of dust.
fn scanned(x: u32, y: u32) -> Option<u8> {
    let leaves = [(30.0, 60.0, 50.0, 100), (70.0, 40.0, 25.0, 150), (100.0, 90.0, 30.0, 200), (120.0, 10.0, 1.5, 250)];
    let on = |&(across, down, half, _): &(f32, f32, f32, u8)| {
        ((x as f32 - across) / half * 3.0).hypot((y as f32 - down) / half) < 1.0
    };
    leaves.iter().find(|leaf| on(leaf)).map(|leaf| leaf.3)
}

#[test]
fn a_sheet_is_cut_into_its_leaves_with_opacity_in_alpha_or_apart() {
    let folder = Folder::new();
    RgbaImage::from_fn(128, 128, |x, y| scanned(x, y).map_or(Rgba([0; 4]), |red| Rgba([red, 90, 0, 255])))
        .save(folder.path("both.png"))
        .unwrap();
    RgbImage::from_fn(128, 128, |x, y| Rgb([scanned(x, y).unwrap_or(0), 90, 0]))
        .save(folder.path("color.tiff"))
        .unwrap();
    GrayImage::from_fn(256, 256, |x, y| Luma([scanned(x / 2, y / 2).map_or(0, |_| 255)]))
        .save(folder.path("mask.tga"))
        .unwrap();
    let atlas = "it atlas length=0.2 fold=0 curl=0 material<sheet";
    let together = within(&folder, &format!("a image file=@both.png\nsheet material image<a\n{atlas}"));
    let apart = within(
        &folder,
        &format!("a image file=@color.tiff\nb image file=@mask.tga\nsheet material image<a opacity<b\n{atlas}"),
    );
    let leaves: Arc<Organ> = value(&together, "it");
    assert!(leaves == value(&apart, "it") && leaves.variants.len() == 3);

    for (shape, (length, red)) in leaves.variants.iter().zip([(0.2, 100), (0.12, 200), (0.1, 150)]) {
        let card = &shape[0];
        assert!(
            (length..length + 0.035).contains(&card.bounds.max.y) && distance_to(card, Vec3::ZERO) < 1e-5,
            "{:?}",
            card.bounds
        );
        assert_wound_outward(card);
        let (middle, map) =
            (card.uvs.iter().sum::<glam::Vec2>() / card.uvs.len() as f32, card.material.color_map.as_ref().unwrap());
        assert_eq!(map.sample(middle.x, middle.y), [red, 90, 0, 255]);
    }
    let baked = within(
        &folder,
        "a image file=@both.png\nsheet material image<a\ncut atlas material<sheet\nfrond frond leaflet<cut\nit cluster resolution=64 organ<frond",
    );
    baked.export(folder.path("baked.glb")).unwrap();
    together.export(folder.path("plain.glb")).unwrap();
    assert_valid(&[folder.path("baked.glb"), folder.path("plain.glb")]);
    let opaque = within(&folder, &format!("a image file=@color.tiff\nsheet material image<a\n{atlas}"));
    assert_mentions(&opaque.model().unwrap_err().to_string(), &["node `it`", "no opacity"]);
}

#[test]
fn either_normal_convention_gives_gltfs_and_a_jpeg_is_read() {
    let folder = Folder::new();
    RgbImage::from_pixel(8, 8, Rgb([128, 200, 230])).save(folder.path("up.png")).unwrap();
    RgbImage::from_pixel(8, 8, Rgb([128, 55, 230])).save(folder.path("down.png")).unwrap();
    RgbImage::from_pixel(8, 8, Rgb([90; 3])).save(folder.path("rough.jpg")).unwrap();
    let material = |file: &str, convention: &str| -> Arc<Material> {
        let lines = format!(
            "a image file=@{file}\nb image file=@rough.jpg\nm material convention={convention} normals<a roughness_map<b\nit leaf material<m"
        );
        value(&within(&folder, &lines), "m")
    };
    let up = material("up.png", "opengl");
    assert_eq!(up, material("down.png", "directx"));
    assert_eq!(
        (
            up.normal_map.as_ref().unwrap().texel(0, 0)[1],
            up.roughness_map.as_ref().unwrap().texel(0, 0)[1],
            up.roughness
        ),
        (200, 90, 1.0)
    );
}

#[test]
fn an_exported_plant_comes_back_as_an_organ_with_its_instances_and_textures() {
    let folder = Folder::new();
    let mut plant = graph(&format!("{TREE} turn symmetry copies=3 centre=2,0,0 plant<leaves"));
    plant.set("leaf.form", "card").unwrap().set("leaf.resolution", 32).unwrap();
    let model = plant.model().unwrap();
    for name in ["fruit.glb", "fruit.gltf"] {
        plant.export(folder.path(name)).unwrap();
        let shape =
            value::<Arc<Organ>>(&within(&folder, &format!("it mesh scale=0.1 file=@{name}")), "it").variants[0].clone();
        assert_eq!(spinney::Primitive::count(&shape), model.triangles());
        assert!(shape[0].bounds.union(shape[1].bounds).size().abs_diff_eq(model.bounds().size() * 0.1, 1e-4));
        assert_eq!(shape[1].material.color_map, model.meshes[0].primitives[1].material.color_map);
    }
}

#[test]
fn an_obj_is_read_with_its_material_as_windows_saves_it() {
    let folder = Folder::new();
    RgbImage::from_pixel(2, 2, Rgb([9, 8, 7])).save(folder.write("maps/skin.png", "")).unwrap();
    folder.write("leaf.mtl", "newmtl skin\r\nmap_Kd maps\\skin.png\r\n");
    folder.write("leaf.OBJ", "\u{feff}v 0 0 0\r\nv 1 0 0\r\nv 1 2 0\r\nv 0 2 0\r\nvt 0 0\r\nmtllib leaf.mtl\r\nusemtl skin\r\nf 1/1 2/1 3/1 4/1\r\n");
    let piece = value::<Arc<Organ>>(&within(&folder, "it mesh file=@leaf.OBJ"), "it").variants[0][0].clone();
    assert_eq!((piece.triangles.len(), piece.normals[0], piece.uvs[0].y), (2, Vec3::Z, 1.0));
    assert_eq!(piece.material.color_map.as_ref().unwrap().texel(0, 0), [9, 8, 7, 255]);
}

#[test]
fn a_missing_or_damaged_mesh_is_an_error_on_its_node_that_names_the_file() {
    let folder = Folder::new();
    graph("trunk trunk").export(folder.path("whole.glb")).unwrap();
    graph("trunk trunk").export(folder.path("whole.gltf")).unwrap();
    let (glb, gltf) = (folder.read("whole.glb"), folder.text("whole.gltf"));
    folder.write("cut.glb", &glb[..glb.len() / 2]);
    folder.write("stub.glb", &glb[..12]);
    folder.write("short.gltf", gltf.replacen("\"count\":", "\"count\":99", 1));
    folder.write("none.gltf", gltf.replacen("\"byteOffset\":0", "\"byteOffset\":18446744073709551615", 1));
    folder.write("typed.gltf", gltf.replacen("VEC3", "VEC2", 1));
    folder.write("nosy.gltf", format!("{}secret.txt\"}}]}}", &gltf[..gltf.find("data:").unwrap()]));
    folder.write("far.obj", "v 0 0 0\nf 1 2 3\n");
    folder.write("back.obj", "v 0 0 0\nf -1 -2 -9\n");
    folder.write("nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("empty.obj", "");
    folder.write("model.fbx", "?");
    for name in [
        "gone.glb",
        "cut.glb",
        "stub.glb",
        "short.gltf",
        "none.gltf",
        "typed.gltf",
        "nosy.gltf",
        "far.obj",
        "back.obj",
        "nan.obj",
        "empty.obj",
        "model.fbx",
    ] {
        let message = within(&folder, &format!("it mesh file=@{name}")).model().unwrap_err().to_string();
        assert_mentions(&message, &["node `it`", name]);
        assert!(!message.contains("internal"), "{message}");
    }
}
