//! The thread that evaluates for the editor, so that the window never waits.

mod answers;
mod messages;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;
use spinney_core::{Cancel, Error};
use spinney_graph::Document;
use spinney_graph::eval::Run;

pub use answers::REFERENCE;
pub use messages::{Aids, Figure, Finding, Form, NodeReport, Picture, Progress, Update, Wish};

use crate::Grower;

/// How long a job may hold up a drag before it is dropped for a newer one. Each drop doubles it, so
/// that even a slow graph delivers pictures.
const PATIENCE: Duration = Duration::from_millis(300);

/// Lower levels wait for this long a pause, so that they take no time from a drag.
const PAUSE: Duration = Duration::from_millis(120);

struct Job {
    document: Document,
    wish: Wish,
    revision: u64,
    cancel: Cancel,
    /// Also raised by any newer document: reports on loose nodes never hold up a picture.
    superseded: Cancel,
}

/// The handle of the evaluating thread, which ends when this is dropped.
pub struct Worker {
    jobs: mpsc::Sender<Job>,
    /// Shared by the jobs since the last cancellation.
    cancel: Cancel,
    superseded: Cancel,
    /// When the oldest job that has not delivered its picture was submitted.
    waiting_since: Option<Instant>,
    patience: Duration,
    delivered: mpsc::Receiver<()>,
    progress: Arc<Mutex<Progress>>,
}

impl Worker {
    /// Starts the thread. `deliver` is called on it, with the revision that each update is for.
    pub fn spawn(grower: Arc<Grower>, mut deliver: impl FnMut(u64, Update) + Send + 'static) -> Self {
        let ((jobs, queue), (note_delivery, delivered)) = (mpsc::channel::<Job>(), mpsc::channel());
        let progress = Arc::<Mutex<Progress>>::default();
        let noted = progress.clone();
        let mut serve = move || {
            let mut waiting = None;
            while let Some(oldest) = waiting.take().or_else(|| queue.recv().ok()) {
                let job = queue.try_iter().last().unwrap_or(oldest);
                let deliver = |update: Update| {
                    let is_picture = matches!(update, Update::Picture(_));
                    deliver(job.revision, update);
                    is_picture.then(|| note_delivery.send(()));
                };
                let is_left_alone = || {
                    waiting = queue.recv_timeout(PAUSE).ok();
                    waiting.is_none()
                };
                job.work(&grower, &noted, deliver, is_left_alone);
            }
        };
        // In a pool of its own it takes up each parallel step itself, and never waits behind an export.
        std::thread::spawn(move || match ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build() {
            Ok(pool) => pool.install(serve),
            Err(_) => serve(),
        });
        let (cancel, superseded) = Default::default();
        Self { jobs, cancel, superseded, waiting_since: None, patience: PATIENCE, delivered, progress }
    }

    /// Asks for `document`, in place of any that is waiting.
    ///
    /// The job that is running stops at once, unless this is one of many changes in a drag.
    pub fn submit(&mut self, document: Document, wish: impl Into<Wish>, revision: u64, dragging: bool) {
        if self.delivered.try_iter().count() > 0 {
            (self.waiting_since, self.patience) = (None, PATIENCE);
        }
        let overdue = self.waiting_since.is_some_and(|since| since.elapsed() > self.patience);
        if overdue || !dragging {
            std::mem::take(&mut self.cancel).raise();
            (self.waiting_since, self.patience) = (None, if dragging { self.patience * 2 } else { PATIENCE });
        }
        self.waiting_since.get_or_insert_with(Instant::now);
        self.follow_up(document, wish.into(), revision);
    }

    /// The same for a wish that needs the picture which is being made, and so lets that finish.
    pub fn follow_up(&mut self, document: Document, wish: Wish, revision: u64) {
        std::mem::take(&mut self.superseded).raise();
        self.jobs
            .send(Job { document, wish, revision, cancel: self.cancel.clone(), superseded: self.superseded.clone() })
            .ok();
    }

    /// Drops all that was asked for.
    pub fn stop(&mut self) {
        std::mem::take(&mut self.cancel).raise();
        std::mem::take(&mut self.superseded).raise();
    }

    /// How far the running job has come.
    pub fn progress(&self) -> Progress {
        self.progress.lock().clone()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Job {
    fn work(
        &self,
        grower: &Grower,
        progress: &Mutex<Progress>,
        mut deliver: impl FnMut(Update),
        is_left_alone: impl FnOnce() -> bool,
    ) {
        let progress = || progress.lock();
        let watch = |id: &str, has_answered: bool| match (has_answered, progress()) {
            (false, mut progress) => progress.asked.push(id.into()),
            (true, mut progress) => {
                let answered = progress.asked.pop();
                progress.answered.extend(answered);
            }
        };
        *progress() = Progress::default();
        let Self { document, wish, cancel, superseded, .. } = self;
        let inside = |cancel, then: &mut dyn FnMut(&Run<'_>)| {
            grower.run(document, cancel).watched(&watch).within(&wish.trail, then)
        };

        let mut picture = None;
        let entered = inside(cancel, &mut |run| picture = Some(answers::picture(grower, run, wish, cancel)));
        let picture = picture.unwrap_or_else(|| Picture {
            figure: entered.map(|()| Figure::default()),
            node: None,
            plant: None,
            legend: None,
            time: Duration::ZERO,
        });
        let failure = picture.figure.as_ref().err().cloned();
        if failure.as_ref().is_some_and(|failure| failure.error == Error::Cancelled) {
            return;
        }
        let (shown, plant) = (picture.node.clone().filter(|_| failure.is_none()), picture.plant.clone());
        deliver(Update::Picture(picture));

        let (mut levels, mut is_left_alone) = (None, Some(is_left_alone));
        let entered = inside(superseded, &mut |run| {
            let Ok(reports) = answers::reports(run, failure.clone(), superseded) else { return };
            let working = Vec::from_iter(reports.iter().filter(|(_, report)| report.is_ok()).map(|(id, _)| id.clone()));
            deliver(Update::Reports(reports));
            let aids = answers::aids(grower, run, &working, (wish, plant.as_deref()), superseded);
            if superseded.check().is_ok() {
                deliver(Update::Aids(aids));
            }
            let grown = shown.as_ref().and_then(|id| grower.grown(run, id, superseded).ok());
            let grown = grown.filter(|grown| grown.levels() > 1 && is_left_alone.take().is_some_and(|asked| asked()));
            levels = grown.and_then(|grown| grown.asset().ok());
        });
        if superseded.check().is_ok() {
            entered.is_err().then(|| deliver(Update::Reports(Default::default())));
            deliver(Update::Levels(levels));
        }
    }
}
