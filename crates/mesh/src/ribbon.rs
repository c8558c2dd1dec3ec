//! A stem as a flat strip along its side vector. Its material makes it two-sided.

use glam::Vec2;
use spinney_core::plant::Point;

use crate::batch::{Sink, Vertex};
use crate::motion::Hold;

/// U runs from edge to edge, and V along the strip in tiles.
pub fn describe(sink: &mut impl Sink, stem: u32, points: &[Point], base_distance: f32, tile_size: f32) {
    let mut first = u32::MAX;
    for point in points {
        first = first.min(sink.vertices(2, Hold { stem, distance: point.distance }, |index| Vertex {
            position: point.position + point.side * (point.radius * (2.0 * index as f32 - 1.0)),
            normal: point.side.cross(point.heading),
            uv: Vec2::new(index as f32, -(base_distance + point.distance) / tile_size),
            tint: point.tint,
        }));
    }
    sink.triangles(2 * (points.len() - 1), |index| {
        let left = first + index / 2 * 2;
        if index % 2 == 0 { [left, left + 1, left + 3] } else { [left, left + 3, left + 2] }
    });
}
