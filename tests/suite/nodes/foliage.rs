use glam::Vec3;

use crate::support::graphs::{TREE, body, graph};
use crate::support::process::assert_mentions;
use crate::support::surface::{assert_wound_outward, corners};

#[test]
fn leaves_reach_every_tip_and_keep_to_the_outer_levels() {
    let body = body(&graph(TREE), "leaves");
    let anchors = &body.organs[0].anchors;
    for (index, stem) in body.stems.iter().enumerate() {
        let mut own = anchors.iter().filter(|anchor| anchor.stem as usize == index);
        match stem.order {
            3 => assert!(own.any(|anchor| anchor.place == 1.0)),
            2 => assert!(own.count() > 0),
            _ => assert_eq!(own.count(), 0),
        }
    }
}

#[test]
fn density_counts_leaves_by_the_metre_and_phyllotaxis_turns_them() {
    let graph = graph(
        "trunk trunk height=4\nleaf leaf\nleaves foliage plant<trunk leaf<leaf density=10 bare=0.5 face_up=(value:0) droop=(value:0)",
    );
    let anchors = body(&graph, "leaves").organs[0].anchors.clone();
    assert_eq!(anchors.len(), 20);
    for pair in anchors.windows(2) {
        let [a, b] = [pair[0], pair[1]].map(|anchor| (anchor.rotation * Vec3::Y).with_y(0.0));
        assert!((a.angle_between(b).to_degrees() - 137.5).abs() < 0.1 && pair[1].place > 0.5);
    }
}

#[test]
fn every_leaf_starts_in_the_wood_and_at_its_surface_on_a_thick_stem() {
    let graph = graph(
        "trunk trunk gnarl=0 sides=5\nleaf leaf\nleaves foliage plant<trunk leaf<leaf angle=(value:90) droop=(value:0)",
    );
    let model = graph.model().unwrap();
    let [wood, leaves] = &model.meshes[0].primitives[..] else { panic!("wood and leaves") };
    assert_wound_outward(leaves);
    for base in leaves.positions.iter().step_by(6).skip(1) {
        let walls = corners(wood).filter(|face| face.iter().any(|c| c.y < base.y) && face.iter().any(|c| c.y > base.y));
        let outside =
            walls.map(|[a, b, c]| (*base - a).dot((b - a).cross(c - a).normalize_or_zero())).fold(f32::MIN, f32::max);
        assert!((-0.06..0.001).contains(&outside), "{outside}");
    }
}

#[test]
fn a_leaf_has_its_stated_size_at_any_detail() {
    for shape in ["detail=1", "detail=2", "detail=7", "outline=card"] {
        let graph = graph(&format!(
            "trunk trunk\nleaf leaf length=0.2 width=0.5 fold=0 {shape}\nleaves foliage plant<trunk leaf<leaf"
        ));
        let size = spinney::Bounds::around(body(&graph, "leaves").organs[0].organ.positions.iter().copied()).size();
        assert!(size.abs_diff_eq(Vec3::new(0.1, 0.2, 0.0), 1e-6), "{shape}: {size}");
    }
}

#[test]
fn fifty_million_leaves_are_refused() {
    let message = graph(TREE).set("leaves.density", 1e6).unwrap().set("crown.depth", 4).unwrap().model().unwrap_err();
    assert_mentions(&message.to_string(), &["node `leaves`", "20,000,000", "`density`"]);
}
