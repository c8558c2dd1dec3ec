//! The editor's end of the worker: sends it documents, and takes in pictures and reports.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use spinney_core::Asset;
use spinney_graph::{History, Problem};
use spinney_pipeline::{Figure, Form, Grower, NodeReport, Update, Worker};
use spinney_render::{Uploaded, Uploader};

pub type Reports = BTreeMap<String, NodeReport>;

/// The last good picture, in numbers.
#[derive(Default)]
pub struct Shown {
    pub figure: Figure,
    pub stand_in: Option<String>,
    pub time: Duration,
}

pub struct Live {
    worker: Worker,
    inbox: mpsc::Receiver<(u64, Update, Option<Uploaded>)>,
    /// The revision and form of the last job, and how many there have been.
    submitted: Option<(u64, Form)>,
    jobs: u64,
    answered: Option<u64>,
    /// The last job whose levels of detail have come too.
    settled: Option<u64>,
    /// The revision when the pointer was last up.
    undragged: u64,
    /// The levels of detail, if there are several. After an edit they are those from before it for a moment.
    pub asset: Option<Asset>,
    pub shown: Shown,
    /// Why the picture is out of date.
    pub failure: Option<Problem>,
    pub reports: Arc<Reports>,
}

impl Live {
    pub fn new(ctx: &egui::Context, grower: Arc<Grower>, mut uploader: Uploader) -> Self {
        let (ctx, (outbox, inbox)) = (ctx.clone(), mpsc::channel());
        let mut last_uploaded = Figure::default();
        let worker = Worker::spawn(grower, move |job, update| {
            let figure = if let Update::Picture(picture) = &update { picture.figure.as_ref().ok() } else { None };
            // Moving a node gives the same model again.
            let uploaded = figure.filter(|figure| !figure.is(&last_uploaded)).map(|figure| {
                last_uploaded = figure.clone();
                match figure {
                    Figure::Model(model) => uploader.upload(model),
                    Figure::Skeleton(skeleton) => uploader.upload_skeleton(skeleton),
                }
            });
            outbox.send((job, update, uploaded)).ok();
            ctx.request_repaint();
        });
        Self {
            worker,
            inbox,
            submitted: None,
            jobs: 0,
            answered: None,
            settled: None,
            undragged: 0,
            asset: None,
            shown: Shown::default(),
            failure: None,
            reports: Arc::default(),
        }
    }

    /// Sends the document off if it has changed, or is wanted in another form.
    pub fn follow(&mut self, history: &History, form: Form, dragging: bool) {
        if !dragging {
            self.undragged = history.revision();
        }
        // Lower levels take too long to follow a drag.
        let form = if history.revision() == self.undragged || form == Form::Skeleton { form } else { Form::Level(0) };
        if self.submitted.replace((history.revision(), form)) != self.submitted {
            self.jobs += 1;
            self.worker.submit(history.document().clone(), form, self.jobs, dragging);
        }
    }

    /// Takes in what has arrived, and gives the newest model if there is one.
    pub fn receive(&mut self) -> Option<Uploaded> {
        let mut newest = None;
        for (job, update, uploaded) in self.inbox.try_iter() {
            match update {
                Update::Reports(reports) => (self.reports, self.answered) = (Arc::new(reports), Some(job)),
                Update::Levels(asset) => (self.asset, self.settled) = (asset, Some(job)),
                Update::Picture(picture) => match picture.figure {
                    Ok(figure) => {
                        let time = if uploaded.is_some() { picture.time } else { self.shown.time };
                        (self.shown, self.failure) = (Shown { figure, stand_in: picture.stand_in, time }, None);
                    }
                    Err(failure) => self.failure = Some(failure.into()),
                },
            }
            newest = uploaded.or(newest);
        }
        newest
    }

    pub fn is_busy(&self) -> bool {
        self.answered != Some(self.jobs)
    }

    /// Whether nothing more is on its way.
    pub fn is_settled(&self) -> bool {
        self.settled == Some(self.jobs)
    }

    /// The form that was last asked for.
    pub fn form(&self) -> Option<Form> {
        self.submitted.map(|(_, form)| form)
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
