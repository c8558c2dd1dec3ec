//! A meadow as meshes: each tile at every level of detail.

mod atlas;
mod blades;
mod swings;

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Asset, Cancel, Error, Flower, Grass, Level, Meadow, Model, Primitive, Scatter, Tile, Wind, limits};

use crate::finish::finished;
use atlas::Atlas;

/// Flowers are left out of the levels from this one on.
const FLOWERLESS: usize = 4;

/// A meadow's tiles, each with four levels of blades and one of tufts, and what it takes to show them live.
pub fn tiles(meadow: &Arc<Meadow>, wind: Option<Wind>, cancel: &Cancel) -> Result<(Vec<Scatter>, Grass), Error> {
    let flowers = meadow.flowers.iter().map(|plant| crate::flattened(plant, cancel)).collect::<Result<Vec<_>, _>>()?;
    let planted = meadow.tiles.iter().flat_map(|tile| &tile.flowers);
    let triangles: f64 = planted.map(|flower| Primitive::count(&flowers[flower.plant as usize]) as f64).sum();
    limits::TRIANGLES.check(FLOWERLESS as f64 * triangles, "`flower_share`, or the size of the flowers")?;
    let atlas = (!flowers.is_empty()).then(|| Atlas::of(&flowers));
    let dressed: Vec<Primitive> =
        atlas.iter().flat_map(|atlas| flowers.iter().map(|flower| atlas.dressed(flower))).collect();
    let scatter = |(variant, tile): (usize, &Tile)| {
        cancel.check()?;
        let level = |number: usize| {
            let mut mesh = grass(meadow, tile, number, wind);
            if let Some(atlas) = atlas.as_ref().filter(|_| number < FLOWERLESS) {
                atlas.dress_blades(&mut mesh, number == 0);
                tile.flowers
                    .iter()
                    .for_each(|flower| plant(&mut mesh, flower, &dressed[flower.plant as usize], wind.is_some()));
                wind.into_iter().for_each(|wind| swings::follow_gives(&mut mesh, meadow.springs, wind));
            }
            let model = Arc::new(Model { meshes: vec![vec![mesh].into()], wind, ..Model::default() });
            Level { distance: number.checked_sub(1).map_or(0.0, |before| meadow.distances[before]), ..model.into() }
        };
        let asset = Asset { levels: (0..=Meadow::SEGMENTS.len()).map(level).collect() };
        Ok(Scatter {
            species: "grass".into(),
            variant: variant as u32,
            asset,
            spots: tile.plots.clone(),
            is_tile: true,
        })
    };
    let scatters = meadow.tiles.par_iter().enumerate().map(scatter).collect::<Result<_, Error>>()?;
    let grass = Grass {
        meadow: meadow.clone(),
        wave: wind.map(swings::wave),
        veined: blades::VEINED.clone(),
        tuft: blades::TUFT.clone(),
        flowers: flowers.into_iter().map(|pieces| pieces.into_iter().map(finished).collect()).collect(),
    };
    Ok((scatters, grass))
}

fn grass(meadow: &Meadow, tile: &Tile, level: usize, wind: Option<Wind>) -> Primitive {
    let mut mesh = Primitive::new(blades::material(level));
    let Some(&segments) = Meadow::SEGMENTS.get(level) else {
        tile.tufts().for_each(|tuft| blades::add_tuft(&mut mesh, &tuft, wind.is_some()));
        return mesh;
    };
    let looping = wind.filter(|_| level == 0);
    mesh.swings = vec![Vec::new(); swings::POSES * usize::from(looping.is_some())];
    for blade in &tile.blades {
        let (first, spine) = (mesh.positions.len(), |bends: &[Vec2]| blade.spine(bends, meadow.springs.most_bend));
        blades::add_blade(&mut mesh, blade, &spine(&vec![Vec2::ZERO; segments as usize]), wind.is_some());
        let poses = looping.into_iter().flat_map(|wind| swings::bends(blade, segments, meadow.springs, wind));
        for (swing, bends) in mesh.swings.iter_mut().zip(poses) {
            let bent = spine(&bends);
            swing.extend(
                blades::outline(blade, &bent).zip(&mesh.positions[first..]).map(|((bent, ..), rest)| bent - rest),
            );
        }
    }
    mesh
}

/// Adds a flower to a tile. It gives to the wind as a blade of its height does.
fn plant(tile: &mut Primitive, flower: &Flower, shape: &Primitive, with_wind: bool) {
    let (first, height) = (tile.positions.len() as u32, shape.bounds.max.y.max(1e-3));
    let (turn, foot) = (Quat::from_rotation_y(flower.turn), Vec3::new(flower.root.x, 0.0, flower.root.y));
    for (vertex, &position) in shape.positions.iter().enumerate() {
        tile.push(
            foot + turn * position * flower.scale,
            turn * shape.normals[vertex],
            shape.uvs[vertex],
            shape.tints[vertex],
        );
        tile.gives.extend(with_wind.then(|| blades::give(&flower.as_blade(height), (position.y / height).max(0.0))));
    }
    tile.triangles.extend(shape.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
}
