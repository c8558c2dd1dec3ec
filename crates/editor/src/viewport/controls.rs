//! The captions, menus and buttons over the picture.

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use spinney_pipeline::{Figure, Form};

use super::lens::Lens;
use super::showing::{self, Showing};
use super::tools::TOOLS;
use super::{Framing, Viewport, captions, compass, sundial};
use crate::command::Command;
use crate::live::Live;
use crate::session::Session;
use crate::theme;
use crate::widgets::{named, toggle};

const MARGIN: f32 = 12.0;

impl Viewport {
    pub(super) fn annotate(&mut self, ui: &mut Ui, rect: Rect, live: &Live, session: &mut Session) {
        self.dials(ui, rect, session);
        let model = self.renderer.model();
        let land = if let Figure::Model(land) = &live.shown.figure {
            Some(land).filter(|_| model.terrain().is_some())
        } else {
            None
        };

        let within = rect.shrink(MARGIN);
        let mut overlay = |within: Rect, layout| ui.new_child(UiBuilder::new().max_rect(within).layout(layout));
        let is_strained = land.and(self.statistics.crowd).is_some_and(|crowd| crowd.is_strained);
        let corner = &mut overlay(
            within.with_max_x(within.right() - 2.0 * compass::RADIUS - MARGIN),
            Layout::bottom_up(Align::Min),
        );
        captions::show(corner, live, session, model, (self.showing.measure().unwrap_or_default(), is_strained));
        if let Some((_, icon, usage)) = TOOLS[1..].iter().find(|(tool, ..)| *tool == self.tools.tool) {
            captions::caption(corner, icon, &format!("{usage}. Escape puts the tool down."), theme::ACTION);
        }
        if let Some(asset) = live.asset.as_ref().filter(|_| live.form() == Some(Form::Lineup) && !live.is_busy()) {
            showing::label_lineup(
                &mut overlay(within, Layout::top_down(Align::Min)),
                Lens { camera: self.camera, rect },
                asset,
            );
        }
        let (was, had_streamlines, corner) =
            (self.showing, self.overlays.streamlines, &mut overlay(within, Layout::top_down(Align::Min)));
        corner.horizontal(|ui| {
            self.showing.menu(ui, live.asset.as_ref(), self.renderer.model(), |ui| {
                land.into_iter()
                    .for_each(|land| showing::land_choices(ui, land, &mut self.field.look.style, &mut self.coding));
                self.overlays.choices(ui, self.renderer.model());
            });
            self.camera_menu(ui, session);
        });
        match land {
            Some(land) if self.overlays.statistics => self.statistics.show(corner, land, self.coding),
            Some(_) => {}
            None => self.tool_strip(corner, session),
        }
        if self.overlays.streamlines && !had_streamlines {
            self.timeline.blow(&self.renderer.model().playables());
        }
        if was != self.showing && [was, self.showing].contains(&Showing::Lineup) {
            // A lineup runs along X.
            (self.camera.azimuth, self.framing) = (0.0, Framing::Loosely);
        }
        self.buttons(&mut overlay(within, Layout::right_to_left(Align::Min)), session);
    }

    fn dials(&mut self, ui: &mut Ui, rect: Rect, session: &mut Session) {
        let (ui, lowest) = (
            &mut ui.new_child(UiBuilder::new()),
            rect.right_bottom() - vec2(compass::RADIUS + MARGIN, compass::RADIUS + 24.0 + MARGIN),
        );
        sundial::show(ui, lowest, &mut self.sun, self.camera.azimuth);
        let edits = compass::show(
            ui,
            lowest - vec2(0.0, 2.0 * compass::RADIUS + 34.0),
            session.document(),
            self.camera.azimuth,
        );
        if !edits.is_empty() {
            session.apply_as("Set the wind", edits);
            self.timeline.blow(&self.renderer.model().playables());
        }
    }

    fn camera_menu(&self, ui: &mut Ui, session: &mut Session) {
        let name = if self.camera.is_flat { "Orthographic" } else { "Perspective" };
        let menu = ui.menu_button(theme::with_icon(icons::VIDEO_CAMERA, name, 12.5, theme::BRIGHT), |ui| {
            ui.set_min_width(190.0);
            for command in
                [Command::Front, Command::Side, Command::Top, Command::Flatten, Command::Figure, Command::Reference]
            {
                let button = egui::Button::new(command.label()).shortcut_text(command.shortcut_text(ui.ctx()));
                if ui.add(button.selected(self.is_on(command) == Some(true))).clicked() {
                    session.ask(command);
                    ui.close_menu();
                }
            }
        });
        named(menu.response, "Camera");
    }

    fn tool_strip(&self, ui: &mut Ui, session: &mut Session) {
        ui.add_space(6.0);
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding) = (3.0, vec2(9.0, 8.0));
        for (tool, icon, usage) in TOOLS {
            let button = toggle(ui, (icon, ""), self.tools.tool == tool, tool.label(), theme::VEIL);
            button.on_hover_text(format!("{}\n{usage}.", tool.hint(ui.ctx()))).clicked().then(|| session.ask(tool));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, session: &mut Session) {
        let is_roomy = ui.available_width() > 640.0;
        for (icon, command) in [
            (icons::CORNERS_OUT, Command::FramePlant),
            (icons::DICE_FIVE, Command::NextSeed),
            (icons::SQUARES_FOUR, Command::Variants),
        ] {
            let button =
                toggle(ui, (icon, if is_roomy { command.label() } else { "" }), false, command.label(), theme::VEIL);
            button.on_hover_text(command.hint(ui.ctx())).clicked().then(|| session.ask(command));
        }
        if self.field.is_live(self.renderer.model()) {
            let push = toggle(
                ui,
                (icons::HAND, if is_roomy { "Push" } else { "" }),
                self.field.is_pushing,
                "Push",
                theme::VEIL,
            );
            self.field.is_pushing ^= push.on_hover_text("Sweep the pointer through the grass to part it").clicked();
        }
    }
}
