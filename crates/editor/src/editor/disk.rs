//! What the editor keeps on disk, and what it does when a file changes there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spinney_graph::{Edit, Param};
use spinney_pipeline::Opened;

use super::Editor;
use crate::canvas::Canvas;
use crate::live::Live;
use crate::recovery::{Orphan, Recovery};
use crate::session::Session;
use crate::settings::Settings;
use crate::watch::Watch;

/// The least seconds between two writes of the settings, as while the window is resized.
const SETTINGS_INTERVAL: f64 = 1.0;

pub struct Disk {
    recovery: Option<Recovery>,
    watch: Watch,
    /// The job and the file for which the watched files were listed.
    listed: Option<(u64, Option<PathBuf>)>,
    /// The settings as they were last written, and when.
    written: (Settings, f64),
}

impl Disk {
    pub fn new(ctx: &egui::Context, home: Option<&Path>, settings: &Settings) -> Self {
        let recovery = home.map(|home| Recovery::new(ctx, home.join("unsaved")));
        Self { recovery, watch: Watch::new(ctx), listed: None, written: (settings.clone(), f64::MIN) }
    }
}

impl Editor {
    /// Offers work that was left behind. While the user `has_chosen` a graph, only work on that one interrupts.
    pub(super) fn offer_recovery(&mut self, has_chosen: bool) -> bool {
        let mut orphans = self.disk.recovery.as_ref().map(Recovery::orphans).unwrap_or_default();
        orphans.sort_by_key(|orphan| has_chosen && !orphan.is_of(&self.session));
        let Some(orphan) = orphans.into_iter().next() else { return false };
        if !has_chosen || orphan.is_of(&self.session) {
            self.files.offer(orphan);
        } else {
            self.session.tell(format!("Unsaved work on {} can be recovered from the File menu", orphan.name()));
        }
        true
    }

    pub(super) fn open(&mut self, ctx: &egui::Context, session: Session, recovered: Option<Orphan>) {
        (self.session, self.canvas, self.variants, self.gallery) = (session, Canvas::default(), None, None);
        // A new worker, so that no picture of the old graph arrives late.
        self.live = Live::new(ctx, self.grower.clone(), self.viewport.uploaders());
        (self.chooser, self.disk.listed) = (None, None);
        self.viewport.clear();
        self.exports.forget_graph();
        match self.disk.recovery.as_mut().zip(recovered) {
            Some((recovery, orphan)) => recovery.adopt(orphan, &mut self.session),
            None => _ = self.offer_recovery(true),
        }
        ctx.request_repaint();
    }

    pub(super) fn follow_disk(&mut self, ctx: &egui::Context, dragging: bool) {
        match &mut self.disk.recovery {
            Some(recovery) if self.closing => recovery.clear(),
            Some(recovery) => recovery.follow(&mut self.session),
            None => {}
        }
        let listing = Some((self.live.jobs(), self.session.path.clone()));
        if !self.live.is_busy() && self.disk.listed != listing {
            let read = self.session.whole().paths().into_iter().chain(self.grower.files_read()).map(PathBuf::from);
            self.disk.watch.watch(read.chain(self.session.path.clone()).collect());
            self.disk.listed = listing;
        }
        if !dragging && !self.is_asking() {
            self.take_up_changes(ctx, self.disk.watch.changed());
            self.remember(ctx);
        }
    }

    fn take_up_changes(&mut self, ctx: &egui::Context, mut changed: BTreeSet<PathBuf>) {
        if self.session.path.as_ref().is_some_and(|own| changed.remove(own)) && self.session.is_changed_on_disk() {
            self.files.reload();
            ctx.request_repaint();
        }
        if changed.is_empty() {
            return;
        }
        self.live.refresh();
        // Setting a graph's file again gives its node the pins that it now has.
        let document = self.session.whole();
        let users =
            document.nodes().iter().filter(|(id, _)| document.declaration(id).is_some_and(|kind| kind.uses_graph()));
        let is_readable =
            |path: &str| changed.contains(Path::new(path)) && Opened::file(Path::new(path), self.host.library).is_ok();
        let files =
            users.filter_map(|(id, node)| Some((id.clone(), node.graph_file().filter(|path| is_readable(path))?)));
        let edits =
            Vec::from_iter(files.map(|(id, path)| Edit::Set { id, key: Param::FILE.into(), value: path.into() }));
        if !edits.is_empty() {
            self.session.apply_to_whole("Reload a graph", edits);
        }
    }

    fn remember(&mut self, ctx: &egui::Context) {
        let (settings, (written, written_at), now) =
            (&mut self.settings, &mut self.disk.written, ctx.input(|input| input.time));
        (settings.across, settings.down) = (self.across.share, self.down.share);
        settings.note_window(ctx);
        self.session.path.iter().for_each(|path| settings.note_recent(path));
        let Some(home) = self.host.home.as_ref().filter(|_| settings != written) else { return };
        if now - *written_at < SETTINGS_INTERVAL && !self.closing {
            return ctx.request_repaint_after_secs(SETTINGS_INTERVAL as f32);
        }
        settings.write(home);
        (*written, *written_at) = (settings.clone(), now);
    }
}
