//! What a placement chooses among.

use crate::{Digest, Variant};

/// The place that suits a species best, and how much it minds each way in which a place differs from that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habitat {
    /// Altitude from 0 to 1, slope in degrees, shade from 0 to 1, and neighbours.
    pub best: [f32; 4],
    /// One for each of those. Zero ignores it.
    pub weights: [f32; 4],
}

impl Habitat {
    /// The difference in each that counts as a misfit of one.
    pub const SCALES: [f32; 4] = [1.0, 45.0, 1.0, 8.0];
    /// The index of the neighbours.
    pub const CROWDING: usize = 3;

    /// The weighted misfit in one of them.
    #[inline]
    pub fn misfit(&self, index: usize, found: f32) -> f32 {
        self.weights[index] * (found - self.best[index]).abs() / Self::SCALES[index]
    }
}

/// One kind of plant.
#[derive(Clone, Debug)]
pub struct Species {
    /// What exports call it.
    pub name: String,
    /// From 0 to 1.
    pub gene: f32,
    /// Equal for species that are made from the same plant, and so can cross.
    pub family: Digest,
    /// Where it grows.
    pub habitat: Habitat,
    /// The least metres between two of it.
    pub spacing: f32,
    /// How far individuals differ in size, and in tint.
    pub spreads: [f32; 2],
    /// The pool that individuals come from; at least one.
    pub variants: Vec<Variant>,
}

/// The species that one node gives.
#[derive(Clone, Debug)]
pub struct Flora(pub Vec<Species>);
