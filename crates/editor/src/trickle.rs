//! Spreads input over frames. egui sums up a frame's events, so after a slow frame a whole drag, or a
//! shortcut and the text typed after it, would arrive at once and be lost.

use std::collections::VecDeque;

use egui::{Event, RawInput};

#[derive(Default)]
pub struct Trickle {
    waiting: VecDeque<Event>,
}

impl Trickle {
    /// Leaves in `input` only what one frame can take. Gives whether more is waiting.
    pub fn pace(&mut self, input: &mut RawInput, is_typing: bool) -> bool {
        self.waiting.extend(input.events.drain(..));
        let lone = (0..self.waiting.len()).find(|&index| self.needs_own_frame(index, is_typing));
        let count = match lone {
            // A key and the letter that it types stay together.
            Some(0) => 1 + usize::from(matches!(self.waiting.get(1), Some(Event::Text(_)))),
            Some(before) => before,
            None => self.waiting.len(),
        };
        input.events.extend(self.waiting.drain(..count));
        if let Some(Event::Key { modifiers, pressed: true, .. } | Event::PointerButton { modifiers, .. }) =
            input.events.first()
        {
            input.modifiers = *modifiers;
        }
        !self.waiting.is_empty()
    }

    /// Outside a text field, any letter may be a shortcut.
    fn needs_own_frame(&self, index: usize, is_typing: bool) -> bool {
        match &self.waiting[index] {
            Event::PointerButton { .. } | Event::Copy | Event::Cut | Event::Paste(_) => true,
            Event::Key { pressed: true, repeat: false, modifiers, .. } => {
                !is_typing || modifiers.any() || !matches!(self.waiting.get(index + 1), Some(Event::Text(_)))
            }
            _ => false,
        }
    }
}
