//! Symmetry, transform and merge.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use spinney_core::Plant;

use crate::support::graphs::{TREE, assert_same_points, body, graph, placed_vertices, plant};
use crate::support::process::assert_mentions;
use crate::support::surface::{assert_wound_outward, open_edges};

fn vertices(lines: &str) -> Vec<Vec3> {
    placed_vertices(&graph(lines).model().unwrap())
}

fn ids(plant: &Plant) -> Vec<u64> {
    let parts = plant.parts().iter();
    parts
        .flat_map(|part| {
            part.instances.iter().flat_map(|at| part.body.stems.iter().map(|stem| stem.id.0.wrapping_add(at.tag)))
        })
        .collect()
}

#[test]
fn turned_copies_are_even_and_stored_once() {
    let turned = graph(&format!("{TREE} turn symmetry copies=3 axis=0,0,2 centre=1,0,0 plant<leaves")).model().unwrap();
    assert_eq!((turned.instances(), turned.stored_triangles()), (3, graph(TREE).model().unwrap().triangles()));
    let one = vertices(TREE);
    let turn = |degrees: f32| {
        one.iter().map(move |&point| Quat::from_rotation_z(degrees.to_radians()) * (point - Vec3::X) + Vec3::X)
    };
    assert_same_points(&placed_vertices(&turned), &[0.0, 120.0, 240.0].into_iter().flat_map(turn).collect::<Vec<_>>());
}

#[test]
fn a_mirror_image_is_stored_again_and_wound_outward() {
    let model = graph(&format!("{TREE} mirror symmetry mode=mirror centre=5,0,0 plant<leaves")).model().unwrap();
    assert_eq!(model.instances(), 1);
    model.meshes[0].primitives.iter().for_each(assert_wound_outward);
    assert_eq!(open_edges(&model.meshes[0].primitives[0]), 0);
    let all = placed_vertices(&model);
    assert_same_points(&all, &all.iter().map(|point| point.with_x(10.0 - point.x)).collect::<Vec<_>>());
}

#[test]
fn what_grows_after_a_mirror_is_mirrored_too() {
    let all = vertices(
        "trunk trunk lean=30
        mirror symmetry mode=mirror plant<trunk
        crown recurse_branch depth=2 plant<mirror
        walk random_walk steps=9 plant<crown
        leaf leaf
        leaves foliage plant<walk leaf<leaf",
    );
    assert_same_points(&all, &all.iter().map(|point| point.with_x(-point.x)).collect::<Vec<_>>());
}

#[test]
fn copies_become_real_only_when_a_later_node_would_treat_them_differently() {
    let instances = |axis: &str, values: &str| {
        let lines = format!(
            "trunk trunk lean=40
            turn symmetry copies=4 axis={axis} plant<trunk
            noise noise min=20 max=60
            height attribute
            crown recurse_branch depth=2 plant<turn {values}"
        );
        graph(&lines).model().unwrap().instances()
    };
    assert_eq!([instances("0,1,0", ""), instances("0,1,0", "angle<height"), instances("1,0,0", "lift=0")], [4; 3]);
    assert_eq!(
        [instances("0,1,0", "angle<noise"), instances("1,0,0", ""), instances("1,0,0", "lift=0 angle<height")],
        [1; 3]
    );
}

#[test]
fn real_copies_have_the_shape_and_ids_of_the_instances() {
    // Noise with no range still reads positions, so it makes the copies real and changes nothing.
    let lines = |values: &str| {
        format!(
            "trunk trunk lean=40
            turn symmetry copies=3 centre=-1,0,0 plant<trunk
            flat noise min=0.1 max=0.1
            crown recurse_branch depth=2 plant<turn {values}
            leaf leaf
            leaves foliage plant<crown leaf<leaf"
        )
    };
    let (kept, real) = (graph(&lines("")), graph(&lines("taper<flat")));
    assert_eq!([&kept, &real].map(|graph| graph.model().unwrap().instances()), [3, 1]);
    assert_same_points(&vertices(&lines("")), &vertices(&lines("taper<flat")));
    assert_eq!(BTreeSet::from_iter(ids(&plant(&kept, "leaves"))), BTreeSet::from_iter(ids(&plant(&real, "leaves"))));
}

#[test]
fn a_transform_is_baked_in_and_keeps_instances() {
    // Under so large a tile, scaling adds no seams to the bark.
    let tree = TREE.replace("trunk trunk", "bark material tile_size=99\ntrunk trunk material<bark");
    let lines = format!("{tree} turn symmetry copies=3 centre=2,0,0 plant<leaves\n");
    let moved =
        graph(&format!("{lines} move transform scale=2 rotation=0,0,90 offset=1,2,3 plant<turn")).model().unwrap();
    assert_eq!((moved.instances(), moved.meshes[0].placements[0]), (3, spinney::Placement::IDENTITY));
    let expected: Vec<Vec3> = vertices(&lines)
        .iter()
        .map(|point| Vec3::new(1.0 - 2.0 * point.y, 2.0 + 2.0 * point.x, 3.0 + 2.0 * point.z))
        .collect();
    assert_same_points(&placed_vertices(&moved), &expected);
}

#[test]
fn merge_keeps_a_shared_trunk_once_and_its_leaves_once() {
    let graph = graph(&format!(
        "{TREE} roots random_walk walks=3 steps=5 place=0.1 plant<trunk
        more foliage plant<leaves leaf<leaf
        all merge plants<roots plants<leaves plants<more"
    ));
    let (all, more) = (body(&graph, "all"), body(&graph, "more"));
    assert_eq!(all.stems.len(), more.stems.len() + 3);
    let leaves = |body: &spinney_core::plant::Body| body.organs.iter().map(|set| set.anchors.len()).sum::<usize>();
    assert_eq!(leaves(&all), leaves(&more));
}

#[test]
fn a_plant_merged_with_its_moved_copy_is_two_plants() {
    let graph =
        graph(&format!("{TREE} copy transform offset=9,0,0 plant<leaves\nboth merge plants<leaves plants<copy"));
    let (one, both) = (body(&graph, "leaves"), body(&graph, "both"));
    assert_eq!(BTreeSet::from_iter(ids(&plant(&graph, "both"))).len(), 2 * one.stems.len());
    assert_eq!(both.stems[one.stems.len()].key, one.stems[0].key);
    assert_eq!(graph.model().unwrap().meshes[0].primitives.len(), 2, "one for bark and one for leaves");
}

#[test]
fn merging_instances_with_their_original_doubles_nothing() {
    for (other, stems, instances) in [("trunk", 4, 4), ("crown", 4 + 2, 1)] {
        let graph = graph(&format!(
            "trunk trunk lean=40
            crown recurse_branch depth=1 children=2 plant<trunk
            turn symmetry copies=4 plant<trunk
            all merge plants<turn plants<{other}"
        ));
        assert_eq!((ids(&plant(&graph, "all")).len(), graph.model().unwrap().instances()), (stems, instances));
    }
}

#[test]
fn too_many_instances_or_real_copies_are_refused() {
    let nested = graph("trunk trunk\na symmetry copies=5000 plant<trunk\nb symmetry copies=5000 plant<a");
    assert_mentions(
        &nested.model().unwrap_err().to_string(),
        &["node `b`", "25,000,000 instances", "10,000,000", "`copies`"],
    );
    let copies: String = (0..40).map(|copy| format!("n{copy} transform plant<walk\n")).collect();
    let wires: String = (0..40).map(|copy| format!(" plants<n{copy}")).collect();
    let wide = graph(&format!("walk random_walk steps=30000 sides=128\n{copies} all merge{wires}"));
    assert_mentions(&wide.model().unwrap_err().to_string(), &["node `all`", "23,040,768"]);
    let real = graph("trunk trunk\na symmetry copies=90000 plant<trunk\nn noise\nb recurse_branch taper<n plant<a");
    assert_mentions(&real.model().unwrap_err().to_string(), &["node `b`", "20,000,000", "`copies`"]);
}
