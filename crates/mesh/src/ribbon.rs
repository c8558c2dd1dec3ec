//! A stem as a flat strip along its side vector. Its material makes it two-sided.

use glam::Vec2;
use spinney_core::plant::Point;

use crate::batch::{Sink, Vertex};

/// U runs from edge to edge, and V along the strip in tiles.
pub fn describe(sink: &mut impl Sink, points: &[Point], base_distance: f32, tile_size: f32) {
    let first = sink.vertices(2 * points.len(), |index| {
        let (point, u) = (&points[index / 2], (index % 2) as f32);
        Vertex {
            position: point.position + point.side * (point.radius * (2.0 * u - 1.0)),
            normal: point.side.cross(point.heading),
            uv: Vec2::new(u, -(base_distance + point.distance) / tile_size),
            tint: point.tint,
        }
    });
    sink.triangles(2 * (points.len() - 1), |index| {
        let left = first + index / 2 * 2;
        if index % 2 == 0 { [left, left + 1, left + 3] } else { [left, left + 3, left + 2] }
    });
}
