//! New, open, save, reload, recover and quit: the steps of each, and the questions on the way.

use std::path::{Path, PathBuf};

use spinney_graph::Problem;
use spinney_pipeline::{Error, Library, Opened};

use crate::action::Destination;
use crate::picker::{Answer, Pick, Picker, Request};
use crate::prompt;
use crate::recovery::Orphan;
use crate::session::Session;

pub const GRAPHS: (&str, &[&str]) = ("Spinney graphs", &["ron"]);

/// What the editor must now do.
pub enum Outcome {
    /// With the work that it was recovered from.
    Open(Box<Session>, Option<Orphan>),
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone)]
enum Purpose {
    Open,
    /// Saving, and then leaving if that was waiting for it.
    Save(Option<Destination>),
    /// Saving the graph that has been stepped into.
    SaveInner,
    /// The value of a parameter, named as for `--set`.
    Value(String),
}

#[derive(Default)]
enum Step {
    #[default]
    Idle,
    /// About to drop the graph, unless it is unsaved.
    Leaving(Destination),
    /// The graph may go.
    Left(Destination),
    Offering,
    /// The file has changed on disk.
    Reloading,
    Picking(Purpose, Box<Picker>),
    Replacing(&'static str, Purpose, PathBuf),
    Failed(&'static str, String),
}

pub struct Files {
    step: Step,
    /// The work that is on offer.
    orphan: Option<Orphan>,
    library: Library,
    /// Cleared by the user, or once the system has shown that it has no dialogs.
    pub system_dialogs: bool,
}

impl Files {
    pub fn new(library: Library, system_dialogs: bool) -> Self {
        Self { step: Step::Idle, orphan: None, library, system_dialogs }
    }

    /// Whether a dialog has the user's attention.
    pub fn is_asking(&self) -> bool {
        !matches!(self.step, Step::Idle)
    }

    pub fn leave(&mut self, destination: Destination) {
        self.step = Step::Leaving(destination);
    }

    pub fn offer(&mut self, orphan: Orphan) {
        (self.step, self.orphan) = (Step::Offering, Some(orphan));
    }

    pub fn reload(&mut self) {
        self.step = Step::Reloading;
    }

    pub fn save(&mut self, ctx: &egui::Context, session: &mut Session, then: Option<Destination>) {
        match session.path.clone() {
            Some(path) if session.is_changed_on_disk() => {
                self.step =
                    Step::Replacing("Another program has changed this file. Replace it?", Purpose::Save(then), path)
            }
            Some(path) => self.step = Self::saved(session, &path, then),
            None => self.save_as(ctx, session, then),
        }
    }

    pub fn save_as(&mut self, ctx: &egui::Context, session: &Session, then: Option<Destination>) {
        self.pick_new(ctx, Purpose::Save(then), session, &session.name);
    }

    pub fn save_inner(&mut self, ctx: &egui::Context, session: &Session) {
        self.pick_new(ctx, Purpose::SaveInner, session, session.trail().last().unwrap_or(&session.name));
    }

    fn pick_new(&mut self, ctx: &egui::Context, purpose: Purpose, session: &Session, name: &str) {
        let pick = Pick::NewFile(format!("{name}.ron"));
        self.pick(ctx, purpose, Request { title: "Save graph", folder: session.folder(), filter: Some(GRAPHS), pick });
    }

    /// Lets the user choose a file as the value of `target`.
    pub fn browse_for(&mut self, ctx: &egui::Context, target: String, session: &Session) {
        self.pick(
            ctx,
            Purpose::Value(target),
            Request { title: "Choose a file", folder: session.folder(), filter: None, pick: Pick::File },
        );
    }

    fn pick(&mut self, ctx: &egui::Context, purpose: Purpose, request: Request) {
        self.step = Step::Picking(purpose, Box::new(Picker::open(ctx, request, self.system_dialogs)));
    }

    /// Draws the current question, and takes the next step when it is answered.
    pub fn show(&mut self, ctx: &egui::Context, session: &mut Session) -> Option<Outcome> {
        let before = std::mem::discriminant(&self.step);
        let outcome = self.advance(ctx, session);
        if std::mem::discriminant(&self.step) != before {
            ctx.request_repaint();
        }
        outcome
    }

    fn advance(&mut self, ctx: &egui::Context, session: &mut Session) -> Option<Outcome> {
        match std::mem::take(&mut self.step) {
            Step::Idle => self.orphan = None,
            Step::Leaving(destination) if !session.is_unsaved() => self.step = Step::Left(destination),
            Step::Leaving(destination) => {
                let title = format!("Save the changes to {}?", session.name);
                match prompt::ask(ctx, &title, "If you don't, they will be lost.", &["Save", "Don't save", "Cancel"]) {
                    Some(0) => self.save(ctx, session, Some(destination)),
                    Some(1) => self.step = Step::Left(destination),
                    Some(_) => {}
                    None => self.step = Step::Leaving(destination),
                }
            }

            Step::Left(destination) => return self.go(ctx, session, destination),
            Step::Offering => {
                let detail = format!("Spinney ended without saving the edits to {}.", self.orphan.as_ref()?.name());
                match prompt::ask(ctx, "Recover unsaved work?", &detail, &["Recover", "Discard", "Later"]) {
                    Some(0) => self.step = Step::Leaving(Destination::Recovered),
                    Some(1) => self.orphan.take()?.discard(),
                    Some(_) => {}
                    None => self.step = Step::Offering,
                }
            }
            Step::Reloading => {
                let (title, detail) = (
                    format!("{} has changed on disk", session.name),
                    "Reloading replaces your unsaved edits. It can be undone.",
                );
                match if session.is_unsaved() {
                    prompt::ask(ctx, &title, detail, &["Reload", "Keep my edits"])
                } else {
                    Some(0)
                } {
                    Some(0) => match Opened::file(session.path.as_ref()?, self.library) {
                        Ok(opened) => session.reload(opened.document),
                        Err(error) => {
                            session.refuse(&format!("the graph has changed on disk, and cannot be reloaded: {error}"))
                        }
                    },
                    Some(_) => {}
                    None => self.step = Step::Reloading,
                }
            }
            Step::Picking(purpose, mut picker) => {
                let answer = picker.show(ctx);
                self.system_dialogs &= picker.is_system();
                match answer {
                    Answer::Waiting => self.step = Step::Picking(purpose, picker),
                    Answer::Cancelled => {}
                    Answer::Chosen(path) => return self.use_file(session, purpose, &path),
                    Answer::Unconfirmed(path) => self.step = Step::Replacing("Replace this file?", purpose, path),
                }
            }
            Step::Replacing(question, purpose, path) => {
                match prompt::ask(ctx, question, &path.display().to_string(), &["Replace", "Cancel"]) {
                    Some(0) => return self.use_file(session, purpose, &path),
                    Some(_) => {}
                    None => self.step = Step::Replacing(question, purpose, path),
                }
            }
            Step::Failed(title, why) => {
                if prompt::ask(ctx, title, &why, &["OK"]).is_none() {
                    self.step = Step::Failed(title, why);
                }
            }
        }
        None
    }

    fn go(&mut self, ctx: &egui::Context, session: &Session, destination: Destination) -> Option<Outcome> {
        let (library, mut outer) = (self.library, session.outer_files.clone());
        match destination {
            Destination::Quit => Some(Outcome::Quit),
            Destination::Empty => self.opened(Ok(Opened::empty(library)), Vec::new()),
            Destination::File(path) => self.opened(Opened::file(&path, library), Vec::new()),
            Destination::Inner(path) => {
                self.opened(Opened::file(&path, library), outer.into_iter().chain(session.path.clone()).collect())
            }
            Destination::Outer => self.opened(Opened::file(&outer.pop()?, library), outer),
            Destination::Library(name) => {
                let text = library.text(name).map_err(|why| Problem::new(&[], why).into());
                self.opened(text.and_then(|ron| Opened::named(name, ron, library)), Vec::new())
            }
            Destination::Recovered => {
                let orphan = self.orphan.take()?;
                let session = orphan
                    .session(library)
                    .map_err(|error| self.step = Step::Failed("The work could not be recovered", error.to_string()));
                Some(Outcome::Open(Box::new(session.ok()?), Some(orphan)))
            }
            Destination::Chosen => {
                self.pick(
                    ctx,
                    Purpose::Open,
                    Request { title: "Open graph", folder: session.folder(), filter: Some(GRAPHS), pick: Pick::File },
                );
                None
            }
        }
    }

    fn use_file(&mut self, session: &mut Session, purpose: Purpose, path: &Path) -> Option<Outcome> {
        match purpose {
            Purpose::Open => return self.opened(Opened::file(path, self.library), Vec::new()),
            Purpose::Save(then) => self.step = Self::saved(session, path, then),
            Purpose::SaveInner => match spinney_pipeline::save(session.document(), path) {
                Ok(()) => session.tell(format!("Saved {}", path.display())),
                Err(error) => self.step = Step::Failed("The graph was not saved", error.to_string()),
            },
            Purpose::Value(target) => {
                _ = session.apply(session.document().assignment(&target, path.to_string_lossy().as_ref().into()))
            }
        }
        None
    }

    fn opened(&mut self, opened: Result<Opened, Error>, outer_files: Vec<PathBuf>) -> Option<Outcome> {
        let opened = opened
            .map_err(|error| self.step = Step::Failed("The graph could not be opened", error.to_string()))
            .ok()?;
        let document = opened.document.clone();
        let mut session = Session::new(opened, document);
        session.outer_files = outer_files;
        Some(Outcome::Open(Box::new(session), None))
    }

    fn saved(session: &mut Session, path: &Path, then: Option<Destination>) -> Step {
        match session.save(path) {
            Ok(()) => then.map_or(Step::Idle, Step::Left),
            Err(error) => Step::Failed("The graph was not saved", error.to_string()),
        }
    }
}
