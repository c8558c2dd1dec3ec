//! What each command and action does.

use egui::{Pos2, ViewportCommand, vec2};
use spinney_graph::{Edit, History};
use spinney_pipeline::REFERENCE;

use super::Editor;
use crate::action::{Action, Destination};
use crate::command::Command;
use crate::gallery::Gallery;
use crate::layout::{self, Joint, Newcomer};
use crate::variants::Variants;
use crate::widgets::{self, Chooser};
use crate::{palette, words};

impl Editor {
    /// Does all that has been asked for, and all that this asks for in turn.
    pub(super) fn act(&mut self, ctx: &egui::Context) {
        while !self.session.actions.is_empty() {
            let had_gallery = self.gallery.take().is_some();
            match self.session.actions.remove(0) {
                Action::Command(Command::Escape) if had_gallery => {}
                Action::Command(command) if palette::is_enabled(command, &self.session) => self.run(ctx, command),
                Action::Command(_) => {}
                Action::Edits(edits) => _ = self.session.apply(edits),
                Action::Add(newcomer, at, joint) => _ = self.add(&newcomer, at, &joint),
                Action::Search(at, joint) => self.search(at, &joint),
                Action::Choose(chooser) => self.chooser = Some(chooser),
                Action::Reveal(id) => {
                    self.reveal(&id);
                    self.session.is_lit = true;
                }
                Action::Browse(target) => self.files.browse_for(ctx, target, &self.session),
                Action::Rewind(steps) => (0..steps).for_each(|_| self.session.step(History::undo)),
                Action::StepOutTo(depth) => self.session.step_out_to(depth),
                Action::Leave(destination) => self.files.leave(destination),
            }
            ctx.request_repaint();
        }
    }

    fn reveal(&mut self, id: &str) {
        if self.session.document().has(id) {
            self.session.select_only(id);
            self.canvas.reveal(layout::rect(self.session.document(), id));
        }
    }

    fn add(&mut self, newcomer: &Newcomer, at: Pos2, joint: &Joint) -> Option<String> {
        let Some(addition) = newcomer.adding(self.session.document(), at, joint) else {
            self.session.refuse("that cannot be added here");
            return None;
        };
        let name = format!("Add {}", addition.title());
        self.session.apply_as(&name, addition.edits).then_some(())?;
        self.reveal(&addition.last);
        Some(addition.last)
    }

    fn search(&mut self, at: Pos2, joint: &Joint) {
        let (document, own) =
            (self.session.document(), self.session.path.as_deref().and_then(|path| std::path::absolute(path).ok()));
        let recent = Vec::from_iter(
            self.settings.recent.iter().filter(|path| Some(*path) != own.as_ref() && path.is_file()).cloned(),
        );
        let hint = if let Joint::After(id) = joint {
            format!("Add to {}", words::title(document, id))
        } else {
            "Search nodes".into()
        };
        self.chooser = Some(Box::new(Chooser::new(
            at,
            hint,
            palette::newcomers(document, self.canvas.to_canvas(at), joint, &recent),
        )));
    }

    /// Whether a command that turns something on and off has it on.
    pub(super) fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::LockSeed => Some(self.session.whole().is_seed_locked()),
            Command::Variants => Some(self.variants.is_some()),
            Command::ScrollPans => Some(self.settings.scrolling_pans),
            Command::SystemDialogs => Some(self.files.system_dialogs),
            other => self.viewport.is_on(other),
        }
    }

    fn run(&mut self, ctx: &egui::Context, command: Command) {
        let (session, spot) = (&mut self.session, self.canvas.spot(ctx));
        let on_canvas = self.canvas.to_canvas(spot);
        match command {
            Command::New => self.files.leave(Destination::Empty),
            Command::Open => self.files.leave(Destination::Chosen),
            Command::Quit => self.files.leave(Destination::Quit),
            Command::Gallery => {
                self.gallery = Some(Gallery::new(ctx, self.host.library, self.host.thumbnails, &self.settings.recent))
            }
            Command::Recover => {
                if !self.offer_recovery(false) {
                    self.session.tell("No unsaved work has been left behind".into());
                }
            }
            Command::Save => self.files.save(ctx, session, None),
            Command::SaveAs => self.files.save_as(ctx, session, None),
            Command::SaveInner => self.files.save_inner(ctx, session),
            Command::Export | Command::ExportAgain => self.export(ctx, command == Command::ExportAgain),
            Command::Undo => session.step(History::undo),
            Command::Redo => session.step(History::redo),
            Command::Copy | Command::Cut => {
                if let Some(text) = session.copied() {
                    ctx.copy_text(text);
                    (command == Command::Cut).then(|| session.cut());
                }
            }
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Duplicate => session.duplicate(),
            Command::Delete => session.delete(),
            Command::SelectAll => session.selection = session.document().ids().cloned().collect(),
            Command::Palette => {
                let entries = palette::everything(ctx, session, on_canvas, (self.host.library, &self.settings.recent));
                self.chooser = Some(Box::new(Chooser::central(ctx, "Find a command, a node or a graph", entries)));
            }
            Command::AddNode => self.search(spot, &Joint::Loose),
            Command::AddAfter => {
                // Nothing comes after the output, so there it means the end of what feeds that.
                let document = session.document();
                let after = session
                    .sole_node()
                    .map(|id| document.through(id).filter(|_| document.output() == Some(id)).unwrap_or(id));
                let joint = after.map_or(Joint::Loose, |id| Joint::After(id.into()));
                self.search(spot, &joint);
            }
            Command::AddFrame | Command::AddNote => {
                session
                    .annotate(command == Command::AddFrame, on_canvas)
                    .into_iter()
                    .for_each(|id| widgets::start_typing(ctx, &format!("Text of {id}")));
            }
            Command::Mute => session.toggle_mute(),
            Command::Preview => session.toggle_preview(),
            Command::Tidy => {
                session.tidy();
                self.canvas.frame_all();
            }
            Command::Group => session.group(),
            Command::StepIn => session.step_into_selected(),
            Command::StepOut if session.trail().is_empty() => self.files.leave(Destination::Outer),
            Command::StepOut => session.step_out_to(session.trail().len() - 1),
            Command::NextSeed => session.set_seed(session.whole().seed().wrapping_add(1)),
            Command::LockSeed => {
                let edits = vec![Edit::LockSeed(!session.whole().is_seed_locked())];
                session.apply_to_whole(&words::step(session.whole(), &edits), edits);
            }
            Command::Variants if self.variants.is_some() => self.variants = None,
            Command::Variants => {
                session.step_out_to(0);
                self.variants =
                    Some(Variants::new(ctx, self.host.gpu.clone(), self.grower.clone(), self.viewport.camera()));
            }
            Command::FrameNodes => self.canvas.frame_all(),
            Command::Reference => self.choose_reference(),
            Command::ScrollPans => self.settings.scrolling_pans ^= true,
            Command::SystemDialogs => {
                (self.files.system_dialogs, self.settings.system_dialogs) =
                    (!self.files.system_dialogs, !self.files.system_dialogs)
            }
            Command::Escape => self.escape(ctx),
            _ => {
                self.variants = None;
                self.viewport.run(command);
            }
        }
    }

    /// Each press leaves one thing.
    fn escape(&mut self, ctx: &egui::Context) {
        if self.waiting.is_long(ctx) {
            self.live.stop();
        } else if self.variants.take().is_none()
            && !self.viewport.drop_tool()
            && self.session.previewed.take().is_none()
        {
            self.session.is_lit = false;
        }
    }

    fn export(&mut self, ctx: &egui::Context, again: bool) {
        if let Some(failure) =
            self.live.failure.as_ref().filter(|_| !self.live.is_busy() && self.session.previewed.is_none())
        {
            return self
                .session
                .refuse(&format!("nothing to export: {}", words::described(self.session.document(), failure)));
        }
        // What is shown in place of an output is what the user means.
        let (whole, is_plain) =
            (self.session.whole(), self.session.previewed.is_none() && self.session.trail().is_empty());
        let shown = self.live.shown.node.clone().filter(|_| whole.output().is_none() && is_plain);
        if let Some((id, output)) = shown.zip(Newcomer::of_kind(whole, "output", Vec::new())) {
            self.add(&output, Pos2::ZERO, &Joint::After(id));
        }
        self.exports.begin(ctx, &mut self.session, again);
    }

    fn choose_reference(&mut self) {
        let document = self.session.document();
        let known = document.nodes().iter().find(|(_, node)| node.kind == REFERENCE).map(|(id, _)| id.clone());
        let below =
            layout::around(document, document.ids()).map_or(Pos2::ZERO, |all| all.left_bottom() + vec2(0.0, 40.0));
        let height =
            Some(f64::from(self.viewport.plant_height() * 1.15).round()).filter(|height| (1.0..1e4).contains(height));
        let node =
            Newcomer::of_kind(document, REFERENCE, Vec::from_iter(height.map(|height| ("height", height.into()))));
        if let Some(id) = known.or_else(|| self.add(&node?, below, &Joint::Loose)) {
            self.reveal(&id);
            self.session.actions.push(Action::Browse(format!("{id}.file")));
        }
    }
}
