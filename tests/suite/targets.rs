//! Levels in glTF, the Godot and three.js targets, and batches.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use base64::Engine;
use glam::Vec3;
use serde_json::{Value, json};
use spinney::{Export, Graph, Image, Target};

use crate::export::json_of;
use crate::support::graphs::{TREE, graph};
use crate::support::process::{Folder, assert_mentions, finish};
use crate::support::validator::assert_valid;

const SMALL: &str = "
    bark bark resolution=32
    trunk trunk material<bark
    crown recurse_branch depth=3 plant<trunk
    leaf leaf form=card variants=1 resolution=64
    leaves foliage bend_normals=0.5 plant<crown leaf<leaf
    wind wind scene<leaves
    solid collider scene<wind
    lod lod middle=1500 far=300 resolution=128 scene<solid
";
const THOUSAND: &str = "trunk trunk sides=3 segments=1\nturn symmetry copies=1000 centre=90,0,0 plant<trunk";

fn save(folder: &Folder, name: &str, lines: &str) {
    graph(lines).save(folder.path(name)).unwrap();
}

/// Every file under a folder, by its path from there.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entry = |entry: std::fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            files(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)).collect()
        } else {
            vec![(name, std::fs::read(path).unwrap())]
        }
    };
    std::fs::read_dir(folder).unwrap().map(Result::unwrap).flat_map(entry).collect()
}

/// What stands between `before` and the next quote, wherever it occurs.
fn quoted_after<'a>(text: &'a str, before: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(before).skip(1).map(|rest| rest.split('"').next().unwrap())
}

fn bytes_of(text: &str, key: &str) -> Vec<Vec<u8>> {
    quoted_after(text, &format!("{key}PackedByteArray(\""))
        .map(|data| base64::prelude::BASE64_STANDARD.decode(data).unwrap())
        .collect()
}

#[test]
fn the_scene_shows_one_level_and_no_collider_and_a_level_can_stand_alone() {
    let folder = Folder::new();
    save(&folder, "a.ron", SMALL);
    folder.ok("export a.ron --set solid.shape=convex -o all.glb");
    folder.ok("export a.ron --lod 2 -o far.glb");
    let [all, far] = ["all.glb", "far.glb"].map(|name| json_of(&folder.read(name)));
    let shown = |file: &Value| -> Vec<Value> {
        let tops = file["scenes"][0]["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|top| &file["nodes"][top.as_u64().unwrap() as usize]);
        tops.filter(|node| !node["mesh"].is_null()).cloned().collect()
    };
    let [first] = &shown(&all)[..] else { panic!("one mesh") };
    assert_eq!(first["extensions"]["MSFT_lod"]["ids"], json!([1, 2, 3]));
    assert_eq!(all["nodes"].as_array().unwrap().iter().filter(|node| !node["mesh"].is_null()).count(), 4);
    assert!(
        all["extensions"]["OMI_physics_shape"]["shapes"][0]["convex"]["mesh"].is_u64()
            && all["extensionsRequired"].is_null()
    );
    assert_eq!((shown(&far), &far["asset"]["extras"]["lod"]), (vec![json!({ "name": "a", "mesh": 0 })], &json!(2)));
    assert_valid(&[folder.path("all.glb"), folder.path("far.glb")]);
}

#[test]
fn a_batch_shares_its_textures_and_is_the_same_bytes_again() {
    let folder = Folder::new();
    save(&folder, "a.ron", SMALL);
    save(&folder, "b.ron", TREE);
    for target in ["gltf", "three", "godot"] {
        let [one, many] = [1, 8].map(|threads| {
            folder.ok(&format!(
                "export a.ron b.ron --seed 5 --variants 3 --target {target} --threads {threads} -o {target}{threads}"
            ));
            files(&folder.path(&format!("{target}{threads}")))
        });
        assert!(one == many, "{target}");
        let count = |part: &str| one.keys().filter(|path| path.contains(part)).count();
        assert_eq!([count("a_3."), count("b_1."), count("bark_color")], [1, 1, usize::from(target != "gltf")]);
    }
    folder.ok("export a.ron --seed 7 -o seventh.glb");
    assert!(
        folder.read("seventh.glb") == folder.read("gltf1/a_3.glb")
            && folder.read("gltf1/a_2.glb") != folder.read("gltf1/a_3.glb")
    );
}

#[test]
fn a_variant_that_fails_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    let mut risky = graph("dice random min=-400 max=2000\ntrunk trunk\nlod lod far<dice scene<trunk");
    let fails = |graph: &mut Graph, seed| graph.set_seed(seed).unwrap().model().is_err();
    let seed = (0..99).find(|&seed| !fails(&mut risky, seed) && fails(&mut risky, seed + 1)).unwrap();
    risky.set_seed(seed).unwrap().save(folder.path("risky.ron")).unwrap();
    folder.write("out/risky_1.tscn", "old");
    for destination in ["out", "new/deep"] {
        let run = folder.run(&format!("export risky.ron --variants 2 --target godot -o {destination}"));
        assert_mentions(&run.err, &["risky.ron", &format!("seed {}", seed + 1)]);
    }
    assert!(
        folder.names() == ["out", "risky.ron"]
            && files(&folder.path("out")) == [("risky_1.tscn".into(), b"old".into())].into()
    );
    for (wrong, why) in [
        ("--variants 2 -o a.glb", "folder"),
        ("--target godot -o a.glb", "folder"),
        ("--variants 99999 -o out", "10,000"),
        ("--lod 1 -o a.csv", "no levels"),
    ] {
        let run = folder.run(&format!("export fern {wrong}"));
        assert!(run.code == Some(2) && run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn a_godot_scene_holds_the_preview_and_finds_its_files_wherever_it_lies() {
    let folder = Folder::new();
    save(&folder, "a.ron", SMALL);
    save(&folder, "many.ron", THOUSAND);
    folder.ok("export a.ron many.ron --target godot -o out");
    let (scene, asset) = (folder.text("out/a.tscn"), Graph::open(folder.path("a.ron")).unwrap().asset().unwrap());
    assert!(
        quoted_after(&scene, "path=\"").all(|path| path.starts_with("./") && folder.path("out").join(path).is_file())
    );
    let pieces: Vec<_> = asset.levels.iter().flat_map(|level| level.model.primitives()).collect();
    let [vertices, attributes, indices] =
        ["vertex", "attribute", "index"].map(|key| bytes_of(&scene, &format!("\"{key}_data\": ")));
    assert_eq!(vertices.len(), pieces.len());
    for (at, piece) in pieces.into_iter().enumerate() {
        let (positions, directions) = vertices[at].split_at(12 * piece.positions.len());
        assert!(
            positions == bytemuck::cast_slice::<_, u8>(&piece.positions)
                && attributes[at][12..36] == *bytemuck::bytes_of(&piece.gives[0])
        );
        assert_eq!(indices[at].len() as u64, 6 * spinney::Primitive::count(std::slice::from_ref(piece)));
        for (packed, normal) in directions.chunks(8).zip(&piece.normals) {
            let [x, y] = [0, 2].map(|at| f32::from(u16::from_le_bytes([packed[at], packed[at + 1]])) / 32767.5 - 1.0);
            let (z, fold) = (1.0 - x.abs() - y.abs(), (x.abs() + y.abs() - 1.0).max(0.0));
            assert!(
                Vec3::new(x - fold.copysign(x), y - fold.copysign(y), z).normalize_or_zero().distance(*normal) < 1e-3
            );
        }
    }
    let ranges = |key: &str| -> Vec<&str> { scene.lines().filter_map(|line| line.strip_prefix(key)).collect() };
    let (begins, ends) = (ranges("visibility_range_begin = "), ranges("visibility_range_end = "));
    assert!(begins[1..] == ends[..3] && [begins[0], ends[3]] == ["0.0"; 2], "one level shows at every distance");
    assert_eq!(scene.matches("type=\"CollisionShape3D\"").count(), asset.levels[0].model.colliders.len());
    assert_mentions(&folder.text("out/many.tscn"), &["MultiMeshInstance3D", "instance_count = 1000\n"]);
}

#[test]
fn godots_leaves_keep_their_coverage_in_every_mip_level() {
    let folder = Folder::new();
    folder.ok("export pine --lod 0 --target godot -o out");
    let (_, file) = files(&folder.path("out")).into_iter().find(|(path, _)| path.contains("twigs_color")).unwrap();
    let (data, model) = (
        bytes_of(std::str::from_utf8(&file).unwrap(), "_data = ").remove(0),
        Graph::open("pine").unwrap().model().unwrap(),
    );
    let (cutoff, mut rest, mut coverages) = (model.meshes[0].primitives[1].material.cutoff, &data[20..], Vec::new());
    while let Some((length, after)) = rest.split_first_chunk() {
        let (png, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        let level = image::load_from_memory(&png[4..]).unwrap().into_rgba8();
        coverages.push(
            Image::new([level.width(), level.height()], level.pixels().map(|pixel| pixel.0).collect()).coverage(cutoff),
        );
        rest = after;
    }
    assert!(
        coverages.len() == 11 && coverages[..7].iter().all(|level| (level / coverages[0] - 1.0).abs() < 0.05),
        "{coverages:?}"
    );
}

#[test]
fn names_stay_text_and_lead_no_file_out_of_the_folder() {
    let (folder, awkward) = (Folder::new(), "</script>\"]\n[node ../../x");
    let text = graph("skin bark resolution=16\ntrunk trunk material<skin").to_ron().unwrap();
    let export = |name: &str, target| {
        let mut graph = Graph::from_ron(name, &text).unwrap();
        graph
            .add("leaf", "material")
            .unwrap()
            .set("leaf.name", awkward)
            .unwrap()
            .connect("leaf", "trunk", "material")
            .unwrap();
        Graph::export_all([&graph], &Export { target, ..Export::to(folder.path("out")) }, |_, _| {})
    };
    assert_mentions(&export("../up", Target::Godot).unwrap_err().to_string(), &["cannot be a file's"]);
    let name = "a\"b<!--%.c";
    assert!(export(name, Target::Godot).is_ok() && export(name, Target::Three).is_ok() && folder.names() == ["out"]);
    let scene = folder.text(&format!("out/{name}.tscn"));
    assert_eq!(scene.lines().filter(|line| line.starts_with("[node")).count(), 2);
    assert!(scene.contains("[node name=\"a_b<!--__c\"") && !folder.text("out/index.html").contains("b<!--"));
}

#[test]
fn what_the_user_has_written_or_edited_is_never_replaced() {
    let folder = Folder::new();
    ["a.ron", "b.ron"].into_iter().for_each(|name| save(&folder, name, "trunk trunk"));
    let export =
        |graph: &str| ["three", "godot"].map(|target| folder.ok(&format!("export {graph} --target {target} -o site")));
    folder.write("site/index.html", "mine");
    export("a.ron");
    folder.write("site/spinney.html", folder.text("site/spinney.html").replace('\n', "\r\n"));
    export("b.ron");
    assert!(
        folder.text("site/index.html") == "mine" && folder.text("site/spinney.html").contains(r#"["a.glb","b.glb"]"#)
    );
    let code = ["site/spinney.html", "site/spinney.js", "site/shaders/spinney_solid.gdshader"];
    code.into_iter().for_each(|path| drop(folder.write(path, folder.text(path).replacen("wind", "breeze", 1))));
    export("a.ron");
    assert!(
        code.iter().all(|path| folder.text(path).contains("breeze")) && folder.path("site/spinney_2.html").exists()
    );

    let mut reader = graph("rock mesh\nshown prop organ<rock");
    folder.ok("export a.ron -o rock.glb");
    reader.set("rock.file", folder.path("rock.glb").to_str().unwrap()).unwrap().save(folder.path("rock.ron")).unwrap();
    assert_mentions(&folder.run("export rock.ron -o .").err, &["rock.glb", "reads this file"]);
}

#[test]
fn a_file_that_cannot_be_replaced_leaves_the_others_as_they_were() {
    let folder = Folder::new();
    save(&folder, "a.ron", "trunk trunk");
    ["out/a_1.glb", "out/a_2.glb/inside", "out/a_3.glb"].into_iter().for_each(|path| drop(folder.write(path, "old")));
    assert_mentions(&folder.run("export a.ron --variants 3 -o out").err, &["a_2.glb", "not a file"]);
    assert_eq!(Vec::from_iter(files(&folder.path("out")).into_values()), [b"old"; 3]);
}

#[test]
fn a_compact_plant_far_from_the_origin_keeps_its_shape_and_levels_keep_their_numbers() {
    let folder = Folder::new();
    save(&folder, "far.ron", "trunk trunk\naway transform offset=9000,0,0 plant<trunk\nlod lod far=60 scene<away");
    folder.ok("export far.ron --target three -o out");
    let (file, bounds) =
        (json_of(&folder.read("out/far.glb")), Graph::open(folder.path("far.ron")).unwrap().model().unwrap().bounds());
    assert!((file["accessors"][0]["max"][0].as_f64().unwrap() - f64::from(bounds.max.x)).abs() < 3e-3);
    assert_eq!(file["nodes"][1]["name"], "far_LOD2");
}

#[test]
fn in_a_browser_the_oak_switches_levels_moves_in_the_wind_and_stops_a_ray() {
    let folder = Folder::new();
    save(&folder, "many.ron", THOUSAND);
    save(&folder, "#rigged.ron", &format!("{TREE} solid collider shape=convex scene<leaves\nrig rig scene<solid"));
    save(
        &folder,
        "field.ron",
        "field spring_field size=6 blades=2000 near=1 middle=2 far=3 furthest=20\nwind wind scene<field",
    );
    folder.ok("export oak many.ron #rigged.ron field.ron --target three -o out");
    folder.ok("export oak -o plain.glb");
    let run = finish(
        Command::new("node").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/js/browse.js")).arg(folder.path("out")),
    );
    assert_eq!(run.code, Some(0), "the browser did not run; tests/run installs it\n{}", run.err);
    let seen: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(seen["complaints"], json!([]));

    let (oak, asset) = (&seen["plants"]["oak.glb"], Graph::open("oak").unwrap().asset().unwrap());
    let numbers = |key: &str| -> Vec<f64> {
        oak[key].as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
    };
    let steady = |shares: Vec<f64>, count: usize, within: f64| {
        shares.len() == count && shares.iter().all(|share| (share / shares[0] - 1.0).abs() < within)
    };
    assert_eq!(oak["triangles"], Value::from_iter(asset.levels.iter().map(|level| level.model.triangles())));
    assert!((oak["height"].as_f64().unwrap() - f64::from(asset.levels[0].model.bounds().size().y)).abs() < 1e-3);
    assert!(oak["changedInWind"].as_u64() > Some(500) && oak["changedInCalm"] == 0, "{oak}");
    assert!(
        steady([vec![1.0], numbers("pops")].concat(), 4, 0.15) && steady(numbers("mipCoverages"), 7, 0.05),
        "{oak}"
    );
    assert!(
        [oak, &seen["plants"]["#rigged.glb"]]
            .iter()
            .all(|plant| (0.05..1.0).contains(&plant["rayStopsAt"].as_f64().unwrap())),
        "{seen}"
    );
    assert_eq!(seen["plants"]["many.glb"]["triangles"], json!([graph(THOUSAND).model().unwrap().triangles()]));
    // From some way off, each tile is at its fourth level.
    let (field, model) =
        (&seen["plants"]["field.glb"], Graph::open(folder.path("field.ron")).unwrap().level(3).unwrap().model);
    assert!(
        field["triangles"] == json!([model.triangles()])
            && field["changedInWind"].as_u64() > Some(100)
            && field["changedInCalm"] == 0,
        "{field}"
    );
    assert!(folder.read("out/oak.glb").len() * 2 < folder.read("plain.glb").len());
}

#[test]
fn the_engines_wind_is_the_viewports_word_for_word() {
    let words = |source: &str| {
        let code: String =
            source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
        let spaced = ["(", ")", ",", ";", ":"]
            .iter()
            .fold(code.replace("vec3f(", "VEC(").replace("vec3(", "VEC("), |code, mark| {
                code.replace(mark, &format!(" {mark} "))
            });
        let declares = |word: &&str| word.starts_with("vec") || ["fn", "let", "float", "f32", ":", "->"].contains(word);
        spaced.split_whitespace().filter(|word| !declares(word)).map(String::from).collect::<Vec<_>>()
    };
    assert!(words(spinney_shaders::WIND_GLSL).len() > 200);
    assert_eq!(words(spinney_shaders::WIND_GLSL), words(spinney_shaders::WIND_WGSL));
}
