//! One thing at many places, each of which shows the level of detail that suits its own distance.

use std::sync::Arc;

use glam::Vec3;

use crate::{Asset, Bounds, Collider, Model, Spot};

/// A variant of a species, or a tile of grass, at all its spots.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// The name of its species, or `grass`.
    pub species: String,
    /// Which of that species' variants it is, from 0.
    pub variant: u32,
    /// Each level has one mesh, at the origin.
    pub asset: Asset,
    /// At least one.
    pub spots: Arc<[Spot]>,
    /// Whether a live field takes its place in the viewport.
    pub is_tile: bool,
}

impl Scatter {
    /// Its name in an export.
    pub fn name(&self) -> String {
        format!("{}_{}", self.species, self.variant + 1)
    }

    /// One copy at its first level.
    pub fn model(&self) -> &Model {
        &self.asset.levels[0].model
    }

    /// The metres beyond which a copy is a speck, and is not drawn. Grass always is.
    pub fn reach(&self) -> f32 {
        if self.is_tile { 1e6 } else { 300.0 * self.model().bounds().size().max_element() }
    }

    /// Those colliders of one copy that someone on foot could meet.
    pub fn trunks(&self) -> impl Iterator<Item = Collider> {
        const HEAD_HEIGHT: f32 = 2.0;
        self.model().colliders.iter().copied().filter(|solid| solid.ends[0].y.min(solid.ends[1].y) < HEAD_HEIGHT)
    }

    /// The first of those for every copy, as a capsule in its place.
    pub fn lowest_trunks(&self) -> impl Iterator<Item = Collider> {
        self.trunks().take(1).flat_map(|trunk| {
            self.spots.iter().map(move |spot| Collider {
                ends: trunk.ends.map(|end| spot.affine().transform_point3(end)),
                radii: [trunk.radii[0].midpoint(trunk.radii[1]) * spot.scale; 2],
                convex: false,
            })
        })
    }

    /// A box around every copy, a little large.
    pub fn bounds(&self) -> Bounds {
        let own = self.model().bounds();
        let widest = own.min.abs().max(own.max.abs());
        let reach = Vec3::new(1.0, 0.0, 1.0) * widest.x.max(widest.z);
        let (low, high) = ((-reach).with_y(own.min.y), reach.with_y(own.max.y));
        let placed = |spot: &Spot| Bounds {
            min: spot.translation + low * spot.scale,
            max: spot.translation + high * spot.scale,
        };
        self.spots.iter().map(placed).fold(Bounds::EMPTY, Bounds::union)
    }
}
