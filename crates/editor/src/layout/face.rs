//! The rows on a node, and so its size.

use spinney_graph::{Document, Literal, Spec, WireType};

use crate::widgets::ValueRow;

/// Sizes on the canvas. The width and the margin are egui_node_graph2's.
pub const WIDTH: f32 = 200.0;
pub const HEADER: f32 = 32.0;
pub const MARGIN: f32 = 5.0;
pub const ROW: f32 = 27.0;
pub const NOTE_LINE: f32 = 14.0;
pub const THUMBNAIL: f32 = 82.0;

/// A pin's type; none on a node of unknown kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pin(pub Option<WireType>);

#[derive(Default)]
pub struct Row {
    pub key: String,
    pub pin: Option<Pin>,
    /// For a pin that takes many wires, how many it has.
    pub many: Option<usize>,
    pub spec: Option<Spec>,
    /// What its control sets, and its value.
    pub value: Option<(String, Literal)>,
}

impl Row {
    pub fn height(&self) -> f32 {
        match (self.many, &self.spec) {
            (Some(wires), _) => 25.0 + 10.0 * wires as f32,
            (_, Some(spec)) if self.value.is_some() => ROW * ValueRow::rows(spec),
            _ => ROW,
        }
    }
}

/// A node's height on the canvas, without an error's text.
pub fn height(document: &Document, id: &str, rows: &[Row]) -> f32 {
    let thumbnail = if document.declaration(id).is_some_and(|kind| kind.has_thumbnail()) { THUMBNAIL } else { 0.0 };
    HEADER
        + rows.iter().map(Row::height).sum::<f32>()
        + ROW
        + thumbnail
        + note_height(&document.nodes()[id].note)
        + 2.0 * MARGIN
}

/// Room for a note, whose last line is cut short if it needs more.
pub fn note_height(note: &str) -> f32 {
    NOTE_LINE * note.chars().count().div_ceil(28).min(5) as f32
}

/// The rows on a node: its pins, its featured values, and whatever else is wired.
pub fn rows(document: &Document, id: &str) -> Vec<Row> {
    let node = &document.nodes()[id];
    let Some(declaration) = document.declaration(id) else {
        let row = |(pin, wires): (&String, &Vec<String>)| Row {
            key: pin.clone(),
            pin: Some(Pin(None)),
            many: Some(wires.len()),
            ..Row::default()
        };
        return node.wires.iter().map(row).collect();
    };
    if let Some((_, name)) = document.exposed_name(id) {
        let spec = &document.exposed()[name];
        let value = spec.default.clone().map(|value| (name.into(), value));
        return vec![Row { key: name.into(), value, spec: Some(spec.clone()), ..Row::default() }];
    }
    let shown = declaration
        .params
        .iter()
        .filter(|param| node.wires.contains_key(param.key) || (param.featured && node.uses(param)));
    let rows = shown.map(|param| {
        let value = node.values.get(param.key).filter(|_| !node.wires.contains_key(param.key));
        Row {
            key: param.key.into(),
            pin: (!param.decides).then_some(Pin(Some(param.spec.kind.wire()))),
            many: param.many.then(|| node.sources(param.key).len()),
            spec: Some(param.spec.clone()),
            value: value.map(|value| (format!("{id}.{}", param.key), value.clone())),
        }
    });
    rows.collect()
}
