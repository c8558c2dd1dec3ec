//! Small stand-ins for large maps. A level is fitted and baked from far away, where reading the real ones would only
//! wait on memory.

use std::sync::Arc;

use spinney_core::{Image, Material, Primitive};

const SIDE: u32 = 256;

/// Each material of a plant, with its stand-in.
#[derive(Default)]
pub struct Swatches(Vec<[Arc<Material>; 2]>);

/// Single texels, not means, so that as much is cut away as before.
fn picked(image: &Arc<Image>) -> Arc<Image> {
    let step = image.size().map(|side| side.div_ceil(SIDE));
    let size = [0, 1].map(|axis| image.size()[axis] / step[axis]);
    let at = |axis: usize, index: u32| (2 * index + 1) * image.size()[axis] / (2 * size[axis]);
    Arc::new(Image::from_fn(size, |x, y| image.texel(at(0, x), at(1, y))))
}

impl Swatches {
    pub fn of(pieces: &[Primitive]) -> Self {
        let mut all = Self::default();
        for real in pieces.iter().map(|piece| &piece.material) {
            if !all.0.iter().any(|[known, _]| known == real) {
                let [color_map, normal_map] = [&real.color_map, &real.normal_map].map(|map| map.as_ref().map(picked));
                all.0.push([real.clone(), Arc::new(Material { color_map, normal_map, ..Material::clone(real) })]);
            }
        }
        all
    }

    fn swap(&self, pieces: &mut [Primitive], from: usize) {
        for piece in pieces {
            if let Some(pair) = self.0.iter().find(|pair| pair[from] == piece.material) {
                piece.material = pair[1 - from].clone();
            }
        }
    }

    pub fn put_on(&self, pieces: &mut [Primitive]) {
        self.swap(pieces, 0);
    }

    pub fn take_off(&self, pieces: &mut [Primitive]) {
        self.swap(pieces, 1);
    }
}
