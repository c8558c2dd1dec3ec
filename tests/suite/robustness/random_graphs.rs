//! Graphs that are wired by chance from all nodes.

use std::collections::BTreeSet;

use spinney::{Graph, Literal, Type, catalog};
use spinney_core::Key;
use spinney_graph::{Param, WireType};

use super::rounds;
use crate::support::exported::glb_or_clear_error;
use crate::support::graphs::graph;
use crate::support::process::Folder;
use crate::support::validator::assert_valid;

/// The most of what only takes time.
const QUICK: [(&str, f64); 13] = [
    ("resolution", 64.0),
    ("depth", 2.0),
    ("years", 4.0),
    ("steps", 12.0),
    ("walks", 2.0),
    ("blades", 300.0),
    ("per_area", 0.5),
    ("cells", 12.0),
    ("density", 3.0),
    ("total", 40.0),
    ("count", 3.0),
    ("florets", 4.0),
    ("variants", 2.0),
];

/// So that most pins find something.
const STARTERS: &str = "
    leaf leaf variants=1 resolution=16
    sheet image file=tests/graphs/format_1/leaves.png
    amount parameter 2
    trunk trunk sides=4 segments=3
";

fn pick<T>(draw: Key, all: &[T]) -> Option<&T> {
    all.get((draw.unit() * all.len() as f32) as usize)
}

fn value(kind: &str, param: &Param, draw: Key) -> Option<Literal> {
    let ([low, high], share) = (param.spec.slider, f64::from(draw.unit()));
    let most = QUICK.iter().find(|(key, _)| *key == param.key).map(|&(_, most)| most.max(param.spec.range[0]));
    let number = most.unwrap_or(low + (high - low) * share);
    match &param.spec.kind {
        Type::Path if kind == "mesh" => Some("tests/graphs/format_1/rock.obj".into()),
        Type::Path if kind != "graph" => Some("tests/graphs/format_1/leaves.png".into()),
        _ if param.key == "library" => Some("tumbleweed".into()),
        _ if most.is_none() && draw.with(1).unit() > 0.3 => None,
        Type::Choice(options) => pick(draw, options).map(|option| option.as_str().into()),
        Type::Toggle => Some((share < 0.5).into()),
        Type::Integer => Some(number.round().into()),
        Type::Vector => Some(draw.signed3().as_dvec3().to_array().into()),
        Type::Number | Type::Shape => Some(number.into()),
        _ => None,
    }
}

/// Adds a node, and keeps those of its values and wires that the graph takes.
fn add(graph: &mut Graph, ids: &mut Vec<String>, draw: Key) -> Option<()> {
    let (kind, id) = (pick(draw, &catalog().0)?, format!("n{}", ids.len()));
    graph.add(&id, kind.kind).ok()?;
    for (param, draw) in kind.params.iter().zip((0..).map(|index| draw.with(index))) {
        value(kind.kind, param, draw).map(|value| graph.set(&format!("{id}.{}", param.key), value));
        let fits = |source: &&String| {
            graph.document().output_type(source).is_some_and(|wire| wire.fits(param.spec.kind.wire()))
        };
        let sources = Vec::from_iter(ids.iter().rev().filter(fits).take(3));
        let is_slow = QUICK.iter().any(|(key, _)| *key == param.key);
        if draw.with(2).unit() < if param.spec.default.is_none() { 0.9 } else { 0.05 } && !is_slow {
            pick(draw.with(3), &sources).map(|source| graph.connect(source, &id, param.key));
        }
    }
    ids.push(id);
    Some(())
}

#[test]
fn each_gives_a_valid_export_or_a_nodes_error() {
    let (folder, mut files, mut kinds) = (Folder::new(), Vec::new(), BTreeSet::new());
    for seed in rounds(150) {
        let mut graph = graph(STARTERS);
        let mut ids = Vec::from_iter(graph.document().nodes().keys().filter(|id| *id != "output").cloned());
        for step in 0..16 {
            let Some(id) = add(&mut graph, &mut ids, Key(seed).with(step)).and(ids.last()) else { continue };
            if graph.document().output_type(id).is_some_and(|wire| wire.fits(WireType::Scene)) {
                graph.connect(id, "output", "scene").unwrap();
                let glb = glb_or_clear_error(&graph, &format!("seed {seed}, {id}"));
                let is_kept = step > 11 && files.len() < 400;
                files.extend(
                    glb.filter(|glb| is_kept && glb.len() < 1 << 20)
                        .map(|glb| folder.write(&format!("{seed}_{id}.glb"), glb)),
                );
            }
        }
        for error in graph.errors() {
            assert!(!error.to_string().contains("internal"), "seed {seed}: {error}");
        }
        kinds.extend(graph.document().nodes().values().map(|node| node.kind.clone()));
    }
    assert!(kinds.len() == catalog().0.len() && files.len() > 100, "{} kinds, {} files", kinds.len(), files.len());
    assert_valid(&files);
}
