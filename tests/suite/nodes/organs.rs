//! Leaves, needles, fronds, flowers, plants as organs, and baked clusters.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney::{Bounds, Build, Graph, Image, Primitive};
use spinney_core::Organ;

use crate::support::graphs::{TREE, graph, value};
use crate::support::surface::{assert_wound_outward, corners, distance_to};

/// The graph of `lines`, whose last node is called `it`, on a trunk.
pub fn bearing(lines: &str) -> Graph {
    graph(&format!("{lines}\npole trunk\nborne foliage density=2 plant<pole leaf<it"))
}

fn organ(lines: &str) -> Arc<Organ> {
    value(&bearing(lines), "it")
}

/// How often a walk down one column of a picture enters something opaque.
fn stripes(image: &Image, x: u32) -> usize {
    let opaque: Vec<bool> = (0..image.size()[1]).map(|y| image.texel(x, y)[3] > 127).collect();
    opaque.windows(2).filter(|pair| !pair[0] && pair[1]).count()
}

/// The area, in square metres, of a card's opaque texels; and whether all of those within its box of the atlas lie on it.
fn cover(card: &Primitive) -> (f32, bool) {
    let map = card.material.color_map.as_ref().unwrap();
    let (size, uvs) = (Vec2::from(map.size().map(|side| side as f32)), &card.uvs);
    let on_card =
        |uv: Vec2| (0..uvs.len()).all(|at| (uvs[(at + 1) % uvs.len()] - uvs[at]).perp_dot(uv - uvs[at]) <= 0.0);
    let extent = Bounds::around(uvs.iter().map(|uv| (*uv * size).extend(0.0)));
    let texels = (extent.min.y.ceil() as u32..extent.max.y as u32)
        .flat_map(|y| (extent.min.x.ceil() as u32..extent.max.x as u32).map(move |x| (x, y)));
    let opaque: Vec<Vec2> = texels
        .filter(|&(x, y)| map.texel(x, y)[3] > 127)
        .map(|(x, y)| (Vec2::new(x as f32, y as f32) + 0.5) / size)
        .collect();
    let [a, b, c] = [0, 1, 2].map(|corner| card.positions[corner].truncate());
    let metres_per_uv = (b - a).perp_dot(c - a) / (uvs[2] - uvs[0]).perp_dot(uvs[1] - uvs[0]);
    (opaque.len() as f32 / size.element_product() * metres_per_uv, opaque.into_iter().all(on_card))
}

#[test]
fn a_leaf_has_its_size_and_outline_as_geometry_or_on_a_card() {
    let diamond = "it leaf length=0.2 width=0.5 outline=[(0,0),(0.5,1),(0.5,1),(1,0)] curl=0 variants=1";
    let geometry = &organ(&format!("{diamond} segments=2")).variants[0][0];
    assert!(
        geometry.bounds.size().abs_diff_eq(Vec3::new(0.1, 0.2, 0.0), 1e-6) && geometry.material.color_map.is_none()
    );
    let card = &organ(&format!("{diamond} form=card segments=1")).variants[0][0];
    let area = card.material.color_map.as_ref().unwrap().coverage(0.5) * card.bounds.size().x * card.bounds.size().y;
    assert!(card.triangles.len() == 2 && (0.0095..0.0125).contains(&area), "{area}");
}

#[test]
fn lobes_and_teeth_are_cut_and_veins_are_raised() {
    let leaf = |values: &str| {
        organ(&format!("it leaf form=card variants=1 outline=[(0,1),(1,1)] vein_angle=90 {values}")).variants[0][0]
            .material
            .clone()
    };
    for (values, count) in [("", 1), ("lobes=4", 4), ("teeth=12 tooth_depth=0.3", 12)] {
        let map = leaf(values).color_map.clone().unwrap();
        assert_eq!(stripes(&map, map.size()[0] / 10), count, "{values}");
    }
    assert!(
        leaf("").normal_map.is_none()
            && leaf("veins=1").normal_map.as_ref().unwrap().texels().iter().any(|texel| texel[0] < 100)
    );
}

#[test]
fn a_leaf_folds_up_curls_down_and_varies_in_colour() {
    let bounds = |values: &str| organ(&format!("it leaf length=1 segments=8 {values}")).variants[0][0].bounds;
    assert!(
        bounds("curl=0 fold=30").max.z > 0.1 && (bounds("curl=90").min.z + 2.0 / std::f32::consts::PI).abs() < 1e-3
    );
    let leaves = organ("it leaf fold=20 curl=60 stalk=0.3 variation=0.5");
    leaves.variants.iter().for_each(|shape| assert_wound_outward(&shape[0]));
    assert!(leaves.variants.is_sorted_by(|a, b| a[0].tints[0].0[0] < b[0].tints[0].0[0]));
}

#[test]
fn needles_fronds_and_flowers_hold_their_parts() {
    let triangles = |lines: &str| organ(lines).triangles() as u32;
    assert_eq!(triangles("it needles count=5"), 5);
    let frond = "leaf leaf segments=2\nonce frond pairs=3 leaflet<leaf\n";
    assert_eq!(triangles(&format!("{frond} it frond pairs=5 leaflet<once")), 16 + 11 * (16 + 7 * 2));

    let flower =
        organ("leaf leaf length=0.1 curl=0\nit flower petals=10 rings=2 cup=0 cup_change=0 radius=0.05 petal<leaf");
    let [cup, disc, petals] = &flower.variants[0][..] else { panic!("three pieces") };
    [cup, disc, petals].into_iter().for_each(assert_wound_outward);
    assert!(petals.triangles.len() == 20 * 4 && disc.material.color_map.is_some());
    assert!((0.26..0.33).contains(&petals.bounds.size().x) && petals.normals.iter().all(|normal| normal.y > 0.8));
}

#[test]
fn a_plant_is_an_organ_that_every_seed_shares() {
    let mut graph = bearing(&format!("{TREE} turn symmetry copies=2 plant<leaves\nit organ variants=2 plant<turn"));
    let first: Arc<Organ> = value(&graph, "it");
    assert!(first.variants.len() == 2 && first.variants[0] != first.variants[1] && first.variants[0].len() == 2);
    assert_eq!(value::<Arc<Organ>>(graph.set_seed(5).unwrap(), "it"), first);
    assert!(graph.model().unwrap().triangles() > 2 * Primitive::count(&first.variants[0]));
}

#[test]
fn a_cluster_shows_its_twig_at_true_size_on_a_card_that_hugs_it() {
    let frond = "leaf leaf length=0.1 width=0.3 curl=0 variation=0 color=#408020\nfrond frond pairs=5 fold=0 curl=0 leaflet<leaf\n";
    let source = &organ(&format!("{frond} it frond pairs=5 fold=0 curl=0 leaflet<leaf")).variants[0];
    let seen: f32 = source.iter().flat_map(corners).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum();
    let mut areas = Vec::new();
    for count in [4, 8] {
        let cards = organ(&format!("{frond} it cluster resolution=512 corners={count} depth_shade=0 organ<frond"));
        assert_eq!(cards.variants.len(), 4);
        for card in cards.variants.iter().map(|shape| &shape[0]) {
            let (covered, all_on_card) = cover(card);
            assert!(all_on_card && (covered / seen - 1.0).abs() < 0.12, "{covered} of {seen}");
            assert!(card.triangles.len() == count - 2 && distance_to(card, Vec3::ZERO) < 1e-4);
            assert_wound_outward(card);
        }
        let (card, material) = (&cards.variants[0][0], &cards.variants[0][0].material);
        areas.push(corners(card).map(|[a, b, c]| (b - a).cross(c - a).z).sum::<f32>());
        let texels = material.color_map.as_ref().unwrap().texels();
        assert!(texels.contains(&[0x40, 0x80, 0x20, 255]) && material.normal_map.is_some());
        assert!(texels.iter().all(|texel| texel[1] > 100), "colour is bled into the clear texels");
    }
    assert!(areas[1] < 0.95 * areas[0]);
}

#[test]
fn bent_normals_leave_the_crown_on_paired_faces_and_its_inside_is_darker() {
    let model = graph(TREE)
        .set("crown.depth", 6)
        .unwrap()
        .set("leaves.bend_normals", 0.8)
        .unwrap()
        .set("leaves.density", 120)
        .unwrap()
        .set("leaves.occlusion", 1)
        .unwrap()
        .model()
        .unwrap();
    let leaves = &model.meshes[0].primitives[1];
    assert_eq!(leaves.material.build, Build::PairedFaces);
    let heart = leaves.bounds.centre();
    let outward =
        leaves.positions.iter().zip(&leaves.normals).filter(|(at, normal)| (**at - heart).dot(**normal) > 0.0).count();
    assert!(outward * 10 > leaves.positions.len() * 9);
    let brightness = |wanted: fn(Vec3) -> bool| {
        let tints =
            leaves.positions.iter().zip(&leaves.tints).filter(|(at, _)| wanted((**at - heart) / leaves.bounds.size()));
        let (sum, count) = tints.fold((0.0, 0.0), |(sum, count), (_, tint)| (sum + tint.factors().y, count + 1.0));
        sum / count
    };
    assert!(brightness(|at| at.length() < 0.25) < 0.85 * brightness(|at| at.y > 0.42));
}

#[test]
fn geometry_has_teeth_and_a_cluster_keeps_veins_and_can_look_from_above() {
    let edge: Vec<f32> = organ("it leaf teeth=8 outline=[(0,1),(1,1)]").variants[0][0]
        .positions
        .iter()
        .map(|at| at.x)
        .filter(|&x| x > 0.0)
        .collect();
    assert_eq!(edge.windows(2).filter(|pair| pair[1] < 0.95 * pair[0]).count(), 7);

    let slopes = |veins: f32| {
        let cards =
            organ(&format!("leaf leaf veins={veins} curl=0\nit cluster resolution=256 variants=1 relief=1 organ<leaf"));
        cards.variants[0][0]
            .material
            .normal_map
            .as_ref()
            .unwrap()
            .texels()
            .iter()
            .filter(|texel| texel[0].abs_diff(128) > 8)
            .count()
    };
    assert!(slopes(0.0) == 0 && slopes(1.0) > 500);
    let seen = organ("leaf leaf\nflower flower petal<leaf\nit cluster view=top resolution=64 corners=8 organ<flower")
        .variants[0][0]
        .bounds
        .size();
    assert!((seen.y / seen.x - 1.0).abs() < 0.2);
}
