//! How much of the sky reaches each place in and under a plant: shade for ambient light.

use glam::{IVec3, Vec3};
use spinney_core::{Bounds, Model};

/// Cells along the plant's longest side.
const CELLS: f32 = 20.0;
/// The box is this many times the plant's size across, so that its shade on the ground fades out inside.
const SPREAD: f32 = 2.4;
/// Triangles that are looked at; of a larger model, an even sample.
const SAMPLES: u64 = 20_000;

/// Steps from a cell towards the sky, each with its share of the sky's light.
const RAYS: [([i32; 3], f32); 13] = [
    ([0, 1, 0], 0.16),
    ([1, 1, 0], 0.08),
    ([-1, 1, 0], 0.08),
    ([0, 1, 1], 0.08),
    ([0, 1, -1], 0.08),
    ([1, 1, 1], 0.07),
    ([1, 1, -1], 0.07),
    ([-1, 1, 1], 0.07),
    ([-1, 1, -1], 0.07),
    ([1, 0, 0], 0.06),
    ([-1, 0, 0], 0.06),
    ([0, 0, 1], 0.06),
    ([0, 0, -1], 0.06),
];

/// A grid of the share of open sky, from 0 to 255; X runs fastest, then Y.
pub struct SkyReach {
    pub origin: Vec3,
    pub cell: f32,
    pub size: IVec3,
    pub shares: Vec<u8>,
}

impl SkyReach {
    pub fn of(model: &Model, bounds: Bounds) -> Self {
        if bounds.is_empty() {
            return Self { origin: Vec3::ZERO, cell: 1.0, size: IVec3::ONE, shares: vec![255] };
        }
        let cell = bounds.size().max_element().max(1e-3) / CELLS;
        let across = (SPREAD * CELLS) as i32;
        let size = IVec3::new(across, (bounds.size().y / cell) as i32 + 5, across);
        let mut grid = Self { origin: bounds.centre() - size.as_vec3() * cell / 2.0, cell, size, shares: Vec::new() };
        let open = grid.blurred(grid.open_sky(&grid.clearness(model)));
        grid.shares = open.into_iter().map(|share| (share * 255.0 + 0.5) as u8).collect();
        grid
    }

    fn offset(&self, cell: IVec3) -> isize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as isize
    }

    /// The share of light that crosses each cell. The outermost cells are clear.
    fn clearness(&self, model: &Model) -> Vec<f32> {
        let mut areas = vec![0.0; self.size.element_product() as usize];
        // An odd stride does not fall into step with the triangles of a leaf or a ring.
        let stride = (model.triangles() / SAMPLES) | 1;
        for mesh in &model.meshes {
            for primitive in &mesh.primitives {
                let count = primitive.triangles.len() as u64;
                // From a random side, a sheet shows half its area, and a closed surface a quarter.
                let weight = stride as f32 * if primitive.material.thin { 0.5 } else { 0.25 };
                for drawn in (0..count * mesh.placements.len() as u64).step_by(stride as usize) {
                    let [a, b, c] = primitive.triangles[(drawn % count) as usize]
                        .map(|corner| primitive.positions[corner as usize]);
                    let placement = mesh.placements[(drawn / count) as usize];
                    let centre = placement.rotation * ((a + b + c) / 3.0) + placement.translation;
                    let cell = ((centre - self.origin) / self.cell).as_ivec3().clamp(IVec3::ONE, self.size - 2);
                    areas[self.offset(cell) as usize] += weight * (b - a).cross(c - a).length() / 2.0;
                }
            }
        }
        areas.into_iter().map(|area: f32| 1.0 / (1.0 + area / (self.cell * self.cell))).collect()
    }

    /// Carries light in along each ray, visiting every cell after the one that lights it.
    fn open_sky(&self, clearness: &[f32]) -> Vec<f32> {
        let (mut open, mut light) = (vec![0.0; clearness.len()], vec![1.0; clearness.len()]);
        let width = self.size.x as usize;
        for (step, share) in RAYS.map(|(step, share)| (IVec3::from(step), share)) {
            let ordered =
                |count: i32, towards: i32| (1..count - 1).map(move |at| if towards > 0 { count - 1 - at } else { at });
            for (z, y) in ordered(self.size.z, step.z).flat_map(|z| ordered(self.size.y, step.y).map(move |y| (z, y))) {
                let row = self.offset(IVec3::new(0, y, z)) as usize;
                for x in ordered(width as i32, step.x) {
                    let cell = row + x as usize;
                    let from = cell.wrapping_add_signed(self.offset(step));
                    light[cell] = light[from] * clearness[from];
                }
            }
            open.iter_mut().zip(&light).for_each(|(open, light)| *open += light * share);
        }
        open
    }

    /// Softens the few rays into a whole sky. Rows run into one another only through open cells.
    fn blurred(&self, mut values: Vec<f32>) -> Vec<f32> {
        for axis in [IVec3::X, IVec3::Z, IVec3::X, IVec3::Z] {
            let (step, source) = (self.offset(axis) as usize, values.clone());
            let neighbours = source.iter().zip(&source[step..]).zip(&source[2 * step..]);
            values[step..].iter_mut().zip(neighbours).for_each(|(value, ((a, b), c))| *value = (a + b + c) / 3.0);
        }
        values
    }
}
