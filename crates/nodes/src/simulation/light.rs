//! The shadow grid: how much light reaches each cell, how full of leaves it is, and whose they are.

use glam::{IVec3, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rayon::prelude::*;
use spinney_core::Bounds;

use super::{Stand, World};

/// Cells are doubled in size until there are no more than this.
const MOST_CELLS: f32 = 4e6;
/// Obstacles further than this from the wood cast no shade on it.
const SHADOW_REACH: f32 = 8.0;
/// The sky as beams: how far each moves sideways for each step up, and its share of the light.
const SKY: [([f32; 2], f32); 7] = [
    ([0.0, 0.0], 0.14),
    ([1.0, 0.0], 0.1),
    ([-0.5, 0.87], 0.1),
    ([-0.5, -0.87], 0.1),
    ([-2.0, 0.0], 0.09),
    ([1.0, 1.73], 0.09),
    ([1.0, -1.73], 0.09),
];
const SUN_SHARE: f32 = 0.29;
const NOBODY: u32 = u32::MAX;

pub struct Light {
    /// The lowest cell, in cells from the origin, so that the grid does not shift from year to year.
    corner: IVec3,
    size: IVec3,
    cell: f32,
    /// Rows along X, then Z, then Y.
    levels: Vec<f32>,
    crowding: Vec<f32>,
    owners: Vec<u32>,
}

impl Light {
    pub fn cast(world: &World<'_>, stand: &Stand) -> Self {
        let mut grid = Self::around(world, stand);
        for shoot in &stand.shoots {
            let tree = world.origins[shoot.origin as usize].tree;
            for internode in stand.internodes[shoot.run()].iter().filter(|internode| internode.leafy) {
                let at = grid.index(internode.end);
                // A cell that was doubled is shaded by the same leaves as the cells that it stands for.
                grid.crowding[at] += 0.55 * internode.length * world.habit.room / (grid.cell * grid.cell);
                grid.owners[at] = tree;
            }
        }
        let mut passed: Vec<f32> = grid.crowding.iter().map(|&depth| let_through(depth)).collect();

        grid.darken_obstacles(world, &mut passed);

        let sun = ((world.sun.xz() / world.sun.y).clamp_length_max(4.0).to_array(), SUN_SHARE);
        let beams: Vec<_> = SKY.into_iter().chain([sun]).collect();
        // Two fixed halves, so that the sums come out the same on any number of threads.
        let (mut levels, rest) = rayon::join(|| grid.shine(&beams[..4], &passed), || grid.shine(&beams[4..], &passed));
        // A leaf lies, on average, behind half of its own cell's.
        for ((level, rest), depth) in levels.iter_mut().zip(rest).zip(&grid.crowding) {
            *level = (*level + rest) * let_through(depth / 2.0);
        }
        grid.levels = levels;
        grid
    }

    fn around(world: &World<'_>, stand: &Stand) -> Self {
        let runs =
            stand.internodes.par_chunks(4096).map(|run| Bounds::around(run.iter().map(|internode| internode.end)));
        let starts = Bounds::around(world.origins.iter().map(|origin| origin.position));
        let wood = runs.reduce(|| starts, Bounds::union);
        let within_reach = |bounds: Bounds| Bounds {
            min: bounds.min.max(wood.min - SHADOW_REACH).max(Vec3::new(f32::MIN, wood.min.y, f32::MIN)),
            max: bounds.max.min(wood.max + SHADOW_REACH),
        };
        let shading = world.obstacles.volumes.iter().map(|volume| within_reach(volume.bounds()));
        let bounds = shading.filter(|bounds| bounds.min.cmple(bounds.max).all()).fold(wood, Bounds::union);
        let mut cell = world.habit.room;
        let furthest = bounds.min.abs().max(bounds.max.abs()).max_element();
        while (bounds.size() / cell + 6.0).element_product().max(furthest / cell) > MOST_CELLS {
            cell *= 2.0;
        }
        let corner = (bounds.min / cell).floor().as_ivec3() - 2;
        let size = (bounds.max / cell).floor().as_ivec3() + 3 - corner;
        let count = size.element_product() as usize;
        Self { corner, size, cell, levels: Vec::new(), crowding: vec![0.0; count], owners: vec![NOBODY; count] }
    }

    fn darken_obstacles(&self, world: &World<'_>, passed: &mut [f32]) {
        for volume in &world.obstacles.volumes {
            let (low, high) = (self.cell_of(volume.bounds().min), self.cell_of(volume.bounds().max));
            for (y, z) in (low.y..=high.y).flat_map(|y| (low.z..=high.z).map(move |z| (y, z))) {
                for cell in (low.x..=high.x).map(|x| IVec3::new(x, y, z)) {
                    let min = (cell + self.corner).as_vec3() * self.cell;
                    if volume.touches(Bounds { min, max: min + self.cell }) {
                        passed[self.index_of(cell)] = 0.0;
                    }
                }
            }
        }
    }

    /// The light of these beams that enters each cell. Each goes down a layer at a time, moving by whole cells.
    fn shine(&self, beams: &[([f32; 2], f32)], passed: &[f32]) -> Vec<f32> {
        let (width, depth) = (self.size.x, self.size.z);
        let (mut levels, area) = (vec![0.0; passed.len()], (width * depth) as usize);
        for &(slope, share) in beams {
            let (mut above, mut here) = (vec![share; area], vec![share; area]);
            let offset = |y: i32| (Vec2::from(slope) * (y + self.corner.y) as f32).round().as_ivec2();
            let layers = levels.chunks_mut(area).zip(passed.chunks(area)).enumerate().rev();
            for (y, (levels, passed)) in layers {
                let shift = offset(y as i32 + 1) - offset(y as i32);
                let (from, count) = (shift.x.max(0), (width - shift.x.abs()).max(0) as usize);
                here.fill(share);
                for z in (0..depth).filter(|z| count > 0 && (0..depth).contains(&(z + shift.y))) {
                    let (source, target) = ((z + shift.y) * width + from, z * width + from - shift.x);
                    here[target as usize..][..count].copy_from_slice(&above[source as usize..][..count]);
                }
                for ((level, beam), passed) in levels.iter_mut().zip(&mut here).zip(passed) {
                    *level += *beam;
                    *beam *= passed;
                }
                std::mem::swap(&mut above, &mut here);
            }
        }
        levels
    }

    #[inline]
    fn cell_of(&self, place: Vec3) -> IVec3 {
        let cells = Vec3A::from(place) / self.cell - self.corner.as_vec3a();
        cells.clamp(Vec3A::ZERO, (self.size - 1).as_vec3a()).as_ivec3()
    }

    #[inline]
    fn index_of(&self, cell: IVec3) -> usize {
        ((cell.y * self.size.z + cell.z) * self.size.x + cell.x) as usize
    }

    #[inline]
    fn index(&self, place: Vec3) -> usize {
        self.index_of(self.cell_of(place))
    }

    /// From 0 in the dark to 1 in the open.
    #[inline]
    pub fn at(&self, place: Vec3) -> f32 {
        self.levels[self.index(place)]
    }

    /// The way in which it gets lighter, of up to about unit length.
    #[inline]
    pub fn slope(&self, place: Vec3) -> Vec3 {
        let at = self.index_of(self.cell_of(place).clamp(IVec3::splat(2), self.size - 3));
        let strides = [1, self.size.x * self.size.z, self.size.x].map(|stride| stride as usize);
        let rise = |stride: usize| self.levels[at + stride] - self.levels[at - stride];
        Vec3::from(strides.map(|stride| (rise(stride) + rise(2 * stride)) / 2.0))
    }

    /// How full of leaves it is there. At 1, they stop most of the light.
    #[inline]
    pub fn crowding(&self, place: Vec3) -> f32 {
        self.crowding[self.index(place)]
    }

    /// Whether another tree has leaves at `place`, or just ahead of it.
    #[inline]
    pub fn is_taken(&self, place: Vec3, heading: Vec3, tree: u32) -> bool {
        let owners = [0.0, 1.0, 2.0].map(|cells| self.owners[self.index(place + heading * cells * self.cell)]);
        owners.iter().any(|&owner| owner != NOBODY && owner != tree)
    }
}

/// About the exponential of minus `depth`.
#[inline]
fn let_through(depth: f32) -> f32 {
    1.0 / (1.0 + depth * (1.0 + depth / 2.0))
}
