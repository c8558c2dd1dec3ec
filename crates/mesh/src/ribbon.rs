//! A stem as a flat strip along its side vector. Its material makes it two-sided.

use glam::Vec2;
use spinney_core::plant::Point;

use crate::primitive::{Size, Writer};

pub fn size(points: &[Point]) -> Size {
    Size { vertices: 2 * points.len(), triangles: 2 * (points.len() - 1) }
}

/// U runs from edge to edge, and V along the strip in tiles.
pub fn write(writer: &mut Writer<'_>, points: &[Point], base_distance: f32, tile_size: f32) {
    let first = writer.vertices((0..2 * points.len()).map(|index| {
        let (point, u) = (&points[index / 2], (index % 2) as f32);
        let position = point.position + point.side * (point.radius * (2.0 * u - 1.0));
        (position, point.side.cross(point.heading), Vec2::new(u, -(base_distance + point.distance) / tile_size))
    }));
    for (quad, left) in writer.triangles(size(points).triangles).chunks_exact_mut(2).zip((first..).step_by(2)) {
        quad.copy_from_slice(&[[left, left + 1, left + 3], [left, left + 3, left + 2]]);
    }
}
