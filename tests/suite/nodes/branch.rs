use glam::Vec3;
use spinney_core::plant::Body;

use crate::support::graphs::{body, graph};
use crate::support::process::assert_mentions;
use crate::support::surface::{corners, distance_to, texel_densities};

const POLE: &str = "trunk trunk height=10 radius=0.3 gnarl=0 flare=0 taper=0\n";

fn limbs(values: &str) -> std::sync::Arc<Body> {
    body(&graph(&format!("{POLE} limbs branch scatter=0 curvature=0 plant<trunk {values}")), "limbs")
}

/// The turn in degrees, from 0 up to 360, from each level direction to the next.
fn turns(directions: impl Iterator<Item = Vec3>) -> Vec<f32> {
    let azimuths: Vec<f32> = directions.map(|way| libm::atan2f(-way.z, way.x).to_degrees()).collect();
    azimuths.windows(2).map(|pair| ((pair[1] - pair[0]).rem_euclid(360.0) * 10.0).round() / 10.0).collect()
}

#[test]
fn branches_and_leaves_stand_in_the_order_asked_for() {
    let orders: [(&str, &[f32]); 5] = [
        ("order=spiral", &[137.5]),
        ("order=alternate", &[180.0]),
        ("order=opposite", &[180.0, 270.0]),
        ("order=whorled together=3", &[120.0, 120.0, 180.0]),
        ("order=ranked together=4", &[90.0]),
    ];
    for (order, pattern) in orders {
        let branches = limbs(&format!("count=6 {order}"));
        let plain = "density=3 bare=0 face_light=(value:0) droop=(value:0)";
        let leaves = body(
            &graph(&format!("{POLE} leaf leaf variants=1\nleaves foliage {plain} {order} plant<trunk leaf<leaf")),
            "leaves",
        );
        let of_branches = turns(branches.stems[1..].iter().map(|stem| branches.points_of(stem)[0].heading));
        for found in [of_branches, turns(leaves.organs[0].anchors.iter().map(|anchor| anchor.rotation * Vec3::Y))] {
            assert!(
                found.len() >= 5 && found.iter().zip(pattern.iter().cycle()).all(|(a, b)| a == b),
                "{order}: {found:?}"
            );
        }
    }
}

#[test]
fn branches_are_counted_or_spaced_over_a_range_of_the_parent() {
    for (amount, count) in [("count=7", 7), ("amount=spacing spacing=0.5", 10), ("count=3 order=opposite", 6)] {
        let body = limbs(&format!("from=0.25 to=0.75 {amount}"));
        assert_eq!(body.stems.len(), 1 + count);
        assert!(body.stems[1..].iter().all(|stem| (2.5..7.5).contains(&body.points_of(stem)[0].position.y)));
    }
}

#[test]
fn length_angle_curvature_and_radius_are_as_given() {
    let body = limbs(
        "from=0 to=1 count=4 length=(value:0.5,along_parent:[(0,1),(1,0)]) angle=(value:80) curvature=30 radius=0.5",
    );
    for stem in &body.stems[1..] {
        let (base, tip) = (body.points_of(stem)[0], body.tip_of(stem));
        assert!(
            (tip.distance - 5.0 * (1.0 - stem.parent.unwrap().place)).abs() < 1e-3 && (base.radius - 0.15).abs() < 1e-5
        );
        let [leaving, ending] = [base.heading, tip.heading].map(|heading| heading.angle_between(Vec3::Y).to_degrees());
        assert!((leaving - 80.0).abs() < 0.1 && (ending - 50.0).abs() < 0.1);
    }
}

#[test]
fn a_collar_lies_on_its_parent_and_has_its_normals() {
    for angle in [35, 60, 90, 120] {
        let model = graph(&format!("{POLE} limbs branch count=1 angle=(value:{angle}) plant<trunk")).model().unwrap();
        let (wood, pole) = (&model.meshes[0].primitives[0], graph(POLE).model().unwrap());
        let pole = &pole.meshes[0].primitives[0];
        // In a narrow crotch the parent's normals oppose the child's surface, so ask the corner furthest up the child.
        for (triangle, [a, b, c]) in wood.triangles.iter().zip(corners(wood)) {
            let furthest = *triangle.iter().max().unwrap() as usize;
            assert!((b - a).cross(c - a).dot(wood.normals[furthest]) > 0.0, "{angle}: {a} {b} {c}");
        }
        let rim = pole.positions.len()..pole.positions.len() + 10;
        for (position, normal) in wood.positions[rim.clone()].iter().zip(&wood.normals[rim]) {
            let radial = position.with_y(0.0);
            assert!(radial.length() < 0.3 && distance_to(pole, *position) < 0.02, "{angle}: {position}");
            assert!(normal.dot(radial / radial.length()) > 0.999);
        }
    }
}

#[test]
fn sides_and_rings_follow_radius_and_curvature() {
    let cost = |values: &str| {
        let triangles = |lines: &str| graph(lines).model().unwrap().triangles();
        triangles(&format!("{POLE} limbs branch count=1 taper=0.3 segments=40 plant<trunk {values}")) - triangles(POLE)
    };
    let (twig, limb, curved) =
        (cost("radius=0.02 curvature=0"), cost("radius=0.8 curvature=0"), cost("radius=0.8 curvature=120"));
    assert!(twig <= 9 && limb > 4 * twig && curved > 4 * limb, "{twig} {limb} {curved}");
}

#[test]
fn texel_density_stays_within_two_times_from_trunk_to_twig() {
    let mut oak = spinney::Graph::open("oak").unwrap();
    let model = oak.set("leaf_density", 0).unwrap().model().unwrap();
    let bark = &model.meshes[0].primitives[0];
    let (mut total, mut even) = (0.0, 0.0);
    for ([a, b, c], density) in corners(bark).zip(texel_densities(bark)) {
        total += (b - a).cross(c - a).length();
        even += (b - a).cross(c - a).length() * f32::from((0.5..2.0).contains(&(density * bark.material.tile_size)));
    }
    assert!(even / total > 0.99, "{even} of {total}");
}

#[test]
fn roots_and_several_trunks_are_branches_near_the_foot() {
    let roots = limbs("count=5 from=0.03 to=0.1 angle=(value:115)");
    assert!(roots.stems[1..].iter().all(|root| roots.tip_of(root).position.y < 0.0));
    let clump = graph(
        "stool trunk height=0.05 radius=0.3\ntrunks branch count=3 measure=metres length=(value:8) angle=12 plant<stool",
    );
    let clump = body(&clump, "trunks");
    assert_eq!(clump.stems.iter().filter(|stem| clump.tip_of(stem).position.y > 7.0).count(), 3);
}

#[test]
fn too_many_branches_are_refused() {
    let error =
        graph(&format!("{POLE} a branch count=3000 plant<trunk\nb branch count=3000 plant<a")).model().unwrap_err();
    assert_mentions(&error.to_string(), &["node `b`", "20,000,000", "`count`"]);
}
