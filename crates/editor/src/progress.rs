//! How far a slow graph has come, and a button that stops it.

use egui::{RichText, Ui};

use crate::live::Live;
use crate::session::Session;
use crate::{widgets, words};

/// The seconds after which work counts as long, and between two looks at it.
const LONG: f64 = 0.4;
const INTERVAL: f32 = 0.25;

#[derive(Default)]
pub struct Waiting {
    /// The clock's reading when the wait began.
    since: Option<f64>,
}

impl Waiting {
    pub fn is_long(&self, ctx: &egui::Context) -> bool {
        self.since.is_some_and(|since| ctx.input(|input| input.time) - since > LONG)
    }

    pub fn show(&mut self, ui: &mut Ui, live: &mut Live, session: &Session) {
        let now = ui.input(|input| input.time);
        self.since = live.is_busy().then(|| self.since.unwrap_or(now));
        let Some(since) = self.since else { return };
        ui.ctx().request_repaint_after_secs(if self.is_long(ui.ctx()) { INTERVAL } else { LONG as f32 });
        if !self.is_long(ui.ctx()) {
            return;
        }
        if widgets::named(ui.small_button("Cancel"), "Cancel the growing").on_hover_text("Escape").clicked() {
            live.stop();
        }
        let (progress, document) = (live.progress(), session.document());
        let done = document.upstream(progress.answered.iter().map(String::as_str), |_| true).len();
        let needed =
            document.upstream(progress.asked.iter().chain(&progress.answered).map(String::as_str), |_| true).len();
        let doing = progress
            .asked
            .last()
            .map_or_else(|| "Meshing".into(), |id| format!("Growing {}", words::title(document, id)));
        // Meshing counts as one more node.
        let bar = egui::ProgressBar::new(done as f32 / (needed + 1) as f32).desired_width(260.0).desired_height(16.0);
        ui.add(bar.text(RichText::new(format!("{doing}  ·  {:.0} s", now - since)).small()));
    }
}
