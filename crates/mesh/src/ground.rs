//! A terrain's triangles, coloured by height and slope and by what grows on them.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use spinney_core::field::Noise;
use spinney_core::terrain::{Facets, Grid, Surface};
use spinney_core::{Bounds, Canopy, Color, Error, Key, Land, Material, Meadow, Primitive, Terrain, Tint, limits};

use crate::finish::finished;

/// A finer grid is drawn with some of its rows and columns. Plants still stand on all of it.
const MOST_CELLS: u32 = 2048;

/// The land's ground.
pub fn ground(land: &Land) -> Result<Primitive, Error> {
    let terrain = &*land.terrain;
    let (positions, triangles) = match &terrain.surface {
        Surface::Grid(grid) => gridded(grid),
        Surface::Facets(facets) => facing_up(facets),
    };
    limits::TRIANGLES.check(triangles.len() as f64, "the size of the terrain")?;
    let spacing = (terrain.bounds.size().xz().element_product() / positions.len() as f32).sqrt().max(1e-3);
    let normals: Vec<Vec3> = positions.par_iter().map(|&point| terrain.normal_at(point, spacing)).collect();
    let (mut material, mut tints) = (terrain.cover.material.clone(), Vec::new());
    if let Some(palette) = terrain.cover.colors {
        let mut colors = colored(terrain, palette, (&positions, &normals), spacing);
        littered(&Canopy::of(land), &positions, &mut colors);
        land.meadow.iter().for_each(|meadow| turfed(meadow, &positions, &mut colors));
        // Tints have eight bits, so the material holds the darkness that they share.
        let color = Color::from(colors.iter().copied().fold(Vec3::splat(0.01), Vec3::max));
        tints = colors.iter().map(|own| Tint::NONE.times(own / color.linear())).collect();
        material = Arc::new(Material { color, ..Material::clone(&material) });
    }
    let uvs = positions.iter().map(|position| position.xz() / material.tile_size).collect();
    let bounds = Bounds::around(positions.iter().copied());
    Ok(finished(Primitive { positions, normals, uvs, tints, triangles, bounds, ..Primitive::new(material) }))
}

fn gridded(grid: &Grid) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let stride = grid.cells.max_element().div_ceil(MOST_CELLS);
    let cells = (grid.cells + stride - 1) / stride;
    let (mut positions, mut triangles, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for at in (0..=cells.y).flat_map(|row| (0..=cells.x).map(move |column| UVec2::new(column, row))) {
        let corner = grid.corner((at * stride).min(grid.cells));
        numbers.push(corner.is_finite().then_some(positions.len() as u32));
        positions.extend(corner.is_finite().then_some(corner));
        if at.min_element() > 0 {
            let (last, above) = (numbers.len() - 1, numbers.len() - 2 - cells.x as usize);
            let whole = |[a, b, c]: [usize; 3]| Some([numbers[a]?, numbers[b]?, numbers[c]?]);
            triangles.extend([[above - 1, last, above], [above - 1, last - 1, last]].into_iter().filter_map(whole));
        }
    }
    (positions, triangles)
}

/// A mesh that was wound the other way round would be invisible from above.
fn facing_up(Facets { positions, triangles, .. }: &Facets) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let upward = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        f64::from((b - a).cross(c - a).y)
    };
    let [net, all] = [|area| area, f64::abs].map(|counted| triangles.iter().map(upward).map(counted).sum::<f64>());
    let wound = |&[a, b, c]: &[u32; 3]| if net < -0.5 * all { [a, c, b] } else { [a, b, c] };
    (positions.clone(), triangles.iter().map(wound).collect())
}

/// In linear light.
fn colored(
    terrain: &Terrain,
    palette: [Color; 3],
    (positions, normals): (&[Vec3], &[Vec3]),
    spacing: f32,
) -> Vec<Vec3> {
    let ([low, high, steep], mut patches) = (palette.map(Color::linear), vec![0.0; positions.len()]);
    Noise { key: Key(5), size: 14.0 * spacing, octaves: 3 }.fill(positions.iter().copied(), &mut patches);
    let color = |((&position, &normal), patch): ((&Vec3, &Vec3), f32)| {
        let (site, patch) = (terrain.site(Key(0), position, normal), patch - 0.5);
        let level = low.lerp(high, ((site.altitude + 0.4 * patch - 0.3) / 0.6).clamp(0.0, 1.0));
        level.lerp(steep, ((site.slope + 16.0 * patch - 29.0) / 12.0).clamp(0.0, 1.0)) * (1.0 + 0.5 * patch)
    };
    positions.par_iter().zip(normals).zip(patches).map(color).collect()
}

/// Ground under crowns is strewn with what they drop.
fn littered(canopy: &Canopy, positions: &[Vec3], colors: &mut [Vec3]) {
    let litter = Color([84, 68, 44]).linear();
    colors
        .par_iter_mut()
        .zip(positions)
        .for_each(|(soil, position)| *soil = soil.lerp(litter, 0.85 * canopy.at(position.xz()).0));
}

/// Ground under grass takes on its colour, so that the field stays green where its blades thin out into tufts.
fn turfed(meadow: &Meadow, positions: &[Vec3], colors: &mut [Vec3]) {
    let side = meadow.tiles.iter().map(|tile| tile.side).fold(1e-3, f32::max);
    let mut sward = FxHashMap::<[i32; 2], (Vec3, f32)>::default();
    // A plot is shared among the four nearest cells, and a vertex reads four, so that no grid shows.
    let around = |place: Vec3| {
        let (cell, share) = ((place.xz() / side).floor(), (place.xz() / side).fract_gl());
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|step| ((cell + step).as_ivec2().to_array(), (1.0 - step - share).abs().element_product()))
    };
    for tile in &meadow.tiles {
        let areas = tile.blades.iter().map(|blade| (blade.color.factors(), blade.length * blade.width / (side * side)));
        let (color, area) = areas.fold((Vec3::ZERO, 0.0), |sum, (color, area)| (sum.0 + color * area, sum.1 + area));
        for (cell, share) in tile.plots.iter().flat_map(|plot| around(plot.translation)) {
            let sum = sward.entry(cell).or_default();
            *sum = (sum.0 + color * share, sum.1 + area * share);
        }
    }
    colors.par_iter_mut().zip(positions).for_each(|(soil, &position)| {
        let read = around(position).into_iter().filter_map(|(cell, share)| Some((sward.get(&cell)?, share)));
        let (color, area) =
            read.fold((Vec3::ZERO, 1e-9), |sum, (cell, share)| (sum.0 + cell.0 * share, sum.1 + cell.1 * share));
        *soil = soil.lerp(0.36 * color / area, 0.8 * (1.0 - libm::expf(-1.3 * area)));
    });
}
