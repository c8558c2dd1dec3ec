//! Thousands of gestures by chance.

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, vec2};
use spinney::LIBRARY;
use spinney_core::Key as Draw;
use spinney_pipeline::Opened;

use super::harness::{CTRL, CTRL_SHIFT, Harness, keystroke};
use crate::support::graphs::graph;
use crate::support::process::Folder;

const GESTURES: u64 = 1000;
const PLAIN_KEYS: [Key; 25] = {
    use Key::*;
    [
        Delete, Tab, Tab, J, N, M, V, L, I, U, R, C, G, T, P, Home, F, Num1, Num7, Num5, H, Escape, Escape, Enter,
        ArrowDown,
    ]
};
const COMMAND_KEYS: [Key; 6] = [Key::A, Key::D, Key::G, Key::G, Key::Z, Key::Y];
const WORDS: [&str; 16] = [
    "gnarl",
    "branch",
    "merge",
    "noise",
    "transform",
    "solid",
    "by hand",
    "parameter",
    "color ramp",
    "group",
    "2",
    "0",
    "-1",
    "1e99",
    "楓 \"x\"",
    "",
];
/// Those that leave the graph, reach for the disk, or only take long.
const SHUNNED: [&str; 9] =
    ["File", "Plant", "View", "Camera", "Open the export dialog", "Variants", "Try variants", "Browse for", "file on"];

fn pick<T: Clone>(draw: Draw, all: &[T]) -> T {
    all[(draw.unit() * all.len() as f32) as usize].clone()
}

/// A place on a widget, of those that are not shunned.
fn place(ui: &Harness, draw: Draw, prefix: &str) -> Pos2 {
    let is_shunned = |at: Pos2| {
        ui.widgets.iter().any(|(name, rect)| {
            rect.expand(6.0).contains(at) && SHUNNED.iter().any(|shunned| name.starts_with(shunned))
        })
    };
    let mut rects = Vec::from_iter(
        ui.widgets
            .iter()
            .filter(|(name, _)| name.starts_with(prefix))
            .map(|(_, rect)| *rect)
            .chain([ui.rect("Canvas")]),
    );
    // New nodes have random ids, which must not decide.
    rects.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
    let within = pick(draw, &rects).lerp_inside(
        vec2(0.5, 0.5)
            + vec2(draw.with(1).signed(), draw.with(2).signed()) * if prefix == "Viewport" { 0.15 } else { 0.45 },
    );
    if is_shunned(within) { ui.at("Canvas") } else { within }
}

fn gesture(ui: &Harness, draw: Draw) -> Vec<Event> {
    let prefixes = ["", "", "", "Node", "Node", "Pin", "Canvas", "Viewport"];
    let [from, to] = [1, 2].map(|end| place(ui, draw.with(end), pick(draw.with(end + 2), &prefixes)));
    let button = pick(
        draw.with(5),
        &[
            PointerButton::Secondary,
            PointerButton::Middle,
            PointerButton::Primary,
            PointerButton::Primary,
            PointerButton::Primary,
            PointerButton::Primary,
        ],
    );
    let [press, release] = [(from, true), (to, false)].map(|(at, pressed)| ui.button(at, button, pressed));
    let key = keystroke(Modifiers::NONE, pick(draw.with(6), &PLAIN_KEYS));
    let rest: Vec<Event> = match (draw.unit() * 20.0) as u32 {
        0..5 => vec![press, ui.button(from, button, false)],
        5..8 => vec![press, Event::PointerMoved(from.lerp(to, 0.5)), Event::PointerMoved(to), release],
        8 => [press, Event::PointerMoved(to)].into_iter().chain(key).chain([release]).collect(),
        9 => vec![press, Event::PointerMoved(from + vec2(12.0, 9.0)), ui.button(from + vec2(12.0, 9.0), button, false)],
        10..14 => key.into(),
        14..16 => keystroke(CTRL, pick(draw.with(6), &COMMAND_KEYS)).into(),
        16..18 => [Event::Text(pick(draw.with(6), &WORDS).into())]
            .into_iter()
            .chain(keystroke(Modifiers::NONE, Key::Enter))
            .collect(),
        18 => vec![pick(
            draw.with(6),
            &[Event::Copy, Event::Cut, Event::Paste(ui.clipboard.clone()), Event::Paste(ui.clipboard.clone())],
        )],
        _ => vec![Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 3.0 * draw.with(6).signed()),
            modifiers: Modifiers::NONE,
        }],
    };
    [Event::PointerMoved(from)].into_iter().chain(rest).collect()
}

/// Gives how many gestures changed the graph.
fn assert_all_undone(seed: u64) -> u64 {
    let folder = Folder::new();
    let tree = "trunk trunk sides=4\nlimbs branch count=3 plant<trunk\nleaf leaf variants=1\nleaves foliage density=2 plant<limbs leaf<leaf\nmoved transform plant<leaves";
    let path = folder.write("tree.ron", format!("// A comment.\n{}", graph(tree).to_ron().unwrap()));
    let mut ui = Harness::new(Opened::file(&path, LIBRARY).unwrap());
    ui.size = vec2(1000.0, 600.0);
    ui.press(CTRL, Key::S);
    let (file, mut changes) = (folder.text("tree.ron"), 0);
    for number in 0..GESTURES {
        // Groups that are pasted into themselves would double again and again.
        ui.clipboard.truncate(if ui.clipboard.len() > 8000 { 0 } else { 8000 });
        let (draw, before) = (Draw(seed).with(number), ui.document());
        ui.modifiers = pick(
            draw.with(9),
            &[Modifiers::SHIFT, CTRL_SHIFT, Modifiers::ALT]
                .into_iter()
                .chain([Modifiers::NONE; 15])
                .collect::<Vec<_>>(),
        );
        // With no wait for the worker, so that its answers come late, as they can.
        let events = gesture(&ui, draw);
        let frames = events.len() + 1;
        ui.frame(events, None);
        (0..frames).for_each(|_| _ = ui.frame(Vec::new(), None));
        if ui.document() != before {
            changes += 1;
            let [made, read] = [&ui.document(), ui.graph().document()].map(Clone::clone);
            let difference = || {
                let [made, read] = [&made, &read].map(|document| format!("{document:#?}"));
                Vec::from_iter(
                    made.lines()
                        .zip(read.lines())
                        .filter(|(a, b)| a != b)
                        .take(8)
                        .map(|(a, b)| format!("{} -> {}", a.trim(), b.trim())),
                )
            };
            assert!(made == read, "gesture {number} of seed {seed} made what a file cannot hold: {:?}", difference());
        }

        // A graph that has dwindled or swollen leaves little to try.
        if number % 40 == 0 && !(4..40).contains(&ui.document().nodes().len()) {
            let refill = if ui.document().nodes().len() < 4 {
                vec![Event::Paste(file.clone())]
            } else {
                [keystroke(CTRL, Key::A), keystroke(Modifiers::NONE, Key::Delete)].concat()
            };
            ui.frame(refill, None);
        }
    }

    ui.modifiers = Modifiers::NONE;
    for events in
        (0..3).map(|_| keystroke(Modifiers::NONE, Key::Escape)).chain((0..GESTURES).map(|_| keystroke(CTRL, Key::Z)))
    {
        events.into_iter().for_each(|event| _ = ui.frame(vec![event], None));
    }
    std::fs::remove_file(&path).unwrap();
    ui.press(CTRL, Key::S);
    assert_eq!(folder.text("tree.ron"), file);
    changes
}

#[test]
fn undoing_them_all_restores_the_file() {
    // How many do varies with when the worker answers.
    let changes: u64 = crate::robustness::rounds(3).map(assert_all_undone).sum();
    assert!(changes > GESTURES / 10, "only {changes} gestures changed the graph");
}
