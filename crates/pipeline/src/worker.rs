//! The thread that evaluates for the editor, so that the window never waits.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use spinney_core::{Asset, Cancel, Error, Model, Skeleton};
use spinney_graph::eval::{Failure, Run};
use spinney_graph::{Document, WireType};

use crate::Grower;

/// How long a job may hold up a drag before it is dropped for a newer one. Each drop doubles it, so
/// that even a slow graph delivers pictures.
const PATIENCE: Duration = Duration::from_millis(300);

/// Lower levels wait for this long a pause, so that they take no time from a drag.
const PAUSE: Duration = Duration::from_millis(120);

/// The form in which the plant is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The triangles of this level of detail, or of the last that it has.
    Level(usize),
    /// All its levels side by side.
    Lineup,
    /// Its structure, which takes no meshing.
    Skeleton,
}

/// The plant in one of those forms.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Its triangles.
    Model(Arc<Model>),
    /// Its structure.
    Skeleton(Arc<Skeleton>),
}

impl Default for Figure {
    fn default() -> Self {
        Self::Model(Arc::default())
    }
}

impl Figure {
    /// Whether both came from the same entry of the cache.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Model(a), Self::Model(b)) => Arc::ptr_eq(a, b),
            (Self::Skeleton(a), Self::Skeleton(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// What the viewport should show.
#[derive(Debug)]
pub struct Picture {
    /// The plant, or why there is none.
    pub figure: Result<Figure, Failure>,
    /// The node that is shown while nothing is wired to an output.
    pub stand_in: Option<String>,
    /// The time from document to model.
    pub time: Duration,
}

/// A node's own time, or its own error. A node that waits on a failed one has no report.
pub type NodeReport = Result<Duration, String>;

/// What the worker delivers for each document: first the picture, then the reports, and after a pause the levels.
#[derive(Debug)]
pub enum Update {
    /// The result of the output.
    Picture(Picture),
    /// Every node's outcome, by id.
    Reports(BTreeMap<String, NodeReport>),
    /// Every level of detail; none if there is only one, or they cannot be made.
    Levels(Option<Asset>),
}

struct Job {
    document: Document,
    form: Form,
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
}

impl Worker {
    /// Starts the thread. `deliver` is called on it, with the revision that each update is for.
    pub fn spawn(grower: Arc<Grower>, mut deliver: impl FnMut(u64, Update) + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (note_delivery, delivered) = mpsc::channel();
        std::thread::spawn(move || {
            let mut waiting = None;
            while let Some(oldest) = waiting.take().or_else(|| queue.recv().ok()) {
                let job = queue.try_iter().last().unwrap_or(oldest);
                let (picture, shown) = picture(&grower, &job);
                let failure = picture.figure.as_ref().err().cloned();
                if failure.as_ref().is_some_and(|failure| failure.error == Error::Cancelled) {
                    continue;
                }
                deliver(job.revision, Update::Picture(picture));
                note_delivery.send(()).ok();
                if let Ok(reports) = reports(&grower.run(&job.document, &job.superseded), &job, failure) {
                    deliver(job.revision, Update::Reports(reports));
                }
                let run = grower.run(&job.document, &job.superseded);
                let grown = shown
                    .and_then(|id| grower.grown(&run, id, &job.superseded).ok())
                    .filter(|grown| grown.levels() > 1);
                waiting = grown.as_ref().and_then(|_| queue.recv_timeout(PAUSE).ok());
                let levels = grown.filter(|_| waiting.is_none()).and_then(|grown| grown.asset().ok());
                if job.superseded.check().is_ok() {
                    deliver(job.revision, Update::Levels(levels));
                }
            }
        });
        let (cancel, superseded) = Default::default();
        Self { jobs, cancel, superseded, waiting_since: None, patience: PATIENCE, delivered }
    }

    /// Asks for `document`, in place of any that is waiting.
    ///
    /// The job that is running stops at once, unless this is one of many changes in a drag.
    pub fn submit(&mut self, document: Document, form: Form, revision: u64, dragging: bool) {
        if self.delivered.try_iter().count() > 0 {
            (self.waiting_since, self.patience) = (None, PATIENCE);
        }
        let overdue = self.waiting_since.is_some_and(|since| since.elapsed() > self.patience);
        if overdue || !dragging {
            std::mem::take(&mut self.cancel).raise();
            (self.waiting_since, self.patience) = (None, if dragging { self.patience * 2 } else { PATIENCE });
        }
        self.waiting_since.get_or_insert_with(Instant::now);
        std::mem::take(&mut self.superseded).raise();
        self.jobs
            .send(Job { document, form, revision, cancel: self.cancel.clone(), superseded: self.superseded.clone() })
            .ok();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel.raise();
        self.superseded.raise();
    }
}

/// The picture, and the node that it shows.
fn picture<'a>(grower: &Grower, Job { document, form, cancel, .. }: &'a Job) -> (Picture, Option<&'a str>) {
    let started = Instant::now();
    let run = grower.run(document, cancel);
    let output = document.output().filter(|output| !document.nodes()[*output].wires.is_empty());
    let stand_in = if output.is_some() { None } else { furthest_plant(document, &run) };
    let figure = match output.or(stand_in) {
        Some(id) => grower.grown(&run, id, cancel).and_then(|grown| match *form {
            Form::Level(number) => grown.level(number.min(grown.levels() - 1)).map(|level| Figure::Model(level.model)),
            Form::Lineup => grown.lineup().map(Figure::Model),
            Form::Skeleton => grown.skeleton().map(Figure::Skeleton),
        }),
        None => cancel.check().map(|()| Figure::default()).map_err(Failure::from),
    };
    let shown = output.or(stand_in).filter(|_| figure.is_ok());
    (Picture { figure, stand_in: stand_in.map(String::from), time: started.elapsed() }, shown)
}

/// The working plant node at the end of the longest chain: what the user is most likely building.
fn furthest_plant<'a>(document: &'a Document, run: &Run<'_>) -> Option<&'a str> {
    let mut depths: BTreeMap<&str, usize> = BTreeMap::new();
    for id in document.upstream_first() {
        let depth = document.nodes()[id].wires.values().flatten().map(|source| depths[source.as_str()] + 1).max();
        depths.insert(id, depth.unwrap_or(0));
    }
    let mut plants: Vec<_> = depths
        .into_iter()
        .filter(|(id, _)| {
            document.output() != Some(id) && document.output_type(id).is_some_and(|wire| wire.fits(WireType::Scene))
        })
        .collect();
    plants.sort_by_key(|&(_, depth)| std::cmp::Reverse(depth));
    plants.into_iter().map(|(id, _)| id).find(|id| run.node(id).is_ok())
}

/// `known` is the picture's failure, which may be the mesher's and is not worth finding twice.
fn reports(run: &Run<'_>, job: &Job, known: Option<Failure>) -> Result<BTreeMap<String, NodeReport>, Error> {
    let mut reports = BTreeMap::new();
    let mut failed = HashSet::new();
    for id in job.document.upstream_first() {
        let outcome = match &known {
            Some(failure) if failure.node.as_deref() == Some(id) => Err(failure.clone()),
            _ if job.document.nodes()[id].wires.values().flatten().any(|source| failed.contains(source.as_str())) => {
                failed.insert(id);
                continue;
            }
            _ => run.node(id),
        };
        job.superseded.check()?;
        failed.extend(outcome.is_err().then_some(id));
        reports.insert(id.into(), outcome.map(|result| result.time).map_err(|failure| failure.error.to_string()));
    }
    Ok(reports)
}
