//! Unsaved edits, written aside so that they outlast a crash.
//!
//! Each editor has a file of its own, and holds a lock beside it. A file whose lock is free was left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use spinney_graph::{Document, Edit, file};
use spinney_pipeline::{Error, Library, Opened, write_atomically};

use crate::session::Session;
use crate::settings;

/// How long edits gather before they are written.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Default, Deserialize, Serialize)]
struct Record {
    name: String,
    path: Option<String>,
    on_disk: Option<u64>,
    graph: String,
}

enum Order {
    Write(Record, Box<Document>),
    Clear,
    /// Deletes it, once what came before has been written.
    Replace(Orphan),
}

/// Work that another editor left behind.
pub struct Orphan {
    record: Record,
    file: PathBuf,
    _lock: File,
}

fn lock(record: &Path) -> std::io::Result<File> {
    let lock = File::create(record.with_extension("lock"))?;
    lock.try_lock().map_err(std::io::Error::from).map(|()| lock)
}

fn remove(record: &Path) {
    fs::remove_file(record).and_then(|()| fs::remove_file(record.with_extension("lock"))).ok();
}

impl Orphan {
    pub fn name(&self) -> &str {
        self.record.path.as_deref().unwrap_or(&self.record.name)
    }

    /// Whether it is work on the graph that this session has open.
    pub fn is_of(&self, session: &Session) -> bool {
        (&self.record.path, &self.record.name) == (&text_of(session), &session.name)
    }

    /// A session on it, in which it is unsaved.
    pub fn session(&self, library: Library) -> Result<Session, Error> {
        let Record { name, path, on_disk, graph } = &self.record;
        let saved = path.as_ref().and_then(|path| Opened::file(Path::new(path), library).ok());
        let mut session = Session::new(
            saved.unwrap_or_else(|| Opened::empty(library)),
            Opened::named(name, graph, library)?.document,
        );
        (session.name, session.path, session.on_disk) = (name.clone(), path.as_ref().map(Into::into), *on_disk);
        Ok(session)
    }

    pub fn discard(self) {
        remove(&self.file);
    }
}

fn text_of(session: &Session) -> Option<String> {
    std::path::absolute(session.path.as_ref()?).ok()?.to_str().map(String::from)
}

pub struct Recovery {
    folder: PathBuf,
    orders: Option<mpsc::Sender<Order>>,
    thread: Option<JoinHandle<()>>,
    failures: mpsc::Receiver<String>,
    /// What was last sent to be written.
    sent: Option<Document>,
}

impl Recovery {
    pub fn new(ctx: &egui::Context, folder: PathBuf) -> Self {
        let ((orders, queue), (report, failures)) = (mpsc::channel(), mpsc::channel());
        let (own, ctx) = (folder.join(Edit::fresh_id("unsaved")).with_extension("ron"), ctx.clone());
        let thread = std::thread::spawn(move || {
            serve(&own, &queue, |why| {
                report.send(why).ok();
                ctx.request_repaint();
            });
        });
        Self { folder, orders: Some(orders), thread: Some(thread), failures, sent: None }
    }

    /// What has been left behind, the latest first.
    pub fn orphans(&self) -> Vec<Orphan> {
        let mut files =
            Vec::from_iter(fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        files.retain(|file| file.extension().is_some_and(|extension| extension == "ron"));
        files.sort_by_cached_key(|file| std::cmp::Reverse(file.metadata().and_then(|about| about.modified()).ok()));
        files
            .into_iter()
            .filter_map(|file| Some(Orphan { _lock: lock(&file).ok()?, record: settings::read(&file)?, file }))
            .collect()
    }

    /// Call it after each frame.
    pub fn follow(&mut self, session: &mut Session) {
        if let Some(why) = self.failures.try_iter().last() {
            session.refuse(&format!("unsaved edits cannot be written aside, so save soon: {why}"));
        }
        if !session.is_unsaved() {
            return self.clear();
        }
        if self.sent.as_ref() != Some(session.whole()) {
            let record = Record {
                name: session.name.clone(),
                path: text_of(session),
                on_disk: session.on_disk,
                graph: String::new(),
            };
            self.sent = Some(session.whole().clone());
            self.order(Order::Write(record, Box::new(session.whole().clone())));
        }
    }

    /// There is nothing left to lose, or the user has let it go.
    pub fn clear(&mut self) {
        if self.sent.take().is_some() {
            self.order(Order::Clear);
        }
    }

    /// The session goes on with the orphan's work.
    pub fn adopt(&mut self, orphan: Orphan, session: &mut Session) {
        self.follow(session);
        self.order(Order::Replace(orphan));
    }

    fn order(&self, order: Order) {
        self.orders.as_ref().map(|orders| orders.send(order));
    }
}

impl Drop for Recovery {
    /// Waits for the last order, which after a panic is the work itself.
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn serve(own: &Path, queue: &mpsc::Receiver<Order>, report: impl Fn(String)) {
    let (mut held, mut next, mut has_failed) = (None, None, false);
    while let Some(mut order) = next.take().or_else(|| queue.recv().ok()) {
        let due = Instant::now() + DELAY;
        while let (Order::Write(..), None, Some(left)) = (&order, &next, due.checked_duration_since(Instant::now())) {
            match queue.recv_timeout(left) {
                Ok(newer @ (Order::Write(..) | Order::Clear)) => order = newer,
                Ok(other) => next = Some(other),
                Err(_) => break,
            }
        }
        match order {
            Order::Write(record, document) => {
                let outcome = write(own, &mut held, record, &document);
                // Said once, and not after every edit.
                let had_failed = std::mem::replace(&mut has_failed, outcome.is_err());
                outcome.err().filter(|_| !had_failed).into_iter().for_each(|why| report(why.to_string()));
            }
            Order::Clear => held.take().into_iter().for_each(|_lock: File| remove(own)),
            Order::Replace(orphan) if !has_failed => orphan.discard(),
            Order::Replace(_) => {}
        }
    }
}

fn write(
    own: &Path,
    held: &mut Option<File>,
    record: Record,
    document: &Document,
) -> Result<(), Box<dyn std::error::Error>> {
    if held.is_none() {
        own.parent().map_or(Ok(()), fs::create_dir_all)?;
        *held = Some(lock(own)?);
    }
    let text = ron::to_string(&Record { graph: file::write(document)?, ..record })?;
    Ok(write_atomically(own, |file| file.write_all(text.as_bytes()))?)
}
