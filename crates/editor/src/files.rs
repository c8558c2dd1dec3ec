//! New, open, save and quit: the steps of each, and the questions on the way.

use std::path::{Path, PathBuf};

use spinney_graph::Problem;
use spinney_pipeline::{Library, Opened};

use crate::command::Command;
use crate::picker::{Answer, Pick, Picker, Request};
use crate::prompt;
use crate::session::Session;

pub const GRAPHS: (&str, &[&str]) = ("Spinney graphs", &["ron"]);

/// What the editor must now do.
pub enum Outcome {
    Open(Box<Opened>),
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone)]
enum Purpose {
    Open,
    /// Saving, and then the command that was waiting for it.
    Save(Option<Command>),
    /// The value of a parameter, named as for `--set`.
    Value(String),
}

#[derive(Default)]
enum Step {
    #[default]
    Idle,
    /// About to drop the graph for this command, unless it is unsaved.
    Leaving(Command),
    /// The graph may go.
    Left(Command),
    Picking(Purpose, Box<Picker>),
    Replacing(&'static str, Purpose, PathBuf),
    Failed(&'static str, String),
}

pub struct Files {
    step: Step,

    library: Library,
    /// Cleared by the user, or once the system has shown that it has no dialogs.
    pub system_dialogs: bool,
}

impl Files {
    pub fn new(library: Library, system_dialogs: bool) -> Self {
        Self { step: Step::Idle, library, system_dialogs }
    }

    /// Whether a dialog has the user's attention.
    pub fn is_asking(&self) -> bool {
        !matches!(self.step, Step::Idle)
    }

    /// Starts a command that drops the graph.
    pub fn leave(&mut self, command: Command) {
        self.step = Step::Leaving(command);
    }

    pub fn save(&mut self, ctx: &egui::Context, session: &mut Session, then: Option<Command>) {
        match session.path.clone() {
            Some(path) if session.is_changed_on_disk() => {
                self.step =
                    Step::Replacing("Another program has changed this file. Replace it?", Purpose::Save(then), path)
            }
            Some(path) => self.step = Self::saved(session, &path, then),
            None => self.save_as(ctx, session, then),
        }
    }

    pub fn save_as(&mut self, ctx: &egui::Context, session: &Session, then: Option<Command>) {
        let request = Request {
            title: "Save graph",
            folder: session.folder(),
            filter: Some(GRAPHS),
            pick: Pick::NewFile(format!("{}.ron", session.name)),
        };
        self.pick(ctx, Purpose::Save(then), request);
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
            Step::Idle => {}
            Step::Leaving(command) if !session.is_unsaved() => self.step = Step::Left(command),
            Step::Leaving(command) => {
                let title = format!("Save the changes to {}?", session.name);
                match prompt::ask(ctx, &title, "If you don't, they will be lost.", &["Save", "Don't save", "Cancel"]) {
                    Some(0) => self.save(ctx, session, Some(command)),
                    Some(1) => self.step = Step::Left(command),
                    Some(_) => {}
                    None => self.step = Step::Leaving(command),
                }
            }

            Step::Left(Command::Quit) => return Some(Outcome::Quit),
            Step::Left(Command::OpenLibrary(name)) => {
                return self.opened(
                    self.library
                        .text(name)
                        .map_err(|why| Problem::new(&[], why).into())
                        .and_then(|ron| Opened::named(name, ron, self.library)),
                );
            }
            Step::Left(Command::Open) => {
                self.pick(
                    ctx,
                    Purpose::Open,
                    Request { title: "Open graph", folder: session.folder(), filter: Some(GRAPHS), pick: Pick::File },
                );
            }
            Step::Left(_) => return self.opened(Ok(Opened::empty(self.library))),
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

    fn use_file(&mut self, session: &mut Session, purpose: Purpose, path: &Path) -> Option<Outcome> {
        match purpose {
            Purpose::Open => return self.opened(Opened::file(path, self.library)),
            Purpose::Save(then) => self.step = Self::saved(session, path, then),

            Purpose::Value(target) => {
                session.apply(session.document().assignment(&target, path.to_string_lossy().as_ref().into()))
            }
        }
        None
    }

    fn opened(&mut self, opened: Result<Opened, spinney_pipeline::Error>) -> Option<Outcome> {
        opened
            .map(|opened| Outcome::Open(Box::new(opened)))
            .map_err(|error| self.step = Step::Failed("The graph could not be opened", error.to_string()))
            .ok()
    }

    fn saved(session: &mut Session, path: &Path, then: Option<Command>) -> Step {
        match session.save(path) {
            Ok(()) => then.map_or(Step::Idle, Step::Left),
            Err(error) => Step::Failed("The graph was not saved", error.to_string()),
        }
    }
}
