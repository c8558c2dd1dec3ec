//! The CPU rasteriser: draws geometry as seen along -Z, without light, for baking and for measuring.

mod facet;

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use spinney_core::{Build, Cancel, Error, Material, Primitive, Texel};

use crate::finish::texture_axes;
pub use facet::Facet;
use facet::Weights;

/// Samples each way in one baked texel.
const SAMPLES: u32 = 2;

/// All that it takes to shade a triangle.
struct Surface<'a> {
    material: &'a Material,
    weights: Weights,
    uvs: [Vec3A; 2],
    /// A column for each corner.
    colors: Mat3A,
    normals: Mat3A,
    /// The ways to its texture's right and top.
    axes: [Vec3A; 2],
}

/// A picture of several samples to a texel, top row first. Only what is seen in the end is shaded.
pub struct Raster<'a> {
    size: [u32; 2],
    /// The nearest depth under each sample, and which of `surfaces` lies there.
    samples: Vec<(f32, u32)>,
    surfaces: Vec<Surface<'a>>,
    /// The way to the viewer in the geometry's axes, if normals are wanted.
    to_viewer: Option<Vec3A>,
}

impl<'a> Raster<'a> {
    /// An empty picture of `size` texels.
    pub(crate) fn new(size: [u32; 2], to_viewer: Option<Vec3A>) -> Self {
        let size = size.map(|side| side * SAMPLES);
        Self {
            size,
            samples: vec![(f32::NEG_INFINITY, u32::MAX); size[0] as usize * size[1] as usize],
            surfaces: Vec::new(),
            to_viewer,
        }
    }

    /// Draws `pieces`. `to_texels` takes them to columns, rows and depth.
    pub fn draw(size: [u32; 2], pieces: &'a [Primitive], to_texels: Affine3A, cancel: &Cancel) -> Result<Self, Error> {
        let mut raster = Self::new(size, Some(to_texels.matrix3.row(2).normalize_or_zero()));
        Facet::all(pieces, to_texels).try_for_each(|facet| cancel.check().map(|()| raster.add(facet)))?;
        Ok(raster)
    }

    /// Draws a triangle whose corners are in texels.
    pub(crate) fn add(&mut self, facet: Facet<'a>) {
        // Tints are linear, and multiply colours that are not.
        static ENCODED: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|level| libm::powf(level as f32 / 255.0, 1.0 / 2.2)));
        let facet = Facet {
            corners: facet.corners.map(|corner| corner * Vec3A::new(SAMPLES as f32, SAMPLES as f32, 1.0)),
            ..facet
        };
        let (number, mut shows) = (self.surfaces.len() as u32, false);
        let weights = facet.cover(&mut self.samples, self.size, |sample, depth| {
            shows |= depth > sample.0;
            *sample = select_unpredictable(depth > sample.0, (depth, number), *sample);
        });
        let Some(weights) = weights.filter(|_| shows) else { return };
        let (piece, vertices) = (facet.piece, facet.triangle.map(|corner| corner as usize));
        let columns = |column: &dyn Fn(usize) -> Vec3| {
            Mat3A::from_cols_array_2d(&vertices.map(|vertex| column(vertex).to_array()))
        };
        let tint = |vertex: usize| Vec3::from_slice(&piece.tint(vertex).0.map(|level| ENCODED[usize::from(level)]));
        let axes = texture_axes(piece.corners(facet.triangle), vertices.map(|vertex| piece.uvs[vertex]));
        self.surfaces.push(Surface {
            material: &piece.material,
            weights,
            uvs: facet.uvs(),
            colors: columns(&|vertex| piece.material.color.levels() * tint(vertex) / 255.0),
            normals: columns(&|vertex| piece.normals[vertex]),
            axes: axes.map(|axis| Vec3A::from(axis).normalize_or_zero()),
        });
    }

    /// The colour and opacity of a texel, and the sum of its normals. `shade` multiplies the colour by its depth.
    #[inline]
    pub fn resolved(&self, x: u32, y: u32, shade: impl Fn(f32) -> f32) -> (Texel, Vec3) {
        let (mut color, mut normal, mut depths, mut hits) = (Vec3A::ZERO, Vec3A::ZERO, 0.0, 0.0);
        for index in 0..SAMPLES * SAMPLES {
            let (x, y) = (x * SAMPLES + index % SAMPLES, y * SAMPLES + index / SAMPLES);
            let (depth, number) = self.samples[(y * self.size[0] + x) as usize];
            let Some(surface) = self.surfaces.get(number as usize) else { continue };
            let (own_color, own_normal) = surface.at(surface.weights.at(x, y), self.to_viewer);
            (color, normal, depths, hits) = (color + own_color, normal + own_normal, depths + depth, hits + 1.0);
        }
        if hits == 0.0 {
            return ([0; 4], Vec3::ZERO);
        }
        let levels = (color * (shade(depths / hits) / hits)).extend(255.0 * hits / (SAMPLES * SAMPLES) as f32) + 0.5;
        (levels.to_array().map(|level| level as u8), normal.into())
    }
}

impl Surface<'_> {
    /// Its colour in sRGB levels, and its normal in the geometry's own axes if there is a viewer for it to face.
    #[inline]
    fn at(&self, weights: Vec3A, to_viewer: Option<Vec3A>) -> (Vec3A, Vec3A) {
        let [u, v] = self.uvs.map(|along| along.dot(weights));
        let levels = |[red, green, blue, _]: Texel| Vec3A::new(red.into(), green.into(), blue.into());
        let color = self.colors
            * weights
            * self.material.color_map.as_ref().map_or(Vec3A::splat(255.0), |map| levels(map.sample(u, v)));
        let Some(to_viewer) = to_viewer else { return (color, Vec3A::ZERO) };
        let mut normal = self.normals * weights;
        if let Some(map) = &self.material.normal_map {
            normal = Mat3A::from_cols(self.axes[0], self.axes[1], normal) * (levels(map.sample(u, v)) / 127.5 - 1.0);
        }
        let flipped = self.material.build != Build::PairedFaces && normal.dot(to_viewer) < 0.0;
        (color, if flipped { -normal } else { normal })
    }
}

/// A normal as a normal map stores it.
#[inline]
pub fn normal_texel(normal: Vec3) -> Texel {
    (normal.normalize_or(Vec3::Z) * 127.5 + 128.0).extend(255.0).to_array().map(|level| level as u8)
}
