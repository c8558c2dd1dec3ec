use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::{Attachment, End, Point, Stem, Style};
use crate::{Build, OrganShape, Primitive, Tint};

/// Where one organ sits. It is given in its stem's frame, so it follows whatever the stem does.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub struct Anchor {
    /// From the organ's axes to the stem's.
    pub rotation: Quat,
    /// The stem's index in the body.
    pub stem: u32,
    /// The share of the stem's length, from its base.
    pub place: f32,
    /// Multiplies the organ's size.
    pub scale: f32,
    /// Multiplies the organ's colour.
    pub tint: Tint,
    /// The way out of the canopy, in the organ's axes. Its length is how far normals bend towards it.
    pub outward: Vec3,
}

/// The organs of one shape that one node placed.
#[derive(Clone, Debug, PartialEq)]
pub struct OrganSet {
    /// Their shape.
    pub shape: OrganShape,
    /// Whether their normals bend out of the canopy. Sheets then need triangles for each face.
    pub bent: bool,
    /// The salt of the node that placed them.
    pub node: u64,
    /// Multiplies the size of them all.
    pub scale: f32,
    /// One for each organ.
    pub anchors: Arc<Vec<Anchor>>,
}

impl OrganSet {
    /// The triangles of one of them.
    pub fn triangles_each(&self) -> f64 {
        let doubled = self
            .shape
            .iter()
            .filter(|piece| self.bent && piece.material.build == Build::Sheet)
            .map(|piece| piece.triangles.len());
        Primitive::count(&self.shape) as f64 + doubled.sum::<usize>() as f64
    }
}

/// Stems in flat lists, parents first, and the organs on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Each names a run of `points`.
    pub stems: Vec<Stem>,
    /// The points of all stems, in the stems' order.
    pub points: Vec<Point>,
    /// How the stems are meshed.
    pub styles: Vec<Style>,
    /// What the stems bear.
    pub organs: Vec<OrganSet>,
}

impl Body {
    /// The points of one of its stems.
    #[inline]
    pub fn points_of(&self, stem: &Stem) -> &[Point] {
        &self.points[stem.points()]
    }

    /// The last point of one of its stems.
    #[inline]
    pub fn tip_of(&self, stem: &Stem) -> &Point {
        &self.points[stem.points().end - 1]
    }

    /// The point at `place` on a stem, between its stored points.
    #[inline(always)]
    pub fn point_at(&self, stem: &Stem, place: f32) -> Point {
        let (from, to, share) = self.span_at(stem, place);
        let mut point = from.towards(to, share);
        point.square_up();
        point
    }

    /// The same for many, each given by its stem's index and its place.
    ///
    /// It is several times quicker: in short loops, a processor works on some while others wait for memory or square roots.
    pub fn points_at(&self, places: impl Iterator<Item = (u32, f32)>) -> Vec<Point> {
        let spans = Vec::from_iter(places.map(|(stem, place)| self.span_at(&self.stems[stem as usize], place)));
        let mut points = Vec::from_iter(spans.into_iter().map(|(from, to, share)| from.towards(to, share)));
        points.iter_mut().for_each(Point::square_up);
        points
    }

    /// The stored points on either side of a place, and how far it lies from the one to the other.
    #[inline(always)]
    fn span_at(&self, stem: &Stem, place: f32) -> (&Point, &Point, f32) {
        let points = self.points_of(stem);
        let (from, to, share) = Point::span(points, place * points[points.len() - 1].distance);
        (&points[from], &points[to], share)
    }

    /// For each stem, the most generations of stems that continue it: 0 at a free tip.
    pub fn generations_beyond(&self) -> Vec<u32> {
        let mut beyond = vec![0; self.stems.len()];
        for (index, stem) in self.stems.iter().enumerate().rev() {
            if let Some(parent) = stem.continues() {
                beyond[parent] = beyond[parent].max(beyond[index] + 1);
            }
        }
        beyond
    }

    /// The style of one of its stems.
    #[inline]
    pub fn style_of(&self, stem: &Stem) -> &Style {
        &self.styles[stem.style as usize]
    }

    /// The index of `style`, which is added if it is new.
    pub fn style_index(&mut self, style: &Style) -> u32 {
        let index = self.styles.iter().position(|known| known == style).unwrap_or_else(|| {
            self.styles.push(style.clone());
            self.styles.len() - 1
        });
        index as u32
    }

    /// For the style of each of the stems at `chosen`, by its index, the index of what `change` makes of it.
    pub fn restyled(&mut self, chosen: &[u32], change: impl Fn(&Style) -> Style) -> Vec<u32> {
        let mut changed = vec![u32::MAX; self.styles.len()];
        for &stem in chosen {
            let old = self.stems[stem as usize].style as usize;
            if changed[old] == u32::MAX {
                changed[old] = self.style_index(&change(&self.styles[old]));
            }
        }
        changed
    }

    /// For each point, the metres of stem beyond it: the rest of its own, and all that grows there.
    pub fn carried_lengths(&self) -> Vec<f32> {
        let mut carried = vec![0.0; self.points.len()];
        for stem in self.stems.iter().rev() {
            // A blunt end stands for as much again that is not there.
            let length = self.tip_of(stem).distance;
            let mut children = if stem.end == End::Pointed { 0.0 } else { length };
            for (slot, point) in carried[stem.points()].iter_mut().zip(self.points_of(stem)).rev() {
                children += *slot;
                *slot = children + (length - point.distance);
            }
            if let Some(at) = stem.parent {
                // On the first point at or past the child, so that its seat is thick enough to hold it.
                let parent = &self.stems[at.stem as usize];
                let seat = self
                    .points_of(parent)
                    .partition_point(|point| point.distance < at.place * self.tip_of(parent).distance);
                carried[parent.first_point as usize + seat] += carried[stem.first_point as usize];
            }
        }
        carried
    }

    #[inline]
    pub(super) fn stem_triangles(&self, stem: &Stem) -> f64 {
        let (style, points) = (self.style_of(stem), f64::from(stem.point_count));
        let lobed =
            if stem.parent.is_none() && !style.ribbon { 2.0 * f64::from(style.lobes.sides()) * points } else { 0.0 };
        style.triangles(self.points_of(stem)[0].radius, points).max(lobed)
    }

    /// Adds stems, each with room for its `point_count` points, which the caller then fills.
    pub fn add_stems(&mut self, stems: impl IntoIterator<Item = Stem>) {
        let mut next = self.points.len() as u32;
        self.stems.extend(stems.into_iter().map(|stem| {
            next += stem.point_count;
            Stem { first_point: next - stem.point_count, ..stem }
        }));
        let added = next as usize - self.points.len();
        self.points.par_extend(rayon::iter::repeat_n(Point::zeroed(), added).with_min_len(1 << 14));
    }

    /// Adds one stem with its points.
    pub fn push(&mut self, stem: Stem, points: impl Iterator<Item = Point>) {
        self.stems.push(Stem { first_point: self.points.len() as u32, ..stem });
        self.points.extend(points);
    }

    /// About the most triangles that meshing will give.
    pub fn triangles(&self) -> f64 {
        // They are whole numbers, so the order of the sum changes nothing.
        let stems: f64 = self.stems.par_iter().with_min_len(4096).map(|stem| self.stem_triangles(stem)).sum();
        let organs = self.organs.iter().map(|set| set.anchors.len() as f64 * set.triangles_each());
        stems + organs.sum::<f64>()
    }

    pub(super) fn bytes(&self) -> usize {
        let anchors: usize = self.organs.iter().map(|set| size_of_val(&set.anchors[..])).sum();
        size_of_val(&self.stems[..]) + size_of_val(&self.points[..]) + anchors
    }

    /// A copy under a similarity, with `tag` added to its ids.
    pub(super) fn moved(&self, affine: Affine3A, tag: u64) -> Self {
        let scale = affine.matrix3.x_axis.length();
        let mirrors = affine.matrix3.determinant() < 0.0;
        let copy = |stem: &Stem| Stem { id: stem.id.tagged(tag), mirrored: stem.mirrored != mirrors, ..*stem };
        // A turn's scale is 1 only to within rounding, which must not split a style or a set of organs in two.
        let size = if (scale - 1.0).abs() < 1e-5 { 1.0 } else { scale };
        Self {
            stems: self.stems.iter().map(copy).collect(),
            points: self.points.iter().map(|point| point.moved(affine, scale)).collect(),
            styles: self
                .styles
                .iter()
                .map(|style| Style { full_radius: style.full_radius * size, ..style.clone() })
                .collect(),
            organs: self.organs.iter().map(|set| OrganSet { scale: set.scale * size, ..set.clone() }).collect(),
        }
    }

    /// Adds all of `other`, whose ids must be new to this body.
    pub(super) fn append(&mut self, other: &Self) {
        let offset = self.stems.len() as u32;
        let styles: Vec<u32> = other.styles.iter().map(|style| self.style_index(style)).collect();
        for stem in &other.stems {
            let parent = stem.parent.map(|at| Attachment { stem: at.stem + offset, ..at });
            self.push(
                Stem { parent, style: styles[stem.style as usize], ..*stem },
                other.points_of(stem).iter().copied(),
            );
        }
        for set in &other.organs {
            self.add_anchors(set, set.anchors.iter().map(|anchor| Anchor { stem: anchor.stem + offset, ..*anchor }));
        }
    }

    /// Adds organs like those of `like`, to the set that already holds such organs if there is one.
    pub(super) fn add_anchors(&mut self, like: &OrganSet, anchors: impl Iterator<Item = Anchor>) {
        let alike = |set: &&mut OrganSet| set.node == like.node && set.scale == like.scale && set.shape == like.shape;
        match self.organs.iter_mut().find(alike) {
            Some(set) => Arc::make_mut(&mut set.anchors).extend(anchors),
            None => self.organs.push(OrganSet { anchors: Arc::new(anchors.collect()), ..like.clone() }),
        }
    }
}
