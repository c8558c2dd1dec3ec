//! What a primitive's material asks of its vertices: flat shading and tangents.

use glam::{Vec2, Vec3};
use spinney_core::{Bounds, Primitive, Tint};

pub fn finished(mut primitive: Primitive) -> Primitive {
    if primitive.material.faceted {
        primitive = faceted(&primitive);
    }
    if primitive.material.normal_map.is_some() {
        add_tangents(&mut primitive);
    }
    if primitive.tints.iter().all(|&tint| tint == Tint::NONE) {
        primitive.tints = Vec::new();
    }

    primitive
}

/// Gives each triangle vertices of its own.
fn faceted(smooth: &Primitive) -> Primitive {
    let mut flat = Primitive::new(smooth.material.clone());
    flat.copy_vertices(smooth, smooth.triangles.as_flattened());
    flat.triangles =
        (0..smooth.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    for ([a, b, c], normals) in flat.positions.as_chunks().0.iter().zip(flat.normals.chunks_mut(3)) {
        normals.fill((b - a).cross(c - a).normalize_or(normals[0]));
    }
    Primitive { bounds: Bounds::around(flat.positions.iter().copied()), ..flat }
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
    let mut twins = Primitive::new(primitive.material.clone());
    twins.copy_vertices(primitive, &split);
    primitive.append(&twins, 0..split.len(), 0..0);
    primitive.tangents = sums.into_iter().zip(&primitive.normals).map(tangent).collect();
}
