//! Every number at its limits, zero and tiny gives sound geometry or a node's error.

use spinney::{Literal, Type};

use crate::support::graphs::graph;
use crate::support::surface::assert_sound;

const EVERY_NODE: &str = "
    bark bark resolution=16
    skin material
    trunk trunk sides=4 segments=2 material<bark
    crown recurse_branch depth=2 plant<trunk
    limbs branch count=2 segments=3 plant<crown
    sag tropism plant<limbs
    crooks gnarl plant<sag
    dome prune radius=3 plant<crooks
    shed prune by=shade plant<dome
    pipes thicken plant<shed
    section cross_section stems=all plant<pipes
    dark tint plant<section
    sized resize plant<dark
    vine random_walk steps=3 walks=2 place=0.5 stems=all plant<trunk
    tangle random_walk steps=3 form=ribbon material<skin
    noise noise
    height attribute
    draw random
    sum math operation=power a<draw
    curve curve input<height max<sum min<noise
    ramp color_ramp
    leaf leaf form=card veins=0.5 resolution=16 variants=1 color<ramp
    frond frond pairs=1 leaflet<leaf
    cards cluster resolution=64 variants=1 organ<frond
    needles needles
    flower flower florets=0 petals=2 sides=3 petal<needles
    fruit organ variants=1 plant<trunk
    fruits foliage amount=tips plant<trunk leaf<fruit
    flowers foliage amount=tips plant<vine leaf<flower
    leaves foliage density=1 bend_normals=0.5 plant<sized leaf<cards size<curve
    turn symmetry copies=2 plant<tangle
    mirror symmetry mode=mirror plant<leaves
    all merge plants<mirror plants<turn plants<flowers plants<fruits
    moved transform plant<all
    wind wind scene<moved
    solid collider scene<wind
    rig rig joints=16 scene<solid
";

const EVERY_LAND_NODE: &str = "
    ground terrain size=6 cells=6 valleys=0.5
    tall trait min=1 max=2
    listed trait kind=numbers count=1
    trunk trunk sides=3 segments=1 height<tall radius=0.1 flare<listed
    kind species count=2 variants=1 crowding_weight=0.1 plant<trunk
    trees species_placement step=2 hybrids=0.5 ground<ground species<kind
    field spring_field blades=100 ground<trees
    wind wind scene<field
    sun sun scene<wind
";

/// These are within every limit, but take seconds.
const SLOW: [&str; 12] = [
    "ground.cells",
    "field.blades",
    "tangle.steps",
    "tangle.walks",
    "turn.copies",
    "mirror.copies",
    "leaves.density",
    "limbs.count",
    "bark.resolution",
    "cards.resolution",
    "vine.steps",
    "vine.walks",
];

#[test]
fn no_number_breaks_a_node() {
    assert_no_number_breaks(EVERY_NODE);
}

#[test]
fn no_number_breaks_a_land() {
    assert_no_number_breaks(EVERY_LAND_NODE);
}

fn assert_no_number_breaks(nodes: &str) {
    let mut graph = graph(nodes);
    let document = graph.document().clone();
    let mut grown = 0;
    for id in document.nodes().keys() {
        for param in document.declaration(id).unwrap().params.iter().filter(|param| param.spec.kind.is_numeric()) {
            let ([min, max], target) = (param.spec.range, format!("{id}.{}", param.key));
            let max = if SLOW.contains(&target.as_str()) { 300.0 } else { max };
            for number in [min, max, 0.0, 1e-30, -1e-30, min - 1.0, f64::NAN] {
                let value: Literal = if param.spec.kind == Type::Vector { [number; 3].into() } else { number.into() };
                let context = format!("{target} = {number}");
                let allowed = graph.set(&target, value).is_ok();
                assert!(allowed || (number != min && number != max), "{context} was refused");
                assert!(!allowed || number >= min - 1e-20, "{context} was allowed");
                match graph.model() {
                    Ok(model) => assert_sound(&model, &context),
                    Err(error) => assert!(
                        error.problem.node().is_some() && !error.to_string().contains("internal"),
                        "{context}: {error}"
                    ),
                }
                grown += usize::from(allowed);
            }
            graph.set(&target, document.nodes()[id].values[param.key].clone()).unwrap();
            for source in document.nodes()[id].sources(param.key) {
                graph.connect(source, id, param.key).unwrap();
            }
        }
    }
    assert!(grown > 300);
}

#[test]
fn scaling_past_what_a_float_holds_is_an_error() {
    for scale in ["1000", "0.001"] {
        let chain: String =
            (1..20).map(|link| format!("n{link} transform scale={scale} plant<n{}\n", link - 1)).collect();
        let error = graph(&format!("n0 trunk\n{chain}")).model().unwrap_err();
        assert!(error.to_string().contains("`scale`"), "{error}");
    }
}
