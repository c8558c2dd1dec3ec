use std::sync::Arc;

use glam::UVec2;
use rayon::prelude::*;
use spinney_core::field::Noise;
use spinney_core::terrain::{Grid, Surface};
use spinney_core::{Color, Error, Material, Terrain};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::land::soil;

node! {
    /// A square of rolling ground about the origin, with its lowest point at height zero.
    terrain(Ground, "mountains") -> WireType::Terrain {
        /// What it wears. Unwired, it is soil, coloured by height and slope.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// The length of its side.
        size: f32 = Param::number(30.0).unit(Unit::Metres).range(0.1, 100_000.0).slider(2.0, 500.0).featured(),
        /// From its lowest point to its highest.
        relief: f32 = Param::number(1.5).unit(Unit::Metres).range(0.0, 10_000.0).slider(0.0, 80.0).featured(),
        /// About how wide a hill is.
        hills: f32 = Param::number(14.0).unit(Unit::Metres).range(0.1, 100_000.0).slider(2.0, 400.0),
        /// Layers of ever smaller hills.
        detail: u32 = Param::integer(2).range(1.0, 8.0),
        /// Cells along its side. Each is two triangles.
        cells: u32 = Param::integer(96).range(1.0, 2048.0).slider(8.0, 512.0),
        /// The colour of low ground.
        low_color: Color = Param::color(soil::COLORS[0]).unless_wired("material"),
        /// The colour of high ground.
        high_color: Color = Param::color(soil::COLORS[1]).unless_wired("material"),
        /// The colour of slopes past about 35 degrees.
        steep_color: Color = Param::color(soil::COLORS[2]).unless_wired("material"),
        /// Whether exports hold the ground, or only what stands on it.
        export: bool = Param::toggle(true),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Terrain>, Failure> {
    let surface = Surface::Grid(stretched(rolling(&params, call)?, params.relief));
    let cover = soil::cover(params.material, [params.low_color, params.high_color, params.steep_color]);
    Ok(Arc::new(Terrain { exported: params.export, ..Terrain::new(surface, [0.0, params.relief], cover) }))
}

fn rolling(p: &Params, call: &Call<'_>) -> Result<Grid, Error> {
    let (level, key, cancel) = (Grid::flat(p.size, p.cells), call.key(), call.cancel());
    let mut heights = level.heights.clone();
    heights.par_chunks_mut(p.cells as usize + 1).enumerate().try_for_each(|(row, heights)| {
        let (corners, mut layer) =
            ((0..=p.cells).map(|column| level.corner(UVec2::new(column, row as u32))), heights.to_vec());
        for octave in 0..p.detail {
            let (size, strength) = (p.hills / (1 << octave) as f32, libm::powf(0.4, octave as f32));
            Noise { key: key.with(octave.into()), size, octaves: 1 }.fill_unbounded(corners.clone(), &mut layer);
            heights.iter_mut().zip(&layer).for_each(|(height, layer)| *height += strength * layer);
        }
        cancel.check()
    })?;
    Ok(Grid { heights, ..level })
}

/// From zero at its lowest to `relief` at its highest.
fn stretched(mut grid: Grid, relief: f32) -> Grid {
    let [low, high] = [f32::min, f32::max].map(|pick| grid.heights.iter().copied().fold(f32::NAN, pick));
    let scale = if high > low { f64::from(relief) / (f64::from(high) - f64::from(low)) } else { 0.0 };
    grid.heights.iter_mut().for_each(|height| *height = ((f64::from(*height) - f64::from(low)) * scale) as f32);
    grid
}
