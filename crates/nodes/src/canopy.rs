//! The light in a crown, and the way out of it.

use glam::Vec3;
use spinney_core::plant::Instance;
use spinney_core::{Bounds, Shade};

/// Cells across a crown: about one for each clump.
const CELLS: u32 = 13;
/// Of more copies than this, an even sample casts the shade.
const MOST_COPIES: usize = 32;

/// The shade of `foliage`, each a place and an area, in all its instances.
pub fn shade(foliage: &[(Vec3, f32)], instances: &[Instance]) -> Shade {
    let stride = instances.len().div_ceil(MOST_COPIES);
    let placed = || {
        let copies = instances.iter().step_by(stride).map(|instance| instance.placement.affine());
        copies.flat_map(|affine| {
            foliage.iter().map(move |&(place, area)| (affine.transform_point3(place), area * stride as f32))
        })
    };
    Shade::cast(Bounds::around(placed().map(|(place, _)| place)), CELLS, placed())
}

/// How bright it is at `place`, from 0 deep inside to 1 on the outside, and the unit direction out of
/// the crown and its nearest clump.
#[inline]
pub fn light(shade: &Shade, place: Vec3) -> (f32, Vec3) {
    let ((open, brighter), bounds) = (shade.at(place), shade.bounds());
    let from_heart = (place - bounds.centre()) / bounds.size() * 2.6;
    ((open / 0.85).min(1.0), (from_heart + brighter * 2.5 + Vec3::Y * 0.3).normalize_or(Vec3::Y))
}
