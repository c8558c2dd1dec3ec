//! Exporting: the dialog, the questions on the way, and the job that runs.

mod dialog;
mod job;
mod plan;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use spinney_pipeline::{Grower, Library};

use crate::picker::{Answer, Pick, Picker, Request};
use crate::session::Session;
use crate::{prompt, settings};
use dialog::Choice;
use job::Job;
use plan::{Plan, Remembered};

#[derive(Default)]
enum Step {
    #[default]
    Idle,
    Planning(Plan),
    /// Choosing the destination, or with true another graph.
    Picking(Plan, bool, Box<Picker>),
    /// With the files that are in the way.
    Replacing(Plan, Vec<PathBuf>),
    Failed(String),
}

pub struct Exports {
    step: Step,
    grower: Arc<Grower>,
    library: Library,
    /// Where the settings are kept between runs.
    settings: Option<PathBuf>,
    remembered: Remembered,
    /// The open graph's last export, and the files that it has written, which it may replace unasked.
    last: Option<Plan>,
    own_files: BTreeSet<PathBuf>,
    job: Option<Job>,
}

impl Exports {
    pub fn new(grower: Arc<Grower>, library: Library, settings: Option<PathBuf>) -> Self {
        let remembered = settings.as_deref().and_then(settings::read).unwrap_or_default();
        Self {
            step: Step::Idle,
            grower,
            library,
            settings,
            remembered,
            last: None,
            own_files: BTreeSet::new(),
            job: None,
        }
    }

    /// Whether a dialog has the user's attention.
    pub fn is_asking(&self) -> bool {
        !matches!(self.step, Step::Idle)
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Another graph has been opened.
    pub fn forget_graph(&mut self) {
        (self.last, self.own_files) = (None, BTreeSet::new());
    }

    /// Opens the dialog; or with `again`, repeats this graph's last export if there is one.
    pub fn begin(&mut self, ctx: &egui::Context, session: &mut Session, again: bool) {
        match self.last.clone() {
            _ if session.whole().output().is_none() => {
                session.refuse("add an Output node and wire the plant into it, and then export")
            }
            _ if self.is_running() => {
                session.refuse("an export is still running; wait for it, or cancel it in the status bar")
            }
            Some(last) if again => self.step = self.confirmed(ctx, session, last),
            last => self.step = Self::planning(ctx, last.unwrap_or_else(|| self.remembered.plan(session))),
        }
    }

    fn planning(ctx: &egui::Context, plan: Plan) -> Step {
        dialog::focus(ctx);
        Step::Planning(plan)
    }

    /// The running job's progress, for the status bar.
    pub fn show_progress(&self, ui: &mut egui::Ui) {
        self.job.iter().for_each(|job| job.show(ui));
    }

    /// Draws the current question, and takes the next step when it is answered. The plant has `levels`.
    pub fn show(&mut self, ctx: &egui::Context, session: &mut Session, levels: usize, system_dialogs: &mut bool) {
        let before = std::mem::discriminant(&self.step);
        self.step = match std::mem::take(&mut self.step) {
            Step::Idle => self.collect(session),
            Step::Planning(mut plan) => match dialog::show(ctx, &mut plan, session, self.library, levels) {
                None => Step::Planning(plan),
                Some(Choice::Cancel) => Step::Idle,
                Some(Choice::Export) => self.confirmed(ctx, session, plan),
                Some(choice) => {
                    let adding = matches!(choice, Choice::AddGraph);
                    let picker = Picker::open(ctx, request(&plan, adding, session), *system_dialogs);
                    Step::Picking(plan, adding, Box::new(picker))
                }
            },
            Step::Picking(mut plan, adding, mut picker) => {
                let answer = picker.show(ctx);
                *system_dialogs &= picker.is_system();
                match answer {
                    Answer::Waiting => Step::Picking(plan, adding, picker),
                    Answer::Cancelled => Self::planning(ctx, plan),
                    Answer::Chosen(path) | Answer::Unconfirmed(path) => {
                        let folder = if adding { plan.folder(session) } else { path.clone() };
                        plan.others.extend(adding.then_some(path));
                        plan.aim_at(&folder, session);
                        Self::planning(ctx, plan)
                    }
                }
            }
            Step::Replacing(plan, files) => {
                let title = if files.len() > 1 {
                    format!("Replace these {} files?", files.len())
                } else {
                    "Replace this file?".into()
                };
                let detail = format!("{}{}", files[0].display(), if files.len() > 1 { ", and others" } else { "" });
                match prompt::ask(ctx, &title, &detail, &["Replace", "Cancel"]) {
                    Some(0) => {
                        self.own_files.extend(files);
                        self.confirmed(ctx, session, plan)
                    }
                    Some(_) => Self::planning(ctx, plan),
                    None => Step::Replacing(plan, files),
                }
            }
            Step::Failed(why) => {
                prompt::ask(ctx, "Nothing was exported", &why, &["OK"]).map_or(Step::Failed(why), |_| Step::Idle)
            }
        };
        if std::mem::discriminant(&self.step) != before {
            ctx.request_repaint();
        }
    }

    /// Starts the export, unless there is something to settle first.
    fn confirmed(&mut self, ctx: &egui::Context, session: &Session, plan: Plan) -> Step {
        let Ok(paths) = plan.paths(session) else { return Self::planning(ctx, plan) };
        let in_the_way: Vec<PathBuf> =
            paths.iter().filter(|path| path.exists() && !self.own_files.contains(*path)).cloned().collect();
        if !in_the_way.is_empty() {
            return Step::Replacing(plan, in_the_way);
        }
        self.job = Some(Job::start(ctx, &plan, paths.len(), session, self.grower.clone(), self.library));
        self.remembered = plan.remembered(session);
        self.settings.as_deref().and_then(|path| settings::write(path, &self.remembered));
        self.own_files.extend(paths);
        self.last = Some(plan);
        ctx.request_repaint();
        Step::Idle
    }

    fn collect(&mut self, session: &mut Session) -> Step {
        let Some(job) = self.job.take() else { return Step::Idle };
        match job.outcome.try_recv() {
            Err(mpsc::TryRecvError::Empty) => self.job = Some(job),
            Ok(Ok(written)) => session.tell(match &written[..] {
                [only] => format!("Exported {}", only.path.display()),
                all => format!("Exported {} assets to {}", all.len(), all[0].path.with_file_name("").display()),
            }),
            _ if job.cancel.check().is_err() => {
                session.tell("The export was cancelled, and nothing was written".into())
            }
            ended => {
                return Step::Failed(
                    ended.ok().and_then(Result::err).map(|error| error.to_string()).unwrap_or_default(),
                );
            }
        }
        Step::Idle
    }
}

fn request(plan: &Plan, adding: bool, session: &Session) -> Request {
    if adding {
        return Request {
            title: "Add a graph",
            folder: session.folder(),
            filter: Some(crate::files::GRAPHS),
            pick: Pick::File,
        };
    }
    let folder = plan.folder(session).ancestors().find(|folder| folder.is_dir()).map(Into::into).unwrap_or_default();
    Request { title: "Export to", folder, filter: None, pick: Pick::Folder }
}
