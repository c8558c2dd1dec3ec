//! A primitive as a surface of an ArrayMesh, in the layout that Godot has used since 4.2.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec2, Vec3, Vec3Swizzles};
use spinney_core::{Give, Primitive, Tint};

use super::text::{aabb, bytes, quoted};

/// Position, normal, tangent, colour, UV, UV2 and CUSTOM0; indices; CUSTOM0 as four floats; and the layout's version.
const FORMAT: u64 = 0b111_1111 | 1 << 12 | 7 << 13 | 1 << 35;
const TRIANGLES: u32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Attributes {
    tint: Tint,
    uv: Vec2,
    give: Give,
}

/// A unit vector on an unfolded octahedron, from 0 to 1 each way.
fn unfolded(unit: Vec3) -> Vec2 {
    let on = unit / unit.abs().element_sum();
    (if on.z >= 0.0 { on.xy() } else { (1.0 - on.yx().abs()) * on.xy().signum() }) * 0.5 + 0.5
}

/// The normal and then the tangent, whose second number also says which hand it has.
fn directions(normal: Vec3, tangent: Option<&[f32; 4]>) -> [u16; 4] {
    let (along, hand) =
        tangent.map_or((normal.any_orthonormal_vector(), 1.0), |tangent| (Vec3::from_slice(tangent), tangent[3]));
    let (normal, along) = (unfolded(normal), unfolded(along));
    let handed = 0.5 + 0.5 * along.y.max(1.0 / 32767.0) * hand;
    match [normal.x, normal.y, along.x, handed].map(|share| (share * 65535.0 + 0.5) as u16) {
        // That corner marks a compressed mesh. The one beside it is the same direction.
        [x, y, 0, u16::MAX] => [x, y, u16::MAX, u16::MAX],
        packed => packed,
    }
}

/// Its text, in pieces.
pub fn surface(primitive: &Primitive, material: &str) -> Vec<String> {
    let count = primitive.positions.len();
    let vertices = || {
        let mut data = Vec::<u16>::with_capacity(10 * count);
        data.extend_from_slice(cast_slice(&primitive.positions));
        (0..count).for_each(|at| data.extend(directions(primitive.normals[at], primitive.tangents.get(at))));
        bytes(cast_slice(&data))
    };
    let attributes = |at: usize| Attributes {
        tint: primitive.tint(at),
        uv: primitive.uvs[at],
        give: primitive.gives.get(at).copied().unwrap_or_default(),
    };
    let (vertices, attributes) =
        rayon::join(vertices, || bytes(cast_slice(&Vec::from_iter((0..count).map(attributes)))));
    // Godot's front faces are clockwise.
    let corners: Vec<u32> =
        primitive.triangles.iter().copied().chain(primitive.backs()).flat_map(|[a, b, c]| [a, c, b]).collect();
    let narrow: Option<Vec<u16>> = (count <= 1 << 16).then(|| corners.iter().map(|&corner| corner as u16).collect());
    let entries = [
        ("aabb", aabb(primitive.bounds)),
        ("attribute_data", attributes),
        ("format", FORMAT.to_string()),
        ("index_count", corners.len().to_string()),
        ("index_data", bytes(narrow.as_deref().map_or(cast_slice(&corners), cast_slice))),
        ("material", material.into()),
        ("name", quoted(&primitive.material.name)),
        ("primitive", TRIANGLES.to_string()),
        ("uv_scale", "Vector4(0, 0, 0, 0)".into()),
        ("vertex_count", count.to_string()),
        ("vertex_data", vertices),
    ];
    let lines = entries.into_iter().enumerate();
    let lines =
        lines.flat_map(|(index, (key, value))| [format!("{}\n\"{key}\": ", if index == 0 { "{" } else { "," }), value]);
    lines.chain(["\n}".into()]).collect()
}
