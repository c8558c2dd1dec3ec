//! What must hold of any mesh.

use std::collections::HashSet;

use glam::Vec3;
use spinney::{Model, Primitive};

pub fn corners(primitive: &Primitive) -> impl Iterator<Item = [Vec3; 3]> {
    primitive.triangles.iter().map(|triangle| triangle.map(|corner| primitive.positions[corner as usize]))
}

/// Finite numbers, unit normals and indices in range.
pub fn assert_sound(model: &Model, context: &str) {
    for scatter in &model.scatters {
        scatter.asset.levels.iter().for_each(|level| assert_sound(&level.model, context));
        assert!(scatter.spots.iter().all(|spot| spot.affine().is_finite()), "{context}: a spot");
    }
    if let Some(rig) = &model.rig {
        let poses = rig.clips.iter().flat_map(|clip| rig.pose(clip, clip.seconds / 3.0).joints);
        assert!(poses.into_iter().all(|joint| joint.apply(Vec3::ONE).is_finite()), "{context}: a joint");
    }
    for mesh in &model.meshes {
        assert!(
            mesh.placements.iter().all(|at| at.translation.is_finite() && at.rotation.is_normalized()),
            "{context}"
        );
        for primitive in &mesh.primitives {
            assert!(primitive.positions.iter().all(|position| position.is_finite()), "{context}: a position");
            assert!(primitive.gives.as_flattened().iter().all(|give| give.is_finite()), "{context}: a give");
            assert!(primitive.tangents.as_flattened().iter().all(|part| part.is_finite()), "{context}: a tangent");
            assert!(primitive.uvs.iter().all(|uv| uv.is_finite()), "{context}: a UV");
            assert!(primitive.normals.iter().all(|normal| (normal.length() - 1.0).abs() < 5e-4), "{context}: a normal");
            assert!(
                primitive.triangles.as_flattened().iter().all(|&corner| (corner as usize) < primitive.positions.len())
            );
        }
    }
}

/// Every triangle has area, and faces the way that its vertices' normals do.
pub fn assert_wound_outward(primitive: &Primitive) {
    for (triangle, [a, b, c]) in primitive.triangles.iter().zip(corners(primitive)) {
        let normal: Vec3 = triangle.iter().map(|&corner| primitive.normals[corner as usize]).sum();
        assert!((b - a).cross(c - a).dot(normal) > 0.0, "{a} {b} {c} against {normal}");
    }
}

/// Edges, by the exact places of their ends, that no triangle runs back along: the rims of holes.
pub fn open_edges(primitive: &Primitive) -> usize {
    let mut edges = HashSet::new();
    for triangle in corners(primitive) {
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        edges.extend([(a, b), (b, c), (c, a)]);
    }
    edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from))).count()
}

/// Repeats of the texture in a metre, for each triangle.
pub fn texel_densities(primitive: &Primitive) -> impl Iterator<Item = f32> {
    primitive.triangles.iter().zip(corners(primitive)).map(|(triangle, [a, b, c])| {
        let [p, q, r] = triangle.map(|corner| primitive.uvs[corner as usize]);
        ((q - p).perp_dot(r - p).abs() / (b - a).cross(c - a).length()).sqrt()
    })
}

/// From a point to the nearest triangle.
pub fn distance_to(primitive: &Primitive, point: Vec3) -> f32 {
    let to_triangle = |[a, b, c]: [Vec3; 3]| {
        let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a).normalize_or_zero());
        if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
            return (point - a).dot(normal).abs();
        }
        let nearest = |(from, to): (Vec3, Vec3)| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
        };
        edges.into_iter().map(|edge| nearest(edge).distance(point)).fold(f32::MAX, f32::min)
    };
    corners(primitive).map(to_triangle).fold(f32::MAX, f32::min)
}

/// Whether the triangles wind around a point, as they do inside any of several overlapping tubes.
pub fn holds(primitive: &Primitive, point: Vec3) -> bool {
    let solid_angle = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        2.0 * libm::atan2f(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    corners(primitive).map(solid_angle).sum::<f32>() > std::f32::consts::TAU
}
