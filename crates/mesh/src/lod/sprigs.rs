//! The small things that a level chooses among or bakes: whole organs, and single triangles of wood.

use std::ops::Range;

use glam::{Affine3A, Mat3, Vec3};
use spinney_core::{Build, Cancel, Error, Primitive};

use super::Study;
use super::views::{Drawable, FITTED, Silhouettes};
use crate::raster::Facet;

/// No leaf is drawn at twice its size.
const SWELLS: Range<f32> = 0.55..1.95;

#[derive(Clone)]
pub struct Sprig<'a> {
    /// An organ has a piece for each of its materials.
    pub pieces: &'a [Primitive],
    /// It is this one of `of` equal runs of triangles in each piece.
    pub index: u32,
    pub of: u32,
    pub centre: Vec3,
    /// The unit normal of the plane that it lies nearest to.
    pub normal: Vec3,
    pub area: f32,
    /// How much it matters that it stays where it is.
    pub weight: f32,
    /// How much it is enlarged about its centre.
    pub swell: f32,
    /// Whether it may be.
    pub swells: bool,
    /// Takes it, once enlarged, to where it is drawn.
    pub placed: Affine3A,
}

impl<'a> Sprig<'a> {
    pub fn new(pieces: &'a [Primitive], index: u32, of: u32, swells: bool) -> Self {
        let (centre, normal, placed) = (Vec3::ZERO, Vec3::Y, Affine3A::IDENTITY);
        let mut sprig = Self { pieces, index, of, centre, normal, area: 0.0, weight: 0.0, swell: 1.0, swells, placed };
        let (mut middle, mut facing, mut area) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (piece, triangle) in sprig.triangles() {
            let [a, b, c] = piece.corners(triangle);
            let across = (b - a).cross(c - a) / 2.0;
            let own = across.length() + 1e-20;
            (middle, area) = (middle + (a + b + c) / 3.0 * own, area + own);
            facing += across * across.dot(facing).signum();
        }
        (sprig.centre, sprig.normal, sprig.area, sprig.weight) =
            (middle / area, facing.normalize_or(normal), area, area);
        sprig
    }

    /// Each triangle of `pieces`, at a fixed swell.
    pub fn split(pieces: &'a [Primitive], swell: f32) -> impl Iterator<Item = Self> {
        pieces.iter().flat_map(move |piece| {
            let count = piece.triangles.len() as u32;
            (0..count).map(move |index| Self { swell, ..Self::new(std::slice::from_ref(piece), index, count, false) })
        })
    }

    /// Its share of a list that each piece has.
    pub fn run(&self, length: usize) -> Range<usize> {
        let each = length / self.of as usize;
        self.index as usize * each..(self.index as usize + 1) * each
    }

    pub fn triangles(&self) -> impl Iterator<Item = (&'a Primitive, [u32; 3])> {
        self.pieces.iter().flat_map(|piece| {
            piece.triangles[self.run(piece.triangles.len())].iter().map(move |&triangle| (piece, triangle))
        })
    }

    /// The triangles that it takes from a budget.
    pub fn cost(&self) -> usize {
        Primitive::count(self.pieces) as usize / self.of as usize
    }

    /// Whether it could be pressed into a plane and still look itself.
    pub fn is_flat(&self) -> bool {
        let across = |(piece, triangle): (&Primitive, [u32; 3])| {
            let [a, b, c] = piece.corners(triangle);
            (b - a).cross(c - a).dot(self.normal).abs() / 2.0
        };
        self.triangles().map(across).sum::<f32>() > 0.7 * self.area
    }

    pub fn is_paired(&self) -> bool {
        self.pieces[0].material.build == Build::PairedFaces
    }

    /// From its true place to where it is drawn.
    pub fn affine(&self) -> Affine3A {
        self.placed * Affine3A::from_mat3_translation(Mat3::IDENTITY * self.swell, self.centre * (1.0 - self.swell))
    }

    pub fn facets(&self, to_pixels: Affine3A) -> impl Iterator<Item = Facet<'a>> {
        let affine = to_pixels * self.affine();
        self.triangles().map(move |(piece, triangle)| Facet::new(piece, triangle, affine))
    }

    pub fn enlarge(&mut self, factor: f32) {
        if self.swells {
            self.swell = (self.swell * factor).clamp(SWELLS.start, SWELLS.end);
        }
    }
}

struct Draft<'a>(&'a [Primitive], &'a [Sprig<'a>]);

impl Drawable for Draft<'_> {
    fn facets(&self, to_pixels: Affine3A) -> impl Iterator<Item = Facet<'_>> {
        Facet::all(self.0, to_pixels).chain(self.1.iter().flat_map(move |sprig| sprig.facets(to_pixels)))
    }
}

/// Resizes `sprigs` until, with `fixed`, they cover what the full plant does, place by place.
pub fn fit(
    study: &Study,
    fixed: &[Primitive],
    sprigs: &mut [Sprig<'_>],
    rounds: u32,
    cancel: &Cancel,
) -> Result<(), Error> {
    for _ in 0..if sprigs.iter().any(|sprig| sprig.swells) { rounds } else { 0 } {
        let factor = Silhouettes::of(&Draft(fixed, sprigs), study.stage, FITTED, cancel)?.correction(&study.fitted);
        for sprig in sprigs.iter_mut().filter(|sprig| sprig.swells) {
            sprig.enlarge(factor(sprig.placed.transform_point3(sprig.centre)));
        }
    }
    Ok(())
}
