//! A list to type into and choose from.

use egui::{
    Align2, Area, Color32, Frame, Id, Key, Modifiers, Order, Pos2, RichText, ScrollArea, Sense, TextEdit, Ui, vec2,
};

use super::{named, paint_text};
use crate::theme;

const WIDTH: f32 = 320.0;
const ROW: f32 = 25.0;

/// One line of the list.
#[derive(Clone)]
pub struct Entry<T> {
    pub label: String,
    /// Faint, at its right.
    pub detail: String,
    pub help: String,
    /// An icon, and the colour behind it.
    pub badge: Option<(&'static str, Color32)>,
    pub choice: T,
}

impl<T> Entry<T> {
    pub fn new(label: impl Into<String>, choice: T) -> Self {
        Self { label: label.into(), detail: String::new(), help: String::new(), badge: None, choice }
    }
}

pub enum Verdict<T> {
    Open,
    Dismissed,
    Chosen(T),
}

#[derive(Clone)]
pub struct Chooser<T> {
    at: Pos2,
    hint: String,
    entries: Vec<Entry<T>>,
    query: String,
    highlighted: usize,
}

impl<T: Clone> Chooser<T> {
    pub fn new(at: Pos2, hint: impl Into<String>, entries: Vec<Entry<T>>) -> Self {
        Self { at, hint: hint.into(), entries, query: String::new(), highlighted: 0 }
    }

    /// The same at the top of the window.
    pub fn central(ctx: &egui::Context, hint: impl Into<String>, entries: Vec<Entry<T>>) -> Self {
        Self::new(ctx.screen_rect().center_top() + vec2(-WIDTH / 2.0, 70.0), hint, entries)
    }

    /// The indices of what matches the query, best first.
    fn matches(&self) -> Vec<usize> {
        let query = self.query.trim().to_lowercase().replace('_', " ");
        let rank = |entry: &Entry<T>| {
            let (label, rest) = (entry.label.to_lowercase(), format!("{} {}", entry.detail, entry.help).to_lowercase());
            let has_words = |text: &str| query.split(' ').all(|word| text.contains(word));
            let ways = [
                label == query,
                label.starts_with(&query),
                label.contains(&query),
                has_words(&label),
                has_words(&format!("{label} {rest}")),
            ];
            ways.iter().position(|&matches| matches)
        };
        let mut ranked =
            Vec::from_iter(self.entries.iter().enumerate().filter_map(|(at, entry)| Some((rank(entry)?, at))));
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, at)| at).collect()
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Verdict<T> {
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape]
            .map(|key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let area = Area::new(Id::new("chooser"))
            .order(Order::Foreground)
            .fixed_pos(self.at)
            .fade_in(false)
            .default_height(600.0);
        let shown = area.show(ctx, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| self.contents(ui, isize::from(down) - isize::from(up), enter)).inner
        });
        let pressed_elsewhere = ctx.input(|input| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        });
        let verdict = match shown.inner {
            Some(at) => Verdict::Chosen(self.entries[at].choice.clone()),
            None if escape || pressed_elsewhere => Verdict::Dismissed,
            None => return Verdict::Open,
        };
        ctx.memory_mut(egui::Memory::stop_text_input);
        ctx.request_repaint();
        verdict
    }

    fn contents(&mut self, ui: &mut Ui, step: isize, enter: bool) -> Option<usize> {
        ui.set_width(WIDTH);
        let id = Id::new("chooser query");
        ui.memory_mut(|memory| memory.request_focus(id));
        let field = TextEdit::singleline(&mut self.query)
            .id(id)
            .hint_text(&self.hint)
            .desired_width(f32::INFINITY)
            .margin(vec2(8.0, 5.0));
        let (field, matches) = (ui.add(field), self.matches());
        if matches.is_empty() {
            ui.label(RichText::new("Nothing matches").color(theme::FAINT));
            return None;
        }
        let from = if field.changed() { 0 } else { self.highlighted as isize };
        self.highlighted = (from + step).rem_euclid(matches.len() as isize) as usize;

        let (mut chosen, moved) =
            (enter.then_some(self.highlighted), ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO));
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ROW * matches.len().min(15) as f32;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (row, entry) in matches.iter().map(|&at| &self.entries[at]).enumerate() {
                let response =
                    named(ui.allocate_response(vec2(ui.available_width(), ROW), Sense::click()), &entry.label);
                if response.hovered() && moved {
                    self.highlighted = row;
                }
                if (step != 0 || field.changed()) && row == self.highlighted {
                    response.scroll_to_me(None);
                }
                if ui.is_rect_visible(response.rect) {
                    paint_entry(ui, response.rect, entry, row == self.highlighted);
                }
                chosen = chosen.or(response.clicked().then_some(row));
            }
        });
        if self.entries.iter().any(|entry| !entry.help.is_empty()) {
            ui.separator();
            // Of one height, so that the list does not move under the pointer.
            let (_, rect) = ui.allocate_space(vec2(WIDTH, 50.0));
            let help = self.entries[matches[self.highlighted]].help.clone();
            let mut job =
                egui::text::LayoutJob::simple(help, egui::FontId::proportional(12.0), theme::FAINT, WIDTH - 12.0);
            job.wrap.max_rows = 3;
            ui.painter().galley(rect.min + vec2(6.0, 4.0), ui.fonts(|fonts| fonts.layout_job(job)), theme::FAINT);
        }
        chosen.map(|row| matches[row])
    }
}

fn paint_entry<T>(ui: &Ui, rect: egui::Rect, entry: &Entry<T>, highlighted: bool) {
    if highlighted {
        ui.painter().rect_filled(rect, 5.0, theme::FILL);
    }
    let mut text = rect.shrink2(vec2(8.0, 0.0));
    if let Some((icon, color)) = entry.badge {
        let badge = egui::Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), vec2(19.0, 19.0));
        ui.painter().rect_filled(badge, 5.0, color);
        ui.painter().text(badge.center(), Align2::CENTER_CENTER, icon, theme::icon_font(13.0), theme::BRIGHT);
        text.min.x += 23.0;
    }
    text.min.x += 8.0
        + paint_text(
            ui,
            text,
            Align2::LEFT_CENTER,
            &entry.label,
            if highlighted { theme::BRIGHT } else { theme::TEXT },
        );
    paint_text(ui, text, Align2::RIGHT_CENTER, &entry.detail, theme::FAINT);
}
