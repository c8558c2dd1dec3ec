use glam::{Vec2, Vec3Swizzles};

use crate::{Land, Nearby};

/// The feet and the crowns of all that has been planted on a land.
#[derive(Debug)]
pub struct Canopy {
    plants: Nearby<[f32; 2]>,
    widest: f32,
}

impl Canopy {
    /// Crowns narrower than this, in metres from their middle, shade nothing.
    pub const LEAST: f32 = 1.0;
    /// How far a crown's shade reaches, in its radii.
    pub const REACH: f32 = 1.2;

    /// The share of the sky that a crown of this radius leaves open. `far` is the square of the distance from its foot.
    #[inline]
    pub fn open(far: f32, crown: f32) -> f32 {
        1.0 - 0.8 * (1.0 - far / (Self::REACH * Self::REACH * crown * crown)).max(0.0)
    }

    /// Of the plants that are large enough to matter to others.
    pub fn of(land: &Land) -> Self {
        let large = land.plantings.iter().filter(|planting| planting.footing.crown >= Self::LEAST);
        let plants = large.flat_map(|planting| {
            planting.spots.iter().map(|spot| {
                (
                    spot.translation.xz(),
                    [planting.footing.foot, planting.footing.crown].map(|radius| radius * spot.scale),
                )
            })
        });
        let widest = plants.clone().map(|(_, [foot, crown])| (2.0 * foot).max(Self::REACH * crown)).fold(0.0, f32::max);
        Self { plants: Nearby::of(plants, widest), widest }
    }

    /// The share of the sky that crowns take from a place, and the metres from there to the nearest foot, if it is near.
    #[inline]
    pub fn at(&self, place: Vec2) -> (f32, f32) {
        let (mut open, mut room) = (1.0, f32::MAX);
        for run in self.plants.runs(place, self.widest) {
            for &(at, [foot, crown]) in run {
                let far = at.distance_squared(place);
                (open, room) = (open * Self::open(far, crown), room.min(far.sqrt() - foot));
            }
        }
        let room = if room < self.widest / 2.0 { room } else { f32::MAX };
        (1.0 - open, room)
    }
}
