//! The light in a crown, and the way out of it.

use glam::Vec3;
use spinney_core::lanes::{LANES, Numbers, Vectors, numbers};
use spinney_core::plant::Instance;
use spinney_core::{Bounds, Shade};

/// Cells across a crown: about one for each clump.
const CELLS: u32 = 13;
/// Of more copies than this, an even sample casts the shade.
const MOST_COPIES: usize = 32;

/// The shade of `foliage`, each a place and an area, in all its instances.
pub fn shade(foliage: impl Iterator<Item = (Vec3, f32)> + Clone, instances: &[Instance]) -> Shade {
    let stride = instances.len().div_ceil(MOST_COPIES);
    let placed = || {
        let copies = instances.iter().step_by(stride).map(|instance| instance.placement.affine());
        copies.flat_map(|affine| {
            foliage.clone().map(move |(place, area)| (affine.transform_point3(place), area * stride as f32))
        })
    };
    Shade::cast(Bounds::around(placed().map(|(place, _)| place)), CELLS, placed())
}

/// How bright it is at each place, from 0 deep inside to 1 on the outside, and the unit direction out of
/// the crown and its nearest clump.
#[inline(always)]
pub fn light(shade: &Shade, places: Vectors) -> (Numbers, Vectors) {
    let (mut found, bounds) = ([(0.0, Vec3::ZERO); LANES], shade.bounds());
    found.iter_mut().zip(0..).for_each(|(found, lane)| *found = shade.at(places.lane(lane)));
    let (Vectors([x, y, z]), scale) = (places - Vectors::splat(bounds.centre()), 2.6 / bounds.size());
    let from_heart = Vectors([x * scale.x, y * scale.y, z * scale.z]);
    let outward = from_heart + Vectors::from_fn(|lane| found[lane].1 * 2.5 + Vec3::Y * 0.3);
    (numbers(|lane| (found[lane].0 / 0.85).min(1.0)), outward.normalize_or(Vectors::splat(Vec3::Y)))
}
