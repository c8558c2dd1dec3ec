//! How far each place on a plant gives to the wind.
//!
//! Each stem bends like a rod that is held at its base, by its distance from there and not by its length, so that a
//! tangle moves no further than it is wide. It starts from its parent's give, and from that parent's slope.

use glam::{Vec2, Vec3};
use spinney_core::plant::{Body, OrganSet, Point};
use spinney_core::{Flex, Give, Key, Primitive};

use super::{Extents, Hold};

/// Radians that a whip's tip turns downwind, and to either side, in a wind of 10 m/s.
const BEND: f32 = 0.3;
const SWAY: f32 = 0.26;
/// The same for a small leaf.
const FLUTTER: f32 = 0.3;

/// How a stem bends. It depends only on the full plant, so all its levels of detail move alike.
#[derive(Clone, Copy, Default)]
pub struct Flexure {
    slope: Give,
    curvature: Give,
}

#[inline]
fn each(part: impl FnMut(usize) -> f32) -> Give {
    std::array::from_fn(part)
}

/// Two weights of which the squares add up to one. They mix two motions into one that is the element's own.
#[inline]
fn mix(key: Key) -> Vec2 {
    key.signed3().truncate().normalize_or(Vec2::X)
}

impl Flexure {
    /// One for each stem.
    pub fn of(body: &Body, flex: Flex) -> Vec<Self> {
        let extents = Extents::of(body);
        let (mut flexures, mut sizes): (Vec<Self>, Vec<f32>) = (Vec::with_capacity(body.stems.len()), Vec::new());
        for (index, stem) in body.stems.iter().enumerate() {
            let (base, reach, key) = (&body.points_of(stem)[0], extents.reaches[index], Key(stem.id.0));
            sizes.push(stem.parent.map_or(reach, |at| sizes[at.stem as usize]));
            let slope = stem.parent.map_or(Give::default(), |at| {
                let (parent, bearer) = (&flexures[at.stem as usize], &body.stems[at.stem as usize]);
                let way = base.position - body.points_of(bearer)[0].position;
                let (far, aligned) = (way.length(), way.normalize_or(base.heading).dot(base.heading).max(0.0));
                each(|motion| (parent.slope[motion] + parent.curvature[motion] * far) * aligned)
            });
            // Limbs swing slowly, and twigs quickly. A trunk hardly swings but with the bend.
            let slow = (4.0 * reach / sizes[index]).min(1.0);
            let sway = SWAY * flex.sway * if stem.parent.is_none() { 0.3 } else { 1.0 };
            let (limb, twig) = (mix(key.with(0)) * sway * slow, mix(key.with(1)) * sway * (1.0 - slow));
            // A level stem may lie along the wind, which would only stretch it.
            let upright = 0.5 + 0.5 * (body.tip_of(stem).position - base.position).normalize_or_zero().y.abs();
            let turns = [BEND * flex.bend * upright, limb.x, limb.y, twig.x, twig.y, 0.0];
            let supple = extents.suppleness(body, index) / reach;
            flexures.push(Self { slope, curvature: turns.map(|turn| turn * supple) });
        }
        flexures
    }
}

/// The give at each ring of a body.
pub struct Gives {
    points: Vec<Give>,
    pub flex: Flex,
}

impl Gives {
    /// `flexures` has one for each of the body's stems.
    pub fn on(body: &Body, flexures: &[Flexure], flex: Flex) -> Self {
        let mut gives = Self { points: Vec::with_capacity(body.points.len()), flex };
        for (stem, Flexure { slope, curvature }) in body.stems.iter().zip(flexures) {
            let seat = stem.parent.map_or(Give::default(), |at| {
                let distance = at.place * body.tip_of(&body.stems[at.stem as usize]).distance;
                gives.at(body, Hold { stem: at.stem, distance })
            });
            let points = body.points_of(stem);
            gives.points.extend(points.iter().map(|point| {
                let far = point.position.distance(points[0].position);
                each(|motion| seat[motion] + (slope[motion] + curvature[motion] * far / 2.0) * far)
            }));
        }
        gives
    }

    /// On the straight line between two rings, as the bark is.
    #[inline]
    pub fn at(&self, body: &Body, hold: Hold) -> Give {
        let stem = &body.stems[hold.stem as usize];
        let (gives, (from, to, share)) =
            (&self.points[stem.points()], Point::span(body.points_of(stem), hold.distance));
        let (from, to) = (&gives[from], &gives[to]);
        each(|motion| from[motion] + (to[motion] - from[motion]) * share)
    }

    /// What an organ of a set adds to its stem's give, for each metre from its stalk. Solid ones are stiff.
    pub fn of_organs(&self, set: &OrganSet) -> impl Fn(Key, f32) -> Give + use<> {
        let length = Primitive::bounds_of(&set.shape).size().length();
        let thin = f32::from(set.shape.iter().any(|piece| piece.material.is_thin()));
        let Flex { bend, sway, flutter } = self.flex;
        move |key, scale| {
            // A leaf quivers; a whole spray of them swings.
            let small = 0.3 / (0.3 + length * scale);
            let (twig, quiver) = (mix(key) * 0.5 * SWAY * sway, (0.5 + key.unit()).copysign(key.with(0).signed()));
            [0.3 * BEND * bend, 0.0, 0.0, twig.x, twig.y, FLUTTER * flutter * small * quiver].map(|turn| turn * thin)
        }
    }

    /// A vertex's distance from the stalk, signed so that it is linear across an organ. It twists as it nods.
    #[inline]
    pub fn lever(in_organ: Vec3) -> f32 {
        in_organ.y + 0.6 * in_organ.x
    }
}
