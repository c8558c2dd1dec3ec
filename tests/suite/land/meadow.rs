//! A field's tiles, and their export.

use glam::{Vec3, Vec3Swizzles};
use spinney::{Graph, Model};

use crate::export::json_of;
use crate::support::graphs::{TREE, graph};
use crate::support::process::{Folder, assert_mentions};
use crate::support::surface::distance_to;
use crate::support::validator::assert_valid;

/// Each blade's root in the world, and its length.
fn blades(model: &Model) -> Vec<(Vec3, f32)> {
    let plots = model
        .grass
        .as_ref()
        .unwrap()
        .meadow
        .tiles
        .iter()
        .flat_map(|tile| tile.plots.iter().map(move |plot| (tile, plot)));
    let placed = plots.flat_map(|(tile, plot)| {
        tile.blades
            .iter()
            .map(|blade| (plot.affine().transform_point3(Vec3::new(blade.root.x, 0.0, blade.root.y)), blade.length))
    });
    placed.collect()
}

#[test]
fn no_root_floats_or_sinks_by_three_centimetres_and_the_count_is_as_asked() {
    for land in ["relief=0", "relief=2", "relief=5 hills=8 detail=4", "relief=4 cells=9"] {
        let model = graph(&format!("land terrain size=20 {land}\nfield spring_field blades=50000 ground<land"))
            .model()
            .unwrap();
        let (blades, terrain) = (blades(&model), model.terrain.as_ref().unwrap());
        assert!(blades.len().abs_diff(50_000) < 1500, "{land}: {}", blades.len());
        let worst =
            blades.iter().map(|(root, _)| (root.y - terrain.height_at(root.xz()).unwrap()).abs()).fold(0.0, f32::max);
        assert!(worst < 0.03, "{land}: {worst}");
        assert!(blades.iter().step_by(999).all(|(root, _)| distance_to(&model.meshes[0].primitives[0], *root) < 0.03));
    }
}

#[test]
fn fields_choose_among_the_tiles() {
    let model = graph(
        "land terrain relief=3\naltitude attribute read=altitude\nhigh math operation=greater b=0.3 a<altitude
        field spring_field ground<land density<high height<altitude",
    );
    let blades = blades(&model.model().unwrap());
    let mean_length = |within: std::ops::Range<f32>| {
        let lengths = Vec::from_iter(blades.iter().filter(|(root, _)| within.contains(&root.y)).map(|blade| blade.1));
        lengths.iter().sum::<f32>() / lengths.len() as f32
    };
    assert!(blades.iter().all(|(root, _)| root.y > 0.4) && mean_length(2.2..3.1) > 1.4 * mean_length(0.0..1.3));
}

#[test]
fn blades_gather_in_clumps() {
    let [even, clumped] = [0, 1].map(|clumping| {
        let blades =
            blades(&graph(&format!("field spring_field size=8 blades=10000 clumping={clumping}")).model().unwrap());
        blades
            .iter()
            .map(|(root, _)| (root.xz() * 10.0).floor().as_ivec2().to_array())
            .collect::<std::collections::HashSet<_>>()
            .len()
    });
    assert!(clumped < even * 2 / 3, "{even} {clumped}");
}

#[test]
fn a_plant_stands_in_the_middle_of_its_patch_and_what_cannot_take_a_land_says_so() {
    let model = graph(&format!("{TREE} field spring_field ground<leaves")).model().unwrap();
    assert_eq!((model.census(), model.scatters[0].spots[0].translation), (vec![("plant", 1)], Vec3::ZERO));
    for (line, words) in [("lod scene", "one plant"), ("rig scene", "one plant"), ("spring_field ground", "already")] {
        let error = graph(&format!("field spring_field\nnext {line}<field")).model().unwrap_err();
        assert_mentions(&error.to_string(), &["next", words]);
    }
}

#[test]
fn a_million_blades_are_a_few_tiles_under_twenty_megabytes_that_loop_in_the_wind() {
    let (folder, mut meadow) = (Folder::new(), Graph::open("meadow").unwrap());
    meadow.set("blades", 1_000_000).unwrap().export(folder.path("meadow.glb")).unwrap();
    let (glb, model) = (folder.read("meadow.glb"), meadow.model().unwrap());
    assert!(glb.len() < 20_000_000 && blades(&model).len() > 980_000 && model.scatters.len() <= 32, "{}", glb.len());
    for (scatter, tile) in model.scatters.iter().zip(&model.grass.as_ref().unwrap().meadow.tiles) {
        let triangles = Vec::from_iter(scatter.asset.levels.iter().map(|level| level.model.triangles()));
        let flowers = triangles[0] - 17 * tile.blades.len() as u64;
        assert_eq!(triangles[..4], [17, 9, 5, 3].map(|each| each * tile.blades.len() as u64 + flowers));
        assert_eq!(flowers == 0, tile.flowers.is_empty());
    }

    let (json, file) = (json_of(&glb), gltf::Gltf::from_slice(&glb).unwrap());
    let clip = file.animations().next().unwrap();
    assert!(clip.name() == Some("wind-loop") && clip.channels().count() as u64 == model.instances() - 1);
    for channel in clip.channels().step_by(100) {
        let node = channel.target().node();
        assert_eq!(json["nodes"][node.index()]["extensions"]["MSFT_lod"]["ids"].as_array().unwrap().len(), 4);
        let Some(gltf::animation::util::ReadOutputs::MorphTargetWeights(weights)) =
            channel.reader(|_| file.blob.as_deref()).read_outputs()
        else {
            panic!()
        };
        let weights = Vec::from_iter(weights.into_f32());
        assert!(weights[..3] == weights[weights.len() - 3..] && weights[..3] != weights[3..6]);
        // three.js moves only the first copy of a mesh that has several.
        let [blades] = &Vec::from_iter(node.mesh().unwrap().primitives())[..] else {
            panic!("a tile is one primitive")
        };
        for (offsets, ..) in blades.reader(|_| file.blob.as_deref()).read_morph_targets() {
            let offsets = Vec::from_iter(offsets.unwrap().map(Vec3::from).take(19 * 10));
            let (roots, tips) = (offsets.iter().step_by(19), offsets.iter().skip(18).step_by(19));
            assert!(roots.clone().all(|root| *root == Vec3::ZERO) && tips.sum::<Vec3>().x > 0.0);
        }
    }
    assert_valid(&[folder.path("meadow.glb")]);
}
