//! Every parameter at its limits, zero and tiny gives a sound export or a node's error, and past them is refused.

use spinney::{Curve, Literal, Shape, Spec, Type};

use super::samples::sample;
use crate::support::exported::glb_or_clear_error;
use crate::support::graphs::graph;

/// At their highest these are within every limit, but take seconds.
const SLOW: [&str; 9] = ["cells", "blades", "steps", "walks", "copies", "density", "count", "resolution", "years"];

/// Values that a parameter must take, and others that it may refuse.
fn extremes(key: &str, spec: &Spec) -> [Vec<Literal>; 2] {
    let [min, max] = spec.range;
    let max = if SLOW.contains(&key) { max.min(300.0) } else { max };
    let curve = |height: f32| Curve::new(vec![[0.0, height], [1e-6, 0.0], [1.0, -height]]);
    let small = [0.0, 1e-30, -1e-30];
    match &spec.kind {
        Type::Number | Type::Integer => [vec![min.into(), max.into()], small.map(Literal::from).into()],
        Type::Vector => [[[min; 3], [max; 3]].map(Literal::from).into(), small.map(|part| [part; 3].into()).into()],
        Type::Shape => {
            let wild = Shape { spread: max, along_stem: curve(1e3), value: min, ..Shape::default() };
            let others = small
                .map(Literal::from)
                .into_iter()
                .chain([Literal::Shape(wild)].into_iter().filter(|_| !SLOW.contains(&key)));
            [vec![min.into(), max.into()], others.collect()]
        }
        Type::Curve => [Vec::new(), [0.0, 1e-30, 1e3].map(|height| Literal::Curve(curve(height))).into()],
        Type::Choice(options) => [options.iter().map(|option| option.as_str().into()).collect(), Vec::new()],
        Type::Toggle => [vec![true.into(), false.into()], Vec::new()],
        Type::Color => [vec!["#000000".into(), "#ffffff".into()], Vec::new()],
        _ => [Vec::new(), vec!["".into(), "\0/..".into()]],
    }
}

fn assert_nothing_breaks(name: &str) {
    let (mut graph, mut exported) = (sample(name), 0);
    let document = graph.document().clone();
    for (id, node) in
        document.nodes().iter().filter(|(_, node)| !["graph", "output", "parameter"].contains(&&*node.kind))
    {
        for param in document.declaration(id).unwrap().params.iter().filter(|param| param.spec.default.is_some()) {
            let (target, [needed, others]) = (format!("{id}.{}", param.key), extremes(param.key, &param.spec));
            for (value, is_needed) in
                needed.into_iter().map(|value| (value, true)).chain(others.into_iter().map(|value| (value, false)))
            {
                let context = format!("{target} = {value:?}");
                match graph.set(&target, value) {
                    Ok(graph) => exported += usize::from(glb_or_clear_error(graph, &context).is_some()),
                    Err(error) => assert!(!is_needed || !param.spec.kind.is_numeric(), "{context}: {error}"),
                }
            }
            if param.spec.kind.is_numeric() {
                for number in
                    [2.0 * param.spec.range[0].min(0.0) - 1.0, 2.0 * param.spec.range[1] + 1.0, f64::NAN, f64::INFINITY]
                {
                    let value: Literal =
                        if param.spec.kind == Type::Vector { [number; 3].into() } else { number.into() };
                    assert!(graph.set(&target, value).is_err(), "{target} = {number} was allowed");
                }
            }
            graph.set(&target, node.values[param.key].clone()).unwrap();
            node.sources(param.key).iter().for_each(|source| _ = graph.connect(source, id, param.key).unwrap());
        }
    }
    assert!(exported > 300, "{exported}");
}

#[test]
fn nothing_breaks_a_built_tree() {
    assert_nothing_breaks("built");
}

#[test]
fn nothing_breaks_a_grown_tree() {
    assert_nothing_breaks("grown");
}

#[test]
fn nothing_breaks_a_land() {
    assert_nothing_breaks("land");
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
