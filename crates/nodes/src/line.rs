//! A line that was drawn by hand, as a smooth path for a stem.

use glam::Vec3;
use spinney_core::Curve;
use spinney_core::plant::Point;
use spinney_graph::eval::Failure;

use crate::growth::LEAST_LENGTH;

pub struct Line {
    /// X, Y and Z from its first point, by the distance along it.
    axes: [Curve; 3],
    length: f32,
}

impl Line {
    pub fn through(points: &[[f32; 3]]) -> Result<Self, Failure> {
        let mut passed = vec![(0.0, Vec3::ZERO)];
        for point in points.iter().map(|&point| Vec3::from(point) - Vec3::from(points[0])) {
            let (far, last) = passed[passed.len() - 1];
            passed.extend((last.distance(point) >= LEAST_LENGTH).then(|| (far + last.distance(point), point)));
        }
        let [_, .., (length, _)] = passed[..] else { return Err(Failure::new("a drawn line has no length")) };
        let axis = |axis: usize| Curve::new(Vec::from_iter(passed.iter().map(|(far, point)| [*far, point[axis]])));
        Ok(Self { axes: [0, 1, 2].map(axis), length })
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    fn at(&self, share: f32) -> Vec3 {
        self.axes.each_ref().map(|axis| axis.at(share * self.length)).into()
    }

    /// Moves a stem's points onto it. Its base stays, and each point keeps its share of the length.
    pub fn lay(&self, points: &mut [Point]) {
        let (base, old_length) = (points[0].position, points[points.len() - 1].distance);
        let (mut frame, mut travelled) = (points[0].frame(false), 0.0);
        for (index, point) in points.iter_mut().enumerate() {
            let share = point.distance / old_length;
            frame = frame.facing(self.at(share + 0.02) - self.at(share - 0.02));
            let step = base + self.at(share) - frame.origin;
            // A line that doubles back may bring two points together.
            let step =
                if index > 0 && step.length() < 1e-4 * self.length { frame.heading * 1e-4 * self.length } else { step };
            (frame.origin, travelled) = (frame.origin + step, travelled + step.length());
            *point = Point {
                position: frame.origin,
                heading: frame.heading,
                side: frame.side,
                distance: travelled,
                ..*point
            };
        }
    }
}
