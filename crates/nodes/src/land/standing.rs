//! Makes individuals of the plants that won their sites, and stands them on the ground.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Footing, Planting, Species, Spot, Terrain, Tint};

use super::contest::Settled;

/// Each variant that some plant is a copy of.
pub fn planted(species: &Species, plants: &[Settled], terrain: &Terrain) -> Vec<Planting> {
    let planting = |(number, variant): (usize, &spinney_core::Variant)| {
        let footing = Footing::of(&variant.scene.plant);
        let copies =
            plants.par_iter().filter(|plant| plant.key.with(3).0 % species.variants.len() as u64 == number as u64);
        let spots: Vec<Spot> = copies.filter_map(|plant| stood(plant, species.spreads, footing, terrain)).collect();
        Planting {
            species: species.name.clone(),
            number: number as u32,
            variant: variant.clone(),
            spots: spots.into(),
            footing,
        }
    };
    species.variants.iter().enumerate().map(planting).filter(|planting| !planting.spots.is_empty()).collect()
}

/// It sinks until no edge of its foot is above the ground. None if its foot would reach past the terrain.
fn stood(plant: &Settled, [size_spread, tint_spread]: [f32; 2], footing: Footing, terrain: &Terrain) -> Option<Spot> {
    let (draws, hues, fit) = (plant.key.with(4).signed3(), plant.key.with(5).signed3(), f32::from(plant.fit) / 255.0);
    // Plants are smaller where they barely hold on.
    let scale = 1.0 + size_spread * (0.65 * draws.x + 0.35 * (2.0 * fit - 1.0));
    let mut height = terrain.height_at(plant.place)?;
    for way in [Vec2::X, Vec2::Y, Vec2::splat(FRAC_1_SQRT_2), Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)] {
        // Eight points on a slightly wider circle enclose the foot.
        for reach in [1.09, -1.09] {
            height = height
                .min(terrain.height_at(plant.place + way * (reach * footing.foot * scale))? + footing.depth * scale);
        }
    }
    let shades = 1.0 - tint_spread * (0.35 * (1.0 + draws.y) + Vec3::new(0.3, 0.08, 0.3) * (1.0 + hues));
    Some(Spot {
        rotation: Quat::from_rotation_y(PI * draws.z),
        translation: Vec3::new(plant.place.x, height, plant.place.y),
        scale,
        tint: Tint::NONE.times(shades),
        fit,
    })
}
