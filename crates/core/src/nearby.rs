//! Things sorted into square buckets in X and Z, to find those near a place.

use glam::{UVec2, Vec2};

use crate::buckets::Buckets;

/// Items by place.
#[derive(Debug)]
pub struct Nearby<T> {
    origin: Vec2,
    side: f32,
    buckets: UVec2,
    items: Buckets<(Vec2, T)>,
}

impl<T: Copy + Default> Nearby<T> {
    /// It is quickest for searches of about this `reach`.
    pub fn of(items: impl Iterator<Item = (Vec2, T)> + Clone, reach: f32) -> Self {
        let (low, high, count) = items
            .clone()
            .fold((Vec2::MAX, Vec2::MIN, 0), |(low, high, count), (at, _)| (low.min(at), high.max(at), count + 1));
        let size = if count == 0 { Vec2::ZERO } else { high - low };
        // There are never many more buckets than items.
        let side =
            reach.max((size.element_product() / count as f32).sqrt()).max(size.max_element() / count as f32).max(1e-3);
        let buckets = (size / side).as_uvec2() + 1;
        let bucket = |at: Vec2| ((at - low) / side).as_uvec2().min(buckets - 1).dot(UVec2::new(1, buckets.x)) as usize;
        let items = Buckets::of(buckets.element_product() as usize, items.map(|item| (bucket(item.0), item)));
        Self { origin: low, side, buckets, items }
    }

    /// The rows of buckets that may hold something within `reach` of a place.
    #[inline]
    pub(crate) fn runs(&self, place: Vec2, reach: f32) -> impl Iterator<Item = &[(Vec2, T)]> {
        let bucket = |far: f32| {
            ((place + far - self.origin) / self.side).clamp(Vec2::ZERO, (self.buckets - 1).as_vec2()).as_ivec2()
        };
        let (from, to, columns) = (bucket(-reach), bucket(reach), self.buckets.x as usize);
        (from.y as usize..to.y as usize + 1)
            .map(move |row| self.items.between(row * columns + from.x as usize, row * columns + to.x as usize))
    }

    /// Whether one near a place passes `test`, which is given the square of its distance. All within `reach` are tried.
    #[inline]
    pub fn any(&self, place: Vec2, reach: f32, test: impl Fn(f32, &T) -> bool) -> bool {
        self.runs(place, reach).any(|run| run.iter().any(|(at, item)| test(at.distance_squared(place), item)))
    }

    /// How many lie within `reach` of a place, up to `most`.
    #[inline]
    pub fn count(&self, place: Vec2, reach: f32, most: usize) -> usize {
        let mut count = 0;
        for run in self.runs(place, reach) {
            count += run.iter().filter(|(at, _)| at.distance_squared(place) < reach * reach).count();
            if count >= most {
                return most;
            }
        }
        count
    }
}
