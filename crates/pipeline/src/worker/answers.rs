//! Working out each thing that the worker delivers.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::Instant;

use spinney_core::{Cancel, Error, Plant, Primitive};
use spinney_graph::eval::{Failure, Run};
use spinney_graph::{Document, Value, WireType};

use super::{Aids, Figure, Finding, Form, NodeReport, Picture, Wish};
use crate::{Grower, parts};

/// The kind of node whose picture stands behind the plant.
pub const REFERENCE: &str = "reference";

pub fn picture(grower: &Grower, run: &Run<'_>, wish: &Wish, cancel: &Cancel) -> Picture {
    let (started, document) = (Instant::now(), run.document());
    let previewed = wish.previewed.as_deref().filter(|id| document.nodes().contains_key(*id));
    let output = document.output().filter(|output| !document.nodes()[*output].wires.is_empty());
    let node = previewed.or(output).or_else(|| furthest_plant(document, run));
    let (mut plant, mut legend) = (None, None);
    let mut figure = |id: &str| {
        if !run.node(id)?.value.wire_type().fits(WireType::Scene) {
            let figure;
            (figure, legend) = grower.preview(run, id, cancel)?;
            return Ok(figure);
        }
        let grown = grower.grown(run, id, cancel)?;
        plant = (grown.scene.land.is_none() && wish.form != Form::Lineup).then(|| grown.scene.plant.clone());
        match wish.form {
            Form::Level(number) => grown.level(number.min(grown.levels() - 1)).map(|level| Figure::Model(level.model)),
            Form::Lineup => grown.lineup().map(Figure::Model),
            Form::Skeleton => grown.skeleton().map(Figure::Skeleton),
        }
    };
    let figure = node.map_or_else(|| cancel.check().map(|()| Figure::default()).map_err(Failure::from), &mut figure);
    Picture { figure, node: node.map(String::from), plant, legend, time: started.elapsed() }
}

/// The working plant node at the end of the longest chain: what the user is most likely building.
fn furthest_plant<'a>(document: &'a Document, run: &Run<'_>) -> Option<&'a str> {
    let mut depths: BTreeMap<&str, usize> = BTreeMap::new();
    for id in document.upstream_first() {
        let depth = document.nodes()[id].wires.values().flatten().map(|source| depths[source.as_str()] + 1).max();
        depths.insert(id, depth.unwrap_or(0));
    }
    let mut plants: Vec<_> = depths
        .into_iter()
        .filter(|(id, _)| {
            document.output() != Some(id) && document.output_type(id).is_some_and(|wire| wire.fits(WireType::Scene))
        })
        .collect();
    plants.sort_by_key(|&(_, depth)| std::cmp::Reverse(depth));
    plants.into_iter().map(|(id, _)| id).find(|id| run.node(id).is_ok())
}

/// `known` is the picture's failure, which may be the mesher's and is not worth finding twice.
pub fn reports(run: &Run<'_>, known: Option<Failure>, cancel: &Cancel) -> Result<BTreeMap<String, NodeReport>, Error> {
    let (document, mut reports, mut failed) = (run.document(), BTreeMap::new(), HashSet::new());
    for id in document.upstream_first().into_iter().filter(|id| !document.nodes()[*id].muted) {
        let mut sources = document.nodes()[id].wires.values().flatten().filter_map(|source| document.unmuted(source));
        let outcome = match &known {
            Some(failure) if failure.node.as_deref() == Some(id) => Err(failure.clone()),
            _ if sources.any(|source| failed.contains(source)) => {
                failed.insert(id);
                continue;
            }
            _ => run.node(id),
        };
        cancel.check()?;
        failed.extend(outcome.is_err().then_some(id));
        let finding = outcome.map(|result| Finding {
            time: result.time,
            warning: result
                .warnings(document)
                .find(|warning| warning.node() == Some(id))
                .map(|warning| warning.message),
            plant: if let Value::Plant(plant) = &result.value { Arc::downgrade(plant) } else { Weak::new() },
            bounds: if let Value::Organ(organ) = &result.value {
                organ.variants.first().map(|shape| Primitive::bounds_of(shape))
            } else {
                None
            },
        });
        reports.insert(id.into(), finding.map_err(|failure| failure.error.to_string()));
    }
    Ok(reports)
}

/// `working` are the nodes that have a result.
pub fn aids(
    grower: &Grower,
    run: &Run<'_>,
    working: &[String],
    (wish, plant): (&Wish, Option<&Plant>),
    cancel: &Cancel,
) -> Aids {
    let mut aids =
        Aids { lit: plant.map(|plant| parts::lit(run, &wish.lit, plant)).unwrap_or_default(), ..Aids::default() };
    for id in working.iter().filter(|id| run.document().declaration(id).is_some_and(|kind| kind.has_thumbnail())) {
        let Ok(result) = run.node(id) else { continue };
        if run.document().nodes()[id].kind == REFERENCE && (plant.is_some() || wish.previewed.is_none()) {
            aids.reference = result.value.clone().try_into().ok();
        }
        aids.thumbnails.extend(grower.thumbnail(&result, cancel).map(|image| (id.clone(), image)));
    }
    aids
}
