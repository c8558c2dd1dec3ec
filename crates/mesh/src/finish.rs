//! What a primitive's material asks of its vertices: flat shading, tangents and back faces.

use glam::{Vec2, Vec3};
use spinney_core::{Bounds, Build, Primitive, Tint};

pub fn finished(mut primitive: Primitive) -> Primitive {
    if primitive.material.faceted {
        facet(&mut primitive);
    }
    if primitive.material.normal_map.is_some() {
        add_tangents(&mut primitive);
    }
    if primitive.tints.iter().all(|&tint| tint == Tint::NONE) {
        primitive.tints = Vec::new();
    }
    if primitive.material.build == Build::PairedFaces {
        add_back_faces(&mut primitive);
    }
    primitive
}

/// The back has vertices of its own, a hair away. Sharing them would close the sheet, and Godot's
/// importer, which spares only open edges, would then simplify the whole crown away.
fn add_back_faces(primitive: &mut Primitive) {
    let (count, fronts) = (primitive.positions.len() as u32, primitive.triangles.len());
    primitive.repeat_vertices(&Vec::from_iter(0..count));
    let Primitive { positions, triangles, bounds, .. } = primitive;
    let hair = Vec3::NEG_Y * (1e-6 * bounds.min.y.abs().max(bounds.max.y.abs())).max(1e-5);
    positions[count as usize..].iter_mut().for_each(|position| *position += hair);
    *bounds = bounds.union(Bounds { min: bounds.min + hair, max: bounds.max });
    triangles.extend_from_within(..);
    triangles[fronts..]
        .iter_mut()
        .for_each(|triangle| *triangle = [triangle[0], triangle[2], triangle[1]].map(|corner| corner + count));
}

/// Gives each triangle vertices of its own.
fn facet(primitive: &mut Primitive) {
    let (shared, corners) = (primitive.positions.len(), std::mem::take(&mut primitive.triangles));
    primitive.repeat_vertices(corners.as_flattened());
    primitive.drop_vertices(shared);
    primitive.triangles = (0..corners.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    for ([a, b, c], normals) in primitive.positions.as_chunks().0.iter().zip(primitive.normals.chunks_mut(3)) {
        normals.fill((b - a).cross(c - a).normalize_or(normals[0]));
    }
    primitive.bounds = Bounds::around(primitive.positions.iter().copied());
}

/// The ways on a triangle to the right and to the top of its texture, at no particular length.
#[inline]
pub fn texture_axes([a, b, c]: [Vec3; 3], [p, q, r]: [Vec2; 3]) -> [Vec3; 2] {
    let (first, second) = (q - p, r - p);
    let sign = first.perp_dot(second).signum();
    [((b - a) * second.y - (c - a) * first.y) * sign, ((b - a) * second.x - (c - a) * first.x) * sign]
}

/// Sums each triangle's direction of rising U at its corners. A vertex where the UVs turn back is split in two.
fn add_tangents(primitive: &mut Primitive) {
    let Primitive { positions, normals, uvs, triangles, .. } = primitive;
    let mut split = Vec::new();
    // The sum so far, the handedness (zero until it is known), and the twin of the other handedness.
    let mut sums = vec![(Vec3::ZERO, 0.0, u32::MAX); positions.len()];
    for triangle in triangles {
        let corners = triangle.map(|corner| corner as usize);
        let [tangent, upward] =
            texture_axes(corners.map(|corner| positions[corner]), corners.map(|corner| uvs[corner]));
        let facing = tangent.cross(upward).dot(normals[corners[0]] + normals[corners[1]] + normals[corners[2]]);
        if facing == 0.0 {
            continue;
        }
        let handedness = facing.signum();
        for corner in triangle {
            let vertex = *corner as usize;
            if sums[vertex].1 == -handedness {
                if sums[vertex].2 == u32::MAX {
                    sums[vertex].2 = sums.len() as u32;
                    sums.push((Vec3::ZERO, 0.0, u32::MAX));
                    split.push(*corner);
                }
                *corner = sums[vertex].2;
            }
            let sum = &mut sums[*corner as usize];
            (sum.0, sum.1) = (sum.0 + tangent, handedness);
        }
    }
    let tangent = |((sum, handedness, _), &normal): ((Vec3, f32, u32), &Vec3)| {
        let across =
            (sum - normal * sum.dot(normal)).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        across.extend(if handedness < 0.0 { -1.0 } else { 1.0 }).to_array()
    };
    primitive.repeat_vertices(&split);
    primitive.tangents = sums.into_iter().zip(&primitive.normals).map(tangent).collect();
}
