use std::hash::{Hash, Hasher};

/// A smooth curve through points, which never overshoots them and is level beyond the ends.
///
/// With no points it is 1 everywhere, so that it changes nothing as a multiplier.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    points: Vec<[f32; 2]>,
}

impl Curve {
    /// A curve through `points` (x, y), given in any order.
    pub fn new(points: impl Into<Vec<[f32; 2]>>) -> Self {
        let mut points = points.into();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Self { points }
    }

    /// The points, by rising x.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The curve's height at `x`.
    pub fn at(&self, x: f32) -> f32 {
        let next = self.points.partition_point(|point| point[0] <= x);
        if next == 0 || next == self.points.len() {
            return self.points.get(next.saturating_sub(1)).map_or(1.0, |point| point[1]);
        }
        let ([x0, y0], [x1, y1]) = (self.points[next - 1], self.points[next]);
        let (width, rise) = (x1 - x0, y1 - y0);
        let t = (x - x0) / width;
        let (leaving, arriving) = (self.slope(next - 1) * width, self.slope(next) * width);
        y0 + t * (leaving + t * (3.0 * rise - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * rise)))
    }

    /// The harmonic mean of the slopes on either side, which keeps each span monotonic.
    fn slope(&self, index: usize) -> f32 {
        let span = |start: usize| {
            let (from, to) = (self.points[start], self.points[start + 1]);
            if to[0] > from[0] { (to[1] - from[1]) / (to[0] - from[0]) } else { 0.0 }
        };
        let before = span(index.saturating_sub(1));
        let after = span(index.min(self.points.len() - 2));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}

impl Hash for Curve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        bytemuck::cast_slice::<_, u32>(&self.points).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_through_its_points_without_overshoot() {
        let curve = Curve::new([[1.0, 0.0], [0.0, 0.2], [0.1, 1.0], [0.9, 1.0]]);
        for &[x, y] in curve.points() {
            assert_eq!(curve.at(x), y);
        }
        assert!((-50..150).all(|x| (0.0..=1.0).contains(&curve.at(x as f32 / 100.0))));
    }

    #[test]
    fn two_points_make_a_line_and_none_make_one() {
        assert!((Curve::new([[0.0, 1.0], [1.0, 3.0]]).at(0.25) - 1.5).abs() < 1e-6);
        assert_eq!(Curve::default().at(0.3), 1.0);
    }

    #[test]
    fn two_points_at_one_x_make_a_step() {
        let curve = Curve::new([[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [1.0, 1.0]]);
        assert_eq!([curve.at(0.49), curve.at(0.5)], [0.0, 1.0]);
    }
}
