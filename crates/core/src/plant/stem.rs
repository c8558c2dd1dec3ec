use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use crate::{Frame, Key, Site, Tint};

/// Names a stem across edits, seeds and machines.
///
/// It is the stem's [key](Stem::key) plus the tags of the copies that it went through, so it is the
/// same whether a stem grew on an instance or on that instance made real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StemId(pub u64);

impl StemId {
    pub(super) fn tagged(self, tag: u64) -> Self {
        Self(self.0.wrapping_add(tag))
    }
}

/// How a tube is closed where nothing continues it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// In a point.
    Pointed,
    /// In half a ball.
    Domed,
    /// In splinters.
    Broken,
}

/// Where a stem starts on its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    /// The parent's index in the body. It is always lower than the child's.
    pub stem: u32,
    /// The share of the parent's length, from its base. At 1 the child continues its parent.
    pub place: f32,
}

/// A run of points, from base to tip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stem {
    /// Unique within a plant.
    pub id: StemId,
    /// What its random draws depend on: a hash of its parent's key, its node's salt and its index.
    pub key: Key,
    /// The salt of the node that made it.
    pub node: u64,
    /// None for a stem that stands alone.
    pub parent: Option<Attachment>,
    /// Generations from the ground: 0 for a trunk.
    pub order: u32,
    /// The index of its first point in the body.
    pub first_point: u32,
    /// Two or more.
    pub point_count: u32,
    /// An index into the body's styles.
    pub style: u32,
    /// How its tip is closed.
    pub end: End,
    /// Whether it is a mirror image; see [`Frame::mirrored`].
    pub mirrored: bool,
    /// Whether the last growing node made it.
    pub newest: bool,
}

impl Stem {
    /// The `index`th stem that `node` stands on the ground. It has no points yet.
    pub fn root(node: u64, index: u64, style: u32) -> Self {
        let key = Key::default().with(node).with(index);
        Self {
            id: StemId(key.0),
            key,
            node,
            parent: None,
            order: 0,
            first_point: 0,
            point_count: 0,
            style,
            end: End::Pointed,
            mirrored: false,
            newest: true,
        }
    }

    /// The `index`th stem that `node` grows on this one, which is `at.stem`. It has no points yet.
    #[must_use]
    pub fn child(&self, at: Attachment, node: u64, index: u64) -> Self {
        let key = self.key.with(node).with(index);
        let id = StemId(key.0).tagged(self.id.0.wrapping_sub(self.key.0));
        Self {
            id,
            key,
            node,
            parent: Some(at),
            order: self.order + 1,
            point_count: 0,
            newest: true,
            end: End::Pointed,
            ..*self
        }
    }

    /// The index of the parent whose tip this stem continues.
    pub fn continues(&self) -> Option<usize> {
        self.parent.filter(|at| at.place >= 1.0).map(|at| at.stem as usize)
    }

    /// Where its points lie in the body.
    pub fn points(&self) -> Range<usize> {
        self.first_point as usize..(self.first_point + self.point_count) as usize
    }

    /// What a field sees at `point`, which lies at `place` on this stem.
    #[inline]
    pub fn site(&self, point: &Point, place: f32) -> Site {
        Site {
            key: self.key,
            position: point.position,
            along_stem: place,
            along_parent: self.parent.map_or(0.0, |at| at.place),
            order: self.order as f32,
            radius: point.radius,
            ..Site::default()
        }
    }
}

/// Has `fill` work, in parallel, on each stem's part of `slots`, which has one for each of their points. It is told
/// the stem's index among `stems`.
pub fn by_stem<T: Send, E: Send>(
    stems: &[Stem],
    slots: &mut [T],
    fill: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    /// About the points that are worth a thread's while.
    const BATCH: usize = 2048;
    let (mut rest, each) = (slots, |stem: &Stem| stem.point_count as usize);
    let together = (BATCH * stems.len()).div_ceil(rest.len().max(1)).max(1);
    let runs =
        Vec::from_iter(stems.chunks(together).filter_map(|run| rest.split_off_mut(..run.iter().map(each).sum())));
    stems.par_chunks(together).zip(runs).enumerate().try_for_each(|(batch, (stems, mut rest))| {
        let runs = stems.iter().filter_map(|stem| rest.split_off_mut(..each(stem)));
        (batch * together..).zip(runs).try_for_each(|(index, slots)| fill(index, slots))
    })
}

/// A point on a stem's axis.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub struct Point {
    /// Where it is.
    pub position: Vec3,
    /// The unit direction of growth.
    pub heading: Vec3,
    /// A unit vector at right angles to the heading.
    pub side: Vec3,
    /// The stem's radius.
    pub radius: f32,
    /// Metres along the stem from its base.
    pub distance: f32,
    /// Multiplies the colour of the bark.
    pub tint: Tint,
    /// Darkens it further, under leaves. Unlike tint it never earns a ring, so leaves cannot change the wood's mesh.
    pub brightness: f32,
    /// The years of the wood that ends here, counting its first. Zero where it was not simulated.
    pub age: u16,
    /// The light that the simulation found here, up to 255 in the open.
    pub light: u8,
}

impl Point {
    /// The point that `frame` stands on.
    #[inline]
    pub fn at(frame: Frame, radius: f32, distance: f32) -> Self {
        Self {
            position: frame.origin,
            heading: frame.heading,
            side: frame.side,
            radius,
            distance,
            tint: Tint::NONE,
            brightness: 1.0,
            age: 0,
            light: 0,
        }
    }

    /// The indices of those of a stem's `points` that lie on either side of `distance`, and its share of the way from
    /// the one to the other. At the tip both are the last.
    #[inline(always)]
    pub fn span(points: &[Self], distance: f32) -> (usize, usize, f32) {
        // Most stems have even steps.
        let last = points.len() - 1;
        let guess = (distance / points[last].distance * last as i32 as f32) as u16 as usize;
        let at = match points.get(guess..guess + 2) {
            Some([from, to]) if (from.distance <= distance) & (distance < to.distance) => guess,
            _ => points[1..].partition_point(|point| point.distance <= distance),
        };
        let Some(to) = points.get(at + 1) else { return (last, last, 0.0) };
        (at, at + 1, (distance - points[at].distance) / (to.distance - points[at].distance))
    }

    /// Its frame, on a stem that is `mirrored` or not.
    #[inline]
    pub fn frame(&self, mirrored: bool) -> Frame {
        Frame { origin: self.position, heading: self.heading, side: self.side, mirrored }
    }

    /// A share of the way to the next. Its heading and its side are yet to be squared up.
    #[inline(always)]
    pub(super) fn towards(&self, next: &Self, share: f32) -> Self {
        let between =
            |from: Vec3, to: Vec3| Vec3::from(Vec3A::from(from) + (Vec3A::from(to) - Vec3A::from(from)) * share);
        Self {
            position: between(self.position, next.position),
            heading: between(self.heading, next.heading),
            side: between(self.side, next.side),
            radius: self.radius + (next.radius - self.radius) * share,
            distance: self.distance + (next.distance - self.distance) * share,
            age: next.age,
            light: next.light,
            ..*self
        }
    }

    #[inline(always)]
    pub(super) fn square_up(&mut self) {
        Frame { heading: self.heading, side: self.side, .. } =
            Frame { heading: Vec3::Y, ..self.frame(false) }.facing(self.heading);
    }

    /// The point under a similarity of the given scale.
    pub(super) fn moved(&self, affine: Affine3A, scale: f32) -> Self {
        let turned = |direction| affine.transform_vector3(direction).normalize_or(direction);
        Self {
            position: affine.transform_point3(self.position),
            heading: turned(self.heading),
            side: turned(self.side),
            radius: self.radius * scale,
            distance: self.distance * scale,
            ..*self
        }
    }
}
