//! A plant's stems where they stand, and what a ray meets.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{Anchor, Body, Instance, OrganSet, Plant, Point, Stem, StemId};
use crate::Primitive;

/// One copy of one stem.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    /// The body that stores it.
    pub body: &'a Body,
    /// The stem as it is stored.
    pub stem: &'a Stem,
    /// Which copy it is.
    pub instance: &'a Instance,
}

/// A half line.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub way: Vec3,
}

impl Ray {
    /// Where it meets a plane, unless that is behind it or edge on.
    pub fn meets(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let far = (point - self.origin).dot(normal) / self.way.dot(normal);
        (far > 0.0 && self.way.dot(normal).abs() > 1e-3).then(|| self.origin + self.way * far)
    }

    fn within(self, affine: Affine3A) -> Self {
        let back = affine.inverse();
        Self { origin: back.transform_point3(self.origin), way: back.transform_vector3(self.way) }
    }

    /// The part of a point's offset that lies across the ray.
    fn beside(self, point: Vec3) -> Vec3 {
        (point - self.origin).reject_from_normalized(self.way)
    }

    /// How far along it first meets a part of `piece` that is not cut away. Its way need not be a unit.
    fn meets_piece(self, piece: &Primitive) -> Option<f32> {
        let meeting = |&triangle: &[u32; 3]| {
            let [a, b, c] = piece.corners(triangle);
            let [u, v, far] = (Mat3::from_cols(b - a, c - a, -self.way).inverse() * (self.origin - a)).to_array();
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && far > 0.0).then_some(())?;
            let [at_a, at_b, at_c]: [Vec2; 3] = triangle.map(|corner| piece.uvs[corner as usize]);
            let uv = at_a + (at_b - at_a) * u + (at_c - at_a) * v;
            piece.material.color_map.as_ref().is_none_or(|map| map.sample(uv.x, uv.y)[3] > 127).then_some(far)
        };
        piece.triangles.iter().filter_map(meeting).min_by(f32::total_cmp)
    }
}

/// Where a ray meets a stem.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    /// The stem.
    pub on: Standing<'a>,
    /// The share of its length.
    pub at: f32,
    /// The metres along the ray.
    pub far: f32,
    /// The metres by which the ray passes outside its bark.
    pub miss: f32,
}

impl Standing<'_> {
    /// Its id, which differs from copy to copy.
    pub fn id(&self) -> StemId {
        self.stem.id.tagged(self.instance.tag)
    }

    /// Its points.
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        let affine = self.instance.placement.affine();
        self.body.points_of(self.stem).iter().map(move |point| point.moved(affine, 1.0))
    }

    /// The point at a share of its length.
    pub fn point_at(&self, share: f32) -> Point {
        self.body.point_at(self.stem, share).moved(self.instance.placement.affine(), 1.0)
    }

    /// Its length.
    pub fn length(&self) -> f32 {
        self.body.tip_of(self.stem).distance
    }

    /// The similarity that lays its base on that of `other`: the same stem before or after other nodes.
    pub fn onto(&self, other: &Standing<'_>) -> Affine3A {
        // The first internode, since the whole may have been cut.
        let [from, to] = [self, other].map(|each| {
            let step = each.body.points_of(each.stem)[1].distance;
            each.point_at(0.0).frame(each.stem.mirrored).affine() * Affine3A::from_scale(Vec3::splat(step))
        });
        to * from.inverse()
    }
}

impl Body {
    /// Takes an organ's own axes to the body's, as if it sat on its stem's axis.
    pub fn seat_of(&self, set: &OrganSet, anchor: &Anchor) -> Affine3A {
        let stem = &self.stems[anchor.stem as usize];
        let own = Affine3A::from_scale_rotation_translation(
            Vec3::splat(anchor.scale * set.scale),
            anchor.rotation,
            Vec3::ZERO,
        );
        self.point_at(stem, anchor.place).frame(stem.mirrored).affine() * own
    }
}

impl Plant {
    fn copies(&self) -> impl Iterator<Item = (&Body, &Instance)> {
        self.parts.iter().flat_map(|part| part.instances.iter().map(|instance| (&*part.body, instance)))
    }

    /// Every copy of every stem.
    pub fn standing(&self) -> impl Iterator<Item = Standing<'_>> {
        self.copies().flat_map(|(body, instance)| body.stems.iter().map(move |stem| Standing { body, stem, instance }))
    }

    /// The stem that has the id of `like`, or else one that it is a copy of.
    pub fn counterpart(&self, like: &Standing<'_>) -> Option<Standing<'_>> {
        self.standing().filter(|each| each.stem.key == like.stem.key).min_by_key(|each| each.id() != like.id())
    }

    /// The first stem that a ray passes through, or else the one that it misses by least. It may miss by `slack` of its distance.
    pub fn stem_under(&self, ray: Ray, slack: impl Fn(f32) -> f32) -> Option<Hit<'_>> {
        let mut best: Option<Hit<'_>> = None;
        for (body, instance) in self.copies() {
            let ray = ray.within(instance.placement.affine());
            for stem in body.stems.iter().filter(|stem| !body.style_of(stem).inert) {
                for [from, to] in body.points_of(stem).array_windows() {
                    let (start, run) = (ray.beside(from.position), ray.beside(to.position) - ray.beside(from.position));
                    let share = (-start.dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0);
                    let radius = from.radius + (to.radius - from.radius) * share;
                    let miss = ((start + run * share).length() - radius).max(0.0);
                    let far = (from.position.lerp(to.position, share) - ray.origin).dot(ray.way) - radius;
                    if far > 0.0 && miss <= slack(far) && best.is_none_or(|best| (miss, far) < (best.miss, best.far)) {
                        best = Some(Hit { on: Standing { body, stem, instance }, at: 0.0, far, miss });
                    }
                }
            }
        }
        best.map(|hit| Hit { at: nearest_share(&hit.on, ray), ..hit })
    }

    /// The salt of the node that placed the first organ that a ray meets, and how far that is.
    pub fn organ_under(&self, ray: Ray) -> Option<(u64, f32)> {
        let sets = self.copies().flat_map(|(body, instance)| body.organs.iter().map(move |set| (body, instance, set)));
        let meetings = sets.flat_map(|(body, instance, set)| {
            let (ray, bounds) = (ray.within(instance.placement.affine()), Primitive::bounds_of(&set.shape));
            set.anchors.iter().filter_map(move |anchor| {
                let seat = body.seat_of(set, anchor);
                let reach = bounds.size().length() / 2.0 * anchor.scale * set.scale;
                (ray.beside(seat.transform_point3(bounds.centre())).length() <= reach).then_some(())?;
                let far =
                    set.shape.iter().filter_map(|piece| ray.within(seat).meets_piece(piece)).min_by(f32::total_cmp)?;
                Some((set.node, far))
            })
        });
        meetings.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The share of a stem at which its axis comes nearest to a ray.
fn nearest_share(stem: &Standing<'_>, ray: Ray) -> f32 {
    const STEPS: u16 = 200;
    let shares = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    let misses = shares.map(|share| (ray.beside(stem.point_at(share).position).length(), share));
    misses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, share)| share)
}
