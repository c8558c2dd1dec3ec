//! The CPU rasteriser: draws geometry as seen along -Z, without light, for baking and for measuring.

use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use spinney_core::{Build, Cancel, Color, Error, Primitive, Texel};

use crate::finish::texture_axes;

/// Samples each way in one baked texel.
const SAMPLES: u32 = 2;

/// One of a primitive's triangles, with its corners in columns, rows and depth. Larger depths are nearer.
#[derive(Clone, Copy)]
pub struct Facet<'a> {
    pub piece: &'a Primitive,
    pub triangle: [u32; 3],
    pub corners: [Vec3A; 3],
}

impl<'a> Facet<'a> {
    /// All the triangles of `pieces`.
    pub fn all(pieces: &'a [Primitive], to_pixels: Affine3A) -> impl Iterator<Item = Self> {
        pieces.iter().flat_map(move |piece| {
            piece.triangles.iter().map(move |&triangle| {
                let corners = piece.corners(triangle).map(|corner| to_pixels.transform_point3a(corner.into()));
                Self { piece, triangle, corners }
            })
        })
    }

    /// Visits each pixel whose centre it covers, with that pixel's index and the corners' weights there.
    #[inline]
    pub fn scan(&self, size: [u32; 2], mut visit: impl FnMut(usize, Vec3A)) {
        let [a, b, c] = self.corners;
        let (low, high) = (a.min(b).min(c) + 0.5, a.max(b).max(c) + 0.5);
        let (columns, rows) = (low.x as u32..(high.x as u32).min(size[0]), low.y as u32..(high.y as u32).min(size[1]));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if columns.is_empty() || rows.is_empty() || !area.is_normal() {
            return;
        }
        let first = Vec2::new(columns.start as f32, rows.start as f32) + 0.5;
        let (xs, ys) = (Vec3A::new(a.x, b.x, c.x) - first.x, Vec3A::new(a.y, b.y, c.y) - first.y);
        let start = (xs.yzx() * ys.zxy() - xs.zxy() * ys.yzx()) / area;
        let (rightward, downward) = ((ys.yzx() - ys.zxy()) / area, (xs.zxy() - xs.yzx()) / area);
        // Each weight crosses zero once in a row, and bounds it on one side. The slack closes cracks.
        let (start, across, last) = (start + 1e-5, -(rightward + 1e-20).recip(), (columns.len() - 1) as f32);
        let opens = across.cmplt(Vec3A::ZERO);
        for (down, y) in rows.enumerate() {
            let weights = start + downward * down as f32;
            let crossings = weights * across;
            let from = Vec3A::select(opens, crossings, Vec3A::ZERO).max_element().max(0.0);
            let to = Vec3A::select(opens, Vec3A::splat(last), crossings).min_element().min(last);
            let row = (y * size[0] + columns.start) as usize;
            for x in (from + 0.99999) as i32..(to + 1.0) as i32 {
                visit(row + x as usize, weights + rightward * x as f32);
            }
        }
    }

    /// What gives its colour map's texel at some weights, or none where its material is cut away.
    #[inline]
    pub fn texels(&self) -> impl Fn(Vec3A) -> Option<(Texel, Vec2)> {
        let (material, [p, q, r]) =
            (&*self.piece.material, self.triangle.map(|corner| self.piece.uvs[corner as usize]));
        let (map, least) =
            (material.color_map.as_deref(), if material.is_thin() { material.cutoff * 255.0 } else { 0.0 });
        move |weights| {
            let uv = p * weights.x + q * weights.y + r * weights.z;
            let texel = map.map_or([255; 4], |map| map.sample(uv.x, uv.y));
            (f32::from(texel[3]) >= least).then_some((texel, uv))
        }
    }

    /// The depth at some weights.
    #[inline]
    pub fn depths(&self) -> Vec3A {
        Vec3A::from(self.corners.map(|corner| corner.z))
    }
}

/// The nearest surface under a sample.
#[derive(Clone, Copy)]
struct Sample {
    depth: f32,
    /// Its base colour, in sRGB levels.
    color: [u8; 3],
    /// Its normal in the geometry's own axes, times 127.
    normal: [i8; 3],
}

/// A picture of several samples to a texel, top row first.
pub struct Raster {
    size: [u32; 2],
    samples: Vec<Sample>,
    /// The way to the viewer in the geometry's axes, if normals are wanted.
    to_viewer: Option<Vec3>,
}

impl Raster {
    /// An empty picture of `size` texels.
    pub(crate) fn new(size: [u32; 2], to_viewer: Option<Vec3>) -> Self {
        let nothing = Sample { depth: f32::NEG_INFINITY, color: [0; 3], normal: [0; 3] };
        let size = size.map(|side| side * SAMPLES);
        Self { size, samples: vec![nothing; size[0] as usize * size[1] as usize], to_viewer }
    }

    /// Draws `pieces`. `to_texels` takes them to columns, rows and depth.
    pub fn draw(size: [u32; 2], pieces: &[Primitive], to_texels: Affine3A, cancel: &Cancel) -> Result<Self, Error> {
        let mut raster = Self::new(size, Some(to_texels.matrix3.row(2).normalize_or_zero().into()));
        Facet::all(pieces, to_texels).try_for_each(|facet| cancel.check().map(|()| raster.add(facet)))?;
        Ok(raster)
    }

    /// The colour and opacity of a texel, and the sum of its normals. `shade` multiplies a colour by its depth.
    #[inline]
    pub fn resolved(&self, x: u32, y: u32, shade: impl Fn(f32) -> f32) -> (Texel, Vec3) {
        let (mut color, mut normal, mut hits) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for index in 0..SAMPLES * SAMPLES {
            let sample = &self.samples
                [((y * SAMPLES + index / SAMPLES) * self.size[0] + x * SAMPLES + index % SAMPLES) as usize];
            if sample.depth > f32::NEG_INFINITY {
                color += Color(sample.color).levels() * shade(sample.depth);
                normal += Vec3::from(sample.normal.map(f32::from));
                hits += 1.0;
            }
        }
        if hits == 0.0 {
            return ([0; 4], normal);
        }
        (
            ((color / hits).extend(255.0 * hits / (SAMPLES * SAMPLES) as f32) + 0.5)
                .to_array()
                .map(|level| level as u8),
            normal,
        )
    }

    /// Draws a triangle whose corners are in texels.
    pub(crate) fn add(&mut self, facet: Facet<'_>) {
        // Tints are linear, and multiply colours that are not.
        static ENCODED: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|level| libm::powf(level as f32 / 255.0, 1.0 / 2.2)));
        let facet = Facet {
            corners: facet.corners.map(|corner| corner * Vec3A::new(SAMPLES as f32, SAMPLES as f32, 1.0)),
            ..facet
        };
        let (piece, vertices, material) =
            (facet.piece, facet.triangle.map(|corner| corner as usize), &facet.piece.material);
        let (texels, depths, mut shading) = (facet.texels(), facet.depths(), None);
        facet.scan(self.size, |pixel, weights| {
            let (depth, sample) = (weights.dot(depths), &mut self.samples[pixel]);
            let Some(([red, green, blue, _], uv)) = (depth > sample.depth).then(|| texels(weights)).flatten() else {
                return;
            };
            // Most triangles are hidden or fall between samples.
            let (colors, normals, [rightward, upward]) = *shading.get_or_insert_with(|| {
                let tint =
                    |vertex: usize| Vec3::from_slice(&piece.tint(vertex).0.map(|level| ENCODED[usize::from(level)]));
                let axes = texture_axes(piece.corners(facet.triangle), vertices.map(|vertex| piece.uvs[vertex]));
                let colors = vertices.map(|vertex| Vec3A::from(material.color.levels() * tint(vertex) / 255.0));
                (colors, vertices.map(|vertex| Vec3A::from(piece.normals[vertex])), axes.map(Vec3::normalize_or_zero))
            });
            let blend = |values: [Vec3A; 3]| values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
            let color = blend(colors) * Vec3A::new(red.into(), green.into(), blue.into()) + 0.5;
            (sample.depth, sample.color) = (depth, color.to_array().map(|level| level as u8));
            let Some(to_viewer) = self.to_viewer else { return };
            let mut normal = Vec3::from(blend(normals));
            if let Some(map) = &material.normal_map {
                let [x, y, z, _] = map.sample(uv.x, uv.y).map(|level| f32::from(level) / 127.5 - 1.0);
                normal = rightward * x + upward * y + normal * z;
            }
            let flipped = material.build != Build::PairedFaces && normal.dot(to_viewer) < 0.0;
            sample.normal = (normal * if flipped { -127.0 } else { 127.0 }).to_array().map(|level| level as i8);
        });
    }
}

/// A normal as a normal map stores it.
#[inline]
pub fn normal_texel(normal: Vec3) -> Texel {
    (normal.normalize_or(Vec3::Z) * 127.5 + 128.0).extend(255.0).to_array().map(|level| level as u8)
}
