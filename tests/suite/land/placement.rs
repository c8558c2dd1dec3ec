//! Where species come to stand.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{GrayImage, Luma};
use spinney::{Graph, Spot, Terrain};
use spinney_core::Canopy;
use spinney_core::Scene;

use crate::support::graphs::{graph, value};
use crate::support::process::{Folder, assert_mentions};
use crate::support::validator::assert_valid;

use crate::export::assert_holds_land;

/// Two species that cannot cross and mind nothing, on hills.
fn wood(settings: &str) -> Graph {
    let mut graph = graph(
        "ground terrain size=200 relief=40 hills=90
        thin trunk radius=0.1 segments=2 sides=4
        stout trunk radius=0.6 segments=2 sides=4
        a species name=a plant<thin altitude_weight=0 slope_weight=0 spacing=1
        b species name=b plant<stout altitude_weight=0 slope_weight=0 spacing=1
        land species_placement ground<ground species<a species<b step=3",
    );
    for (target, text) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        graph.set_from_text(target, text).unwrap();
    }
    graph
}

fn spots(graph: &Graph, species: &str) -> Vec<Spot> {
    let plantings = graph.plantings().unwrap().into_iter().filter(|planting| planting.species.starts_with(species));
    plantings.flat_map(|planting| planting.spots.to_vec()).collect()
}

fn mean(spots: &[Spot], measure: impl Fn(Vec3) -> f32) -> f32 {
    assert!(spots.len() > 50, "{}", spots.len());
    spots.iter().map(|spot| measure(spot.translation)).sum::<f32>() / spots.len() as f32
}

#[test]
fn each_weight_sorts_the_species_and_zero_ignores_it() {
    let terrain: Arc<Terrain> = value(&wood(""), "ground");
    let site = |at: Vec3| terrain.site(Default::default(), at, terrain.normal_at(at, 1.0));
    for (key, [low, high], weight, apart) in [("altitude", [0, 1], 1.5, 0.25), ("slope", [5, 35], 2.0, 12.0)] {
        let gap = |weight: f32| {
            let graph = wood(&format!("a.{key}={low} b.{key}={high} a.{key}_weight={weight} b.{key}_weight={weight}"));
            let measure = |at| if key == "slope" { site(at).slope } else { site(at).altitude };
            mean(&spots(&graph, "b"), measure) - mean(&spots(&graph, "a"), measure)
        };
        assert!(gap(weight) > apart && gap(0.0).abs() < apart / 8.0, "{key}: {} {}", gap(weight), gap(0.0));
    }
}

#[test]
fn crowding_makes_thickets_or_loners() {
    // Neighbours, as a share of those that so many plants would have at random.
    let huddle = |liked: u32, weight: f32| {
        let both = |key: &str, value: f32| format!("a.{key}={value} b.{key}={value} ");
        let crowding = both("crowding", liked as f32) + &both("crowding_weight", weight);
        let all = spots(&wood(&format!("{crowding} land.step=1.5 land.radius=4 land.likelihood=0.3")), "");
        let near = |at: Vec3| all.iter().filter(|other| other.translation.xz().distance(at.xz()) < 4.0).count() as f32;
        (mean(&all, near) - 1.0) / (all.len() as f32 * std::f32::consts::PI * 16.0 / 40_000.0)
    };
    let (alone, indifferent, together) = (huddle(0, 4.0), huddle(0, 0.0), huddle(3, 0.7));
    assert!(alone < 0.7 * indifferent && together > 1.3 * indifferent, "{alone} {indifferent} {together}");
    assert_eq!(huddle(9, 0.0), indifferent);
}

#[test]
fn likelihood_is_the_chance_at_a_perfect_site_and_a_misfit_is_taken_off_it() {
    let share = |settings: &str| {
        spots(&wood(&format!("ground.relief=0 a.spacing=0.01 b.spacing=0.01 {settings}")), "").len() as f32
            / (40_000.0 / 9.0)
    };
    assert!((share("land.likelihood=0.6") - 0.6).abs() < 0.03);
    // Level ground is 9 degrees, or a fifth, from what both like.
    assert!((share("land.likelihood=0.6 a.slope=9 b.slope=9 a.slope_weight=1 b.slope_weight=1") - 0.4).abs() < 0.03);
    assert_eq!(share("land.likelihood=0"), 0.0);
}

#[test]
fn plants_keep_their_spacing_and_no_foot_floats() {
    let graph = wood("a.spacing=3 b.spacing=7 land.step=1.5 land.likelihood=1 ground.size=120 ground.relief=70");
    let (terrain, plantings): (Arc<Terrain>, _) = (value(&graph, "ground"), graph.plantings().unwrap());
    let spacings = [("a", 3.0), ("b", 7.0)].map(|(name, spacing)| (spots(&graph, name), spacing));
    let all = Vec::from_iter(
        spacings.iter().flat_map(|(spots, spacing)| spots.iter().map(|at| (at.translation.xz(), *spacing))),
    );
    assert!(spacings.iter().all(|(spots, _)| spots.len() > 30));
    for (index, (place, own)) in all.iter().enumerate() {
        assert!(all[..index].iter().all(|(other, its)| place.distance(*other) >= (own + its) / 2.0 - 1e-3));
    }
    for planting in plantings {
        for spot in planting.spots.iter() {
            let rim = (0..24).map(|step| Vec2::from_angle(step as f32 / 3.82) * planting.footing.foot * spot.scale);
            let lowest =
                rim.map(|out| terrain.height_at(spot.translation.xz() + out).unwrap()).fold(f32::MAX, f32::min);
            assert!((-0.01..0.25).contains(&(lowest - spot.translation.y)), "{lowest} {spot:?}");
        }
    }
}

#[test]
fn species_with_one_habitat_share_every_quadrant_and_individuals_differ() {
    let graph = wood("");
    let [a, b] = ["a", "b"].map(|name| spots(&graph, name));
    for quadrant in 0..4 {
        let count =
            |spots: &[Spot]| spots.iter().filter(|at| at.translation.xz().is_negative_bitmask() == quadrant).count();
        assert!(count(&a).abs_diff(count(&b)) < count(&a) / 4);
    }
    assert_eq!(graph.plantings().unwrap().len(), 6);
    assert!(
        a.windows(2)
            .filter(|two| two[0].rotation != two[1].rotation
                && two[0].scale != two[1].scale
                && two[0].tint != two[1].tint)
            .count()
            > a.len() * 9 / 10
    );
}

/// A slope of 300 m by 300, with a hill of this height about (100, 100).
fn slope(hill: f32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let vertex = |at: u32| {
        let place = Vec2::new((at % 61) as f32, (at / 61) as f32) * 5.0 - 150.0;
        [place.x, 0.1 * place.x + hill * (1.0 - place.distance(Vec2::splat(100.0)) / 20.0).max(0.0), place.y]
    };
    let cells = (0..61 * 60).filter(|at| at % 61 < 60).flat_map(|at| [[at, at + 61, at + 62], [at, at + 62, at + 1]]);
    ((0..61 * 61).map(vertex).collect(), cells.collect())
}

#[test]
fn a_raised_hill_lifts_its_trees_and_moves_none_far_away() {
    let [before, after] = [0.0, 25.0].map(|hill| {
        let mut graph = wood("a.altitude_weight=0.3 b.slope_weight=1 a.crowding_weight=0.5 land.radius=6 a.spacing=3");
        let (positions, triangles) = slope(hill);
        spots(graph.set_terrain(&positions, &triangles, 7).unwrap(), "")
    });
    let from_hill = |spot: &&Spot| spot.translation.xz().distance(Vec2::splat(100.0));
    let [far_before, far_after] =
        [&before, &after].map(|spots| Vec::from_iter(spots.iter().filter(|spot| from_hill(spot) > 80.0)));
    assert!(far_before.len() > 2000 && far_before == far_after);
    let on_hill = Vec::from_iter(after.iter().filter(|spot| from_hill(spot) < 10.0));
    assert!(on_hill.len() > 2 && on_hill.iter().all(|spot| spot.translation.y > 0.1 * spot.translation.x + 10.0));
}

#[test]
fn every_nth_vertex_of_a_mesh_in_memory_is_a_site_duplicates_and_all() {
    let (positions, triangles) = slope(0.0);
    let soup = Vec::from_iter(triangles.as_flattened().iter().map(|&corner| positions[corner as usize]));
    let mut graph = wood("land.sites=vertices land.every=7");
    let all = spots(graph.set_terrain(&soup, &[], 3).unwrap(), "");
    let sites = Vec::from_iter(soup.iter().step_by(7).map(|&[x, _, z]| Vec2::new(x, z)));
    assert!(all.len() > 1500 && all.iter().all(|spot| sites.contains(&spot.translation.xz())));
    assert!(spots(graph.set_terrain(&soup, &[], 4).unwrap(), "") != all);
    assert!(spots(graph.set_terrain(&soup, &[], 3).unwrap(), "") == all);
    assert_mentions(&graph.set_terrain(&positions, &[[0, 1, 99_999]], 3).err().unwrap().to_string(), &["vertex"]);
}

#[test]
fn undergrowth_minds_the_shade_and_grows_in_no_trunk() {
    let shade = |liked: u32| {
        let graph = graph(&format!(
            "trunk trunk radius=0.5
            crown recurse_branch depth=3 plant<trunk
            tree species name=tree plant<crown spacing=14 variants=1
            trees species_placement species<tree
            stalk trunk height=0.4 radius=0.01
            herb species name=herb plant<stalk shade={liked} shade_weight=1 spacing=0.5
            herbs species_placement ground<trees species<herb step=1"
        ));
        let canopy = Canopy::of(value::<Arc<Scene>>(&graph, "trees").land.as_ref().unwrap());
        let (trees, herbs) = (spots(&graph, "tree"), spots(&graph, "herb"));
        assert!(herbs.iter().all(|herb| trees.iter().all(|tree| tree.translation.distance(herb.translation) > 0.5)));
        mean(&herbs, |at| canopy.at(at.xz()).0)
    };
    assert!(shade(0) < 0.15 && shade(1) > 0.45, "{} {}", shade(0), shade(1));
}

#[test]
fn a_mask_lies_with_its_top_left_at_minus_x_and_z() {
    let folder = Folder::new();
    GrayImage::from_fn(64, 32, |x, y| Luma([255 * u8::from(x < 16 && y < 16)])).save(folder.path("mask.png")).unwrap();
    let mut graph = wood("");
    graph.add("picture", "image").unwrap().set("picture.file", folder.path("mask.png").to_str().unwrap()).unwrap();
    graph.add("mask", "mask").unwrap().connect("picture", "mask", "image").unwrap();
    graph.connect("ground", "mask", "terrain").unwrap().connect("mask", "land", "likelihood").unwrap();
    let all = spots(&graph, "");
    assert!(all.len() > 400 && all.iter().all(|spot| spot.translation.x < -48.0 && spot.translation.z < 4.0));
}

#[test]
fn a_change_of_habitat_regrows_no_plant() {
    let mut graph = Graph::open("forest").unwrap();
    let before = graph.model().unwrap();
    let after = graph.set("oak.altitude", 0.5).unwrap().model().unwrap();
    assert!(before.census() != after.census());
    for (old, new) in before.scatters.iter().zip(&after.scatters).filter(|(old, _)| !old.is_tile) {
        assert!(old.asset.levels.iter().zip(&new.asset.levels).all(|(old, new)| Arc::ptr_eq(&old.model, &new.model)));
    }
}

#[test]
fn the_forest_has_its_belts_and_a_tree_line() {
    let graph = Graph::open("forest").unwrap();
    let belts = ["willow", "birch", "oak", "pine", "spruce"].map(|name| mean(&spots(&graph, name), |at| at.y));
    assert!(belts.is_sorted() && spots(&graph, "fern").len() > 1000, "{belts:?}");
    assert!(spots(&graph, "spruce").iter().all(|spot| spot.translation.y < 80.0));
}

#[test]
fn a_forest_is_exported_whole_on_any_number_of_threads() {
    let folder = Folder::new();
    for threads in [1, 8] {
        folder.ok(&format!("export lowpoly_forest --set size=400 --threads {threads} -o {threads}.glb"));
    }
    assert!(folder.read("1.glb") == folder.read("8.glb"));
    assert_valid(&[folder.path("1.glb")]);
    let mut graph = Graph::open("lowpoly_forest").unwrap();
    assert_holds_land(&folder.read("1.glb"), &graph.set("size", 400).unwrap().model().unwrap());
    let refusal = folder.run("export lowpoly_forest --set size=3000 -o huge.glb");
    assert_mentions(&refusal.err, &["100,000", "--target godot", "--target three", ".json"]);
    assert!(refusal.code == Some(1) && !folder.path("huge.glb").exists());
}

#[test]
fn every_tree_arrives_in_both_engine_targets_and_has_a_trunk_to_hit_in_godot() {
    let folder = Folder::new();
    let mut forest = graph(
        "trunk trunk sides=4 segments=2 gnarl=0 lean=0
        solid collider scene<trunk
        kind species count=2 variants=2 plant<solid
        ground terrain size=220 cells=16
        wood species_placement ground<ground species<kind",
    );
    forest.save(folder.path("wood.ron")).unwrap();
    let trees = spots(&forest, "");
    ["godot", "three"].iter().for_each(|target| drop(folder.ok(&format!("export wood.ron --target {target} -o out"))));

    let (scene, file) = (folder.text("out/wood.tscn"), crate::export::json_of(&folder.read("out/wood.glb")));
    let after = |start: &'static str| scene.lines().filter_map(move |line| line.strip_prefix(start));
    let in_godot: usize = after("instance_count = ").map(|count| count.parse::<usize>().unwrap()).sum();
    let lists = file["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|node| node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"].as_u64());
    let in_three: u64 = lists.map(|list| file["accessors"][list as usize]["count"].as_u64().unwrap()).sum();
    assert!(
        trees.len() > 1000 && [in_godot, in_three as usize] == [trees.len(); 2],
        "{} {in_godot} {in_three}",
        trees.len()
    );
    let solids = Vec::from_iter(after("transform = Transform3D(").map(|numbers| {
        let numbers = numbers.trim_end_matches(')').split(", ").skip(9).map(|number| number.parse().unwrap());
        glam::Vec3::from_slice(&Vec::from_iter(numbers))
    }));
    for foot in trees.iter().map(|tree| tree.translation) {
        assert!(
            solids
                .iter()
                .any(|solid| (solid - foot).with_y(0.0).length() < 0.05 && (0.0..3.0).contains(&(solid.y - foot.y))),
            "{foot}"
        );
    }
}

#[test]
fn lists_hold_every_placement_and_names_stay_text() {
    let (folder, mut graph) = (Folder::new(), wood(""));
    graph.set("a.name", "=1+1, \"a\"\nb").unwrap();
    ["list.json", "list.csv"].iter().for_each(|name| graph.export(folder.path(name)).unwrap());
    let (all, listed): (_, Vec<serde_json::Value>) =
        (spots(&graph, ""), serde_json::from_slice(&folder.read("list.json")).unwrap());
    let position = |entry: &serde_json::Value| serde_json::from_value::<[f32; 3]>(entry["position"].clone()).unwrap();
    assert!(listed.iter().map(position).eq(all.iter().map(|spot| spot.translation.to_array())));
    assert!(listed[0]["species"] == "=1+1, \"a\"\nb" && listed[0]["variant"] == 1);
    let mut table = csv::Reader::from_path(folder.path("list.csv")).unwrap();
    type Row = (String, u32, [f32; 3], [f32; 4], f32);
    let rows: Vec<Row> = table.deserialize().map(Result::unwrap).collect();
    assert!(rows.iter().map(|row| (row.2, row.3, row.4)).eq(all.iter().map(|at| (
        at.translation.into(),
        at.rotation.into(),
        at.scale
    ))));
    assert_eq!(rows[0].0, "'=1+1, \"a\"\nb");
    assert_mentions(&folder.run("export oak -o oak.csv").err, &["species_placement"]);
}
