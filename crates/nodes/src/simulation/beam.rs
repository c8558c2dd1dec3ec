//! The light from one direction, as it crosses each layer of the shadow grid.

use glam::{IVec2, IVec3, Vec2};

/// A slanting beam moves by whole cells. Its values stay where they are, and the layer slides over them.
pub struct Beam {
    slope: Vec2,
    full: u16,
    size: IVec3,
    /// The height of the grid's lowest layer, in cells.
    floor: i32,
    values: Vec<u16>,
    /// Where the layer now starts in them.
    start: usize,
}

impl Beam {
    /// A beam above the grid. `slope` is how far it moves sideways for each step up.
    pub fn new(slope: Vec2, share: f32, size: IVec3, floor: i32) -> Self {
        let travel = (slope.abs() * size.y as f32).as_ivec2() + 2;
        let (slack, full) = ((travel.y * size.x + travel.x) as usize, (share * f32::from(u16::MAX)) as u16);
        Self { slope, full, size, floor, values: vec![full; (size.x * size.z) as usize + 2 * slack], start: slack }
    }

    /// The light that enters the next layer down, which is `y`. What comes in from the sides is unshaded.
    pub fn descend_to(&mut self, y: i32) -> &mut [u16] {
        let offset = |y: i32| (self.slope * (y + self.floor) as f32).round().as_ivec2();
        let (shift, size) = (offset(y + 1) - offset(y), IVec2::new(self.size.x, self.size.z));
        let entering = |shift: i32, size: i32| {
            if shift > 0 { (size - shift).max(0) as usize..size as usize } else { 0..(-shift).min(size) as usize }
        };
        let (columns, rows) = (entering(shift.x, size.x), entering(shift.y, size.y));
        self.start = self.start.wrapping_add_signed((shift.y * size.x + shift.x) as isize);
        let layer = &mut self.values[self.start..][..size.element_product() as usize];
        layer[rows.start * size.x as usize..rows.end * size.x as usize].fill(self.full);
        for column in columns {
            layer[column..].iter_mut().step_by(size.x as usize).for_each(|light| *light = self.full);
        }
        layer
    }
}
