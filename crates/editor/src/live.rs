//! The editor's end of the worker: sends it documents, and takes in pictures and reports.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use spinney_core::Model;
use spinney_graph::{History, Problem};
use spinney_pipeline::{Grower, NodeReport, Update, Worker};
use spinney_render::{Uploaded, Uploader};

pub type Reports = BTreeMap<String, NodeReport>;

/// The last good picture, in numbers.
#[derive(Default)]
pub struct Shown {
    pub model: Arc<Model>,
    pub stand_in: Option<String>,
    pub time: Duration,
}

pub struct Live {
    worker: Worker,
    inbox: mpsc::Receiver<(u64, Update, Option<Uploaded>)>,
    submitted: Option<u64>,
    answered: Option<u64>,
    pub shown: Shown,
    /// Why the picture is out of date.
    pub failure: Option<Problem>,
    pub reports: Arc<Reports>,
}

impl Live {
    pub fn new(ctx: &egui::Context, grower: Arc<Grower>, mut uploader: Uploader) -> Self {
        let (ctx, (outbox, inbox)) = (ctx.clone(), mpsc::channel());
        let mut last_uploaded = Weak::new();
        let worker = Worker::spawn(grower, move |revision, update| {
            let model = if let Update::Picture(picture) = &update { picture.model.as_ref().ok() } else { None };
            // Moving a node gives the same model again.
            let uploaded = model.filter(|model| !Arc::downgrade(model).ptr_eq(&last_uploaded)).map(|model| {
                last_uploaded = Arc::downgrade(model);
                uploader.upload(model)
            });
            outbox.send((revision, update, uploaded)).ok();
            ctx.request_repaint();
        });
        Self {
            worker,
            inbox,
            submitted: None,
            answered: None,
            shown: Shown::default(),
            failure: None,
            reports: Arc::default(),
        }
    }

    /// Sends the document off if it has changed.
    pub fn follow(&mut self, history: &History, dragging: bool) {
        if self.submitted.replace(history.revision()) != self.submitted {
            self.worker.submit(history.document().clone(), history.revision(), dragging);
        }
    }

    /// Takes in what has arrived, and gives the newest model if there is one.
    pub fn receive(&mut self) -> Option<Uploaded> {
        let mut newest = None;
        for (revision, update, uploaded) in self.inbox.try_iter() {
            match update {
                Update::Reports(reports) => (self.reports, self.answered) = (Arc::new(reports), Some(revision)),
                Update::Picture(picture) => match picture.model {
                    Ok(model) => {
                        let time = if uploaded.is_some() { picture.time } else { self.shown.time };
                        (self.shown, self.failure) = (Shown { model, stand_in: picture.stand_in, time }, None);
                    }
                    Err(failure) => self.failure = Some(failure.into()),
                },
            }
            newest = uploaded.or(newest);
        }
        newest
    }

    pub fn is_busy(&self) -> bool {
        self.submitted.is_none() || self.answered != self.submitted
    }
}

/// A time as the editor shows it.
pub fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    format!("{milliseconds:.*} ms", usize::from(milliseconds < 10.0) + usize::from(milliseconds < 0.1))
}
