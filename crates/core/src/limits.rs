//! Sizes that are checked before anything is allocated.

use crate::Error;

/// The most of something that Spinney will make.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The greatest amount allowed.
    pub most: u64,
    /// What is counted, in the plural.
    pub unit: &'static str,
}

/// Triangles held in memory; an instanced mesh counts once.
pub const TRIANGLES: Limit = Limit { most: 20_000_000, unit: "stored triangles" };
/// Instanced copies in one plant or scene.
pub const INSTANCES: Limit = Limit { most: 10_000_000, unit: "instances" };
/// Internodes in one simulation.
pub const INTERNODES: Limit = Limit { most: 2_000_000, unit: "internodes" };
/// The width or height of an image.
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, unit: "pixels a side" };
/// The pixels of a heightmap.
pub const HEIGHTS: Limit = Limit { most: 8193 * 8193, unit: "heights in one heightmap" };
/// The size of an image, a mesh or a terrain on disk.
pub const FILE_BYTES: Limit = Limit { most: 2 << 30, unit: "bytes in one file" };
/// Nodes in one graph.
pub const NODES: Limit = Limit { most: 10_000, unit: "nodes" };
/// Graphs used as nodes within one another.
pub const NESTING: Limit = Limit { most: 32, unit: "levels of nested graphs" };
/// The size of a graph file.
pub const GRAPH_BYTES: Limit = Limit { most: 16 << 20, unit: "bytes in a graph file" };
/// Distinct steps in one field's expression.
pub const FIELD_STEPS: Limit = Limit { most: 1_000, unit: "steps in one field" };

impl Limit {
    /// Refuses an amount past the limit, naming what to `lower`.
    ///
    /// The amount is a float so that products of counts cannot overflow.
    pub fn check(self, asked: f64, lower: &str) -> Result<(), Error> {
        if asked <= self.most as f64 {
            return Ok(());
        }
        Err(Error::TooLarge { unit: self.unit, asked, most: self.most, lower: lower.into() })
    }
}
