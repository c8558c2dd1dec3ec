use crate::support::graphs::{body, graph};
use crate::support::process::assert_mentions;
use crate::support::surface::{assert_wound_outward, open_edges};

fn tree(values: &str) -> spinney::Graph {
    graph(&format!("trunk trunk\ncrown recurse_branch plant<trunk {values}"))
}

#[test]
fn each_tip_forks_into_the_given_children_to_the_given_depth() {
    for (children, depth, stems) in [(1, 30, 31), (2, 5, 63), (3, 3, 40), (5, 2, 31), (4, 0, 1), (0, 3, 1)] {
        assert_eq!(body(&tree(&format!("children={children} depth={depth}")), "crown").stems.len(), stems);
    }
}

#[test]
fn length_radius_and_angle_change_by_level() {
    let plain = "depth=3 children=2 leader=0 gnarl=0 lift=0 taper=0 radius_ratio=0.5 angle_change=10";
    let even = "length=(value:3) length_ratio=(value:0.5) angle=(value:20)";
    let body = body(&tree(&format!("{plain} {even}")), "crown");
    let trunk_radius = body.tip_of(&body.stems[0]).radius;
    for stem in &body.stems[1..] {
        let (base, tip, halvings) = (body.points_of(stem)[0], body.tip_of(stem), (1 << stem.order) as f32);
        assert!((tip.distance - 6.0 / halvings).abs() < 1e-4);
        assert!((tip.radius - trunk_radius / halvings).abs() < 1e-5);
        assert!((base.heading.angle_between(tip.heading).to_degrees() - 10.0 * (stem.order + 1) as f32).abs() < 0.1);
    }
}

#[test]
fn forks_have_no_gap_and_tips_are_closed() {
    for values in
        ["children=1", "children=2", "children=3 angle=70", "children=5 radius_ratio=0.3", "children=2.5 taper=0.6"]
    {
        let model = tree(&format!("depth=4 {values}")).model().unwrap();
        assert_eq!(open_edges(&model.meshes[0].primitives[0]), 0, "{values}");
    }
}

#[test]
fn a_fork_has_no_gap_whatever_the_outline_of_its_trunk() {
    for (height, values) in [(5, "lobes=5"), (1, "lobes=7 lobe_depth=0.5"), (3, "ribs=9"), (3, "detail=2")] {
        let trunk = format!("trunk trunk height={height}\nfoot cross_section {values} plant<trunk");
        for crown in ["recurse_branch depth=2", "grow_wave years=2 branching=0"] {
            let model = graph(&format!("{trunk}\ncrown {crown} plant<foot")).model().unwrap();
            assert_eq!(open_edges(&model.meshes[0].primitives[0]), 0, "{values} {crown}");
        }
    }
}

#[test]
fn forks_do_not_pinch_or_fold() {
    for values in ["children=2", "children=3", "children=2 angle=60 length=3"] {
        let graph = tree(&format!("depth=5 {values}"));
        assert_wound_outward(&graph.model().unwrap().meshes[0].primitives[0]);
    }
}

#[test]
fn a_single_child_narrows_from_its_parent_with_no_waist() {
    let mut pole = tree("depth=3 children=1 angle=(value:0) angle_change=0 gnarl=0 leader=0");
    let model = pole.set("trunk.gnarl", 0).unwrap().model().unwrap();
    let mut outline: Vec<_> =
        model.meshes[0].primitives[0].positions.iter().map(|at| (at.y, at.with_y(0.0).length())).collect();
    outline.sort_by(|a, b| a.0.total_cmp(&b.0));
    for pair in outline.windows(2).filter(|pair| pair[0].0 > 1.0 && pair[1].1 > 0.01) {
        assert!((-1e-4..=0.25 * (pair[1].0 - pair[0].0) + 1e-4).contains(&(pair[0].1 - pair[1].1)), "{pair:?}");
    }
}

#[test]
fn a_trunk_that_tapers_to_nothing_makes_its_crown_no_dearer() {
    let triangles = |taper: f64| tree("").set("trunk.taper", taper).unwrap().model().unwrap().triangles();
    assert!(triangles(1.0) <= triangles(0.1));
}

#[test]
fn a_depth_past_the_limit_names_the_limit_the_amount_and_the_parameter() {
    let message = tree("depth=30 children=2").model().unwrap_err().to_string();
    assert_mentions(&message, &["node `crown`", "38,654,70", "20,000,000", "`depth`"]);
}
