use glam::Vec3;
use spinney_core::plant::Point;

use crate::support::graphs::{body, graph};
use crate::support::surface::{assert_wound_outward, corners, open_edges};

fn walk(values: &str) -> Vec<Point> {
    body(&graph(&format!("walk random_walk steps=20000 step=0.02 sphere_centre=0,0,0 {values}")), "walk").points.clone()
}

/// The mean square of how far `direction` moves in a step.
fn mean_square_change(points: &[Point], direction: impl Fn(&Point) -> Vec3) -> f32 {
    points.windows(2).map(|pair| direction(&pair[0]).distance_squared(direction(&pair[1]))).sum::<f32>()
        / points.len() as f32
}

#[test]
fn steps_are_equal_and_follow_the_heading_with_the_side_across_it() {
    let points = walk("");
    assert_eq!(points.len(), 20_001);
    for pair in points.windows(2) {
        assert!((pair[1].position - pair[0].position).abs_diff_eq(pair[1].heading * 0.02, 1e-6));
        assert!(pair[1].side.dot(pair[1].heading).abs() < 1e-4 && pair[1].side.is_normalized());
    }
}

#[test]
fn wander_and_twist_scale_the_difference_of_two_uniform_draws() {
    // That difference has a variance of 1/6; two axes lie across the heading, and one across both vectors.
    let turning = mean_square_change(&walk("pull=0 wander=0.1"), |point| point.heading);
    assert!((turning / (0.01 * 2.0 / 6.0) - 1.0).abs() < 0.05, "{turning}");
    let twisting = mean_square_change(&walk("pull=0 wander=0 twist=0.1"), |point| point.side);
    assert!((twisting / (0.01 / 6.0) - 1.0).abs() < 0.05, "{twisting}");
}

#[test]
fn pull_acts_only_outside_the_sphere_and_never_clamps() {
    let furthest = |points: &[Point]| points.iter().map(|point| point.position.length()).fold(0.0, f32::max);
    let reach = furthest(&walk(""));
    assert!((0.52..0.8).contains(&reach), "{reach}");
    assert!(furthest(&walk("pull=0")) > 3.0);

    for pair in walk("wander=0 sphere_centre=0.2,0,0")[..2000].windows(2) {
        let inward = Vec3::X * 0.2 - pair[0].position;
        let pull = if inward.length() > 0.5 { 0.5 * inward / inward.length() } else { Vec3::ZERO };
        assert!(pair[1].heading.abs_diff_eq((pair[0].heading + pull).normalize_or_zero(), 1e-5));
    }
}

#[test]
fn a_longer_walk_begins_as_the_shorter_one() {
    assert_eq!(walk("steps=1500"), walk("steps=3000")[..1501]);
}

#[test]
fn a_ribbon_is_two_sided_and_lies_along_the_side_vector() {
    let graph = graph("walk random_walk form=ribbon width=0.01 steps=50");
    let (model, points) = (graph.model().unwrap(), &body(&graph, "walk").points);
    let ribbon = &model.meshes[0].primitives[0];
    assert!(ribbon.material.build == spinney::Build::Sheet);
    assert_eq!(corners(ribbon).count(), 100);
    assert_wound_outward(ribbon);
    for ((edge, uvs), point) in ribbon.positions.chunks(2).zip(ribbon.uvs.chunks(2)).zip(points) {
        assert!((edge[1] - edge[0]).abs_diff_eq(point.side * 0.01, 1e-6));
        assert_eq!([uvs[0].x, uvs[1].x, uvs[0].y], [0.0, 1.0, -point.distance]);
    }
}

#[test]
fn several_walks_differ_and_their_tubes_are_closed() {
    let graph = graph("walk random_walk walks=3 steps=40 start=1,2,3");
    let body = body(&graph, "walk");
    assert!(body.stems.iter().all(|stem| body.points_of(stem)[0].position == Vec3::new(1.0, 2.0, 3.0)));
    let tips: Vec<Vec3> = body.stems.iter().map(|stem| body.tip_of(stem).position).collect();
    assert!(tips.len() == 3 && tips[0] != tips[1] && tips[1] != tips[2]);
    assert_eq!(open_edges(&graph.model().unwrap().meshes[0].primitives[0]), 0);
}

#[test]
fn walks_start_on_other_stems_and_bear_stems_and_leaves_like_any_other() {
    for place in ["1", "(value:0.5,spread:0.4)"] {
        let graph = graph(&format!(
            "trunk trunk
            walk random_walk walks=4 steps=20 place={place} plant<trunk
            twigs recurse_branch depth=1 children=2 plant<walk
            leaf leaf
            leaves foliage plant<twigs leaf<leaf"
        ));
        let body = body(&graph, "leaves");
        assert_eq!(body.stems.len(), 1 + 4 + 8);
        assert!(body.organs.iter().any(|set| !set.anchors.is_empty()));
        for stem in &body.stems[1..] {
            let at = stem.parent.unwrap();
            assert_eq!(
                body.points_of(stem)[0].position,
                body.point_at(&body.stems[at.stem as usize], at.place).position
            );
        }
    }
}

#[test]
fn fields_see_where_the_walk_has_got_to_and_the_stem_that_it_starts_on() {
    let lines =
        "height attribute\nhigh math operation=greater a<height b=1\nwalk random_walk steps=200 pull=0 wander<high";
    let points = body(&graph(lines), "walk").points.clone();
    assert!(points[..25].iter().all(|point| point.heading == Vec3::Y) && points[30].heading != Vec3::Y);
    let body = body(
        &graph("trunk trunk radius=0.2 taper=0.5\nr attribute read=radius\nwalk random_walk radius<r plant<trunk"),
        "walk",
    );
    assert_eq!(body.tip_of(&body.stems[1]).radius, 0.1);
}
