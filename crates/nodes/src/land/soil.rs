//! What the ground wears until it is given something else.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use spinney_core::lanes::ramp;
use spinney_core::terrain::Cover;
use spinney_core::{Cancel, Color, Key, Material};

use crate::paint::{Paint, Painting};
use crate::tiling::Tiling;

/// Of low, high and steep ground.
pub const COLORS: [Color; 3] = [Color([96, 84, 56]), Color([112, 104, 68]), Color([128, 120, 108])];

/// Grey crumbs and clods, to be coloured by each vertex.
fn painted() -> Arc<Material> {
    let noise = Tiling(Key(11));
    let paint = |uv| {
        let (inside, crumb) = noise.layer(1).cells(uv, [56; 2]);
        let (clods, stone) = (noise.rough(uv, [9; 2], 5), ramp(0.0, 0.7, inside) * ramp(0.2, 1.0, crumb));
        let level = 205.0 + 34.0 * clods + 30.0 * stone + 16.0 * noise.layer(2).noise(uv, [170; 2]);
        let height = 0.007 * clods + 0.003 * stone;
        move |lane: usize| Paint::opaque(Vec3::splat(level.as_array()[lane]), height.as_array()[lane])
    };
    let painting = Painting::in_lanes([512; 2], &Cancel::default(), paint).ok();
    let (color_map, normal_map) =
        painting.map_or((None, None), |painting| (painting.color_map(), painting.normal_map()));
    Arc::new(Material {
        color_map,
        normal_map,
        roughness: 1.0,
        tile_size: 2.0,
        ..Material::plain("soil", Color::WHITE)
    })
}

fn soil() -> Arc<Material> {
    static SOIL: OnceLock<Arc<Material>> = OnceLock::new();
    // Painted outside the lock: a thread that waits for parallel work takes up other jobs, which may come here too.
    let made = SOIL.get().cloned().unwrap_or_else(painted);
    SOIL.get_or_init(|| made).clone()
}

/// The user's material as it is, or soil in these colours.
pub fn cover(material: Option<Arc<Material>>, colors: [Color; 3], faceted: bool) -> Cover {
    let plain = || Arc::new(Material { faceted, roughness: 1.0, ..Material::plain("soil", Color::WHITE) });
    Cover {
        colors: material.is_none().then_some(colors),
        material: material.unwrap_or_else(|| if faceted { plain() } else { soil() }),
    }
}
