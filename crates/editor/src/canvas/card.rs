//! What is on a node: its title, rows and footer, as egui_node_graph2 asks for them.

use std::borrow::Cow;

use egui::{Align2, Color32, Label, Rect, RichText, Sense, Ui, vec2};
use egui_node_graph2::{
    AnyParameterId, DataTypeTrait, Graph, NodeDataTrait, NodeId, NodeResponse, UserResponseTrait, WidgetValueTrait,
};
use egui_phosphor::regular as icons;
use spinney_graph::{Category, Document, Literal, Problem, Spec, WireType};
use spinney_pipeline::NodeReport;

use crate::live::milliseconds;
use crate::session::sentence;
use crate::theme;
use crate::widgets::{Change, ValueRow, paint_text};

/// Sizes on the canvas. The width and the margin are the library's.
pub const WIDTH: f32 = 200.0;
pub const HEADER: f32 = 32.0;
const MARGIN: f32 = 5.0;
const ROW: f32 = 27.0;
const NOTE_LINE: f32 = 14.0;

/// Whether a node's id was made up for it, and so means nothing to the user.
pub fn is_generated(document: &Document, id: &str) -> bool {
    let suffix = id.strip_prefix(&document.nodes()[id].kind).and_then(|rest| rest.strip_prefix('_'));
    suffix.is_some_and(|suffix| suffix.len() == 6 && suffix.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// What the user knows a node as.
pub fn title(document: &Document, id: &str) -> String {
    let unnamed = || document.exposed_name(id).map_or(document.nodes()[id].kind.as_str(), |(_, name)| name);
    theme::label(if is_generated(document, id) { unnamed() } else { id })
}

/// A problem, with its node named as the user knows it.
pub fn described(document: &Document, problem: &Problem) -> String {
    let node = problem.node().filter(|id| document.nodes().contains_key(*id));
    node.map_or_else(|| problem.message.clone(), |id| format!("{}: {}", title(document, id), problem.message))
}

/// A node's height on the canvas, without an error's text.
pub fn height(document: &Document, id: &str) -> f32 {
    HEADER
        + ROW * (rows(document, id).iter().map(Row::rows).sum::<f32>() + 1.0)
        + note_height(&document.nodes()[id].note)
        + 2.0 * MARGIN
}

/// Room for a note, whose last line is cut short if it needs more.
fn note_height(note: &str) -> f32 {
    NOTE_LINE * note.chars().count().div_ceil(28).min(5) as f32
}

/// The rows on a node: its pins, its featured values, and whatever else is wired.
pub fn rows(document: &Document, id: &str) -> Vec<Row> {
    let node = &document.nodes()[id];
    let Some(declaration) = document.declaration(id) else {
        return node
            .wires
            .keys()
            .map(|pin| Row { key: pin.clone(), pin: Some(Pin(None)), many: true, ..Row::default() })
            .collect();
    };
    if let Some((_, name)) = document.exposed_name(id) {
        let spec = &document.exposed()[name];
        let value = spec.default.clone().map(|value| (name.into(), spec.clone(), value));
        return vec![Row { key: name.into(), value, help: spec.help.clone(), ..Row::default() }];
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
            many: param.many,
            value: value.map(|value| (format!("{id}.{}", param.key), param.spec.clone(), value.clone())),
            help: param.spec.help.clone(),
        }
    });
    rows.collect()
}

/// A pin's type; none on a node of unknown kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pin(pub Option<WireType>);

/// The canvas's zoom, which the library hands to every hook.
pub struct Zoom(pub f32);

/// A value that was changed on a node, named as for `--set`.
#[derive(Clone, Debug)]
pub struct Changed(pub String, pub Change);

impl UserResponseTrait for Changed {}

impl DataTypeTrait<Zoom> for Pin {
    fn data_type_color(&self, _: &mut Zoom) -> Color32 {
        self.0.map_or(theme::FAINT, theme::wire_color)
    }

    fn name(&self) -> Cow<'_, str> {
        self.0.map_or("Unknown".into(), |wire| wire.to_string().into())
    }
}

#[derive(Default)]
pub struct Row {
    pub key: String,
    pub pin: Option<Pin>,
    pub many: bool,
    /// What its control sets, what that accepts, and its value.
    value: Option<(String, Spec, Literal)>,
    help: String,
}

impl Row {
    fn rows(&self) -> f32 {
        self.value.as_ref().map_or(1.0, |(_, spec, _)| ValueRow::rows(spec))
    }
}

/// Room for `rows` rows, less the gaps around a control.
fn space(ui: &mut Ui, rows: f32, zoom: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), rows * ROW * zoom)).1.shrink2(vec2(0.0, 2.0 * zoom))
}

impl WidgetValueTrait for Row {
    type Response = Changed;
    type UserState = Zoom;
    type NodeData = Card;

    fn value_widget(&mut self, _: &str, _: NodeId, ui: &mut Ui, zoom: &mut Zoom, card: &Card) -> Vec<Changed> {
        let (rect, label) = (space(ui, self.rows(), zoom.0), theme::label(&self.key));
        let Some((target, spec, value)) = &self.value else {
            paint_text(ui, rect, Align2::LEFT_CENTER, &label, theme::TEXT);
            return Vec::new();
        };
        let name = format!("{} on {}", self.key, card.id);
        let (response, change) = ValueRow { name: &name, label: &label, spec, value, roomy: false }.show(ui, rect);
        if !self.help.is_empty() {
            response.on_hover_text(sentence(&self.help));
        }
        change.map(|change| Changed(target.clone(), change)).into_iter().collect()
    }

    fn value_widget_connected(
        &mut self,
        key: &str,
        id: NodeId,
        ui: &mut Ui,
        zoom: &mut Zoom,
        card: &Card,
    ) -> Vec<Changed> {
        self.value_widget(key, id, ui, zoom, card)
    }
}

pub struct Card {
    pub id: String,
    pub title: String,
    icon: &'static str,
    category: Option<Category>,
    pub output: Option<Pin>,
    report: Option<NodeReport>,
    /// The kind, where the title does not say it.
    kind: Option<String>,
    note: String,
}

impl Card {
    pub fn new(document: &Document, id: &str, report: Option<NodeReport>) -> Self {
        let (declaration, title) = (document.declaration(id), title(document, id));
        let category = declaration.map(|declaration| declaration.category);
        Self {
            id: id.into(),
            icon: declaration.and_then(|declaration| theme::icon(declaration.icon)).unwrap_or(icons::QUESTION),
            output: (category != Some(Category::Output)).then(|| Pin(document.output_type(id))),
            kind: Some(theme::label(&document.nodes()[id].kind)).filter(|kind| *kind != title),
            note: document.nodes()[id].note.clone(),
            title,
            category,
            report,
        }
    }

    pub fn color(&self) -> Color32 {
        self.category.filter(|_| !matches!(self.report, Some(Err(_)))).map_or(theme::ALERT, theme::category_color)
    }

    /// The last row: the node's time on the left, and what it gives on the right.
    fn footer(&self, ui: &mut Ui, zoom: f32) {
        let mut rect = space(ui, 1.0, zoom);
        if let Some(pin) = self.output {
            rect.max.x -= paint_text(ui, rect, Align2::RIGHT_CENTER, &pin.name(), theme::TEXT);
        }
        if let Some(Ok(time)) = self.report {
            let galley = ui.fonts(|fonts| {
                fonts.layout_job(theme::with_icon(icons::TIMER, &milliseconds(time), 11.0 * zoom, theme::FAINT))
            });
            ui.painter().galley(
                Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect).min,
                galley,
                theme::FAINT,
            );
        }
    }
}

type Responses = Vec<NodeResponse<Changed, Card>>;
pub type Cards = Graph<Card, Pin, Row>;

impl NodeDataTrait for Card {
    type Response = Changed;
    type UserState = Zoom;
    type DataType = Pin;
    type ValueType = Row;

    fn top_bar_ui(&self, ui: &mut Ui, _: NodeId, _: &Cards, &mut Zoom(zoom): &mut Zoom) -> Responses {
        // The library adds a margin below, and room for a close button after.
        let (_, mut rect) = ui.allocate_space(vec2(ui.available_width() - 8.0 * zoom, (HEADER - MARGIN) * zoom));
        rect.max += vec2(8.0, -MARGIN) * zoom;
        let icon = if let Some(Err(_)) = self.report { icons::WARNING } else { self.icon };
        let mut job = theme::with_icon(icon, &self.title, 14.0 * zoom, theme::BRIGHT);
        if let Some(kind) = &self.kind {
            let format =
                egui::TextFormat::simple(egui::FontId::proportional(11.0 * zoom), theme::BRIGHT.gamma_multiply(0.6));
            job.append(kind, 7.0 * zoom, egui::TextFormat { valign: egui::Align::Center, ..format });
        }
        job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
        let galley = ui.fonts(|fonts| fonts.layout_job(job));
        ui.painter().galley(Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect).min, galley, theme::BRIGHT);
        Vec::new()
    }

    fn output_ui(&self, ui: &mut Ui, _: NodeId, _: &Cards, zoom: &mut Zoom, _: &str) -> Responses {
        self.footer(ui, zoom.0);
        Vec::new()
    }

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &Cards, &mut Zoom(zoom): &mut Zoom) -> Responses {
        if self.output.is_none() {
            self.footer(ui, zoom);
        }
        if !self.note.is_empty() {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), note_height(&self.note) * zoom));
            let mut job = egui::text::LayoutJob::simple(
                self.note.clone(),
                egui::FontId::proportional(11.0 * zoom),
                theme::NOTE,
                rect.width(),
            );
            job.wrap.max_rows = (note_height(&self.note) / NOTE_LINE) as usize;
            ui.painter().galley(rect.min, ui.fonts(|fonts| fonts.layout_job(job)), theme::NOTE);
        }
        if let Some(Err(error)) = &self.report {
            ui.add(
                Label::new(RichText::new(sentence(error)).size(12.0 * zoom).color(theme::ALERT_TEXT))
                    .wrap()
                    .sense(Sense::hover()),
            );
            ui.add_space(MARGIN * zoom);
        }
        Vec::new()
    }

    /// Names a pin that takes many wires, for which the library does not ask a row to draw itself.
    fn separator(&self, ui: &mut Ui, _: NodeId, param: AnyParameterId, cards: &Graph<Self, Pin, Row>, _: &mut Zoom) {
        let AnyParameterId::Input(input) = param else { return };
        if cards[input].value.many {
            // The height that the library has just left for it, whatever the zoom.
            let (above, height) = (ui.min_rect(), 20.0 + 10.0 * cards.connections(input).len() as f32);
            let rect = above.with_min_y(above.bottom() - height).with_max_x(ui.max_rect().right());
            paint_text(ui, rect, Align2::LEFT_CENTER, &theme::label(&cards[input].value.key), theme::TEXT);
        }
    }

    fn can_delete(&self, _: NodeId, _: &Cards, _: &mut Zoom) -> bool {
        false
    }
}
