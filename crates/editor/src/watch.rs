//! Notices files that change on disk. It asks after them, since that also works on a network drive and when a file is replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use spinney_pipeline::{Stamp, stamp};

const INTERVAL: Duration = Duration::from_millis(300);

pub struct Watch {
    watched: BTreeSet<PathBuf>,
    lists: mpsc::Sender<BTreeSet<PathBuf>>,
    changes: mpsc::Receiver<PathBuf>,
}

/// A file's stamp at the last look, and the last that was reported. It has none while it is missing.
#[derive(Default)]
struct Seen {
    last: Option<Stamp>,
    reported: Option<Stamp>,
}

impl Watch {
    pub fn new(ctx: &egui::Context) -> Self {
        let (ctx, (lists, queue), (report, changes)) =
            (ctx.clone(), mpsc::channel::<BTreeSet<PathBuf>>(), mpsc::channel());
        std::thread::spawn(move || {
            let (mut files, mut due) = (BTreeMap::<PathBuf, Seen>::new(), Instant::now());
            loop {
                match queue.recv_timeout(if files.is_empty() {
                    Duration::MAX
                } else {
                    due.saturating_duration_since(Instant::now())
                }) {
                    Ok(list) => {
                        files = list
                            .into_iter()
                            .map(|path| (path.clone(), files.remove(&path).unwrap_or_default()))
                            .collect()
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        due = Instant::now() + INTERVAL;
                        for (path, seen) in &mut files {
                            // One that is still being written is left until it stands still.
                            let now = stamp(path).ok();
                            if std::mem::replace(&mut seen.last, now) == now
                                && std::mem::replace(&mut seen.reported, now) != now
                            {
                                report.send(path.clone()).ok();
                                ctx.request_repaint();
                            }
                        }
                    }
                }
            }
        });
        Self { watched: BTreeSet::new(), lists, changes }
    }

    pub fn watch(&mut self, paths: BTreeSet<PathBuf>) {
        if paths != self.watched {
            self.watched.clone_from(&paths);
            self.lists.send(paths).ok();
        }
    }

    /// Those that may have changed. Each comes once at first too, since it was read before it was watched.
    pub fn changed(&self) -> BTreeSet<PathBuf> {
        self.changes.try_iter().collect()
    }
}
