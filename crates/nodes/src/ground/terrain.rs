use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use spinney_core::field::Noise;
use spinney_core::terrain::{Facets, Grid, Surface};
use spinney_core::{Color, Error, Material, Terrain};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::import;
use crate::import::heightmap::{self, ByteOrder, Channel, Heights, Reading};
use crate::land::soil;

choice!(
    enum Scaling {
        Stretched = "stretched",
        Stored = "stored",
    }
);
choice!(
    enum Up {
        Y = "y",
        Z = "z",
    }
);

node! {
    /// The ground: rolling hills from the seed, or your own heightmap or mesh. All but a mesh lie about the origin.
    terrain(Ground, "mountains") -> WireType::Terrain {
        /// What it wears. Unwired, it is soil, coloured by height and slope.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// A heightmap (.png, .tif, .exr, or 16-bit .raw or .r16) whose top row is at -Z, or a mesh (.glb, .gltf or .obj), which keeps its own coordinates. With none, the seed makes hills.
        file: String = Param::path().featured().group("Size"),
        /// The length of its longer side.
        size: f32 = Param::number(30.0).unit(Unit::Metres).range(0.1, 100_000.0).slider(2.0, 500.0).featured(),
        /// From its lowest point to its highest.
        relief: f32 = Param::number(1.5).unit(Unit::Metres).range(0.0, 10_000.0).slider(0.0, 80.0).featured(),
        /// About how wide a hill is.
        hills: f32 = Param::number(14.0).unit(Unit::Metres).range(0.1, 100_000.0).slider(2.0, 400.0).group("Hills"),
        /// Layers of ever smaller hills.
        detail: u32 = Param::integer(2).range(1.0, 8.0),
        /// How far the hills give way to winding valleys with level floors. One runs through the origin, along Z.
        valleys: f32 = Param::number(0.0).range(0.0, 1.0),
        /// Cells along its side. Each is two triangles.
        cells: u32 = Param::integer(96).range(1.0, 2048.0).slider(8.0, 512.0),
        /// Whether a heightmap is stretched to `relief`, or kept as it is stored: numbers as metres, and levels with white at `relief`.
        heights: Scaling = Param::choice(Scaling::Stretched).group("Reading a file"),
        /// Which channel of a picture in colour holds the heights.
        channel: Channel = Param::choice(Channel::Only),
        /// The width of a RAW file that is not square.
        columns: u32 = Param::integer(0).range(0.0, 16_384.0).slider(0.0, 4097.0),
        /// The order of a RAW file's bytes. By default it is little-endian, unless the other is far smoother.
        byte_order: ByteOrder = Param::choice(ByteOrder::Smoother),
        /// Which axis of a mesh file points up.
        up: Up = Param::choice(Up::Y),
        /// The colour of low ground.
        low_color: Color = Param::color(soil::COLORS[0]).unless_wired("material").group("Surface"),
        /// The colour of high ground.
        high_color: Color = Param::color(soil::COLORS[1]).unless_wired("material"),
        /// The colour of slopes past about 35 degrees.
        steep_color: Color = Param::color(soil::COLORS[2]).unless_wired("material"),
        /// Whether that soil is plain, with every triangle flat.
        faceted: bool = Param::toggle(false).unless_wired("material"),
        /// Whether exports hold the ground, or only what stands on it.
        export: bool = Param::toggle(true),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Terrain>, Failure> {
    let p = &params;
    let extension = Path::new(&p.file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let of_mesh = |facets: Facets| {
        (Terrain::span_of(facets.positions.iter().map(|position| position.y)), Surface::Facets(facets))
    };
    let (span, surface) = match (call.ground(), extension.as_str()) {
        (Some(given), _) => of_mesh(Facets::clone(&given)),
        _ if p.file.is_empty() => ([0.0, p.relief], Surface::Grid(stretched(rolling(p, call)?, p.relief))),
        (_, "glb" | "gltf" | "obj") => of_mesh(mesh(p, call)?),
        _ => {
            let reading = Reading { channel: p.channel, byte_order: p.byte_order, columns: p.columns };
            let heights = heightmap::read(&call.file(&p.file)?, &extension, &reading);
            laid_out(
                p,
                heights.map_err(|failure| {
                    Failure::new(format!("cannot read the terrain {}: {}", p.file, failure.error))
                })?,
            )
        }
    };
    let cover = soil::cover(params.material, [params.low_color, params.high_color, params.steep_color], params.faceted);
    Ok(Arc::new(Terrain { exported: params.export, ..Terrain::new(surface, span, cover) }))
}

/// A heightmap's span, and its grid, whose cells are square.
fn laid_out(p: &Params, Heights { size, values, white }: Heights) -> ([f32; 2], Surface) {
    let cells = UVec2::from(size) - 1;
    let mut grid = Grid { size: cells.as_vec2() / cells.max_element() as f32 * p.size, cells, heights: values };
    match (p.heights, white) {
        (Scaling::Stretched, _) => ([0.0, p.relief], Surface::Grid(stretched(grid, p.relief))),
        (Scaling::Stored, Some(white)) => {
            grid.heights.iter_mut().for_each(|height| *height *= p.relief / white);
            ([0.0, p.relief], Surface::Grid(grid))
        }
        (Scaling::Stored, None) => (Terrain::span_of(grid.heights.iter().copied()), Surface::Grid(grid)),
    }
}

fn mesh(p: &Params, call: &Call<'_>) -> Result<Facets, Failure> {
    let (mut positions, mut triangles, mut facing) = (Vec::new(), Vec::new(), Vec3::ZERO);
    let upright = |at: Vec3| if p.up == Up::Z { Vec3::new(at.x, at.z, -at.y) } else { at };
    for piece in import::read(&p.file, call)? {
        let corners = piece.triangles.iter().map(|&triangle| piece.corners(triangle).map(upright));
        facing += corners.map(|[a, b, c]| (b - a).cross(c - a).abs()).sum::<Vec3>();
        triangles.extend(piece.triangles.iter().map(|corners| corners.map(|corner| corner + positions.len() as u32)));
        positions.extend(piece.positions.into_iter().map(upright));
    }
    if facing.z > 1.5 * facing.x.max(facing.y) || facing.y == 0.0 {
        let other = if p.up == Up::Y { "z" } else { "y" };
        return Err(Failure::new(format!("the terrain {} stands on its edge; try setting `up` to {other}", p.file)));
    }
    Ok(Facets::new(positions, triangles))
}

fn rolling(p: &Params, call: &Call<'_>) -> Result<Grid, Error> {
    let (level, key, cancel) = (Grid::flat(p.size, p.cells), call.key(), call.cancel());
    let mut heights = level.heights.clone();
    heights.par_chunks_mut(p.cells as usize + 1).enumerate().try_for_each(|(row, heights)| {
        let corners = (0..=p.cells).map(|column| level.corner(UVec2::new(column, row as u32)));
        let noise = |number: u32, size: f32| {
            let mut layer = vec![0.0; corners.clone().count()];
            Noise { key: key.with(number.into()), size, octaves: 1 }.fill_unbounded(corners.clone(), &mut layer);
            layer
        };
        for octave in 0..p.detail {
            let (layer, strength) = (noise(octave, p.hills / (1 << octave) as f32), libm::powf(0.4, octave as f32));
            heights.iter_mut().zip(layer).for_each(|(height, layer)| *height += strength * layer);
        }
        if p.valleys > 0.0 {
            for ((height, corner), bend) in heights.iter_mut().zip(corners.clone()).zip(noise(u32::MAX, p.hills)) {
                let flank = libm::powf(libm::sinf(1.3 * (corner.x / p.hills + 0.4 * bend)).abs(), 2.4);
                *height += p.valleys * ((flank * (1.6 + *height) + 0.08 * *height) - *height);
            }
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
