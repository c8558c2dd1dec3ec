//! Levels of detail, and colliders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use spinney::{Collider, Graph, Model};

use crate::support::graphs::{TREE, body, graph};
use crate::support::process::assert_mentions;
use crate::support::silhouette::Seen;
use crate::support::surface::{assert_sound, corners};

#[test]
fn the_big_trees_keep_their_outline_coverage_and_brightness_at_every_level() {
    for (name, seed) in ["oak", "birch", "pine", "spruce", "willow"].into_iter().zip(701..) {
        let asset = Graph::open(name).unwrap().set_seed(seed).unwrap().asset().unwrap();
        let full = &asset.levels[0].model;
        // Not the sides that the levels were fitted or measured from.
        let seen = |model: &Model| Seen::of(model, full, 27.0);
        let reference = seen(full);
        for (level, (budget, most)) in asset.levels[1..].iter().zip([(8000, 0.08), (2000, 0.15), (32, 0.3)]) {
            let ([error, coverage, brightness], triangles) =
                (seen(&level.model).against(&reference), level.model.triangles());
            let context =
                format!("{name} at {triangles}: {error} ({} reported), {coverage}, {brightness}", level.error);
            assert!(triangles <= budget && error <= most && level.error <= most, "{context}");
            if budget > 32 {
                assert!((coverage - 1.0).abs() < 0.1 && (brightness - 1.0).abs() < 0.1, "{context}");
                assert!((error - level.error).abs() < 0.02 && triangles > budget * 9 / 10, "{context}");
            }
            assert_sound(&level.model, &context);
        }
        assert!(asset.levels.is_sorted_by(|a, b| a.distance < b.distance));
    }
}

#[test]
fn the_exported_impostor_matches_from_eight_sides() {
    let folder = crate::support::process::Folder::new();
    folder.ok("export oak --lod 3 -o far.glb");
    let read =
        graph(&format!("file mesh file={}\nshown prop organ<file", folder.path("far.glb").display())).model().unwrap();
    let full = Graph::open("oak").unwrap().model().unwrap();
    let [error, coverage, brightness] = Seen::of(&read, &full, 0.0).against(&Seen::of(&full, &full, 0.0));
    assert!(
        error < 0.25 && (coverage - 1.0).abs() < 0.15 && (brightness - 1.0).abs() < 0.25,
        "{error} {coverage} {brightness}"
    );
}

#[test]
fn no_budget_is_ever_exceeded() {
    let plants = [
        format!("{TREE} it wind scene<leaves"),
        format!("{TREE} it rig joints=256 scene<leaves"),
        format!("{TREE} it symmetry copies=9 centre=4,0,0 plant<leaves"),
        "it random_walk steps=20000 form=ribbon".into(),
        "it random_walk steps=20 walks=400".into(),
        "trunk trunk sides=128 segments=200\nit cross_section ribs=30 plant<trunk".into(),
        "ball solid form=sphere\nit prop organ<ball".into(),
    ];
    for lines in plants {
        let asset =
            graph(&format!("{lines}\nlod lod near=3000 middle=700 far=160 furthest=50 resolution=128 scene<it"))
                .asset()
                .unwrap();
        for (level, budget) in asset.levels.iter().zip([3000, 700, 160, 50, 32]) {
            let (model, context) =
                (&level.model, format!("{lines} at {budget}: {} {}", level.model.triangles(), level.error));
            assert!(
                (1..=budget).contains(&model.triangles()) && level.error < if budget < 3000 { 1.0 } else { 0.35 },
                "{context}"
            );
            assert_sound(model, &context);
            for piece in model.primitives() {
                let lists = [(piece.gives.len(), model.wind.is_some()), (piece.skins.len(), model.rig.is_some())];
                assert!(
                    lists.iter().all(|&(length, needed)| length == piece.positions.len() * usize::from(needed)),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn a_plant_too_fine_to_see_still_has_something_at_every_level() {
    let asset = graph(
        "wire random_walk steps=2000 step=0.2 pull=0 radius=0.001\nlod lod near=3000 middle=300 far=50 scene<wire",
    )
    .asset()
    .unwrap();
    assert!(asset.levels.iter().all(|level| level.model.triangles() > 0 && level.distance.is_finite()));
}

#[test]
fn a_plant_within_a_budget_is_left_as_it_is() {
    let (plain, asset) = (
        graph(TREE).model().unwrap(),
        graph(&format!("{TREE} lod lod near=90000 middle=80000 far=500 scene<leaves")).asset().unwrap(),
    );
    assert!(asset.levels[0].model == plain && Arc::ptr_eq(&asset.levels[0].model, &asset.levels[1].model));
    assert_eq!((asset.distinct().len(), asset.level_at(1.0), asset.level_at(1e6)), (3, 0, 3));
}

#[test]
fn chosen_leaves_are_under_twice_their_size_and_share_textures_and_wind() {
    let asset = Graph::open("oak").unwrap().asset().unwrap();
    let [full, lower] = [0, 1].map(|level| &asset.levels[level].model.meshes[0].primitives[1]);
    assert!(lower.material == full.material && lower.triangles.len() < full.triangles.len() / 2);
    // A leaf keeps its give, and so can be told by it.
    let sides = |leaves: &spinney::Primitive| -> HashMap<_, f32> {
        let name = |triangle: &[u32; 3]| triangle.map(|corner| leaves.gives[corner as usize].map(f32::to_bits));
        leaves.triangles.iter().map(name).zip(corners(leaves).map(|[a, b, _]| a.distance(b))).collect()
    };
    let true_sides = sides(full);
    assert!(sides(lower).iter().all(|(leaf, side)| *side < 2.0 * true_sides[leaf]));
    let bend = |model: &Model| {
        let crown = model
            .primitives()
            .filter(|piece| piece.material.is_thin())
            .flat_map(|piece| piece.positions.iter().zip(&piece.gives));
        let (bends, heights) = crown.fold((0.0, 0.0), |sum, (position, give)| (sum.0 + give[0], sum.1 + position.y));
        bends / heights
    };
    assert!(asset.levels.iter().all(|level| (bend(&level.model) / bend(&asset.levels[0].model) - 1.0).abs() < 0.15));
}

#[test]
fn a_prop_is_at_every_level_and_stands_still() {
    let lines = "rock solid form=sphere sides=60 size=2,2,2 foot=6,0,0\nshown prop organ<rock\nall merge plants<leaves plants<shown";
    let asset =
        graph(&format!("{TREE} {lines}\nwind wind scene<all\nlod lod near=8000 middle=3000 far=400 scene<wind"))
            .asset()
            .unwrap();
    for level in &asset.levels[..3] {
        let vertices = level.model.primitives().flat_map(|piece| piece.positions.iter().zip(&piece.gives));
        let rock: Vec<_> = vertices.filter(|(position, _)| position.x > 5.0).collect();
        assert!(
            level.error < 0.2 && rock.len() > 20 && rock.iter().all(|(_, give)| **give == [0.0; 6]),
            "{}",
            level.error
        );
    }
}

#[test]
fn a_leaning_trunk_shows_once_in_the_impostor() {
    let asset = graph(
        "trunk trunk height=8 radius=0.2 gnarl=0\nlean transform rotation=0,0,20 plant<trunk\nlod lod scene<lean",
    )
    .asset()
    .unwrap();
    let seen = |level: usize| Seen::of(&asset.levels[level].model, &asset.levels[0].model, 10.0);
    let [error, coverage, _] = seen(3).against(&seen(0));
    assert!(error < 0.2 && coverage < 1.2, "{error} {coverage}");
}

#[test]
fn a_missing_level_or_a_hopeless_budget_is_named() {
    assert_mentions(&graph(TREE).level(1).unwrap_err().to_string(), &["no level 1", "lod node"]);
    assert_mentions(&Graph::open("fern").unwrap().level(4).unwrap_err().to_string(), &["no level 4", "0 to 3"]);
    assert_mentions(
        &graph("trunk trunk\nlod lod far=9 scene<trunk").model().unwrap_err().to_string(),
        &["`far`", "50"],
    );
}

/// How far `point` lies outside the nearest.
fn outside(colliders: &[Collider], point: Vec3) -> f32 {
    let gap = |Collider { ends: [from, to], radii, .. }: &Collider| {
        let share = ((point - from).dot(to - from) / from.distance_squared(*to)).clamp(0.0, 1.0);
        point.distance(from.lerp(*to, share)) - (radii[0] + (radii[1] - radii[0]) * share)
    };
    colliders.iter().map(gap).fold(f32::MAX, f32::min)
}

#[test]
fn colliders_hold_the_trunk_closely_and_change_no_triangle() {
    for (name, shape) in
        [("oak", "capsules"), ("palm", "capsules"), ("willow", "convex"), ("cactus", "capsules"), ("pine", "convex")]
    {
        let mut graph = Graph::open(name).unwrap();
        let (model, plant) = (graph.set("collider.shape", shape).unwrap().model().unwrap(), body(&graph, "size"));
        let trunk = plant.points_of(&plant.stems[0]);
        for point in trunk.iter().filter(|point| point.radius > 0.5 * trunk[0].radius) {
            assert!(
                (-1.5..-0.35).contains(&(outside(&model.colliders, point.position) / point.radius)),
                "{name} at {}",
                point.position
            );
        }
        assert!(
            model.colliders.len() <= 12
                && graph.set("collider.most", 1).unwrap().model().unwrap().meshes == model.meshes
        );
    }
}

#[test]
fn every_copy_of_a_trunk_has_a_collider() {
    let model =
        graph("trunk trunk\nturn symmetry copies=30 centre=20,0,0 plant<trunk\nsolid collider most=1 scene<turn")
            .model()
            .unwrap();
    assert!(
        model.meshes[0].placements.iter().all(|at| outside(&model.colliders, at.translation + Vec3::Y * 0.5) < 0.0)
    );
}
