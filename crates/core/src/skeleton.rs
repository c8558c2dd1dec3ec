use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Bounds;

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
