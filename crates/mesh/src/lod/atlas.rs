//! Rectangles packed into one picture, at one scale.

use glam::{Vec2, Vec3};
use spinney_core::{Image, Texel};

/// Clear texels around each picture, so that filtering does not reach the next.
const MARGIN: u32 = 1;

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

pub struct Atlas {
    pub size: [u32; 2],
    pub texels_a_metre: f32,
    pub cells: Vec<Cell>,
}

impl Atlas {
    /// Packs rectangles of these metres in rows, as large as will fit in `size`. It grows if they cannot all fit.
    pub fn pack(rectangles: &[Vec2], size: [u32; 2]) -> Self {
        let mut order: Vec<usize> = (0..rectangles.len()).collect();
        order.sort_by(|&a, &b| rectangles[b].y.total_cmp(&rectangles[a].y));
        let area: f32 = rectangles.iter().map(|rectangle| rectangle.element_product()).sum();
        let largest = rectangles.iter().copied().fold(Vec2::splat(1e-12), Vec2::max);
        let mut scale = ((size[0] * size[1]) as f32 / area)
            .sqrt()
            .min((size[0] as f32 / largest.x).min(size[1] as f32 / largest.y));
        let mut cells = vec![Cell::default(); rectangles.len()];
        loop {
            let (mut x, mut y, mut bottom, mut right) = (0, 0, 0, 0);
            for &index in &order {
                let cell = (rectangles[index] * scale).to_array().map(|side| side as u32 + 1 + 2 * MARGIN);
                if x + cell[0] > size[0] {
                    (x, y) = (0, bottom);
                }
                cells[index] = Cell { corner: [x, y], size: cell };
                (x, bottom, right) = (x + cell[0], bottom.max(y + cell[1]), right.max(x + cell[0]));
            }
            if (bottom <= size[1] && right <= size[0]) || largest.max_element() * scale < 4.0 {
                return Self { size: [size[0], size[1].max(bottom)], texels_a_metre: scale, cells };
            }
            scale *= 0.98;
        }
    }

    /// From metres right of and above a rectangle's top left corner, to texels in its cell.
    pub fn to_cell(&self) -> glam::Affine3A {
        let scale = Vec3::new(self.texels_a_metre, -self.texels_a_metre, 1.0);
        glam::Affine3A::from_scale_rotation_translation(
            scale,
            glam::Quat::IDENTITY,
            Vec3::new(MARGIN as f32, MARGIN as f32, 0.0),
        )
    }

    /// The UV of a place in a rectangle, given in the same metres.
    pub fn uv(&self, cell: usize, place: Vec2) -> Vec2 {
        let pair = |pair: [u32; 2]| Vec2::from(pair.map(|side| side as f32));
        (pair(self.cells[cell].corner) + self.to_cell().transform_point3(place.extend(0.0)).truncate())
            / pair(self.size)
    }

    /// The picture of these cells, each given row by row.
    pub fn image(&self, blank: Texel, pictures: impl Iterator<Item = impl AsRef<[Texel]>>) -> Image {
        let mut texels = vec![blank; (self.size[0] * self.size[1]) as usize];
        for (Cell { corner, size }, picture) in self.cells.iter().zip(pictures) {
            for (row, y) in picture.as_ref().chunks(size[0] as usize).zip(corner[1]..) {
                texels[(y * self.size[0] + corner[0]) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Image::new(self.size, texels)
    }
}
