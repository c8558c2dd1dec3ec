//! What the last frame drew of a land, and the species that it holds.

use egui::{Color32, Frame, Grid, Margin, RichText, Ui};
use spinney_core::Model;
use spinney_core::grouped;
use spinney_render::{Coding, CrowdCounts, GrassCounts, Renderer, species_hue};

use crate::theme;

/// Reading counts waits for the adapter, so it is done only this often, in seconds.
const INTERVAL: f64 = 0.3;
/// More species than this are summed up.
const MOST_ROWS: usize = 7;

#[derive(Default)]
pub struct Statistics {
    /// Whether a frame has been drawn since they were read.
    pub is_stale: bool,
    read_at: f64,
    grass: Option<GrassCounts>,
    pub crowd: Option<CrowdCounts>,
}

fn row(ui: &mut Ui, name: impl Into<RichText>, counts: &[u64]) {
    ui.label(name.into().size(12.0));
    for &count in counts {
        ui.label(RichText::new(grouped(count as f64)).size(12.0).color(theme::BRIGHT));
    }
    ui.end_row();
}

fn heading(ui: &mut Ui, names: &[&str]) {
    for name in names {
        ui.label(RichText::new(*name).size(11.0).color(theme::FAINT));
    }
    ui.end_row();
}

impl Statistics {
    pub fn read(&mut self, ui: &Ui, renderer: &Renderer) {
        let now = ui.input(|input| input.time);
        if self.is_stale && now < self.read_at + INTERVAL {
            ui.ctx().request_repaint_after_secs(INTERVAL as f32);
        } else if std::mem::take(&mut self.is_stale) {
            (self.grass, self.crowd, self.read_at) = (renderer.grass_counts(), renderer.crowd_counts(), now);
            ui.ctx().request_repaint();
        }
    }

    pub fn show(&self, ui: &mut Ui, land: &Model, coding: Coding) {
        Frame::none().fill(theme::VEIL).rounding(6.0).inner_margin(Margin::symmetric(10.0, 6.0)).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            Grid::new("statistics").spacing([14.0, 2.0]).show(ui, |ui| {
                species(ui, land, coding);
                if let Some(crowd) = self.crowd.filter(|crowd| crowd.copies > 0) {
                    heading(ui, &["", "Copies", "Triangles"]);
                    row(ui, "In view", &[crowd.copies, crowd.triangles]);
                }
                self.grass.iter().for_each(|counts| grass(ui, counts));
            });
        });
    }
}

fn species(ui: &mut Ui, land: &Model, coding: Coding) {
    let census = land.census();
    if !census.is_empty() {
        heading(ui, &["Species", "Plants"]);
    }
    for (index, (name, count)) in census.iter().enumerate().take(MOST_ROWS) {
        let hue = Color32::from(egui::ecolor::Hsva::new(species_hue(index), 0.85, 0.9, 1.0));
        row(ui, RichText::new(*name).color(if coding == Coding::Species { hue } else { theme::TEXT }), &[*count]);
    }
    if let Some(rest @ [_, ..]) = census.get(MOST_ROWS..) {
        row(ui, format!("{} more", rest.len()), &[rest.iter().map(|(_, count)| count).sum()]);
    }
}

fn grass(ui: &mut Ui, counts: &GrassCounts) {
    let columns = [counts.blades, counts.triangles, counts.springs].map(|column| column.map(u64::from));
    heading(ui, &["Grass", "Blades", "Triangles", "Springs"]);
    for (level, name) in ["Level 0", "Level 1", "Level 2", "Level 3", "Tufts"].into_iter().enumerate() {
        row(ui, name, &columns.map(|column| column[level]));
    }
    row(ui, "All", &columns.map(|column| column.iter().sum()));
}
