//! What the menus and the keyboard can ask for.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

macro_rules! commands {
    ($($name:ident $label:literal $($modifiers:ident + $key:ident)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($name,)* }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }

            fn shortcuts(self) -> &'static [(Modifiers, Key)] {
                match self { $(Self::$name => &[$(($modifiers, Key::$key),)*],)* }
            }
        }
    };
}

commands! {
    New "New" COMMAND + N,
    Open "Open…" COMMAND + O,
    Gallery "Gallery…" COMMAND + L,
    Recover "Recover unsaved work…",
    Save "Save" COMMAND + S,
    SaveAs "Save As…" COMMAND_SHIFT + S,
    SaveInner "Save this inner graph as…",
    Export "Export…" COMMAND + E,
    ExportAgain "Export again" NONE + F5,
    Quit "Quit" COMMAND + Q,
    Undo "Undo" COMMAND + Z,
    Redo "Redo" COMMAND_SHIFT + Z COMMAND + Y,
    Cut "Cut" COMMAND + X,
    Copy "Copy" COMMAND + C,
    Paste "Paste" COMMAND + V,
    Duplicate "Duplicate" COMMAND + D SHIFT + D,
    Delete "Delete" NONE + Delete NONE + Backspace,
    SelectAll "Select all" COMMAND + A,
    Palette "Find a command…" COMMAND + K COMMAND_SHIFT + P NONE + F3,
    AddNode "Add node…" SHIFT + A,
    AddAfter "Add to the selected node…" NONE + Tab,
    AddFrame "Frame the selection" NONE + J COMMAND + J,
    AddNote "Add a note" NONE + N,
    Mute "Mute" NONE + M,
    Preview "Preview" NONE + V,
    Tidy "Tidy the layout" NONE + L,
    Group "Group into a graph" COMMAND + G,
    StepIn "Step in" NONE + I,
    StepOut "Step out" NONE + U,
    NextSeed "Next seed" NONE + R,
    LockSeed "Lock the seed",
    Variants "Variants" NONE + B,
    SelectTool "Select parts",
    CutTool "Cut a stem" NONE + C,
    BendTool "Bend a stem" NONE + G,
    StretchTool "Stretch a stem" NONE + T,
    DrawTool "Draw a stem" NONE + P,
    FrameNodes "Frame nodes" NONE + Home,
    FramePlant "Frame plant" NONE + F,
    Front "Front view" NONE + Num1,
    Side "Side view" NONE + Num3,
    Top "Top view" NONE + Num7,
    Flatten "Orthographic" NONE + Num5,
    Figure "Human figure" NONE + H,
    Reference "Reference picture…",
    Play "Play or pause" NONE + Space,
    ScrollPans "Scrolling pans, as on a trackpad",
    SystemDialogs "Use the system's file dialogs",
    Escape "Stop, or leave the tool or the preview" NONE + Escape,
}

impl Command {
    /// As this system writes it.
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        let first = self.shortcuts().first();
        first.map(|&(modifiers, key)| ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key))).unwrap_or_default()
    }

    /// Its label, with its keys if it has any.
    pub fn hint(self, ctx: &egui::Context) -> String {
        if self.shortcuts().is_empty() {
            self.label().into()
        } else {
            format!("{} ({})", self.label(), self.shortcut_text(ctx))
        }
    }

    /// The command whose keys were pressed. A text field keeps every key but those that concern files,
    /// and is left first so that what was typed counts. So does a drag, which must stay one step of undo.
    pub fn pressed(ctx: &egui::Context, is_choosing: bool) -> Option<Self> {
        let field = ctx.memory(egui::Memory::focused).filter(|&id| egui::TextEdit::load_state(ctx, id).is_some());
        let is_busy = field.is_some() || is_choosing || ctx.input(|input| input.pointer.primary_down());
        let reachable = |command: &Self| match command {
            Self::New | Self::Open | Self::Save | Self::SaveAs | Self::Export | Self::ExportAgain | Self::Quit => true,
            // These come another way: as the text that is pasted, and before egui moves the focus.
            Self::Paste | Self::AddAfter => false,
            _ => !is_busy,
        };
        let command = ctx.input_mut(|input| {
            let (at, command) = input
                .events
                .iter()
                .enumerate()
                .find_map(|(at, event)| Some((at, Self::of(event).filter(reachable)?)))?;
            // Menus and pickers close on Escape too.
            if command != Self::Escape {
                input.events.remove(at);
            }
            input.events.retain(|event| !matches!(event, Event::Text(_)));
            Some(command)
        })?;
        field.into_iter().for_each(|id| ctx.memory_mut(|memory| memory.surrender_focus(id)));
        Some(command)
    }

    fn of(event: &Event) -> Option<Self> {
        let (held, key) = match *event {
            Event::Copy => return Some(Self::Copy),
            Event::Cut => return Some(Self::Cut),
            Event::Key { key, modifiers, pressed: true, .. } => (modifiers, key),
            _ => return None,
        };
        // Some keyboards need Shift for a digit, so an extra one passes if nothing else claims it.
        let bound = |fits: fn(&Modifiers, Modifiers) -> bool| {
            Self::ALL
                .iter()
                .copied()
                .find(|command| command.shortcuts().iter().any(|&(wanted, own)| own == key && fits(&held, wanted)))
        };
        bound(Modifiers::matches_exact).or_else(|| bound(Modifiers::matches_logically))
    }
}
