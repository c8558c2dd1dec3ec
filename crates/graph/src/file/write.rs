use std::collections::BTreeMap;

use ron::ser::PrettyConfig;
use ron::value::RawValue;
use spinney_core::limits;

use super::outline::Outline;
use super::{FORMAT, comments, schema};
use crate::notation::{literal_ron, quoted};
use crate::{Annotation, Declaration, Document, Node, Problem, Spec, Type};

/// A document as the text of its file: every value, in a stable order, one to a line.
pub fn write(document: &Document) -> Result<String, Problem> {
    let fail = |why: String| Problem::new(&[], why);
    let text = graph(document).and_then(|file| ron::ser::to_string_pretty(&file, PrettyConfig::new().new_line("\n")));
    let text = text.map_err(|error| fail(error.to_string()))? + "\n";
    let text = comments::restore(&text, &Outline::scan(&text)?, &document.comments);
    // A larger file would be refused when it is opened again.
    limits::GRAPH_BYTES.check(text.len() as f64, "the size of the graph").map_err(|error| fail(error.to_string()))?;
    Ok(text)
}

fn raw(ron: impl ToString) -> ron::Result<schema::Raw> {
    Ok(RawValue::from_boxed_ron(ron.to_string().into())?)
}

fn pair([x, y]: [i32; 2]) -> ron::Result<schema::Raw> {
    raw(format!("({x}, {y})"))
}

fn each<A, B>(
    map: &BTreeMap<String, A>,
    convert: impl Fn(&str, &A) -> ron::Result<B>,
) -> ron::Result<BTreeMap<String, B>> {
    map.iter().map(|(key, value)| Ok((key.clone(), convert(key, value)?))).collect()
}

fn graph(document: &Document) -> ron::Result<schema::Graph> {
    Ok(schema::Graph {
        format: Some(raw(FORMAT)?),
        seed: Some(raw(document.seed)?),
        seed_locked: document.seed_locked,
        exposed: each(&document.exposed, |_, spec| exposed(spec))?,
        nodes: each(&document.nodes, |id, entry| node(entry, document.declaration(id)))?,
        library: document
            .nodes
            .keys()
            .filter_map(|id| document.copy_for(id))
            .map(|(name, kept)| Ok((name.clone(), graph(&kept.document)?)))
            .collect::<ron::Result<_>>()?,
        layout: each(&document.layout, |_, position| pair(*position))?,
        annotations: each(&document.annotations, |_, Annotation { is_frame, text, at, size }| {
            Ok(schema::Annotation {
                kind: schema::Annotation::KINDS[usize::from(*is_frame)].into(),
                text: text.clone(),
                at: pair(*at)?,
                size: pair(*size)?,
            })
        })?,
    })
}

fn exposed(spec: &Spec) -> ron::Result<schema::Exposed> {
    let pair = |[low, high]: [f64; 2], wanted: bool| wanted.then(|| raw(format!("({low}, {high})"))).transpose();
    Ok(schema::Exposed {
        kind: spec.kind.name().into(),
        value: spec.default.as_ref().map(|value| raw(literal_ron(&spec.kind, value))).transpose()?,
        options: if let Type::Choice(options) = &spec.kind { options.clone() } else { Vec::new() },
        unit: spec.unit.name().into(),
        range: pair(spec.range, spec.range != Spec::WIDEST)?,
        slider: pair(spec.slider, spec.kind.is_numeric())?,
        help: spec.help.clone(),
    })
}

fn node(node: &Node, declaration: Option<&Declaration>) -> ron::Result<schema::Node> {
    let param = |key: &str| declaration.and_then(|declaration| declaration.param(key).ok());
    let wires = |pin: &str, sources: &Vec<String>| {
        let ids: Vec<String> = sources.iter().map(|id| quoted(id)).collect();
        let listed = ids.len() > 1 || param(pin).is_some_and(|param| param.many);
        raw(if listed { format!("[{}]", ids.join(", ")) } else { ids.concat() })
    };
    Ok(schema::Node {
        kind: node.kind.clone(),
        salt: Some(raw(node.salt)?),
        seed: node.seeding.locked.map(raw).transpose()?,
        shift: (node.seeding.shift != 0).then(|| raw(node.seeding.shift)).transpose()?,
        muted: node.muted,
        note: node.note.clone(),
        values: each(&node.values, |key, value| {
            raw(literal_ron(param(key).map_or(&Type::Text, |p| &p.spec.kind), value))
        })?,
        wires: each(&node.wires, wires)?,
    })
}
