//! The push tool, and the clock by which a live field's springs come to rest while no wind is playing.

use egui::{Response, Ui};
use glam::Vec3;
use spinney_render::{GrassLook, GrassStyle, Uploaded};

use super::lens::Lens;

/// The pointer meets the grass about this far above the ground.
const PUSH_HEIGHT: f32 = 0.2;
/// Springs that are slower than this to settle stop where they are.
const LONGEST_SETTLING: f32 = 20.0;

#[derive(Default)]
pub struct Field {
    pub look: GrassLook,
    pub is_pushing: bool,
    /// The seconds for which the clock has yet to run.
    settling: f32,
    was_blown: bool,
}

impl Field {
    pub fn is_live(&self, model: &Uploaded) -> bool {
        model.meadow().is_some() && self.look.style != GrassStyle::Exported
    }

    /// `is_blown` is whether the timeline is in the wind.
    pub fn follow(&mut self, ui: &Ui, response: &Response, (lens, model): (Lens, &Uploaded), is_blown: bool) {
        self.is_pushing &= self.is_live(model);
        let pointed = response.hover_pos().filter(|_| self.is_pushing).and_then(|at| {
            let ray = lens.ray(at);
            model.terrain()?.hit(ray.origin - Vec3::Y * PUSH_HEIGHT, ray.way)
        });
        let push = pointed.map(|to| [self.look.push.map_or(to, |[_, last]| last), to]);
        let stirred = std::mem::replace(&mut self.look.push, push) != push;
        let calmed = std::mem::replace(&mut self.was_blown, is_blown) && !is_blown;
        if let Some(meadow) = model.meadow().filter(|_| stirred || calmed) {
            self.settling = meadow.settling_time().min(LONGEST_SETTLING);
        }
        if self.settling > 0.0 {
            let seconds = ui.input(|input| input.stable_dt).min(0.5);
            (self.settling, self.look.clock) = (self.settling - seconds, self.look.clock + seconds);
            ui.ctx().request_repaint();
        }
    }
}
