use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Quat};

use super::{Attachment, Point, Stem};
use crate::{Material, Organ};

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
    /// Multiplies the organ's linear colour; alpha is 255.
    pub tint: [u8; 4],
}

/// The organs that one node placed.
#[derive(Clone, Debug, PartialEq)]
pub struct OrganSet {
    /// Their shape.
    pub organ: Arc<Organ>,
    /// The salt of the node that placed them.
    pub node: u64,
    /// Multiplies the size of them all.
    pub scale: f32,
    /// One for each organ.
    pub anchors: Arc<Vec<Anchor>>,
}

/// Stems in flat lists, parents first, and the organs on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Each names a run of `points`.
    pub stems: Vec<Stem>,
    /// The points of all stems, in the stems' order.
    pub points: Vec<Point>,
    /// What the stems wear.
    pub materials: Vec<Arc<Material>>,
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
    #[inline]
    pub fn point_at(&self, stem: &Stem, place: f32) -> Point {
        let points = self.points_of(stem);
        let distance = place * self.tip_of(stem).distance;
        let next = points.partition_point(|point| point.distance <= distance).max(1);
        let from = points[next - 1];
        let Some(to) = points.get(next) else { return from };
        let share = (distance - from.distance) / (to.distance - from.distance);
        let mut frame = from.frame(stem.mirrored);
        frame.origin = from.position.lerp(to.position, share);
        frame.side = from.side.lerp(to.side, share);
        let radius = from.radius + (to.radius - from.radius) * share;
        Point::at(frame.facing(from.heading.lerp(to.heading, share)), radius, distance)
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

    /// The index of `material`, which is added if it is new.
    pub fn material_index(&mut self, material: &Arc<Material>) -> u32 {
        let index = self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.materials.len() - 1
        });
        index as u32
    }

    /// Adds stems, each with room for its `point_count` points, which the caller then fills.
    pub fn add_stems(&mut self, stems: impl IntoIterator<Item = Stem>) {
        let mut next = self.points.len() as u32;
        self.stems.extend(stems.into_iter().map(|stem| {
            next += stem.point_count;
            Stem { first_point: next - stem.point_count, ..stem }
        }));
        self.points.resize(next as usize, Point::zeroed());
    }

    /// Adds one stem with its points.
    pub(super) fn push(&mut self, stem: Stem, points: impl Iterator<Item = Point>) {
        self.stems.push(Stem { first_point: self.points.len() as u32, ..stem });
        self.points.extend(points);
    }

    /// No fewer than the triangles that meshing will give.
    pub fn triangles(&self) -> f64 {
        let stems = self.stems.iter().map(|stem| stem.section.triangles(stem.point_count.into()));
        let organs = self.organs.iter().map(|set| (set.anchors.len() * set.organ.triangles.len()) as f64);
        stems.chain(organs).sum()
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
        // A turn's scale is 1 only to within rounding, which must not split one set of organs in two.
        let organ_scale = if (scale - 1.0).abs() < 1e-5 { 1.0 } else { scale };
        Self {
            stems: self.stems.iter().map(copy).collect(),
            points: self.points.iter().map(|point| point.moved(affine, scale)).collect(),
            materials: self.materials.clone(),
            organs: self.organs.iter().map(|set| OrganSet { scale: set.scale * organ_scale, ..set.clone() }).collect(),
        }
    }

    /// Adds all of `other`, whose ids must be new to this body.
    pub(super) fn append(&mut self, other: &Self) {
        let offset = self.stems.len() as u32;
        let materials: Vec<u32> = other.materials.iter().map(|material| self.material_index(material)).collect();
        for stem in &other.stems {
            let parent = stem.parent.map(|at| Attachment { stem: at.stem + offset, ..at });
            let material = materials[stem.material as usize];
            self.push(Stem { parent, material, ..*stem }, other.points_of(stem).iter().copied());
        }
        for set in &other.organs {
            self.add_anchors(set, set.anchors.iter().map(|anchor| Anchor { stem: anchor.stem + offset, ..*anchor }));
        }
    }

    /// Adds organs like those of `like`, to the set that already holds such organs if there is one.
    pub(super) fn add_anchors(&mut self, like: &OrganSet, anchors: impl Iterator<Item = Anchor>) {
        let alike = |set: &&mut OrganSet| set.node == like.node && set.scale == like.scale && set.organ == like.organ;
        match self.organs.iter_mut().find(alike) {
            Some(set) => Arc::make_mut(&mut set.anchors).extend(anchors),
            None => self.organs.push(OrganSet { anchors: Arc::new(anchors.collect()), ..like.clone() }),
        }
    }
}
