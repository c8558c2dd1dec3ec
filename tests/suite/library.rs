//! What each species in the library promises.

use std::sync::Arc;

use spinney::{Graph, Image, Model};

use crate::support::process::Folder;
use crate::support::surface::assert_sound;

const BIG_TREES: [&str; 6] = ["oak", "maple", "birch", "pine", "spruce", "willow"];
const OTHERS: [&str; 5] = ["palm", "fern", "shrub", "sunflower", "cactus"];

fn species() -> impl Iterator<Item = Graph> {
    BIG_TREES.into_iter().chain(OTHERS).map(|name| Graph::open(name).unwrap())
}

fn maps(model: &Model) -> Vec<Arc<Image>> {
    model.meshes[0].primitives.iter().flat_map(|primitive| primitive.material.maps().cloned()).collect()
}

#[test]
fn every_seed_is_another_individual_within_the_budget_with_the_same_textures() {
    for mut graph in species() {
        let (name, mut last) = (graph.name().to_string(), graph.set_seed(999).unwrap().model().unwrap());
        let least = if BIG_TREES.contains(&name.as_str()) { 18_000 } else { 1_000 };
        for seed in 0..40 {
            let model = graph.set_seed(seed).unwrap().model().unwrap();
            assert!((least..=25_000).contains(&model.triangles()), "{name} {seed}: {}", model.triangles());
            assert!(
                model.bounds() != last.bounds()
                    && maps(&model).iter().all(|map| maps(&last).iter().any(|known| Arc::ptr_eq(map, known))),
                "{name}"
            );
            assert_sound(&model, &name);
            last = model;
        }
    }
}

#[test]
fn each_is_as_tall_as_it_is_told_and_under_six_megabytes() {
    let folder = Folder::new();
    for mut graph in species() {
        for height in graph.document().exposed()["height"].slider {
            let model = graph.set("height", height).unwrap().model().unwrap();
            let top = f64::from(model.bounds().max.y);
            assert!(
                (top / height - 1.0).abs() < 0.06 && model.triangles() <= 25_000,
                "{}: {top} for {height}",
                graph.name()
            );
        }
        graph.export(folder.path("plant.glb")).unwrap();
        assert!(folder.read("plant.glb").len() <= 6_000_000, "{}", graph.name());
    }
}

#[test]
fn changing_leaf_density_or_season_moves_no_branch() {
    for mut graph in species().filter(|graph| graph.name() != "cactus") {
        let (before, deciduous) =
            (graph.model().unwrap(), ["oak", "maple", "birch", "willow", "shrub"].contains(&graph.name()));
        assert_eq!(graph.document().exposed().contains_key("season"), deciduous);
        if deciduous {
            graph.set("season", 0.5).unwrap();
        }
        let after = graph.set("leaf_density", 0.4).unwrap().model().unwrap();
        assert!(after.triangles() < before.triangles(), "{}", graph.name());
        let (was, is) = (&before.meshes[0].primitives[0], &after.meshes[0].primitives[0]);
        assert!(was.positions == is.positions && was.triangles == is.triangles, "{}", graph.name());
    }
}

#[test]
fn deciduous_trees_turn_in_autumn_and_are_bare_in_winter() {
    for name in ["oak", "maple", "birch", "willow"] {
        let mut graph = Graph::open(name).unwrap();
        let [summer, autumn, winter] = [0.3, 0.75, 1.0].map(|season| {
            let model = graph.set("season", season).unwrap().model().unwrap();
            let atlas = model.meshes[0].primitives[1].material.color_map.clone().unwrap();
            (atlas.coverage(0.5), atlas.mip_levels(None).last().unwrap().texel(0, 0))
        });
        assert!(summer.1[1] > summer.1[0] && autumn.1[0] > autumn.1[1], "{name}: {summer:?} {autumn:?}");
        assert!(winter.0 < 0.35 * summer.0 && winter.1[0] > winter.1[1], "{name}: {winter:?}");
    }
}

#[test]
fn twig_cards_keep_their_coverage_through_the_viewports_mip_levels() {
    for name in BIG_TREES {
        let model = Graph::open(name).unwrap().model().unwrap();
        let material =
            &model.meshes[0].primitives.iter().find(|primitive| primitive.material.is_thin()).unwrap().material;
        let (atlas, cutoff) = (material.color_map.as_ref().unwrap(), material.cutoff);
        for level in atlas.mip_levels(Some(cutoff)).iter().filter(|level| level.size()[0] >= 16) {
            assert!(
                (level.coverage(cutoff) / atlas.coverage(cutoff) - 1.0).abs() < 0.05,
                "{name} at {:?}",
                level.size()
            );
        }
    }
}
