use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Bounds;
use crate::plant::Point;

/// One internode, leaf or bone, to be drawn as an instance.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Stroke {
    /// Its base.
    pub from: Vec3,
    /// The radius there.
    pub from_radius: f32,
    /// Its tip.
    pub to: Vec3,
    /// The radius there.
    pub to_radius: f32,
    /// A unit vector across it, times 127. A leaf lies along it.
    pub side: [i8; 4],
    /// Its age, order and light, from none to the plant's most at 255.
    pub measures: [u8; 4],
}

impl Stroke {
    /// One with no measures. `side` is a unit vector.
    pub fn new([from, to]: [Vec3; 2], [from_radius, to_radius]: [f32; 2], side: Vec3) -> Self {
        let side = (side * 127.0).extend(0.0).to_array().map(|part| part as i8);
        Self { from, from_radius, to, to_radius, side, measures: [0; 4] }
    }

    /// The same for the stretch between two points of a stem.
    pub fn between(from: &Point, to: &Point) -> Self {
        Self::new([from.position, to.position], [from.radius, to.radius], from.side)
    }
}

/// A plant's structure with no mesh, and with every copy in its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    /// The stretches between the points of its stems.
    pub internodes: Vec<Stroke>,
    /// Its organs.
    pub leaves: Vec<Stroke>,
    /// The box around both.
    pub bounds: Bounds,
    /// The years of its oldest wood; zero if none was simulated.
    pub oldest: u16,
    /// The order of its last branches.
    pub highest_order: u32,
}

impl Skeleton {
    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.internodes[..]) + size_of_val(&self.leaves[..])
    }
}
