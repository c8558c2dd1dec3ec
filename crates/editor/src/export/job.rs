//! An export on a thread of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use spinney_core::Cancel;
use spinney_pipeline::{Error, Grower, Library, Opened, Origin, Source, Written};

use super::Plan;
use crate::session::Session;

pub struct Job {
    pub cancel: Cancel,
    pub assets: usize,
    done: Arc<AtomicUsize>,
    pub outcome: mpsc::Receiver<Result<Vec<Written>, Error>>,
}

impl Job {
    pub fn start(
        ctx: &egui::Context,
        plan: &Plan,
        assets: usize,
        session: &Session,
        grower: Arc<Grower>,
        library: Library,
    ) -> Self {
        let (ctx, (sender, outcome)) = (ctx.clone(), mpsc::channel());
        let job = Self { cancel: Cancel::default(), assets, done: Arc::default(), outcome };
        let (export, others, document, origin) =
            (plan.export(session), plan.others.clone(), session.whole().clone(), session.origin());
        let (cancel, done) = (job.cancel.clone(), job.done.clone());
        std::thread::spawn(move || {
            let progress = |count: usize, _| {
                done.fetch_max(count, Ordering::Relaxed);
                ctx.request_repaint();
            };
            let others = others.iter().map(|path| Opened::find(path, library)).collect::<Result<Vec<_>, _>>();
            let written = others.and_then(|others| {
                let (grower, name) = (&*grower, origin.graph.clone());
                let locate = Box::new(move |problem| Error { file: Some(name.clone()), problem });
                let mut sources = vec![Source { document: &document, grower, origin, locate }];
                sources.extend(others.iter().map(|opened| Source {
                    document: &opened.document,
                    grower,
                    origin: Origin { graph: opened.name.clone(), seed: opened.document.seed(), ..Origin::default() },
                    locate: Box::new(|problem| opened.locate(problem)),
                }));
                export.run(&sources, &cancel, &progress)
            });
            sender.send(written).ok();
            ctx.request_repaint();
        });
        job
    }

    /// Its progress, and a button that stops it.
    pub fn show(&self, ui: &mut egui::Ui) {
        if crate::widgets::named(ui.small_button("Cancel"), "Cancel the export").clicked() {
            self.cancel.raise();
        }
        let done = self.done.load(Ordering::Relaxed);
        let bar = egui::ProgressBar::new(done as f32 / self.assets as f32).desired_width(220.0).desired_height(16.0);
        ui.add(bar.text(egui::RichText::new(format!("Exporting: {done} of {}", self.assets)).small()));
    }
}
