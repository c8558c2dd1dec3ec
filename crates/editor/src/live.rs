//! The editor's end of the worker: sends it documents, and takes in pictures and reports.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use spinney_core::{Asset, Plant};
use spinney_graph::{Document, Problem};
use spinney_pipeline::{Figure, Form, Grower, NodeReport, Progress, Update, Wish, Worker};
use spinney_render::Uploader;

use crate::porter::{Porter, Sent, Thumbnails};
use crate::session::Session;

pub type Reports = BTreeMap<String, NodeReport>;

/// The last good picture, in numbers.
#[derive(Default)]
pub struct Shown {
    pub figure: Figure,
    pub node: Option<String>,
    pub plant: Option<Arc<Plant>>,
    pub legend: Option<String>,
    pub time: Duration,
}

pub struct Live {
    worker: Worker,
    inbox: mpsc::Receiver<(u64, Update, Sent)>,
    /// The last job, and how many there have been.
    submitted: Option<(Document, Wish)>,
    jobs: u64,
    pictured: u64,
    answered: u64,
    /// The last job whose levels of detail have come too.
    settled: u64,
    /// The levels of detail, if there are several. After an edit they are those from before it for a moment.
    pub asset: Option<Asset>,
    pub shown: Shown,
    /// Why the picture is out of date.
    pub failure: Option<Problem>,
    pub is_stopped: bool,
    pub reports: Reports,
    pub thumbnails: Thumbnails,
}

impl Live {
    pub fn new(ctx: &egui::Context, grower: Arc<Grower>, uploaders: [Uploader; 2]) -> Self {
        let (mut porter, ctx) = (Porter::new(ctx, uploaders), ctx.clone());
        let (outbox, inbox) = mpsc::channel();
        let worker = Worker::spawn(grower, move |job, mut update| {
            let sent = porter.carry(&mut update);
            outbox.send((job, update, sent)).ok();
            ctx.request_repaint();
        });
        let (submitted, [jobs, pictured, answered, settled], asset, shown, failure, is_stopped, reports, thumbnails) =
            Default::default();
        Self {
            worker,
            inbox,
            submitted,
            jobs,
            pictured,
            answered,
            settled,
            asset,
            shown,
            failure,
            is_stopped,
            reports,
            thumbnails,
        }
    }

    /// Sends the document off if it has changed, or something else is wanted of it.
    pub fn follow(&mut self, session: &Session, form: Form, dragging: bool) {
        let document = session.whole();
        // Lower levels take too long to follow a drag.
        let is_dragged = form != Form::Skeleton && !session.history().before_gesture().grows_like(document);
        let lit = session.selected_nodes().filter(|_| session.is_lit && !self.is_stopped).cloned().collect();
        let wish = Wish {
            form: if is_dragged { Form::Level(0) } else { form },
            trail: session.trail().into(),
            previewed: session.previewed.clone(),
            lit,
        };
        let same = self.submitted.as_ref().filter(|(known, _)| known.grows_like(document)).map(|(_, known)| known);
        match same
            .filter(|known| (known.form, &known.trail, &known.previewed) == (wish.form, &wish.trail, &wish.previewed))
        {
            Some(known) if known.lit == wish.lit || self.is_stopped => return,
            Some(_) => self.worker.follow_up(document.clone(), wish.clone(), self.jobs + 1),
            None => self.worker.submit(document.clone(), wish.clone(), self.jobs + 1, dragging),
        }
        (self.submitted, self.jobs, self.is_stopped) = (Some((document.clone(), wish)), self.jobs + 1, false);
    }

    /// Sends it off again, since a file that it reads has changed.
    pub fn refresh(&mut self) {
        self.submitted = None;
    }

    /// Gives up on what is being made, until the next change.
    pub fn stop(&mut self) {
        self.worker.stop();
        (self.is_stopped, self.pictured, self.answered, self.settled) =
            (self.is_growing(), self.jobs, self.jobs, self.jobs);
    }

    /// Takes in what has arrived, and gives the newest model and guides.
    pub fn receive(&mut self) -> Sent {
        let mut newest = Sent::default();
        for (job, update, sent) in self.inbox.try_iter() {
            match update {
                Update::Reports(reports) => (self.reports, self.answered) = (reports, job.max(self.answered)),
                Update::Levels(asset) => (self.asset, self.settled) = (asset, job.max(self.settled)),
                Update::Aids(_) => {}
                Update::Picture(picture) => {
                    self.pictured = job.max(self.pictured);
                    self.failure = picture.figure.as_ref().err().cloned().map(Problem::from);
                    if let Ok(figure) = picture.figure {
                        let time = if sent.model.is_some() { picture.time } else { self.shown.time };
                        self.shown =
                            Shown { figure, node: picture.node, plant: picture.plant, legend: picture.legend, time };
                    }
                }
            }
            sent.thumbnails.into_iter().for_each(|thumbnails| self.thumbnails = thumbnails);
            (newest.model, newest.guides) = (sent.model.or(newest.model), sent.guides.or(newest.guides));
        }
        newest
    }

    /// Whether the last job was for the graph and the node that the session now shows.
    pub fn is_of(&self, session: &Session) -> bool {
        self.submitted
            .as_ref()
            .is_some_and(|(_, wish)| (&wish.trail[..], &wish.previewed) == (session.trail(), &session.previewed))
    }

    /// Whether the picture is yet to come.
    pub fn is_growing(&self) -> bool {
        self.pictured != self.jobs
    }

    /// Whether that, or the reports, are.
    pub fn is_busy(&self) -> bool {
        self.answered != self.jobs
    }

    /// Whether nothing more is on its way.
    pub fn is_settled(&self) -> bool {
        self.settled == self.jobs
    }

    pub fn progress(&self) -> Progress {
        self.worker.progress()
    }

    /// The form that was last asked for.
    pub fn form(&self) -> Option<Form> {
        self.submitted.as_ref().map(|(_, wish)| wish.form)
    }

    pub fn jobs(&self) -> u64 {
        self.jobs
    }
}

/// A time as the editor shows it.
pub fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    format!("{milliseconds:.*} ms", usize::from(milliseconds < 10.0) + usize::from(milliseconds < 0.1))
}
