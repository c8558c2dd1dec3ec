//! What the user knows things as.

use spinney_graph::{Document, Edit, Literal, Problem, Spec, Type};

/// A key as a label: `length_ratio` becomes "Length ratio".
pub fn label(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A message for the screen: with a capital, and with quotes for its code marks.
pub fn sentence(message: &str) -> String {
    let mut opening = false;
    let mut letters = message.chars().map(move |letter| {
        opening ^= letter == '`';
        match letter {
            '`' if opening => '“',
            '`' => '”',
            other => other,
        }
    });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first comment of a graph's text, which says what it is.
pub fn summary(ron: &str) -> &str {
    ron.lines().next().and_then(|line| line.strip_prefix("// ")).unwrap_or_default()
}

/// A node's or an annotation's name.
pub fn title(document: &Document, id: &str) -> String {
    let known = document.exposed_name(id).map(|(_, name)| name).or_else(|| Some(document.inner(id)?.0));
    label(Edit::made_up_from(id).map_or(id, |kind| known.unwrap_or(kind)))
}

/// A message with titles in place of the ids that were made up.
pub fn titled(document: &Document, message: &str) -> String {
    let made_up = document.nodes().keys().filter(|id| Edit::made_up_from(id).is_some() && message.contains(*id));
    made_up.fold(message.into(), |text, id| text.replace(id, &title(document, id)))
}

/// A problem, with its node named as the user knows it.
pub fn described(document: &Document, problem: &Problem) -> String {
    let node = problem.node().filter(|id| document.nodes().contains_key(*id));
    node.map_or_else(|| problem.message.clone(), |id| format!("{}: {}", title(document, id), problem.message))
}

/// What a parameter does, and its unit and range.
pub fn help(spec: &Spec) -> String {
    let ([least, most], unit) = (spec.range, spec.unit.name());
    let facts = match &spec.kind {
        Type::Pin(wire) => format!("Takes {}.", wire.wanted()),
        kind if !kind.is_numeric() => String::new(),
        _ if spec.range != Spec::WIDEST => {
            format!("From {least} to {most}{}{unit}.", if unit.is_empty() { "" } else { " " })
        }
        _ if unit.is_empty() => "Any number.".into(),
        _ => format!("In {unit}."),
    };
    format!("{}\n{facts}", sentence(&spec.help)).trim().into()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The name of an undo step that makes these edits.
pub fn step(document: &Document, edits: &[Edit]) -> String {
    let of = |id: &str| title(document, id);
    let named = |edit: &Edit| match edit {
        Edit::Add { kind, .. } => (0, format!("Add {}", label(kind))),
        Edit::Insert { node, .. } => (0, format!("Add {}", label(&node.kind))),
        Edit::Remove(ids) => (
            1,
            format!(
                "Delete {}",
                ids.first().filter(|_| ids.len() == 1).map_or_else(|| counted(ids.len(), "node"), |id| of(id))
            ),
        ),
        Edit::Set { value: Literal::Marks(_), .. } => (2, "Remove a mark".into()),
        Edit::Set { id, key, .. } => (2, format!("Set {} of {}", label(key), of(id))),
        Edit::SetExposed { name, .. } => (2, format!("Set {}", label(name))),
        Edit::Connect { from, to, .. } | Edit::Reroute { instead: from, to, .. } => {
            (3, format!("Wire {} to {}", of(from), of(to)))
        }
        Edit::Disconnect { from, to, .. } => (4, format!("Unwire {} from {}", of(from), of(to))),
        Edit::Rename { to, .. } | Edit::RenameExposed { to, .. } => (5, format!("Rename to {to}")),
        Edit::Move { id, .. } => {
            (6, format!("Move {}", if edits.len() == 1 { of(id) } else { counted(edits.len(), "node") }))
        }
        Edit::Note { id, .. } => (5, format!("Write a note on {}", of(id))),
        Edit::Salt { id, .. } | Edit::Seeding { id, .. } => (5, format!("Reroll {}", of(id))),
        Edit::Mute { id, muted } => (5, format!("{} {}", if *muted { "Mute" } else { "Unmute" }, of(id))),
        Edit::Annotate { id, .. } => (5, format!("Change {}", of(id))),
        Edit::Seed(seed) => (5, format!("Seed {seed}")),
        Edit::LockSeed(locked) => (5, format!("{} the seed", if *locked { "Lock" } else { "Unlock" })),
        Edit::Expose { name, .. } => (5, format!("Define {}", label(name))),
        Edit::RemoveExposed { name } => (5, format!("Remove {}", label(name))),
        Edit::Keep { name: id, .. } | Edit::Within { id, .. } => (6, format!("Change {}", of(id))),
    };
    edits.iter().map(named).min_by_key(|(rank, _)| *rank).map(|(_, name)| name).unwrap_or_default()
}
