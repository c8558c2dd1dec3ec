//! Files that are dropped on the window.

use std::path::Path;

use egui::{Align2, FontId, Id, LayerId, Order, Pos2, vec2};
use spinney_graph::Param;
use spinney_pipeline::REFERENCE;

use crate::action::{Action, Destination};
use crate::layout::{Joint, Newcomer};
use crate::session::Session;
use crate::widgets::{Chooser, Entry};
use crate::{theme, words};

/// The kinds of node that read a file with this extension, the likeliest first.
fn kinds(extension: &str) -> &'static [&'static str] {
    match extension {
        "png" | "tif" | "tiff" => &["image", "terrain", REFERENCE],
        "jpg" | "jpeg" | "webp" | "tga" => &["image", REFERENCE],
        "exr" | "raw" | "r16" => &["terrain"],
        "glb" | "gltf" | "obj" => &["mesh", "terrain"],
        "ron" => &["graph"],
        _ => &[],
    }
}

/// One graph opens, and one file with several uses asks which. Of many, each becomes its likeliest node. `at` is on the canvas.
pub fn receive(ctx: &egui::Context, session: &mut Session, at: Pos2) {
    let (is_hovering, dropped) =
        ctx.input_mut(|input| (!input.raw.hovered_files.is_empty(), std::mem::take(&mut input.raw.dropped_files)));
    if is_hovering {
        let (painter, screen) =
            (ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("dropping"))), ctx.screen_rect());
        painter.rect(screen.shrink(8.0), 10.0, theme::VEIL, (2.0, theme::ACCENT));
        let words = "Drop a graph to open it, or an image, a mesh or a heightmap to add it";
        painter.text(screen.center(), Align2::CENTER_CENTER, words, FontId::proportional(20.0), theme::BRIGHT);
    }
    let paths = Vec::from_iter(dropped.into_iter().filter_map(|file| file.path));
    for (index, path) in paths.iter().enumerate() {
        let (name, mut uses) = (
            path.file_name().unwrap_or_default().to_string_lossy(),
            uses(session, path, at + vec2(0.0, 220.0) * index as f32),
        );
        match uses.len() {
            0 => session.refuse(&format!("{name} is no graph, image, mesh or heightmap that Spinney reads")),
            _ if paths.len() == 1 && extension(path) == "ron" => {
                session.actions.push(Action::Leave(Destination::File(path.clone())))
            }
            2.. if paths.len() == 1 => {
                session.actions.push(Action::Choose(Box::new(Chooser::central(ctx, format!("Add {name} as…"), uses))))
            }
            _ => session.actions.push(uses.remove(0).choice),
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn uses(session: &Session, path: &Path, at: Pos2) -> Vec<Entry<Action>> {
    let kinds = kinds(&extension(path)).iter().filter_map(|kind| session.document().catalog().get(kind));
    let entries = kinds.map(|kind| {
        let node = Newcomer::Node(kind, vec![(Param::FILE, path.to_string_lossy().as_ref().into())]);
        Entry {
            help: words::sentence(kind.help),
            ..Entry::new(words::label(kind.kind), Action::Add(node, at, Joint::Loose))
        }
    });
    entries.collect()
}
