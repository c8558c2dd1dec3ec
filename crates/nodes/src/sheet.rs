//! A strip of triangles along a midrib, folded and curled: the mesh of a leaf, a petal or a rachis.

use glam::{Affine3A, Quat, Vec2, Vec3};
use spinney_core::{Primitive, Tint};

/// How a sheet departs from flat.
#[derive(Clone, Copy)]
pub struct Bend {
    /// Radians that each half rises.
    pub fold: f32,
    /// Radians that the midrib turns down in each metre.
    pub curl: f32,
}

impl Bend {
    /// The midrib's frame at `along` metres from the base.
    pub fn midrib(self, along: f32) -> Affine3A {
        let turn = self.curl * along;
        let (sine, cosine) = libm::sincosf(turn);
        let place = if turn.abs() < 1e-3 { Vec3::Y * along } else { Vec3::new(0.0, sine, cosine - 1.0) / self.curl };
        Affine3A::from_rotation_translation(Quat::from_rotation_x(-turn), place)
    }

    /// Adds a sheet to `piece`. Each row is a half width and a distance along the midrib; a row with
    /// no width is a point. `uv` takes such a place on the flat sheet.
    pub fn add_sheet(self, piece: &mut Primitive, rows: &[Vec2], tint: Tint, uv: impl Fn(Vec2) -> Vec2) {
        let (rise, spread) = libm::sincosf(self.fold);
        let columns: &[f32] = if self.fold == 0.0 { &[-1.0, 1.0] } else { &[-1.0, 0.0, 1.0] };
        let mut last: Vec<u32> = Vec::new();
        for row in rows {
            let frame = self.midrib(row.y);
            let mut vertex = |side: f32| {
                let (place, normal) =
                    (Vec3::new(side * spread, 0.0, side.abs() * rise) * row.x, Vec3::new(-side * rise, 0.0, spread));
                piece.push(
                    frame.transform_point3(place),
                    frame.transform_vector3(normal),
                    uv(row.with_x(side * row.x)),
                    tint,
                )
            };
            let next: Vec<u32> = if row.x > 0.0 {
                columns.iter().map(|&side| vertex(side)).collect()
            } else {
                vec![vertex(0.0); columns.len()]
            };
            for (below, above) in last.windows(2).zip(next.windows(2)) {
                let halves = [[below[0], below[1], above[1]], [below[0], above[1], above[0]]];
                piece.triangles.extend(halves.into_iter().filter(|[a, b, c]| a != b && b != c));
            }
            last = next;
        }
    }
}
