//! Tropism, gnarl, prune, thicken, cross-sections, tint and resize.

use glam::{Vec3, Vec3Swizzles};
use spinney_core::plant::{Body, Point, Stem};

use crate::support::graphs::{body, graph};
use crate::support::process::Folder;
use crate::support::surface::{assert_wound_outward, corners, distance_to, holds, open_edges};

/// Two orders of branches, with leaves on the second.
const BUSH: &str = "
    trunk trunk height=5 taper=0.8
    limbs branch count=9 angle=(value:80) plant<trunk
    twigs branch count=4 plant<limbs
    leaf leaf variants=1
    leaves foliage density=6 plant<twigs leaf<leaf
";

fn after(line: &str) -> std::sync::Arc<Body> {
    body(&graph(&format!("{BUSH} last {line} plant<leaves")), "last")
}

fn of_order(body: &Body, order: u32) -> impl Iterator<Item = &Stem> {
    body.stems.iter().filter(move |stem| stem.order == order)
}

fn mean_tip(body: &Body, order: u32, measure: impl Fn(&Point) -> f32) -> f32 {
    of_order(body, order).map(|stem| measure(body.tip_of(stem))).sum::<f32>() / of_order(body, order).count() as f32
}

#[test]
fn after_any_bend_or_cut_stems_and_leaves_are_still_attached() {
    let changes = [
        "tropism stems=all sag=90 light=150 wind=40",
        "gnarl stems=all amount=50 kink=20",
        "prune stems=all radius=1.5 top=5",
        "thicken",
    ];
    for change in changes {
        let graph = graph(&format!("{BUSH} last {change} plant<leaves"));
        let body = body(&graph, "last");
        for stem in &body.stems[1..] {
            let at = stem.parent.unwrap();
            let seat = body.point_at(&body.stems[at.stem as usize], at.place);
            assert!(body.points_of(stem)[0].position.distance(seat.position) < 1e-4, "{change}");
        }
        let model = graph.model().unwrap();
        let [wood, leaves] = &model.meshes[0].primitives[..] else { panic!("wood and leaves") };
        for &base in leaves.positions.iter().step_by(body.organs[0].shape[0].positions.len()) {
            assert!(distance_to(wood, base) < 1e-3 || holds(wood, base), "{change}: a leaf floats at {base}");
        }
    }
}

#[test]
fn bending_keeps_every_length() {
    let (before, bent) = (body(&graph(BUSH), "leaves"), after("tropism stems=all sag=200 wind=50"));
    for (was, is) in before.stems.iter().zip(&bent.stems) {
        for (was, is) in before.points_of(was).windows(2).zip(bent.points_of(is).windows(2)) {
            assert!((was[0].position.distance(was[1].position) - is[0].position.distance(is[1].position)).abs() < 1e-4);
        }
    }
}

#[test]
fn stems_sag_turn_up_and_follow_the_wind() {
    let bent = |values: &str| after(&format!("tropism stems=with_parents sag=0 light=0 {values}"));
    let (still, sagging, seeking) = (bent(""), bent("sag=60"), bent("light=60"));
    assert!(mean_tip(&sagging, 1, |tip| tip.position.y) < mean_tip(&still, 1, |tip| tip.position.y) - 0.5);
    assert!(mean_tip(&seeking, 1, |tip| tip.heading.y) > mean_tip(&still, 1, |tip| tip.heading.y) + 0.3);
    assert!(
        mean_tip(&bent("wind=60 wind_direction=90"), 1, |tip| tip.position.z)
            < mean_tip(&still, 1, |tip| tip.position.z) - 0.3
    );
    assert!(mean_tip(&bent("sag=1500"), 1, |tip| tip.heading.y) < -0.95, "they hang");
}

#[test]
fn gnarl_makes_a_stem_crooked_but_keeps_its_direction() {
    let body =
        body(&graph("trunk trunk height=20 gnarl=0 segments=200\nbent gnarl amount=25 size=0.5 plant<trunk"), "bent");
    assert!(body.points.iter().any(|point| point.heading.y < 0.95));
    assert!(body.tip_of(&body.stems[0]).position.normalize_or_zero().y > 0.97);
}

#[test]
fn pruning_leaves_nothing_outside_its_shape() {
    let folder = Folder::new();
    // A pyramid with no floor.
    let pyramid = folder
        .write("hedge.obj", "v 0 6 0\nv 3 0 3\nv 3 0 -3\nv -3 0 -3\nv -3 0 3\nf 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n");
    type Outside = fn(Vec3) -> f32;
    let shapes: [(&str, Outside); 4] = [
        ("by=envelope envelope=[(0,1),(1,0.5)] radius=2 top=6", |at| at.xz().length() - (2.0 - at.y / 6.0)),
        ("by=box size=2,4,3", |at| (at.x.abs() - 1.0).max(at.z.abs() - 1.5).max(at.y - 4.0)),
        ("by=mesh mesh<hedge", |at| at.xz().abs().max_element() - (3.0 - at.y / 2.0)),
        ("by=ground bottom=0", |at| -at.y),
    ];
    for (shape, outside) in shapes {
        let sag = if shape.contains("ground") { 600 } else { 0 };
        let weep = format!("weep tropism stems=with_parents sag={sag} plant<leaves");
        let graph = graph(&format!(
            "{BUSH} hedge mesh file={}\n{weep}\ncut prune stems=all {shape} plant<weep",
            pyramid.display()
        ));
        let furthest =
            |id: &str| body(&graph, id).points.iter().map(|point| outside(point.position)).fold(f32::MIN, f32::max);
        assert!(
            furthest("weep") > 0.2 && (-0.05..0.05).contains(&furthest("cut")),
            "{shape}: {} {}",
            furthest("weep"),
            furthest("cut")
        );
    }
}

#[test]
fn shade_sheds_inner_twigs_and_chance_a_share() {
    let whole = body(&graph(BUSH), "leaves");
    let shed = after("prune by=shade leafiness=3 least_light=(value:0.6)");
    assert!((5..36).contains(&of_order(&shed, 2).count()));
    let exposure = |tip: &Point| tip.position.y + tip.position.xz().length();
    assert!(mean_tip(&shed, 2, exposure) > mean_tip(&whole, 2, exposure));

    let thinned = body(
        &graph("trunk trunk\nlimbs branch count=1000 plant<trunk\ncut prune by=chance chance=0.3 plant<limbs"),
        "cut",
    );
    assert!((660..740).contains(&thinned.stems.len()));
}

#[test]
fn thickness_follows_the_pipe_model() {
    for exponent in [2.0, 2.5] {
        let lines = format!(
            "trunk trunk radius=0.4\ncrown recurse_branch depth=3 plant<trunk\npipes thicken exponent={exponent} least_radius=0.0001 plant<crown"
        );
        let body = body(&graph(&lines), "pipes");
        let pipes = |radius: f32| libm::powf(radius, exponent);
        assert_eq!(body.points[0].radius, 0.4);
        for (index, stem) in body.stems.iter().enumerate().filter(|(_, stem)| stem.order < 3) {
            let children = body.stems.iter().filter(|child| child.continues() == Some(index));
            let sum: f32 = children.map(|child| pipes(body.points_of(child)[0].radius)).sum();
            assert!((sum / pipes(body.tip_of(stem).radius) - 1.0).abs() < 1e-3);
        }
    }
    let body = after("thicken");
    for stem in &body.stems[1..] {
        let at = stem.parent.unwrap();
        assert!(body.points_of(stem)[0].radius < body.point_at(&body.stems[at.stem as usize], at.place).radius);
        assert!(body.points_of(stem).is_sorted_by(|a, b| a.radius >= b.radius));
    }
}

#[test]
fn a_branch_near_the_tip_leaves_no_stump() {
    let lines = "trunk trunk segments=4\nlimb branch count=1 from=0.9 to=0.9 plant<trunk\npipes thicken plant<limb";
    let body = body(&graph(lines), "pipes");
    let [trunk, limb] = &body.stems[..] else { panic!("two stems") };
    assert_eq!(body.tip_of(trunk).radius, 0.004);
    assert!(body.point_at(trunk, 0.9).radius > body.points_of(limb)[0].radius);
}

#[test]
fn every_end_and_section_is_closed_with_no_flat_triangle() {
    for values in ["end=pointed", "end=domed", "end=broken", "end=domed ribs=9", "lobes=7 lobe_depth=0.5 detail=2"] {
        for taper in [0.2, 1.0] {
            let model = graph(&format!("trunk trunk taper={taper}\nsection cross_section {values} plant<trunk"))
                .model()
                .unwrap();
            let wood = &model.meshes[0].primitives[0];
            assert_eq!(open_edges(wood), 0, "{values}");
            assert!(corners(wood).all(|[a, b, c]| (b - a).cross(c - a).length() > 0.0));
            assert_wound_outward(wood);
        }
    }
}

#[test]
fn a_foot_flares_into_lobes_and_ribs_run_to_the_top() {
    let radii = |values: &str, heights: std::ops::Range<f32>| {
        let lines = format!(
            "trunk trunk height=6 radius=0.3 taper=0 gnarl=0 flare=0.5\nsection cross_section {values} plant<trunk"
        );
        let model = graph(&lines).model().unwrap();
        let ring = model.meshes[0].primitives[0]
            .positions
            .iter()
            .filter(|at| heights.contains(&at.y))
            .map(|at| at.xz().length())
            .filter(|&radius| radius > 0.0);
        ring.fold([f32::MAX, 0.0], |[least, most], radius| [radius.min(least), radius.max(most)])
    };
    let near = |found: [f32; 2], wanted: [f32; 2]| {
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.04), "{found:?}")
    };
    near(radii("lobes=0", 0.0..0.01), [0.45, 0.45]);
    near(radii("lobes=5 lobe_depth=0.3", 0.0..0.01), [0.33, 0.57]);
    near(radii("lobes=5 lobe_depth=0.3", 5.9..6.01), [0.3, 0.3]);
    near(radii("ribs=12 rib_depth=0.3", 5.9..6.01), [0.21, 0.3]);
}

#[test]
fn a_faceted_material_shades_each_triangle_flat() {
    let model = graph("flat material faceted=true\ntrunk trunk sides=5 material<flat").model().unwrap();
    let wood = &model.meshes[0].primitives[0];
    for (triangle, [a, b, c]) in wood.triangles.iter().zip(corners(wood)) {
        assert!(
            triangle.iter().all(
                |&corner| wood.normals[corner as usize].abs_diff_eq((b - a).cross(c - a).normalize_or_zero(), 1e-5)
            )
        );
    }
}

#[test]
fn tint_reaches_the_vertices() {
    let model = graph("trunk trunk\ndark tint color=#000000 amount=(value:1,along_stem:[(0,1),(0.5,0)]) plant<trunk")
        .model()
        .unwrap();
    let wood = &model.meshes[0].primitives[0];
    for (position, tint) in wood.positions.iter().zip(&wood.tints) {
        assert!((position.y > 0.01 || tint.0 == [0, 0, 0, 255]) && (position.y < 1.1 || tint.0 == [255; 4]));
    }
}

#[test]
fn resize_gives_the_height_and_keeps_the_ids() {
    let (before, resized) = (body(&graph(BUSH), "leaves"), after("resize height=17"));
    assert!((resized.points.iter().map(|point| point.position.y).fold(0.0, f32::max) - 17.0).abs() < 1e-3);
    assert!(before.stems.iter().zip(&resized.stems).all(|(a, b)| a.id == b.id));
}

#[test]
fn pruning_a_forked_tree_spares_the_limbs_that_carry_its_crown() {
    for values in [
        "by=shade leafiness=2 least_light=0.5",
        "by=chance chance=0.4",
        "bottom=4 radius=9 top=12 envelope=[(0,1),(1,1)]",
    ] {
        let graph =
            graph(&format!("trunk trunk\ncrown recurse_branch depth=6 plant<trunk\ncut prune {values} plant<crown"));
        let [whole, cut] = ["crown", "cut"].map(|id| body(&graph, id).stems.len());
        assert!(cut > whole / 3 && cut < whole, "{values}: {cut} of {whole}");
    }
}

#[test]
fn a_cut_thins_what_stands_on_it_and_a_broken_end_stays_blunt() {
    let cut = after("prune stems=all by=box size=20,3.5,20");
    for stem in &cut.stems[1..] {
        let at = stem.parent.unwrap();
        assert!(cut.points_of(stem)[0].radius < cut.point_at(&cut.stems[at.stem as usize], at.place).radius);
    }
    let snag =
        body(&graph("trunk trunk height=9\ncut prune by=box end=broken plant<trunk\npipes thicken plant<cut"), "pipes");
    assert!(snag.tip_of(&snag.stems[0]).radius > 0.6 * snag.points[0].radius);
}

#[test]
fn twigs_do_not_inherit_ribs_and_lobes_count_against_the_limit() {
    let twigs = |ribs: u32| {
        let triangles = |count: u32| {
            graph(&format!(
                "trunk trunk\ns cross_section ribs={ribs} plant<trunk\nb branch count={count} radius=0.05 plant<s"
            ))
            .model()
            .unwrap()
            .triangles()
        };
        triangles(20) - triangles(0)
    };
    assert_eq!(twigs(12), twigs(0));
    let lobed = graph("walk random_walk walks=20000 steps=4\ns cross_section lobes=60 plant<walk").model().unwrap_err();
    assert!(lobed.to_string().contains("`lobes`"), "{lobed}");
}

#[test]
fn an_organ_on_a_domed_tip_stands_on_top_of_it() {
    let lines = "trunk trunk gnarl=0\ns cross_section end=domed plant<trunk\nleaf leaf\nf foliage amount=tips angle=(value:0) droop=(value:0) face_light=(value:0) plant<s leaf<leaf";
    let model = graph(lines).model().unwrap();
    assert!((model.meshes[0].primitives[1].bounds.min.y - model.meshes[0].primitives[0].bounds.max.y).abs() < 1e-3);
}
