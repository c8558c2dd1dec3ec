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
fn density_counts_leaves_by_the_metre_past_the_bare_part() {
    let graph = graph(
        "trunk trunk height=4\nleaf leaf variants=1\nleaves foliage plant<trunk leaf<leaf density=10 bare=0.5 face_light=(value:0) droop=(value:0)",
    );
    let anchors = body(&graph, "leaves").organs[0].anchors.clone();
    assert_eq!(anchors.len(), 20);
    assert!(anchors.iter().all(|anchor| anchor.place > 0.5));
}

#[test]
fn every_leaf_starts_in_the_wood_and_at_its_surface_on_a_thick_stem() {
    let graph = graph(
        "trunk trunk gnarl=0 sides=5\nleaf leaf variants=1\nleaves foliage plant<trunk leaf<leaf angle=(value:90) droop=(value:0)",
    );
    let model = graph.model().unwrap();
    let [wood, leaves] = &model.meshes[0].primitives[..] else { panic!("wood and leaves") };
    assert_wound_outward(leaves);
    for base in leaves.positions.iter().step_by(6).skip(1) {
        let walls = corners(wood).filter(|face| face.iter().any(|c| c.y < base.y) && face.iter().any(|c| c.y > base.y));
        let outside =
            walls.map(|[a, b, c]| (*base - a).dot((b - a).cross(c - a).normalize_or_zero())).fold(f32::MIN, f32::max);
        assert!((-0.09..0.001).contains(&outside), "{outside}");
    }
}

#[test]
fn a_total_is_kept_tips_get_one_each_and_a_field_says_where() {
    let placed = |values: &str| {
        let lines = format!(
            "{TREE} height attribute\nhigh math operation=greater a<height b=4.5\nmore foliage plant<crown leaf<leaf {values}"
        );
        let body = body(&graph(&lines), "more");
        let heights = body.organs[0]
            .anchors
            .iter()
            .map(|anchor| body.point_at(&body.stems[anchor.stem as usize], anchor.place).position.y);
        (heights.collect::<Vec<f32>>(), body.stems.iter().filter(|stem| stem.order == 3).count())
    };
    assert!((1980..2020).contains(&placed("amount=total total=2000").0.len()));
    let ((on_tips, tips), (high, _)) = (placed("amount=tips"), placed("chance<high"));
    assert!(on_tips.len() == tips && !high.is_empty() && high.iter().all(|&height| height > 4.5));
}

#[test]
fn fifty_million_leaves_are_refused() {
    let message = graph(TREE).set("leaves.density", 1e6).unwrap().set("crown.depth", 4).unwrap().model().unwrap_err();
    assert_mentions(&message.to_string(), &["node `leaves`", "20,000,000", "`density`"]);
}

#[test]
fn a_total_covers_all_copies_and_a_node_that_grew_nothing_leaves_stems_to_bear_it() {
    let lines = "trunk trunk\nnone branch count=0 plant<trunk\nturn symmetry copies=5 plant<none\nleaf leaf\nleaves foliage amount=total total=1000 plant<turn leaf<leaf";
    let model = graph(lines).model().unwrap();
    assert_eq!((model.instances(), model.meshes[0].primitives[1].triangles.len()), (5, 200 * 4));
}
