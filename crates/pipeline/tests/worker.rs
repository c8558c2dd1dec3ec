//! The worker takes the newest document, drops stale work, and still delivers during a drag.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

use std::sync::{Arc, mpsc};
use std::time::Duration;

use spinney_graph::Document;
use spinney_pipeline::{Figure, Form, Grower, Library, Opened, Update, Worker};

fn walk(steps: u64) -> Document {
    let nodes = format!(r#""walk": (kind: "random_walk", values: {{"steps": {steps}, "form": "ribbon"}})"#);
    Opened::named("walk", &format!("(nodes: {{{nodes}}})"), Library(&[])).unwrap().document
}

/// A worker, and the revisions of the pictures that it delivers.
fn worker() -> (Worker, mpsc::Receiver<u64>) {
    let (sender, pictures) = mpsc::channel();
    let deliver = move |revision, update| {
        if let Update::Picture(picture) = update {
            assert!(matches!(picture.figure, Ok(Figure::Model(model)) if model.triangles() > 0));
            sender.send(revision).ok();
        }
    };
    (Worker::spawn(Arc::new(Grower::new(Library(&[]))), deliver), pictures)
}

#[test]
fn a_finished_edit_cancels_a_long_job() {
    let (mut worker, pictures) = worker();
    let quick = walk(5);
    worker.submit(walk(9_000_000), Form::Level(0), 1, false);
    std::thread::sleep(Duration::from_millis(20));
    worker.submit(quick, Form::Level(0), 2, false);
    assert_eq!(pictures.recv(), Ok(2));
}

#[test]
fn a_drag_that_outruns_the_graph_still_gets_pictures_and_ends_on_the_newest() {
    let (mut worker, pictures) = worker();
    let (mut revision, mut seen) = (0, 0);
    while seen < 3 {
        revision += 1;
        assert!(revision < 50_000, "no pictures came");
        worker.submit(walk(300_000 + revision), Form::Level(0), revision, true);
        std::thread::sleep(Duration::from_millis(1));
        seen += pictures.try_iter().count();
    }
    worker.submit(walk(5), Form::Level(0), revision + 1, true);
    assert!(pictures.iter().any(|delivered| delivered == revision + 1));
}
