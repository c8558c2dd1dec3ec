use glam::{Vec3, Vec3A, Vec4};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Around nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let widened = |(min, max): (Vec3A, Vec3A), point: Vec3| (min.min(point.into()), max.max(point.into()));
        let (min, max) = points.into_iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), widened);
        Self { min: min.into(), max: max.into() }
    }

    /// The same for a list, four points at a time.
    pub fn of(points: &[Vec3]) -> Self {
        let (fours, rest) = points.as_chunks::<4>();
        let (mut min, mut max) = ([Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]);
        for four in fours {
            for (at, numbers) in bytemuck::cast::<_, [Vec4; 3]>(*four).into_iter().enumerate() {
                (min[at], max[at]) = (min[at].min(numbers), max[at].max(numbers));
            }
        }
        let [min, max] = [min, max].map(bytemuck::cast::<_, [Vec3; 4]>);
        min.into_iter()
            .zip(max)
            .map(|(min, max)| Self { min, max })
            .fold(Self::around(rest.iter().copied()), Self::union)
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Its extent along each axis.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|bits| Vec3::select([1, 2, 4].map(|axis| bits & axis != 0).into(), self.max, self.min))
    }
}
