//! A panel's share of the window, kept when the window is resized.

use egui::Rangef;

pub struct Split {
    pub share: f32,
    room: f32,
    /// Whether this frame's size is the user's doing.
    free: bool,
}

impl Split {
    pub fn new(share: f32) -> Self {
        Self { share, room: 0.0, free: false }
    }

    /// The sizes that the panel may have in `room`, leaving it and its neighbour their `least`.
    pub fn range(&mut self, room: f32, least: [f32; 2]) -> Rangef {
        self.free = std::mem::replace(&mut self.room, room) == room;
        let allowed = Rangef::new(least[0], (room - least[1]).max(least[0]));
        if self.free { allowed } else { Rangef::point(allowed.clamp((self.share * room).round())) }
    }

    /// Takes note of the size that the panel came out at.
    pub fn settle(&mut self, size: f32) {
        if self.free {
            self.share = size / self.room;
        }
    }
}
