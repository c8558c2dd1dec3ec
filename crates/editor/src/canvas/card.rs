//! What is on a node: its title, rows and footer, as egui_node_graph2 asks for them.

use std::borrow::Cow;

use egui::{Align2, Color32, Label, Rect, RichText, Sense, Ui, vec2};
use egui_node_graph2::{
    AnyParameterId, DataTypeTrait, Graph, NodeDataTrait, NodeId, NodeResponse, UserResponseTrait, WidgetValueTrait,
};
use egui_phosphor::regular as icons;
use spinney_graph::{Category, Document};

use crate::layout::face::{HEADER, MARGIN, NOTE_LINE, Pin, ROW, Row, THUMBNAIL, height, note_height};
use crate::live::milliseconds;
use crate::theme;
use crate::widgets::{Change, ValueRow, named, paint_picture, paint_text};
use crate::words::{self, sentence};
use spinney_pipeline::NodeReport;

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

/// Room of this height, less the gaps around a control.
fn space(ui: &mut Ui, height: f32, zoom: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height * zoom)).1.shrink2(vec2(0.0, 2.0 * zoom))
}

impl WidgetValueTrait for Row {
    type Response = Changed;
    type UserState = Zoom;
    type NodeData = Card;

    fn value_widget(&mut self, _: &str, _: NodeId, ui: &mut Ui, zoom: &mut Zoom, card: &Card) -> Vec<Changed> {
        let (rect, label) = (space(ui, self.height(), zoom.0), words::label(&self.key));
        let name = format!("{} on {}", self.key, card.id);
        let (response, change) = match (&self.value, &self.spec) {
            (Some((target, value)), Some(spec)) => {
                let (response, change) =
                    ValueRow { name: &name, label: &label, spec, value, roomy: false }.show(ui, rect);
                (response, change.map(|change| Changed(target.clone(), change)))
            }
            _ => {
                paint_text(ui, rect, Align2::LEFT_CENTER, &label, theme::TEXT);
                (named(ui.interact(rect, egui::Id::new(&name), Sense::hover()), &name), None)
            }
        };
        if let Some(help) =
            self.spec.as_ref().filter(|_| response.hovered()).map(words::help).filter(|help| !help.is_empty())
        {
            response.on_hover_text(help);
        }
        change.into_iter().collect()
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
    pub help: &'static str,
    icon: &'static str,
    category: Option<Category>,
    pub output: Option<Pin>,
    /// The kind, where the title does not say it.
    kind: Option<String>,
    note: String,
    pub height: f32,
    pub is_muted: bool,
    is_locked: bool,
    has_thumbnail: bool,
    pub state: State,
}

/// What changes on a card while its node does not.
#[derive(Default)]
pub struct State {
    pub report: Option<NodeReport>,
    pub thumbnail: Option<egui::TextureHandle>,
    pub is_previewed: bool,
}

impl Card {
    pub fn new(document: &Document, id: &str, rows: &[Row]) -> Self {
        let (node, declaration, title) = (&document.nodes()[id], document.declaration(id), words::title(document, id));
        let category = declaration.map(|declaration| declaration.category);
        Self {
            id: id.into(),
            help: declaration
                .map_or("This version of Spinney does not know this kind of node.", |declaration| declaration.help),
            icon: declaration.and_then(|declaration| theme::icon(declaration.icon)).unwrap_or(icons::QUESTION),
            output: (category != Some(Category::Output)).then(|| Pin(document.output_type(id))),
            kind: Some(words::label(&node.kind)).filter(|kind| *kind != title),
            note: node.note.clone(),
            height: height(document, id, rows),
            is_muted: node.muted,
            is_locked: node.seeding.locked.is_some(),
            has_thumbnail: declaration.is_some_and(|kind| kind.has_thumbnail()),
            state: State::default(),
            title,
            category,
        }
    }

    pub fn color(&self) -> Color32 {
        match (self.category, &self.state.report) {
            _ if self.is_muted => theme::LINE,
            (None, _) | (_, Some(Err(_))) => theme::ALERT,
            (Some(category), _) => theme::category_color(category),
        }
    }

    /// Its error or its warning.
    fn complaint(&self) -> Option<(&str, Color32)> {
        match self.state.report.as_ref()? {
            Ok(finding) => Some((finding.warning.as_ref()?, theme::CAUTION_TEXT)),
            Err(error) => Some((error, theme::ALERT_TEXT)),
        }
    }

    /// The last row: the node's time on the left, and what it gives on the right.
    fn footer(&self, ui: &mut Ui, zoom: f32) {
        let mut rect = space(ui, ROW, zoom);
        if let Some(pin) = self.output {
            rect.max.x -= paint_text(ui, rect, Align2::RIGHT_CENTER, &pin.name(), theme::TEXT);
        }
        let status = match &self.state.report {
            _ if self.is_muted => Some((icons::PROHIBIT, "Muted".into())),
            Some(Ok(finding)) => {
                Some((if self.is_locked { icons::LOCK_SIMPLE } else { icons::TIMER }, milliseconds(finding.time)))
            }
            _ => None,
        };
        if let Some((icon, text)) = status {
            let galley = ui.fonts(|fonts| fonts.layout_job(theme::with_icon(icon, &text, 11.0 * zoom, theme::FAINT)));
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
        let icon = if self.complaint().is_some() {
            icons::WARNING
        } else if self.state.is_previewed {
            icons::EYE
        } else {
            self.icon
        };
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
        if self.has_thumbnail {
            let rect = space(ui, THUMBNAIL, zoom)
                .with_min_y(ui.min_rect().bottom() - THUMBNAIL * zoom)
                .shrink2(vec2(0.0, zoom));
            ui.painter().rect_filled(rect, 5.0 * zoom, theme::WELL);
            if let Some(picture) = &self.state.thumbnail {
                paint_picture(ui, rect, picture, 5.0 * zoom);
                named(
                    ui.interact(rect, egui::Id::new(("thumbnail", &self.id)), Sense::hover()),
                    &format!("Thumbnail of {}", self.id),
                );
            }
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
        if let Some((complaint, color)) = self.complaint() {
            ui.add(
                Label::new(RichText::new(sentence(complaint)).size(12.0 * zoom).color(color))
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
        if cards[input].value.many.is_some() {
            // The height that the library has just left for it, whatever the zoom.
            let (above, height) = (ui.min_rect(), 20.0 + 10.0 * cards.connections(input).len() as f32);
            let rect = above.with_min_y(above.bottom() - height).with_max_x(ui.max_rect().right());
            paint_text(ui, rect, Align2::LEFT_CENTER, &words::label(&cards[input].value.key), theme::TEXT);
        }
    }

    fn can_delete(&self, _: NodeId, _: &Cards, _: &mut Zoom) -> bool {
        false
    }
}
