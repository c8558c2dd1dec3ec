//! What a land is seen against. No export holds it.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use spinney_core::terrain::Surface;
use spinney_core::{Color, Material, Model, Primitive, Terrain, Tint};

/// The colour of a land from far off: its grass's, or else its ground's.
pub fn plain(land: &Model) -> Vec3 {
    let mean = |colors: Vec<Vec3>| (!colors.is_empty()).then(|| colors.iter().sum::<Vec3>() / colors.len() as f32);
    let blades = land.grass.iter().flat_map(|grass| &grass.meadow.tiles).flat_map(|tile| tile.tufts());
    let ground = land.primitives().filter(|_| land.terrain.is_some()).flat_map(|piece| {
        (0..piece.positions.len())
            .step_by(37)
            .map(|vertex| piece.material.color.linear() * piece.tint(vertex).factors())
    });
    mean(blades.map(|tuft| 0.4 * tuft.color.factors()).collect()).or_else(|| mean(ground.collect())).unwrap_or_default()
}

/// Walls of earth from a grid's edges down to the plain, so that its hills do not hang in the air.
pub fn plinth(terrain: &Terrain) -> Option<Primitive> {
    let Surface::Grid(grid) = &terrain.surface else { return None };
    let mut walls =
        Primitive::new(Arc::new(Material { roughness: 1.0, ..Material::plain("earth", Color([78, 66, 52])) }));
    let corners =
        [UVec2::ZERO, grid.cells.with_x(0), grid.cells, grid.cells.with_y(0), UVec2::ZERO].map(|at| at.as_ivec2());
    for side in corners.windows(2) {
        let way = (side[1] - side[0]).signum();
        let outward = Vec3::new(-way.y as f32, 0.0, way.x as f32);
        for step in 0..(side[1] - side[0]).abs().max_element() {
            let [from, to] = [step, step + 1].map(|step| grid.corner((side[0] + way * step).as_uvec2()));
            if from.is_finite() && to.is_finite() {
                let [a, b, c, d] = [from, from.with_y(terrain.bounds.min.y), to.with_y(terrain.bounds.min.y), to]
                    .map(|corner| walls.push(corner, outward, Vec2::ZERO, Tint::NONE));
                walls.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    (!walls.triangles.is_empty()).then_some(walls)
}
