//! The bar under the viewport: choose a clip, play, pause and scrub. It only sets the moment that is drawn.

use egui::{Align, Button, Layout, Rect, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use spinney_render::{Moment, Playable};

use crate::command::Command;
use crate::{theme, widgets};

/// A slow frame skips no more of the clip than this, so that a stall does not look like a jump.
const LONGEST_STEP: f32 = 0.5;

#[derive(Default)]
pub struct Timeline {
    /// None while the plant is at rest.
    pub moment: Option<Moment>,
    pub bones: bool,
    /// While it plays, the clock's reading at the last frame, once there has been one.
    playing: Option<Option<f64>>,
}

impl Timeline {
    fn current<'a>(&self, playables: &'a [Playable]) -> Option<&'a Playable> {
        playables.iter().find(|playable| Some(playable.name) == self.moment.map(|moment| moment.of))
    }

    fn start(&mut self, playable: &Playable) {
        (self.moment, self.playing) = (Some(Moment { of: playable.name, seconds: 0.0 }), Some(None));
    }

    /// Plays the wind, from where it is if that is what shows.
    pub fn blow(&mut self, playables: &[Playable]) {
        match playables.iter().find(|playable| playable.name == spinney_render::WIND) {
            wind if wind.is_some() && wind == self.current(playables) => _ = self.playing.get_or_insert(None),
            wind => wind.into_iter().for_each(|wind| self.start(wind)),
        }
    }

    /// Pauses, or plays on. From rest or from the end of a clip, it plays from the start.
    pub fn toggle(&mut self, playables: &[Playable]) {
        match (self.current(playables), self.moment) {
            _ if self.playing.is_some() => self.playing = None,
            (Some(clip), Some(now)) if clip.endless || now.seconds < clip.seconds => self.playing = Some(None),
            (current, _) => current.or(playables.first()).into_iter().for_each(|playable| self.start(playable)),
        }
    }

    fn advance(&mut self, ui: &Ui, playables: &[Playable]) {
        let (Some(playable), Some(moment), Some(last)) = (self.current(playables), &mut self.moment, &mut self.playing)
        else {
            return self.playing = None;
        };
        let now = ui.input(|input| input.time);
        moment.seconds += ((now - last.replace(now).unwrap_or(now)) as f32).min(LONGEST_STEP);
        if !playable.endless && moment.seconds >= playable.seconds {
            (moment.seconds, self.playing) = (playable.seconds, None);
        }
        ui.ctx().request_repaint();
    }

    /// `joints` is the size of the plant's rig.
    pub fn show(&mut self, ui: &mut Ui, playables: &[Playable], joints: usize) {
        self.advance(ui, playables);
        ui.horizontal_centered(|ui| {
            let (icon, name) = if self.playing.is_some() { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
            let play = Button::new(theme::with_icon(icon, "", 13.0, theme::BRIGHT));
            let play = widgets::named(ui.add_enabled(!playables.is_empty(), play), name);
            if play.on_hover_text(Command::Play.shortcut_text(ui.ctx())).clicked() {
                self.toggle(playables);
            }
            if playables.is_empty() && joints == 0 {
                ui.label(RichText::new("A Wind or Rig node makes the plant move").color(theme::FAINT));
                return;
            }
            self.choices(ui, playables);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if joints > 0 {
                    ui.toggle_value(&mut self.bones, "Bones").on_hover_text(format!("Show its {joints} joints"));
                }
                self.current(playables).or(playables.first()).into_iter().for_each(|shown| self.scrubber(ui, shown));
            });
        });
    }

    fn choices(&mut self, ui: &mut Ui, playables: &[Playable]) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let current = self.current(playables);
        if ui.selectable_label(current.is_none(), "rest").clicked() {
            (self.moment, self.playing) = (None, None);
        }
        for playable in playables {
            if ui.selectable_label(current == Some(playable), playable.name).clicked() {
                self.start(playable);
            }
        }
        ui.spacing_mut().item_spacing.x = 8.0;
    }

    fn scrubber(&mut self, ui: &mut Ui, playable: &Playable) {
        let elapsed = self.moment.filter(|moment| moment.of == playable.name).map_or(0.0, |moment| moment.seconds);
        let seconds = if elapsed > playable.seconds { elapsed % playable.seconds } else { elapsed };
        ui.add_sized([52.0, 20.0], egui::Label::new(format!("{seconds:.2} s")));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 22.0), Sense::drag());
        let (track, response) = (rect.shrink2(vec2(10.0, 9.0)), widgets::named(response, "Time"));
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = ((pointer.x - track.left()) / track.width().max(1.0)).clamp(0.0, 1.0);
            self.playing = None;
            if self.moment.replace(Moment { of: playable.name, seconds: share * playable.seconds }) != self.moment {
                ui.ctx().request_repaint();
            }
        }
        let head = track.lerp_inside(vec2(seconds / playable.seconds, 0.5));
        ui.painter().rect_filled(track, 2.0, theme::WELL);
        ui.painter().rect_filled(Rect { max: egui::pos2(head.x, track.bottom()), ..track }, 2.0, theme::ACTION);
        ui.painter().circle_filled(head, 6.0, if response.hovered() { theme::BRIGHT } else { theme::ACCENT });
    }
}
