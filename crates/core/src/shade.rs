//! How much of the sky reaches each place in and under a plant.

use glam::{IVec3, Mat4, Vec3, Vec3A, Vec4};

use crate::Bounds;

/// Steps from a cell towards the sky, each with its share of the sky's light.
const RAYS: [([i32; 3], f32); 13] = [
    ([0, 1, 0], 0.16),
    ([1, 1, 0], 0.08),
    ([-1, 1, 0], 0.08),
    ([0, 1, 1], 0.08),
    ([0, 1, -1], 0.08),
    ([1, 1, 1], 0.05),
    ([1, 1, -1], 0.05),
    ([-1, 1, 1], 0.05),
    ([-1, 1, -1], 0.05),
    ([1, 0, 0], 0.08),
    ([-1, 0, 0], 0.08),
    ([0, 0, 1], 0.08),
    ([0, 0, -1], 0.08),
];

/// A grid of the share of open sky. X runs fastest, then Y.
#[derive(Debug)]
pub struct Shade {
    origin: Vec3A,
    cell: f32,
    size: IVec3,
    /// The size again.
    sides: Vec3A,
    open: Vec<f32>,
}

impl Shade {
    /// The shade of `obstacles`, each a place and the area that it shows from a random side.
    ///
    /// The grid covers `bounds`, with `cells` along its longest side and two more all round.
    pub fn cast(bounds: Bounds, cells: u32, obstacles: impl IntoIterator<Item = (Vec3, f32)>) -> Self {
        let cell = bounds.size().max_element().max(1e-3) / cells as f32;
        let size = (bounds.size() / cell).as_ivec3() + 5;
        let centre = if bounds.is_empty() { Vec3::ZERO } else { bounds.centre() };
        let sides = size.as_vec3a();
        let mut grid = Self { origin: Vec3A::from(centre) - sides * cell / 2.0, cell, size, sides, open: Vec::new() };
        let mut areas = vec![0.0; size.element_product() as usize];
        obstacles.into_iter().for_each(|(place, area)| {
            areas[grid.index(grid.in_cells(place).max(Vec3A::ONE).min(sides - 2.0).floor())] += area;
        });
        let clearness: Vec<f32> = areas.into_iter().map(|area: f32| 1.0 / (1.0 + area / (cell * cell))).collect();
        grid.open = grid.open_sky(&clearness);
        grid
    }

    /// The box that the grid covers.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.origin.into(), max: (self.origin + self.sides * self.cell).into() }
    }

    /// Its cells along each axis, and their values.
    pub fn cells(&self) -> (IVec3, &[f32]) {
        (self.size, &self.open)
    }

    /// The share of the sky that `place` sees, and the way in which that rises, for each cell's width.
    #[inline(always)]
    pub fn at(&self, place: Vec3) -> (f32, Vec3) {
        let within = (self.in_cells(place) - 0.5).max(Vec3A::ZERO).min(self.sides - 1.001);
        let (corner, row) = (within.floor(), self.size.x as usize);
        let (Vec3 { x, y, z }, first) = ((within - corner).into(), self.index(corner));
        let face = |first: usize| {
            let cells = &self.open[first..first + row + 2];
            Vec4::new(cells[0], cells[1], cells[row], cells[row + 1])
        };
        let (near, far) = (face(first), face(first + row * self.size.y as usize));
        let (across, up) = (Vec4::new(1.0 - x, x, 1.0 - x, x), Vec4::new(1.0 - y, 1.0 - y, y, y));
        let (rise, blended) = (far - near, near + (far - near) * z);
        let terms = Mat4::from_cols(
            blended * up * Vec4::new(-1.0, 1.0, -1.0, 1.0),
            blended * across * Vec4::new(-1.0, -1.0, 1.0, 1.0),
            rise * across * up,
            blended * across * up,
        )
        .transpose();
        let sums = terms.x_axis + terms.y_axis + terms.z_axis + terms.w_axis;
        (sums.w, sums.truncate())
    }

    #[inline(always)]
    fn in_cells(&self, place: Vec3) -> Vec3A {
        (Vec3A::from(place) - self.origin) * (1.0 / self.cell)
    }

    /// Of a cell that is given in whole numbers.
    #[inline(always)]
    fn index(&self, cell: Vec3A) -> usize {
        (cell.x + self.sides.x * (cell.y + self.sides.y * cell.z)) as i32 as usize
    }

    #[inline]
    fn offset(&self, cell: IVec3) -> isize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as isize
    }

    /// Carries light in along each ray, visiting every cell after the one that lights it.
    fn open_sky(&self, clearness: &[f32]) -> Vec<f32> {
        let (mut open, mut light) = (vec![0.0; clearness.len()], vec![1.0; clearness.len()]);
        for (step, share) in RAYS.map(|(step, share)| (IVec3::from(step), share)) {
            let ordered =
                |count: i32, towards: i32| (1..count - 1).map(move |at| if towards > 0 { count - 1 - at } else { at });
            let to_source = self.offset(step);
            for z in ordered(self.size.z, step.z) {
                for y in ordered(self.size.y, step.y) {
                    let row = self.offset(IVec3::new(0, y, z)) as usize;
                    for cell in ordered(self.size.x, step.x).map(|x| row + x as usize) {
                        let source = cell.wrapping_add_signed(to_source);
                        light[cell] = light[source] * clearness[source];
                    }
                }
            }
            open.iter_mut().zip(&light).for_each(|(open, light)| *open += light * share);
        }
        open
    }

    /// Softens the few rays into a whole sky. Rows run into one another only through open cells.
    #[must_use]
    pub fn blurred(mut self) -> Self {
        for axis in [IVec3::X, IVec3::Z, IVec3::X, IVec3::Z] {
            let (step, source) = (self.offset(axis) as usize, self.open.clone());
            let neighbours = source.iter().zip(&source[step..]).zip(&source[2 * step..]);
            self.open[step..].iter_mut().zip(neighbours).for_each(|(value, ((a, b), c))| *value = (a + b + c) / 3.0);
        }
        self
    }
}
