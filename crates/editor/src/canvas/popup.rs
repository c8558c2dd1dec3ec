//! A list to type into and choose from: the node search, and the pins that a dropped wire could enter.

use egui::{Align2, Area, Frame, Id, Key, Modifiers, Order, Pos2, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};
use spinney_graph::{Category, Declaration, Document, Edit};

use super::adding::adding;
use super::wiring::End;
use crate::session::sentence;
use crate::{theme, widgets};

const WIDTH: f32 = 250.0;

/// One line of the list.
#[derive(Clone)]
pub struct Entry {
    pub label: String,
    pub help: String,
    pub kind: Option<&'static Declaration>,
    pub edits: Vec<Edit>,
    /// The id of the node that it adds.
    pub adds: Option<String>,
}

pub enum Verdict {
    Open,
    Dismissed,
    Chosen(Vec<Edit>, Option<String>),
}

enum Source {
    /// Nodes to add at this point of the canvas, wired to this end.
    Nodes(Pos2, Option<End>),
    Given(Vec<Entry>),
}

pub struct Popup {
    at: Pos2,
    source: Source,
    query: String,
    highlighted: usize,
}

impl Popup {
    pub fn search(at: Pos2, on_canvas: Pos2, wire: Option<End>) -> Self {
        Self { at, source: Source::Nodes(on_canvas, wire), query: String::new(), highlighted: 0 }
    }

    pub fn choices(at: Pos2, entries: Vec<Entry>) -> Self {
        Self { at, source: Source::Given(entries), query: String::new(), highlighted: 0 }
    }

    /// What matches the query, best first.
    fn entries(&self, document: &Document) -> Vec<Entry> {
        let all = match &self.source {
            Source::Given(entries) => entries.clone(),
            Source::Nodes(at, wire) => {
                let kinds = document
                    .catalog()
                    .0
                    .iter()
                    .filter(|kind| kind.category != Category::Output || document.output().is_none());
                let entry = |kind: &'static Declaration| {
                    let (id, edits) = adding(document, kind, *at, wire.as_ref())?;
                    Some(Entry {
                        label: theme::label(kind.kind),
                        help: kind.help.into(),
                        kind: Some(kind),
                        edits,
                        adds: Some(id),
                    })
                };
                kinds.filter_map(entry).collect()
            }
        };
        let query = self.query.trim().to_lowercase().replace('_', " ");
        let rank = |entry: &Entry| {
            let (label, help) = (entry.label.to_lowercase(), entry.help.to_lowercase());
            [label == query, label.starts_with(&query), label.contains(&query), help.contains(&query)]
                .iter()
                .position(|&matches| matches)
        };
        let mut ranked: Vec<_> = all.into_iter().filter_map(|entry| Some((rank(&entry)?, entry))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    pub fn show(&mut self, ctx: &egui::Context, document: &Document) -> Verdict {
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape]
            .map(|key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let area = Area::new(Id::new("canvas popup"))
            .order(Order::Foreground)
            .fixed_pos(self.at)
            .fade_in(false)
            .default_height(600.0);
        let shown = area.show(ctx, |ui| {
            Frame::popup(ui.style())
                .show(ui, |ui| self.contents(ui, document, isize::from(down) - isize::from(up), enter))
                .inner
        });
        let pressed_elsewhere = ctx.input(|input| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        match shown.inner {
            Some(entry) => Verdict::Chosen(entry.edits, entry.adds),
            None if escape || pressed_elsewhere => Verdict::Dismissed,
            None => Verdict::Open,
        }
    }

    fn contents(&mut self, ui: &mut Ui, document: &Document, step: isize, enter: bool) -> Option<Entry> {
        ui.set_width(WIDTH);
        let hint = if let Source::Given(_) = self.source { "Wire into…" } else { "Search nodes" };
        let id = Id::new("canvas popup query");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = ui.add(
            TextEdit::singleline(&mut self.query)
                .id(id)
                .hint_text(hint)
                .desired_width(f32::INFINITY)
                .margin(vec2(8.0, 5.0)),
        );

        let entries = self.entries(document);
        if entries.is_empty() {
            ui.label(RichText::new("Nothing matches").color(theme::FAINT));
            return None;
        }
        let from = if field.changed() { 0 } else { self.highlighted as isize };
        self.highlighted = (from + step).rem_euclid(entries.len() as isize) as usize;

        let (mut chosen, moved) =
            (enter.then_some(self.highlighted), ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(440.0).min_scrolled_height(440.0).show(ui, |ui| {
            for (index, entry) in entries.iter().enumerate() {
                let response = widgets::named(ui.allocate_response(vec2(WIDTH, 25.0), Sense::click()), &entry.label);
                if response.hovered() && moved {
                    self.highlighted = index;
                }
                if step != 0 && index == self.highlighted {
                    response.scroll_to_me(None);
                }
                paint_entry(ui, response.rect, entry, index == self.highlighted);
                chosen = chosen.or(response.on_hover_text(sentence(&entry.help)).clicked().then_some(index));
            }
        });
        chosen.map(|index| entries[index].clone())
    }
}

fn paint_entry(ui: &Ui, rect: egui::Rect, entry: &Entry, highlighted: bool) {
    if highlighted {
        ui.painter().rect_filled(rect, 5.0, theme::FILL);
    }
    let mut text = rect.shrink2(vec2(8.0, 0.0));
    if let Some(kind) = entry.kind {
        let badge = egui::Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), vec2(19.0, 19.0));
        ui.painter().rect_filled(badge, 5.0, theme::category_color(kind.category));
        ui.painter().text(
            badge.center(),
            Align2::CENTER_CENTER,
            theme::icon(kind.icon).unwrap_or_default(),
            theme::icon_font(13.0),
            theme::BRIGHT,
        );
        widgets::paint_text(ui, text, Align2::RIGHT_CENTER, &format!("{:?}", kind.category), theme::FAINT);
        text.min.x += 23.0;
    }
    widgets::paint_text(
        ui,
        text,
        Align2::LEFT_CENTER,
        &entry.label,
        if highlighted { theme::BRIGHT } else { theme::TEXT },
    );
}
