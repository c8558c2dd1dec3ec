//! The state of the trees at the end of a year.

use std::ops::Range;

use glam::{Quat, Vec3};
use spinney_core::{Bounds, Key};

/// Where a first shoot starts: a seed, or the tip of another plant's stem.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub key: Key,
    pub position: Vec3,
    /// Y is its heading.
    pub frame: Quat,
    /// Origins with the same number share a crown.
    pub tree: u32,
    /// Zero for a seed.
    pub order: u32,
    /// The height at which its tree stands.
    pub ground: f32,
}

/// One length of stem, and the node at its end.
#[derive(Clone, Copy)]
pub struct Internode {
    /// From the frame of the one before, or of the parent's if it begins a branch.
    pub turn: Quat,
    /// Its frame in the world, and where it ends. Both follow from the turns.
    pub frame: Quat,
    pub end: Vec3,
    pub length: f32,
    /// The most metres of stem that it has ever carried, which set its radius.
    pub load: f32,
    pub age: u16,
    pub leafy: bool,
    /// A bit for each bud that has not sprouted.
    pub dormant: u8,
}

/// Where a frame takes Y.
#[inline]
pub fn heading(frame: Quat) -> Vec3 {
    let [x, y, z, w] = frame.to_array();
    Vec3::new(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x))
}

/// A chain of internodes.
#[derive(Clone)]
pub struct Shoot {
    /// It hashes the parent's key and the bud's index. With an internode's index, it keys that one's draws.
    pub key: Key,
    /// The indices in the stand of the shoot and the internode that bear it.
    pub parent: Option<(u32, u32)>,
    pub origin: u32,
    /// Its generation from the origin, which is also its wave.
    pub order: u32,
    pub internodes: Range<u32>,
    /// Metres of stem from the origin to its base.
    pub path: f32,
    /// Its share of a leader's growth.
    pub vigour: f32,
    /// Its share of the habit's reach, which its branches inherit.
    pub stamina: f32,
    /// Whether its tip has died.
    pub dead: bool,
    /// The years that the stand had when it sprouted.
    pub born: u16,
}

impl Shoot {
    pub fn run(&self) -> Range<usize> {
        self.internodes.start as usize..self.internodes.end as usize
    }
}

/// Shoots in the order of their waves, and within a wave in the order of the nodes that bear them.
#[derive(Default)]
pub struct Stand {
    pub year: u32,
    pub shoots: Vec<Shoot>,
    pub internodes: Vec<Internode>,
    /// The box around their ends.
    pub bounds: Bounds,
}

impl Stand {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.shoots[..]) + size_of_val(&self.internodes[..])
    }
}
