//! Silhouettes: how much of each cell of a coarse grid a plant covers, from several sides.
//!
//! A silhouette from behind is the same one mirrored, so half a turn of views stands for the whole.

use glam::{Affine3A, Mat3, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Cancel, Error, Primitive};

use crate::raster::Facet;

const PIXELS: u32 = 256;
const GRID: usize = 16;
const CELL: usize = PIXELS as usize / GRID;

/// The azimuth and elevation of each view, in degrees. Errors are reported from these: eight sides.
pub const MEASURED: &[(f32, f32)] = &[(0.0, 0.0), (45.0, 0.0), (90.0, 0.0), (135.0, 0.0)];
/// Levels are fitted from these others, so that the report holds for any side.
pub const FITTED: &[(f32, f32)] = &[(12.0, 0.0), (57.0, 8.0), (102.0, -8.0), (147.0, 0.0), (30.0, 35.0)];

/// The axes of a view: right, up, and back to the viewer.
pub fn axes(azimuth: f32, elevation: f32) -> Mat3 {
    Mat3::from_rotation_y(azimuth.to_radians()) * Mat3::from_rotation_x(-elevation.to_radians())
}

/// The square that holds a plant from any side.
#[derive(Clone, Copy)]
pub struct Stage {
    pub centre: Vec3,
    pub side: f32,
}

impl Stage {
    pub fn around(pieces: &[Primitive]) -> Self {
        let bounds: Bounds = Primitive::bounds_of(pieces);
        let (centre, points) = (bounds.centre(), pieces.iter().flat_map(|piece| &piece.positions));
        let radius = points.map(|&point| (point - centre).with_y(0.0).length_squared()).fold(0.0, f32::max).sqrt();
        Self { centre, side: bounds.size().y.max(2.0 * radius).max(1e-6) }
    }

    /// To columns, rows, and metres towards the viewer.
    fn to_pixels(self, (azimuth, elevation): (f32, f32)) -> Affine3A {
        let scale = PIXELS as f32 / self.side;
        Affine3A::from_translation(Vec3::new(0.5, 0.5, 0.0) * PIXELS as f32)
            * Affine3A::from_mat3(
                Mat3::from_diagonal(Vec3::new(scale, -scale, 1.0)) * axes(azimuth, elevation).transpose(),
            )
            * Affine3A::from_translation(-self.centre)
    }
}

/// Something that can hand over its triangles, moved by a transform.
pub trait Drawable: Sync {
    fn facets(&self, to_pixels: Affine3A) -> impl Iterator<Item = Facet<'_>>;
}

impl Drawable for [Primitive] {
    fn facets(&self, to_pixels: Affine3A) -> impl Iterator<Item = Facet<'_>> {
        Facet::all(self, to_pixels)
    }
}

struct View {
    to_pixels: Affine3A,
    cells: [f32; GRID * GRID],
    /// The nearest depth under each pixel.
    depths: Vec<f32>,
}

pub struct Silhouettes {
    views: Vec<View>,
}

impl Silhouettes {
    pub fn of(
        plant: &(impl Drawable + ?Sized),
        stage: Stage,
        sides: &[(f32, f32)],

        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let view = |&side: &(f32, f32)| {
            let (to_pixels, mut depths) = (stage.to_pixels(side), vec![f32::NEG_INFINITY; (PIXELS * PIXELS) as usize]);
            plant.facets(to_pixels).for_each(|facet| {
                if cancel.check().is_ok() {
                    facet.cover(&mut depths, [PIXELS; 2], |nearest, depth| {
                        *nearest = if depth > *nearest { depth } else { *nearest }
                    });
                }
            });
            cancel.check()?;
            let mut cells = [0.0; GRID * GRID];
            for (run, pixels) in depths.chunks(CELL).enumerate() {
                let covered = pixels.iter().filter(|&&depth| depth > f32::NEG_INFINITY).count();
                cells[run / (GRID * CELL) * GRID + run % GRID] += covered as f32 / (CELL * CELL) as f32;
            }
            Ok(View { to_pixels, cells, depths })
        };
        Ok(Self { views: sides.par_iter().map(view).collect::<Result<_, Error>>()? })
    }

    fn cells(&self) -> impl Iterator<Item = f32> {
        self.views.iter().flat_map(|view| view.cells)
    }

    /// The summed difference from `full`, and the coverage, both as shares of its coverage.
    pub fn against(&self, full: &Self) -> (f32, f32) {
        // A plant may be too fine for any pixel.
        let share = |sum: f32, of_nothing: f32| {
            Some(sum / full.cells().sum::<f32>()).filter(|share| share.is_finite()).unwrap_or(of_nothing)
        };
        (
            share(self.cells().zip(full.cells()).map(|(own, full)| (own - full).abs()).sum(), 0.0),
            share(self.cells().sum(), 1.0),
        )
    }

    /// The share of the views in which nothing lies more than `slack` in front of `point`.
    pub fn visibility(&self, point: Vec3, slack: f32) -> f32 {
        let sees = |view: &&View| {
            let at = view.to_pixels.transform_point3(point);
            let [x, y] = [at.x, at.y].map(|along| (along as u32).min(PIXELS - 1));
            view.depths[(y * PIXELS + x) as usize] <= at.z + slack
        };
        self.views.iter().filter(sees).count() as f32 / self.views.len() as f32
    }

    /// What gives the factor by which the leaves at a point should grow, for these to come nearer to `full`.
    pub fn correction(&self, full: &Self) -> impl Fn(Vec3) -> f32 + use<> {
        // Leaves hide one another, so it is the depth of foliage that follows their area, not the coverage.
        let depth = |covered: f32| 0.04 - libm::logf(1.0 - 0.96 * covered);
        let wanted = |(own, full): (&View, &View)| {
            let cell = |at: usize| {
                let say = 1.1 - full.cells[at].min(own.cells[at]);
                glam::Vec2::new(libm::logf(depth(full.cells[at]) / depth(own.cells[at])) * say, say)
            };
            (own.to_pixels, (0..GRID * GRID).map(cell).collect::<Vec<_>>())
        };
        let (views, overall): (Vec<_>, _) =
            (self.views.iter().zip(&full.views).map(wanted).collect(), self.against(full).1);
        let overall = libm::logf(overall.max(0.1));
        move |point| {
            let mut sum = glam::Vec2::ZERO;
            for (to_pixels, cells) in &views {
                let at = (to_pixels.transform_point3(point) / CELL as f32 - 0.5)
                    .clamp(Vec3::ZERO, Vec3::splat(GRID as f32 - 1.001));
                let (x, y) = (at.x as usize, at.y as usize);
                let row = |y: usize| cells[y * GRID + x].lerp(cells[y * GRID + x + 1], at.x - x as f32);
                sum += row(y).lerp(row(y + 1), at.y - y as f32);
            }
            libm::expf(0.8 * sum.x / sum.y - 0.3 * overall)
        }
    }
}
