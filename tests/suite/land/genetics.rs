//! Traits, dominance and species.

use std::sync::Arc;

use spinney::{Graph, Planting};
use spinney_core::{Flora, Scene};

use crate::support::graphs::{graph, value};

/// A trunk's height and its radius at the foot.
fn measures(scene: &Scene) -> [f32; 2] {
    let points = &scene.plant.parts()[0].body.points;
    [points.last().unwrap().position.y, points[0].radius]
}

/// Height rises with the gene while girth falls.
fn trunks(looseness: f32, rest: &str) -> Graph {
    graph(&format!(
        "height trait min=6 max=10 looseness={}
        girth trait min=1 max=0.6 looseness={} dominance=smaller
        trunk trunk height<height radius<girth flare=0 gnarl=0 segments=2
        {rest}",
        4.0 * looseness,
        0.4 * looseness
    ))
}

const MANY: &str = "kinds species plant<trunk count=32 variants=4\nland species_placement species<kinds";

fn correlation(graph: &Graph) -> f32 {
    let flora: Arc<Flora> = value(graph, "kinds");
    let all = Vec::from_iter(flora.0.iter().flat_map(|species| &species.variants).map(|each| measures(&each.scene)));
    let [x, y] = [0, 1].map(|at| all.iter().map(|pair| pair[at]).sum::<f32>() / all.len() as f32);
    let sum = |term: &dyn Fn(f32, f32) -> f32| all.iter().map(|[a, b]| term(a - x, b - y)).sum::<f32>();
    sum(&|a, b| a * b) / (sum(&|a, _| a * a) * sum(&|_, b| b * b)).sqrt()
}

#[test]
fn traits_go_together_until_they_are_loosened() {
    let [tight, loose, looser] = [0.0, 0.3, 1.4].map(|looseness| correlation(&trunks(looseness, MANY)));
    assert!(tight < -0.999 && (-0.9..-0.6).contains(&loose) && looser > -0.35, "{tight} {loose} {looser}");
}

#[test]
fn an_individual_strays_from_the_curve_by_at_most_the_looseness() {
    let flora: Arc<Flora> = value(&trunks(0.25, MANY), "kinds");
    let strays = flora.0.iter().flat_map(|species| {
        species.variants.iter().map(|variant| measures(&variant.scene)[0] - (6.0 + 4.0 * species.gene))
    });
    let [least, most] = [f32::min, f32::max].map(|pick| strays.clone().fold(0.0, pick));
    assert!((-1.001..-0.9).contains(&least) && (0.9..1.001).contains(&most), "{least} {most}");
}

#[test]
fn a_list_is_read_at_the_gene_rounded_and_clamped() {
    let heights = |gene: f32, looseness: f32| {
        let graph = graph(&format!(
            "height trait kind=numbers count=4 number_1=2 number_2=3 number_3=5 number_4=8 looseness={looseness}
            trunk trunk height<height gnarl=0
            kind species plant<trunk gene={gene} variants=32
            land species_placement species<kind"
        ));
        let flora: Arc<Flora> = value(&graph, "kind");
        let mut heights = Vec::from_iter(flora.0[0].variants.iter().map(|each| measures(&each.scene)[0].round() as u8));
        heights.sort();
        heights.dedup();
        heights
    };
    assert_eq!([0.0, 0.16, 0.17, 0.6, 1.0].map(|gene| heights(gene, 0.0)), [[2], [2], [3], [5], [8]]);
    assert_eq!([0.0, 0.5, 1.0].map(|gene| heights(gene, 0.95)), [vec![2, 3], vec![3, 5], vec![5, 8]]);
}

#[test]
fn colours_and_organs_can_be_traits() {
    let crown = |gene: f32| {
        let graph = graph(&format!(
            "color trait kind=colors count=2 color_1=#102030 color_2=#a0b0c0 looseness=0
            skin material color<color
            cone solid form=cone sides=4 material<skin
            box solid material<skin
            shape trait kind=organs organs<cone organs<box looseness=0
            trunk trunk
            crown foliage amount=tips plant<trunk leaf<shape
            kind species plant<crown gene={gene} variants=1
            land species_placement species<kind step=30"
        ));
        let land = graph.model().unwrap();
        let crown = land.scatters[0].model().primitives().find(|piece| piece.material.name == "material").unwrap();
        (crown.triangles.len(), crown.material.color.0)
    };
    assert_eq!([0.2, 0.8].map(crown), [(8, [0x10, 0x20, 0x30]), (12, [0xa0, 0xb0, 0xc0])]);
}

const TWO: &str = "a species name=a plant<trunk gene=0.25
    b species name=b plant<trunk gene=0.75
    land species_placement species<a species<b hybrids=1 likelihood=2 step=2";

#[test]
fn a_hybrid_reads_one_parent_for_each_trait_and_never_a_blend() {
    let plantings = trunks(0.0, TWO).plantings().unwrap();
    assert_eq!(plantings.len(), 3);
    for Planting { species, variant, .. } in plantings {
        let [height, girth] = measures(&variant.scene);
        assert!(species == "a x b" && (height - 9.0).abs() < 1e-3 && (girth - 0.9).abs() < 1e-3, "{height} {girth}");
    }
}

#[test]
fn species_cross_at_the_rate_and_only_if_they_share_a_plant() {
    let share = |graph: &Graph| {
        let plantings = graph.plantings().unwrap();
        assert!(plantings.iter().all(|planting| planting.species.matches(" x ").count() < 2));
        let count =
            |part| plantings.iter().filter(move |each| each.species.contains(part)).map(|each| each.spots.len());
        count(" x ").sum::<usize>() as f32 / count("").sum::<usize>() as f32
    };
    let mut graph = trunks(0.0, TWO);
    assert!((share(graph.set("land.hybrids", 0.3).unwrap()) - 0.3).abs() < 0.04);
    assert_eq!(share(graph.set("land.hybrids", 0).unwrap()), 0.0);
    assert_eq!(share(graph.set("land.hybrids", 1).unwrap().set("a.count", 4).unwrap()), 1.0);
    graph.set("a.count", 1).unwrap().add("other", "trunk").unwrap().connect("other", "b", "plant").unwrap();
    assert_eq!(share(&graph), 0.0);
}

#[test]
fn the_stylised_tree_runs_from_a_conifer_to_a_broadleaf_and_each_seed_is_a_new_biome() {
    let mut graph = Graph::open("lowpoly_forest").unwrap();
    let mut biomes = Vec::from_iter((1..=6).map(|seed| {
        let land = graph.set_seed(seed).unwrap().model().unwrap();
        assert!(land.instances() > 150 && land.census().iter().all(|(name, _)| name.contains(" x ")));
        (land.instances(), land.census().len())
    }));
    biomes.dedup();
    assert_eq!(biomes.len(), 6);
    let [conifer, broadleaf] = [0, 1].map(|gene| {
        graph.set("species.count", 1).unwrap().set("species.gene", gene).unwrap();
        let flora: Arc<Flora> = value(&graph, "species");
        let body = flora.0[0].variants[0].scene.plant.parts()[0].body.clone();
        (body.stems.len(), body.points_of(&body.stems[0]).last().unwrap().position.y)
    });
    assert!(conifer.0 == 1 && conifer.1 < 1.6 && broadleaf.0 > 4 && broadleaf.1 > 3.5, "{conifer:?} {broadleaf:?}");
}
