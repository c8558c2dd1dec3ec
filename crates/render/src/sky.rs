//! The shade that a model casts from the sky's light, for the shaders' `sky_reach`.

use spinney_core::{Bounds, Model, Shade};

/// Cells along the grid's longest side.
const CELLS: u32 = 40;
/// Triangles that are looked at; of a larger model, an even sample.
const SAMPLES: u64 = 12_000;

/// The grid reaches well past the plant on each side, so that its shade on the ground fades out within it.
pub fn shade(model: &Model, bounds: Bounds) -> Shade {
    let reach = glam::Vec3::new(1.0, 0.0, 1.0) * 1.1 * bounds.size().max_element();
    let around = if bounds.is_empty() {
        bounds
    } else {
        bounds.union(Bounds { min: bounds.centre() - reach, max: bounds.centre() + reach })
    };
    // An odd stride does not fall into step with the triangles of a leaf or a ring.
    let stride = (model.triangles() / SAMPLES) | 1;
    let primitives =
        model.meshes.iter().flat_map(|mesh| mesh.primitives.iter().map(move |primitive| (mesh, primitive)));
    let obstacles = primitives.filter(|_| model.terrain.is_none()).flat_map(|(mesh, primitive)| {
        let (count, weight) = (primitive.triangles.len() as u64, stride as f32 * primitive.material.shading_share());
        (0..count * mesh.placements.len() as u64).step_by(stride as usize).map(move |drawn| {
            let ([a, b, c], placement) = (
                primitive.corners(primitive.triangles[(drawn % count) as usize]),
                mesh.placements[(drawn / count) as usize],
            );
            (
                placement.rotation * ((a + b + c) / 3.0) + placement.translation,
                weight * (b - a).cross(c - a).length() / 2.0,
            )
        })
    });
    Shade::cast(around, CELLS, obstacles).blurred()
}
