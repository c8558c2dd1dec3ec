//! The growth simulation, and the solids and props that stand in its way.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use spinney_core::Bounds;
use spinney_core::plant::{Body, Stem};

use crate::support::graphs::{body, graph};
use crate::support::surface::{assert_sound, assert_wound_outward, holds, open_edges};

fn tree(values: &str, seed: u64) -> Arc<Body> {
    body(graph(&format!("tree grow_wave {values}")).set_seed(seed).unwrap(), "tree")
}

/// The tips of leafy stems.
fn tips(body: &Body) -> Vec<Vec3> {
    body.stems.iter().filter(|stem| stem.newest).map(|stem| body.tip_of(stem).position).collect()
}

fn mean(places: &[Vec3]) -> Vec3 {
    places.iter().sum::<Vec3>() / places.len() as f32
}

#[test]
fn waves_come_in_order_and_every_branch_stands_on_its_parent() {
    let body = tree("trees=2", 1);
    assert!(body.stems.is_sorted_by_key(|stem| stem.order) && body.stems.last().unwrap().order > 4);
    for (stem, at) in body.stems.iter().filter_map(|stem| Some((stem, stem.parent?))) {
        let (parent, base) = (&body.stems[at.stem as usize], body.points_of(stem)[0]);
        let seat = body.point_at(parent, at.place);
        assert!(stem.order - parent.order <= 1 && base.position.distance(seat.position) < 1e-3);
        assert!(base.radius <= seat.radius * 1.001);
    }
    let ids: std::collections::HashSet<_> = body.stems.iter().map(|stem| stem.id).collect();
    assert_eq!(ids.len(), body.stems.len());
}

#[test]
fn the_young_tree_is_the_ancestor_of_the_old_and_no_wood_gets_thinner() {
    let (young, old) = (tree("years=14", 2), tree("years=22", 2));
    let later: HashMap<_, _> = old.stems.iter().map(|stem| (stem.id, stem)).collect();
    let kept = young.stems.iter().filter(|stem| !stem.newest).filter_map(|stem| Some((stem, *later.get(&stem.id)?)));
    let kept: Vec<_> = kept.collect();
    assert!(kept.len() > 10 && old.points.len() > 2 * young.points.len(), "{}", kept.len());
    for (was, is) in kept.iter().flat_map(|(was, is)| young.points_of(was).iter().zip(old.points_of(is))) {
        assert!(is.radius >= was.radius && is.position.distance(was.position) < 0.5, "{was:?} {is:?}");
    }
}

#[test]
fn dragging_the_years_either_way_gives_the_tree_that_grows_from_nothing() {
    let mut dragged = graph("tree grow_wave");
    for (key, value, years) in [("sag", 2, 9), ("sag", 2, 18), ("sag", 2, 13), ("sag", 9, 14), ("angle", 30, 15)] {
        dragged.set(&format!("tree.{key}"), value).unwrap().set("tree.years", years).unwrap();
        let fresh = graph(&format!("tree grow_wave years={years} sag=9 {key}={value}"));
        let [dragged, fresh] = [&dragged, &fresh].map(|graph| graph.model().unwrap());
        assert!(dragged.meshes[0].primitives[0].positions == fresh.meshes[0].primitives[0].positions, "{years}");
    }
}

#[test]
fn a_tree_leans_towards_the_sun() {
    for (direction, towards) in [(0, Vec3::X), (90, Vec3::NEG_Z), (180, Vec3::NEG_X)] {
        let crown = mean(&tips(&tree(&format!("sun_height=30 sun_direction={direction}"), 3)));
        assert!(crown.dot(towards) > 1.0 && crown.with_y(0.0).angle_between(towards) < 0.6, "{crown}");
    }
}

#[test]
fn high_branches_climb_and_low_ones_reach_out() {
    let body = tree("years=35", 4);
    let (leafy, middle) =
        (body.stems.iter().filter(|stem| stem.newest).map(|stem| body.tip_of(stem)), mean(&tips(&body)).y);
    let (high, low): (Vec<_>, Vec<_>) = leafy.partition(|tip| tip.position.y > middle);
    let rise =
        |tips: Vec<&spinney_core::plant::Point>| tips.iter().map(|tip| tip.heading.y).sum::<f32>() / tips.len() as f32;
    let (high, low) = (rise(high), rise(low));
    assert!(high > low + 0.2 && low.abs() < 0.25, "{high} {low}");
}

#[test]
fn apical_control_runs_from_a_spire_to_a_spreading_crown() {
    let slimness = |control: f32| {
        let size = Bounds::around(tips(&tree(&format!("years=30 reach=30 apical_control={control}"), 5))).size();
        size.y / size.xz().max_element()
    };
    let (spire, spreading) = (slimness(0.95), slimness(0.1));
    assert!(spire > 1.4 && spreading < 0.9, "{spire} {spreading}");
}

#[test]
fn nothing_grows_through_an_obstacle() {
    for solid in ["size=20,20,0.02 foot=0,0,-1.5", "form=sphere size=5,5,5 foot=0.5,4,0", "size=6,0.1,6 foot=2,5,0"] {
        for seed in 0..4 {
            let mut graph = graph(&format!("solid solid {solid}\ntree grow_wave years=45 obstacles<solid"));
            let tree = body(graph.set_seed(seed).unwrap(), "tree");
            let solid: Arc<spinney_core::Organ> = crate::support::graphs::value(&graph, "solid");
            let solid = &solid.variants[0][0];
            let segments = tree.stems.iter().flat_map(|stem| tree.points_of(stem).windows(2));
            let mut along = segments
                .flat_map(|pair| (0..40).map(|step| pair[0].position.lerp(pair[1].position, step as f32 / 40.0)));
            let inside = |place: Vec3| {
                place.cmpge(solid.bounds.min).all() && place.cmple(solid.bounds.max).all() && holds(solid, place)
            };
            assert_eq!(along.find(|&place| inside(place)), None, "{seed}");
            assert!(tips(&tree).len() > 100, "{seed}: {}", tips(&tree).len());
        }
    }
}

#[test]
fn a_thin_pitched_roof_in_a_larger_mesh_stops_a_tree_and_does_not_fell_it() {
    let corners = |rise: f32| {
        [(-30, -30), (30, -30), (30, 30), (-30, 30)]
            .map(|(x, z)| format!("v {x} {} {z}\n", rise + 0.1 * x as f32))
            .concat()
    };
    let folder = crate::support::process::Folder::new();
    let roof = folder.write("roof.obj", format!("{}{}f 1 2 3 4\nf 8 7 6 5\n", corners(5.0), corners(5.05)));
    for seed in 0..6 {
        let mut graph = graph(&format!("roof mesh file={}\ntree grow_wave years=16 obstacles<roof", roof.display()));
        let tree = body(graph.set_seed(seed).unwrap(), "tree");
        assert!(tree.points.iter().all(|point| point.position.y < 5.0 + 0.1 * point.position.x), "{seed}");
        assert!(tree.points.iter().any(|point| point.position.y > 3.5), "{seed}");
    }
}

#[test]
fn a_plant_grows_as_full_at_any_height() {
    let twigs = |height: i32| {
        let lines = format!("trunk trunk\nmoved transform offset=0,{height},0 plant<trunk\ntree grow_wave plant<moved");
        tips(&body(&graph(&lines), "tree")).len() as f32
    };
    assert!([-20, 20].iter().all(|&height| (0.5..2.0).contains(&(twigs(height) / twigs(0)))));
}

#[test]
fn the_tips_of_a_plant_die_in_shade_like_any_others() {
    let graph =
        graph("trunk trunk\nlimbs recurse_branch depth=3 plant<trunk\ntree grow_wave least_light=1 plant<limbs");
    let [before, after] =
        ["limbs", "tree"].map(|id| Bounds::around(body(&graph, id).points.iter().map(|point| point.position)));
    assert!(after.max.y < before.max.y + 2.0, "{before:?} {after:?}");
}

#[test]
fn shaded_branches_are_shed() {
    // Leafy tips deep inside the crown, and branches on the lower trunk.
    let survivors = |values: &str| {
        let body = tree(&format!("years=30 clear_trunk=0 {values}"), 6);
        let low = |stem: &&Stem| stem.order == 1 && body.points_of(stem)[0].position.y < 5.0;
        let inner = tips(&body).into_iter().filter(|tip| tip.xz().length() < 3.0 && tip.y < 7.0);
        (inner.count(), body.stems.iter().filter(low).count())
    };
    let (shed, kept) = (survivors(""), survivors("least_light=0 shedding=0"));
    assert!(4 * shed.0 < kept.0 && shed.1 < kept.1, "{shed:?} {kept:?}");
}

#[test]
fn crowns_that_grow_together_keep_apart() {
    for seed in 0..4 {
        let body = tree("trees=2 spacing=4", seed);
        let mut owners: Vec<usize> = Vec::new();
        let mut crowns = [Vec::new(), Vec::new()];
        for stem in &body.stems {
            owners.push(stem.parent.map_or(usize::from(!owners.is_empty()), |at| owners[at.stem as usize]));
            crowns[*owners.last().unwrap()].extend(stem.newest.then(|| body.tip_of(stem).position));
        }
        let mingled = crowns[0].iter().filter(|tip| crowns[1].iter().any(|other| other.distance(**tip) < 0.6)).count();
        assert!(mingled * 25 < crowns[0].len() && crowns[1].len() > 100, "{seed}: {mingled} of {}", crowns[0].len());
    }
}

#[test]
fn it_grows_on_from_the_tips_of_a_plant() {
    let graph = graph("trunk trunk\nlimbs recurse_branch depth=1 plant<trunk\ntree grow_wave years=10 plant<limbs");
    let (limbs, tree) = (body(&graph, "limbs"), body(&graph, "tree"));
    assert_eq!(tree.points[..limbs.points.len()], limbs.points[..]);
    for index in 1..limbs.stems.len() {
        let next = tree.stems.iter().find(|stem| stem.continues() == Some(index)).unwrap();
        assert_eq!(tree.points_of(next)[0].position, limbs.tip_of(&limbs.stems[index]).position);
    }
    assert!(tips(&tree).len() > 50 && !tree.stems[1].newest);
    assert_sound(&graph.model().unwrap(), "grown on");
}

#[test]
fn a_plant_with_no_newest_tip_is_left_as_it_is() {
    let graph = graph("solid solid\nprop prop organ<solid\ntree grow_wave plant<prop");
    assert_eq!(body(&graph, "tree"), body(&graph, "prop"));
}

#[test]
fn the_library_tree_is_leafy_and_larger_every_few_years() {
    let (mut graph, mut last) = (spinney::Graph::open("grown_tree").unwrap(), 0.0);
    for years in [1, 4, 10, 20, 40] {
        let model = graph.set("years", years).unwrap().model().unwrap();
        assert!(model.bounds().max.y > 1.2 * last && model.meshes[0].primitives.len() == 2, "{years}");
        last = model.bounds().max.y;
    }
}

#[test]
fn a_buried_seed_and_runaway_growth_are_errors() {
    let error = |lines: &str| graph(lines).model().unwrap_err().to_string();
    assert!(error("rock solid size=4,4,4 foot=0,-2,0\ntree grow_wave obstacles<rock").contains("inside an obstacle"));
    assert!(
        error("tree grow_wave trees=1000 years=300 branching=1000 internode=0.005 room=0.02").contains("internodes")
    );
}

#[test]
fn a_prop_alone_has_no_height_to_resize() {
    let error = graph("solid solid\nprop prop organ<solid\nsize resize plant<prop").model().unwrap_err();
    assert!(error.to_string().contains("no stem rises"), "{error}");
}

#[test]
fn a_solid_is_closed_and_a_prop_stands_it_where_it_is() {
    for form in ["box", "sphere"] {
        let model =
            graph(&format!("solid solid form={form} size=2,4,6 foot=5,1,0\nprop prop organ<solid")).model().unwrap();
        let solid = model.meshes[0].primitives.last().unwrap();
        assert_wound_outward(solid);
        assert_eq!(open_edges(solid), 0);
        assert!(solid.bounds.max.abs_diff_eq(Vec3::new(6.0, 5.0, 3.0), 1e-3), "{:?}", solid.bounds);
    }
}

#[test]
fn the_skeleton_knows_each_internodes_age_and_light() {
    let skeleton = graph("tree grow_wave years=14").skeleton().unwrap();
    let (foot, by_height) =
        (skeleton.internodes[0], |a: &&spinney::Stroke, b: &&spinney::Stroke| a.to.y.total_cmp(&b.to.y));
    let top = skeleton.internodes.iter().max_by(by_height).unwrap();
    assert_eq!((skeleton.oldest, foot.measures[0], foot.measures[1]), (14, 255, 0));
    assert!(top.measures[0] < 40 && top.measures[2] > foot.measures[2], "{top:?} {foot:?}");
}
