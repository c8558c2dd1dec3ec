use crate::support::graphs::{body, graph};
use crate::support::process::assert_mentions;
use crate::support::surface::{assert_wound_outward, corners, open_edges};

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
    for values in ["children=1", "children=2", "children=3 angle=70", "children=5 sides=5", "children=2.5 sides=31"] {
        let model = tree(&format!("depth=4 {values}")).model().unwrap();
        assert_eq!(open_edges(&model.meshes[0].primitives[0]), 0, "{values}");
    }
}

#[test]
fn forks_do_not_pinch_or_fold() {
    for values in ["children=2", "children=3", "children=2 angle=60 length=3"] {
        let graph = tree(&format!("depth=5 {values}"));
        assert_wound_outward(&graph.model().unwrap().meshes[0].primitives[0]);
        let body = body(&graph, "crown");
        for stem in &body.stems[1..] {
            let (points, parent) = (body.points_of(stem), body.tip_of(&body.stems[stem.continues().unwrap()]));
            assert!((points[0].radius - parent.radius).abs() < 1e-6);
            assert!(points.windows(2).all(|pair| pair[1].radius <= pair[0].radius + 1e-6), "a waist");
        }
    }
}

#[test]
fn bark_runs_along_stems_at_one_size_from_trunk_to_twig() {
    let model = tree("depth=6").model().unwrap();
    let bark = &model.meshes[0].primitives[0];
    let (mut total, mut even) = (0.0, 0.0);
    for (triangle, [a, b, c]) in bark.triangles.iter().zip(corners(bark)) {
        let [p, q, r] = triangle.map(|corner| bark.uvs[corner as usize]);
        let density = ((q - p).perp_dot(r - p).abs() / (b - a).cross(c - a).length()).sqrt();
        total += 1.0;
        even += f32::from((0.7..1.4).contains(&density));
    }
    assert!(even / total > 0.9, "{even} of {total}");
    let (seam_start, seam_end, above) = (bark.uvs[0], bark.uvs[14], bark.uvs[15]);
    assert!((seam_end.x - seam_start.x).fract() == 0.0 && seam_end.y == seam_start.y && above.y < seam_start.y);
}

#[test]
fn a_depth_past_the_limit_names_the_limit_the_amount_and_the_parameter() {
    let message = tree("depth=30 children=2").model().unwrap_err().to_string();
    assert_mentions(&message, &["node `crown`", "38,654,705,", "20,000,000", "`depth`"]);
}
