//! What the lists to type into hold: nodes to add, commands, and both with all else that can be reached.

use std::path::PathBuf;

use egui::Pos2;
use egui_phosphor::regular as icons;
use spinney_graph::{Category, Declaration, Document, Literal, Param};
use spinney_pipeline::{Library, Opened, PRESETS};

use crate::action::{Action, Destination};
use crate::command::Command;
use crate::layout::{Joint, Newcomer};
use crate::session::Session;
use crate::widgets::Entry;
use crate::{theme, words};

fn badge(kind: &Declaration) -> Option<(&'static str, egui::Color32)> {
    Some((theme::icon(kind.icon)?, theme::category_color(kind.category)))
}

/// The values with which a node uses `inner`, which this key names.
fn using(key: &'static str, name: &str, inner: Option<&Document>) -> Vec<(&'static str, Literal)> {
    let gives =
        inner.and_then(|inner| inner.nodes()[inner.output()?].text(Param::GIVES)).filter(|gives| *gives != "scene");
    [(key, name.into())].into_iter().chain(gives.map(|gives| (Param::TAKE, gives.into()))).collect()
}

/// All that could be added at this point of the canvas: nodes, presets, the graph's own groups, and recent graphs.
pub fn newcomers(document: &Document, at: Pos2, joint: &Joint, recent: &[PathBuf]) -> Vec<Entry<Action>> {
    let node = |kind: &'static Declaration, label: String, detail: String, values| Entry {
        detail,
        help: words::sentence(kind.help),
        badge: badge(kind),
        ..Entry::new(label, Newcomer::Node(kind, values))
    };
    let kinds = document.catalog().0.iter();
    let mut entries = Vec::from_iter(
        kinds.clone().map(|kind| node(kind, words::label(kind.kind), format!("{:?}", kind.category), Vec::new())),
    );
    entries.extend(PRESETS.iter().filter(|(name, _)| document.catalog().get(name).is_none()).map(|(name, ron)| {
        Entry {
            detail: "Preset".into(),
            help: words::summary(ron).into(),
            badge: Some((icons::SPARKLE, theme::ACTION)),
            ..Entry::new(words::label(name), Newcomer::Preset(ron))
        }
    }));
    for user in kinds.filter(|kind| kind.uses_graph()) {
        let mut held = std::collections::BTreeMap::new();
        for (id, (name, inner)) in document.nodes().keys().filter_map(|id| Some((id, document.inner(id)?))) {
            let mut values = using(Param::LIBRARY, name, Some(inner));
            values.extend(document.nodes()[id].values.get(Param::TAKE).map(|take| (Param::TAKE, take.clone())));
            held.insert(name, values);
        }
        entries.extend(
            held.into_iter().map(|(name, values)| node(user, words::label(name), "In this graph".into(), values)),
        );
        let file = |path: &PathBuf| {
            node(user, Opened::name_of(path), "Recent graph".into(), using(Param::FILE, &path.to_string_lossy(), None))
        };
        entries.extend(recent.iter().map(file));
    }
    let fits = |entry: &Entry<Newcomer>| match &entry.choice {
        Newcomer::Node(kind, _) if kind.category == Category::Output && document.output().is_some() => false,
        newcomer => matches!(joint, Joint::Loose) || newcomer.wired(document, joint).is_some(),
    };
    let added = |Entry { label, detail, help, badge, choice }| Entry {
        label,
        detail,
        help,
        badge,
        choice: Action::Add(choice, at, joint.clone()),
    };
    entries.into_iter().filter(fits).map(added).collect()
}

/// Whether a command has anything to act on.
pub fn is_enabled(command: Command, session: &Session) -> bool {
    let sole = session.sole_node().and_then(|id| session.document().declaration(id));
    match command {
        Command::Undo => session.history().undoable().next().is_some(),
        Command::Redo => session.history().redoable().next().is_some(),
        Command::Cut | Command::Copy | Command::Duplicate | Command::Delete | Command::Group => {
            !session.selection.is_empty()
        }
        Command::Mute => session.selected_nodes().next().is_some(),
        Command::Preview => session.sole_node().is_some() || session.previewed.is_some(),
        Command::StepIn => sole.is_some_and(Declaration::uses_graph),
        Command::StepOut => !session.trail().is_empty() || !session.outer_files.is_empty(),
        Command::SaveInner => !session.trail().is_empty(),
        _ => true,
    }
}

fn commands(ctx: &egui::Context, session: &Session, commands: &[Command]) -> Vec<Entry<Action>> {
    let enabled = commands.iter().filter(|command| is_enabled(**command, session));
    enabled
        .map(|&command| Entry {
            detail: command.shortcut_text(ctx),
            ..Entry::new(command.label(), Action::Command(command))
        })
        .collect()
}

pub fn on_selection(ctx: &egui::Context, session: &Session) -> Vec<Entry<Action>> {
    use Command::{AddAfter, AddFrame, Copy, Cut, Delete, Duplicate, Group, Mute, Preview, StepIn};
    commands(ctx, session, &[AddAfter, Preview, Mute, StepIn, Duplicate, Copy, Cut, AddFrame, Group, Delete])
}

/// Every command, node to add or go to, and graph to open.
pub fn everything(
    ctx: &egui::Context,
    session: &Session,
    at: Pos2,
    (library, recent): (Library, &[PathBuf]),
) -> Vec<Entry<Action>> {
    let (document, mut entries) = (session.document(), commands(ctx, session, Command::ALL));
    entries.retain(|entry| !matches!(entry.choice, Action::Command(Command::Palette | Command::Escape)));
    let added = newcomers(document, at, &Joint::Loose, &[]);
    entries.extend(added.into_iter().map(|entry| Entry { label: format!("Add {}", entry.label), ..entry }));
    entries.extend(document.nodes().iter().map(|(id, node)| Entry {
        detail: words::label(&node.kind),
        help: node.note.clone(),
        badge: document.declaration(id).and_then(badge),
        ..Entry::new(format!("Go to {}", words::title(document, id)), Action::Reveal(id.clone()))
    }));
    let opening = |name: &str, detail: &str, help: String, destination| Entry {
        detail: detail.into(),
        help,
        ..Entry::new(format!("Open {name}"), Action::Leave(destination))
    };
    entries.extend(recent.iter().map(|path| {
        opening(&Opened::name_of(path), "Recent", path.display().to_string(), Destination::File(path.clone()))
    }));
    entries.extend(
        library
            .0
            .iter()
            .map(|(name, ron)| opening(name, "Library", words::summary(ron).into(), Destination::Library(name))),
    );
    entries
}
