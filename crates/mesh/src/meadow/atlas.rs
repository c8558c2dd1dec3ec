//! One material for a tile's blades and flowers. A tile is then one draw, and three.js, which animates only the first
//! copy of a mesh that has several primitives, moves every copy.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Image, Material, Primitive, Tint};

use super::blades::VEINED;

/// The texels along a cell's side, and those of its margin.
const CELL: u32 = 128;
const MARGIN: u32 = 8;

/// Blades have its left half, and each cut-out of the flowers a cell in the column beside that.
pub struct Atlas {
    pub material: Arc<Material>,
    /// Each cut-out's picture, and the colour that was taken out of it.
    cells: Vec<(Arc<Image>, Vec3)>,
}

fn cut_out(material: &Material) -> Option<&Arc<Image>> {
    material.color_map.as_ref().filter(|_| material.is_thin())
}

fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    spinney_core::Color([red, green, blue]).linear()
}

impl Atlas {
    pub fn of(flowers: &[Vec<Primitive>]) -> Self {
        let (mut cells, mut pictures) = (Vec::<(Arc<Image>, Vec3)>::new(), Vec::new());
        for map in flowers.iter().flatten().filter_map(|piece| cut_out(&piece.material)) {
            if cells.iter().all(|(known, _)| known != map) {
                let fits = |level: &Image| level.size().iter().all(|&side| side <= 2 * CELL);
                let smaller = (!fits(map)).then(|| map.mip_levels(Some(0.5)).into_iter().find(fits)).flatten();
                let small = smaller.map_or_else(|| map.clone(), Arc::new);
                // The colour goes into tints, so that far mip levels, which mix all cells, stay nearly white.
                let brightest = small
                    .texels()
                    .iter()
                    .fold([8; 4], |most: [u8; 4], texel| std::array::from_fn(|at| most[at].max(texel[at])));
                cells.push((map.clone(), linear(brightest)));
                pictures.push((small, brightest));
            }
        }
        let rows = (cells.len() as u32).next_power_of_two();
        let sampled = |image: &Image, uv: Vec2| {
            let [x, y] = [0, 1].map(|axis| ((uv[axis] * image.size()[axis] as f32) as u32).min(image.size()[axis] - 1));
            image.texel(x, y)
        };
        let map = Image::from_fn([2 * CELL, rows * CELL], |x, y| {
            let within =
                (Vec2::new((x % CELL) as f32, (y % CELL) as f32) + 0.5 - MARGIN as f32) / (CELL - 2 * MARGIN) as f32;
            match (pictures.get((y / CELL) as usize), &VEINED.color_map) {
                (Some((picture, brightest)), _) if x >= CELL => {
                    let mut texel = sampled(picture, within);
                    (0..3).for_each(|at| texel[at] = (u32::from(texel[at]) * 255 / u32::from(brightest[at])) as u8);
                    texel
                }
                (_, Some(veins)) => sampled(veins, within.with_y(y as f32 / (rows * CELL) as f32)),
                _ => [255; 4],
            }
        });
        let material =
            Material { name: "grass_and_flowers".into(), color_map: Some(Arc::new(map)), ..Material::clone(&VEINED) };
        Self { material: Arc::new(material), cells }
    }

    /// Dresses blades in it. Those that are not `veined` read one texel.
    pub fn dress_blades(&self, blades: &mut Primitive, veined: bool) {
        blades.material = self.material.clone();
        blades.uvs.iter_mut().for_each(|uv| *uv = if veined { Vec2::new(inset(uv.x) / 2.0, uv.y) } else { PLAIN });
    }

    /// A flower in it. What is solid takes its texture's mean colour.
    pub fn dressed(&self, flower: &[Primitive]) -> Primitive {
        let (mut whole, rows) = (Primitive::new(self.material.clone()), self.cells.len().next_power_of_two() as f32);
        for piece in flower {
            let cell = cut_out(&piece.material).and_then(|map| self.cells.iter().position(|(known, _)| known == map));
            let mean = |map: &Arc<Image>| linear(map.mip_levels(None).last().unwrap_or(map).texel(0, 0));
            let color = cell
                .map(|cell| self.cells[cell].1)
                .or(piece.material.color_map.as_ref().map(mean))
                .unwrap_or(Vec3::ONE);
            let first = whole.positions.len() as u32;
            for (vertex, uv) in piece.uvs.iter().enumerate() {
                let uv =
                    cell.map_or(PLAIN, |cell| Vec2::new((1.0 + inset(uv.x)) / 2.0, (cell as f32 + inset(uv.y)) / rows));
                let tint: Tint = piece.tint(vertex).times(color * piece.material.color.linear());
                whole.push(piece.positions[vertex], piece.normals[vertex], uv, tint);
            }
            whole.triangles.extend(piece.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        }
        whole
    }
}

/// A place of the blades' mean brightness.
const PLAIN: Vec2 = Vec2::new(0.15, 0.5);

fn inset(share: f32) -> f32 {
    (MARGIN as f32 + share.clamp(0.0, 1.0) * (CELL - 2 * MARGIN) as f32) / CELL as f32
}
