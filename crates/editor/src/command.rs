//! What the menus and the keyboard can ask for.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    OpenLibrary(&'static str),
    Save,
    SaveAs,
    Export,
    ExportAgain,
    Quit,
    Undo,
    Redo,
    AddNode,
    SelectAll,
    Delete,
    NextSeed,
    FrameNodes,
    FramePlant,
    Play,
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Shortcuts with Shift come before the same without, since egui lets an extra Shift pass.
const SHORTCUTS: [(Command, Modifiers, Key); 18] = [
    (Command::SaveAs, COMMAND_SHIFT, Key::S),
    (Command::ExportAgain, Modifiers::NONE, Key::F5),
    (Command::Redo, COMMAND_SHIFT, Key::Z),
    (Command::Redo, Modifiers::COMMAND, Key::Y),
    (Command::New, Modifiers::COMMAND, Key::N),
    (Command::Open, Modifiers::COMMAND, Key::O),
    (Command::Save, Modifiers::COMMAND, Key::S),
    (Command::Export, Modifiers::COMMAND, Key::E),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::Undo, Modifiers::COMMAND, Key::Z),
    (Command::SelectAll, Modifiers::COMMAND, Key::A),
    (Command::AddNode, Modifiers::SHIFT, Key::A),
    (Command::Delete, Modifiers::NONE, Key::Delete),
    (Command::Delete, Modifiers::NONE, Key::Backspace),
    (Command::NextSeed, Modifiers::NONE, Key::R),
    (Command::FrameNodes, Modifiers::NONE, Key::Home),
    (Command::FramePlant, Modifiers::NONE, Key::F),
    (Command::Play, Modifiers::NONE, Key::Space),
];

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::New => "New",
            Self::Open => "Open…",
            Self::OpenLibrary(name) => name,
            Self::Save => "Save",
            Self::SaveAs => "Save As…",
            Self::Export => "Export…",
            Self::ExportAgain => "Export again",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::AddNode => "Add node…",
            Self::SelectAll => "Select all",
            Self::Delete => "Delete",
            Self::NextSeed => "Next seed",
            Self::FrameNodes => "Frame nodes",
            Self::FramePlant => "Frame plant",
            Self::Play => "Play or pause",
        }
    }

    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        let shortcut = SHORTCUTS.iter().find(|(command, ..)| *command == self);
        shortcut
            .map(|&(_, modifiers, key)| ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
            .unwrap_or_default()
    }

    /// The command whose keys were pressed. A text field keeps every key but those that concern files,
    /// and is left first so that what was typed counts.
    pub fn pressed(ctx: &egui::Context, searching: bool) -> Option<Self> {
        let field = ctx.memory(egui::Memory::focused).filter(|&id| egui::TextEdit::load_state(ctx, id).is_some());
        let reachable = |command: Self| {
            (field.is_none() && !searching)
                || matches!(
                    command,
                    Self::New | Self::Open | Self::Save | Self::SaveAs | Self::Export | Self::ExportAgain | Self::Quit
                )
        };
        let command = ctx.input_mut(|input| {
            let (command, ..) = SHORTCUTS
                .into_iter()
                .find(|&(command, modifiers, key)| reachable(command) && input.consume_key(modifiers, key))?;
            input.events.retain(|event| !matches!(event, Event::Text(_)));
            Some(command)
        })?;
        field.into_iter().for_each(|id| ctx.memory_mut(|memory| memory.surrender_focus(id)));
        Some(command)
    }
}
