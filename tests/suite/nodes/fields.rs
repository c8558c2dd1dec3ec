use std::collections::BTreeSet;

use spinney::{Color, Edit, Spec, Type};
use spinney_graph::WireType;

use crate::support::graphs::{TREE, body, graph};
use crate::support::process::assert_mentions;

/// The height and radius of each point of a straight, even trunk that is 4 m tall.
fn radii(lines: &str, values: &str) -> Vec<(f32, f32)> {
    let graph = graph(&format!("{lines}\ntrunk trunk height=4 gnarl=0 flare=0 taper=0 {values}"));
    body(&graph, "trunk").points.iter().map(|point| (point.position.y, point.radius)).collect()
}

#[test]
fn an_inline_curve_and_the_same_field_wired_in_agree() {
    let inline = radii("", "radius=(value:0.5,along_stem:[(0,1),(0.3,0.2),(1,0.6)])");
    assert_eq!(inline, radii("c curve curve=[(0,1),(0.3,0.2),(1,0.6)] max=0.5", "radius<c"));
    assert_eq!([inline[0].1, inline[16].1], [0.5, 0.3]);
}

#[test]
fn math_and_attributes_compute_at_each_point() {
    for (height, radius) in
        radii("h attribute read=height\nm math operation=divide a<h b=8\nn math operation=add a<m b=0.1", "radius<n")
    {
        assert!((radius - (height / 8.0 + 0.1)).abs() < 1e-6);
    }
}

#[test]
fn a_field_is_kept_within_the_parameters_range() {
    assert!(radii("m math operation=divide a=1 b=0", "radius<m").iter().all(|&(_, radius)| radius == 0.0001));
}

#[test]
fn spread_and_random_draw_for_each_element_within_their_range() {
    for (lines, values) in [("", "size=(value:2,spread:0.5)"), ("r random min=1.5 max=2.5", "size<r")] {
        let graph = graph(&format!("{TREE} {lines}\nmore foliage plant<crown leaf<leaf {values}"));
        let sizes: Vec<f32> = body(&graph, "more").organs[0].anchors.iter().map(|anchor| anchor.scale).collect();
        assert!(sizes.iter().all(|size| (1.5..=2.5).contains(size)));
        assert!(sizes.iter().any(|&size| size < 1.55) && sizes.iter().any(|&size| size > 2.45));
    }
}

#[test]
fn order_radius_and_place_on_the_parent_describe_the_stem() {
    for read in ["order", "radius", "along_parent", "along_stem"] {
        let graph = graph(&format!(
            "trunk trunk
            walk random_walk walks=5 steps=20 place=(value:0.5,spread:0.3) plant<trunk
            a attribute read={read}
            leaf leaf
            leaves foliage plant<walk leaf<leaf size<a"
        ));
        let body = body(&graph, "leaves");
        for anchor in body.organs[0].anchors.iter() {
            let place = body.stems[anchor.stem as usize].parent.unwrap().place;
            let expected = [("order", 1.0), ("radius", 0.008), ("along_parent", place), ("along_stem", anchor.place)];
            assert!(expected.contains(&(read, anchor.scale)), "{read}: {}", anchor.scale);
        }
    }
}

#[test]
fn a_count_takes_one_draw_for_each_seed_but_no_field_that_varies() {
    let mut drawn = graph("r random min=1 max=6\nwalk random_walk steps=2 walks<r");
    let counts: BTreeSet<usize> = (0..12).map(|seed| body(drawn.set_seed(seed).unwrap(), "walk").stems.len()).collect();
    assert!(counts.len() > 2 && counts.iter().all(|count| (1..=6).contains(count)));
    let error = graph("n noise\nwalk random_walk walks<n").model().unwrap_err().to_string();
    assert_mentions(&error, &["node `walk`", "`walks` is one number"]);
}

#[test]
fn a_parameter_node_has_the_type_of_what_it_exposes() {
    let mut graph = graph(TREE);
    let mut expose = |name: &str, spec: Spec| {
        let add = Edit::Add { id: name.into(), kind: "parameter".into() };
        let read = Edit::Set { id: name.into(), key: "name".into(), value: name.into() };
        graph.edit([Edit::Expose { name: name.into(), spec }, add, read]).unwrap();
    };
    expose("green", Spec::new(Type::Color, Some("#102030".into())));
    expose("which", Spec::new(Type::Text, Some("card".into())));
    expose("organ", Spec::new(Type::Pin(WireType::Organ), None));
    graph
        .connect("green", "leaf", "color")
        .unwrap()
        .connect("which", "leaf", "form")
        .unwrap()
        .set("green", "#405060")
        .unwrap();
    let leaf = body(&graph, "leaves").organs[0].shape[0].clone();
    assert!(
        Color(leaf.material.color_map.as_ref().unwrap().sample(0.3, 0.6)[..3].try_into().unwrap())
            .levels()
            .distance(Color([0x40, 0x50, 0x60]).levels())
            < 12.0
    );
    assert_mentions(
        &graph.connect("green", "leaf", "length").unwrap_err().to_string(),
        &["takes a Number", "gives a Color"],
    );
    assert_mentions(
        &graph.connect("organ", "leaves", "leaf").unwrap().model().unwrap_err().to_string(),
        &["another graph"],
    );
}
