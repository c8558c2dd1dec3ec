//! What each vertex needs in order to move: its give in the wind, and its skin on a rig.

pub mod bands;
mod gives;

use spinney_core::plant::Body;

pub use bands::{Bands, with_rings};
pub use gives::{Flexure, Gives};

/// The place on a stem that a vertex moves with.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub stem: u32,
    /// Metres from the stem's base.
    pub distance: f32,
}

/// The kinds of motion that a body is meshed for.
#[derive(Default)]
pub struct Motion {
    pub gives: Option<Gives>,
    pub bands: Option<Bands>,
    /// Whether organs open from buds.
    pub opens: bool,
}

impl Motion {
    /// The same motion, for a body with the same stems and other rings.
    pub fn on(&self, body: &Body, flexures: &[Flexure]) -> Self {
        let gives = self.gives.as_ref().map(|gives| Gives::on(body, flexures, gives.flex));
        Self { gives, bands: self.bands.clone(), opens: self.opens }
    }
}

/// How long and how slender each stem is, with all that it carries.
pub struct Extents {
    /// The furthest that anything on it lies from its base, joint by joint.
    pub reaches: Vec<f32>,
}

impl Extents {
    pub fn of(body: &Body) -> Self {
        let mut reaches = vec![1e-6f32; body.stems.len()];
        for (index, stem) in body.stems.iter().enumerate().rev() {
            let points = body.points_of(stem);
            let furthest = points.iter().map(|point| point.position.distance_squared(points[0].position));
            reaches[index] = reaches[index].max(furthest.fold(0.0, f32::max).sqrt());
            if let Some(parent) = stem.parent.map(|at| at.stem as usize) {
                let seat = body.points_of(&body.stems[parent])[0].position.distance(points[0].position);
                reaches[parent] = reaches[parent].max(seat + reaches[index]);
            }
        }
        Self { reaches }
    }

    /// From 0 for a stump to 1 for a whip.
    pub fn suppleness(&self, body: &Body, index: usize) -> f32 {
        let (stem, reach) = (&body.stems[index], self.reaches[index]);
        match body.style_of(stem) {
            style if style.inert => 0.0,
            style if style.ribbon => 1.0,
            _ => reach / (reach + 80.0 * body.points_of(stem)[0].radius),
        }
    }
}
