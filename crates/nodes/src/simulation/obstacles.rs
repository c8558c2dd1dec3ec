//! What trees cannot grow through.

use glam::Vec3;
use spinney_core::Bounds;

use crate::volume::Volume;

pub struct Obstacles {
    pub volumes: Vec<Volume>,
    /// How far growing tips keep from them, to leave room for leaves.
    pub clearance: f32,
}

impl Obstacles {
    /// Whether one comes within about `margin` of `place`.
    #[inline]
    pub fn near(&self, place: Vec3, margin: f32) -> bool {
        self.volumes.iter().any(|volume| volume.touches(Bounds { min: place - margin, max: place + margin }))
    }

    /// Whether a straight stem between these places would cross one, or end within `margin` of one.
    #[inline]
    pub fn block(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        self.volumes.iter().any(|volume| blocks(volume, from, to, margin))
    }
}

#[inline(never)]
fn blocks(volume: &Volume, from: Vec3, to: Vec3, margin: f32) -> bool {
    let middle = from.midpoint(to);
    volume.touches(Bounds { min: middle.min(to) - margin, max: middle.max(to) + margin })
        || volume.touches(Bounds::around([from, middle]))
        || (margin > 0.0 && volume.touches(Bounds::around([middle, to])))
}
