//! The shadow grid: how much light reaches each cell, how full of leaves it is, and whose they are.

use glam::{IVec3, Vec3, Vec3A, Vec3Swizzles};

use spinney_core::Bounds;

use super::beam::Beam;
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
const WHOLE: f32 = u16::MAX as f32;
const NOBODY: u32 = u32::MAX;

pub struct Light {
    /// The lowest cell, in cells from the origin, so that the grid does not shift from year to year.
    corner: IVec3,
    size: IVec3,
    cell: f32,
    /// Takes a place to cells from the lowest, and the highest that there is.
    scale: f32,
    shift: Vec3A,
    last: Vec3A,
    /// Shares in sixteen bits, which halves the memory and doubles the vector width. Rows along X, then Z, then Y.
    levels: Vec<u16>,
    /// The share of light that gets halfway through each cell.
    clearness: Vec<u16>,
    /// Empty if there is only one tree.
    owners: Vec<u32>,
}

/// The product of two shares. A whole one changes nothing.
#[inline]
fn times(share: u16, other: u16) -> u16 {
    share - ((u32::from(share) * u32::from(!other)) >> 16) as u16
}

impl Light {
    pub fn cast(world: &World<'_>, stand: &Stand) -> Self {
        let mut grid = Self::around(world, stand);
        // A cell that was doubled is shaded by the same leaves as the cells that it stands for.
        let depth_per_metre = 0.25 * world.habit.room / (grid.cell * grid.cell);
        for shoot in &stand.shoots {
            let tree = world.origins[shoot.origin as usize].tree;
            for internode in stand.internodes[shoot.run()].iter().rev().take_while(|internode| internode.leafy) {
                let at = grid.index(internode.end);
                let passed = WHOLE / (1.0 + depth_per_metre * internode.length);
                grid.clearness[at] = times(grid.clearness[at], passed as u16);
                grid.owners.get_mut(at).into_iter().for_each(|owner| *owner = tree);
            }
        }
        let blocked = grid.obstructed(world);
        let sun = ((world.sun.xz() / world.sun.y).clamp_length_max(4.0).to_array(), SUN_SHARE);
        grid.levels = grid.shine(SKY.into_iter().chain([sun]), &blocked);
        grid
    }

    fn around(world: &World<'_>, stand: &Stand) -> Self {
        let wood = Bounds::around(world.origins.iter().map(|origin| origin.position)).union(stand.bounds);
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
        let owners = vec![NOBODY; if world.origins.len() > 1 { count } else { 0 }];
        let (scale, shift, last) = (cell.recip(), -corner.as_vec3a(), (size - 1).as_vec3a());
        Self { corner, size, cell, scale, shift, last, levels: Vec::new(), clearness: vec![u16::MAX; count], owners }
    }

    /// For each layer, the cells of it that obstacles fill.
    fn obstructed(&self, world: &World<'_>) -> Vec<Vec<usize>> {
        let mut layers = vec![Vec::new(); self.size.y as usize];
        for volume in &world.obstacles.volumes {
            let (low, high) = (self.cell_of(volume.bounds().min), self.cell_of(volume.bounds().max));
            for (y, z) in (low.y..=high.y).flat_map(|y| (low.z..=high.z).map(move |z| (y, z))) {
                for cell in (low.x..=high.x).map(|x| IVec3::new(x, y, z)) {
                    let min = (cell + self.corner).as_vec3() * self.cell;
                    if volume.touches(Bounds { min, max: min + self.cell }) {
                        layers[y as usize].push(self.index_of(cell.with_y(0)));
                    }
                }
            }
        }
        layers
    }

    /// The light halfway through each cell, where a leaf lies on average. Beams go down a layer at a time.
    fn shine(&self, beams: impl Iterator<Item = ([f32; 2], f32)>, blocked: &[Vec<usize>]) -> Vec<u16> {
        let area = (self.size.x * self.size.z) as usize;
        let mut beams: Vec<Beam> =
            beams.map(|(slope, share)| Beam::new(slope.into(), share, self.size, self.corner.y)).collect();
        let (mut levels, mut passed) = (vec![0u16; self.clearness.len()], vec![0; area]);
        for (y, (levels, clearness)) in levels.chunks_mut(area).zip(self.clearness.chunks(area)).enumerate().rev() {
            passed.iter_mut().zip(clearness).for_each(|(passed, &half)| *passed = times(half, half));
            blocked[y].iter().for_each(|&cell| passed[cell] = 0);
            for beam in &mut beams {
                for ((level, light), &passed) in levels.iter_mut().zip(beam.descend_to(y as i32)).zip(&passed) {
                    *level = level.saturating_add(*light);
                    *light = times(*light, passed);
                }
            }
            levels.iter_mut().zip(clearness).for_each(|(level, &half)| *level = times(*level, half));
        }
        levels
    }

    #[inline]
    fn cell_of(&self, place: Vec3) -> IVec3 {
        (Vec3A::from(place) * self.scale + self.shift).max(Vec3A::ZERO).min(self.last).as_ivec3()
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
        f32::from(self.levels[self.index(place)]) * WHOLE.recip()
    }

    /// The way in which it gets lighter, of up to about unit length.
    #[inline]
    pub fn slope(&self, place: Vec3) -> Vec3 {
        let at = self.index_of(self.cell_of(place).clamp(IVec3::splat(2), self.size - 3));
        let strides = [1, self.size.x * self.size.z, self.size.x].map(|stride| stride as usize);
        let rise = |stride: usize| i32::from(self.levels[at + stride]) - i32::from(self.levels[at - stride]);
        Vec3::from(strides.map(|stride| (rise(stride) + rise(2 * stride)) as f32)) * (0.5 / WHOLE)
    }

    /// The light there, and the share of the cell that leaves have not yet taken.
    #[inline]
    pub fn and_room(&self, place: Vec3) -> (f32, f32) {
        let at = self.index(place);
        let [light, clearness] = [self.levels[at], self.clearness[at]].map(|share| f32::from(share) * WHOLE.recip());
        (light, (2.5 * clearness - 1.5).max(0.0))
    }

    /// Whether another tree has leaves at `place`, or just ahead of it.
    #[inline]
    pub fn is_taken(&self, place: Vec3, heading: Vec3, tree: u32) -> bool {
        let owners = [0.0, 1.0, 2.0].map(|cells| self.owners[self.index(place + heading * cells * self.cell)]);
        owners.iter().any(|&owner| owner != NOBODY && owner != tree)
    }
}
