use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Color, Material, Organ, Primitive, Tint};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, choice, node};

use crate::growth;

choice!(
    enum Form {
        Box = "box",
        Sphere = "sphere",
        Cone = "cone",
    }
);

node! {
    /// A box, a sphere or a cone: an obstacle to grow around, a shape to prune to, a berry, or a stylised crown.
    solid(Organs, "cube") -> WireType::Organ {
        /// Its surface. Unwired, it is plain stone.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// Its shape.
        form: Form = Param::choice(Form::Box).featured(),
        /// Its width, height and depth.
        size: Vec3 = Param::vector([1.0; 3]).unit(Unit::Metres).range(0.001, 1e4).slider(0.01, 20.0).featured().handle(Handle::Size),
        /// Where the middle of its underside lies.
        foot: Vec3 = Param::vector([0.0; 3]).unit(Unit::Metres).range(-1e4, 1e4).slider(-10.0, 10.0).handle(Handle::Place),
        /// Faces around a sphere or a cone. With four, a cone is a pyramid.
        sides: u32 = Param::integer(16).range(4.0, 128.0).slider(4.0, 32.0).when("form", &[Form::Sphere, Form::Cone]),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let material = params.material.unwrap_or_else(|| Arc::new(Material::plain("stone", Color([150, 142, 130]))));
    let (centre, half) = (params.foot + Vec3::Y * params.size.y / 2.0, params.size / 2.0);
    let mut solid = Primitive::new(material);
    match params.form {
        Form::Box => add_box(&mut solid, centre, half),
        Form::Sphere => add_sphere(&mut solid, centre, half, params.sides),
        Form::Cone => add_cone(&mut solid, params.foot, params.size, params.sides),
    }
    Ok(Arc::new(Organ::from_iter([vec![solid]])))
}

fn add_box(solid: &mut Primitive, centre: Vec3, half: Vec3) {
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let right = up.cross(normal);
        let [a, b, c, d] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| {
            let offset = (normal + right * x + up * y) * half;
            let uv = Vec2::new(offset.dot(right), -offset.dot(up)) / solid.material.tile_size;
            solid.push(centre + offset, normal, uv, Tint::NONE)
        });
        solid.triangles.extend([[a, b, c], [a, c, d]]);
    }
}

fn add_cone(solid: &mut Primitive, foot: Vec3, size: Vec3, sides: u32) {
    for side in 0..sides {
        let [from, to] = [side, side + 1]
            .map(|at| growth::tilted(PI / 2.0, TAU * (at % sides) as f32 / sides as f32).with_y(0.0) / 2.0);
        let slanted = |way: Vec3| (way * 4.0 + Vec3::Y) / size;
        let wall = [(from, slanted(from)), (to, slanted(to)), (Vec3::Y, slanted(from.midpoint(to)))];
        for corners in [wall, [to, from, Vec3::ZERO].map(|at| (at, Vec3::NEG_Y))] {
            let triangle = corners
                .map(|(at, normal)| solid.push(foot + at * size, normal, Vec2::new(at.x, at.z) + 0.5, Tint::NONE));
            solid.triangles.push(triangle);
        }
    }
}

fn add_sphere(solid: &mut Primitive, centre: Vec3, half: Vec3, sides: u32) {
    let rings = sides / 2;
    for (ring, side) in (0..=rings).flat_map(|ring| (0..=sides).map(move |side| (ring, side))) {
        let uv = Vec2::new(side as f32 / sides as f32, ring as f32 / rings as f32);
        // The seam's two sides and each pole's copies must coincide exactly.
        let out = match ring {
            0 => Vec3::Y,
            _ if ring == rings => Vec3::NEG_Y,
            _ => growth::tilted(PI * uv.y, TAU * (side % sides) as f32 / sides as f32),
        };
        let at = solid.push(centre + out * half, (out / half).normalize_or(out), uv, Tint::NONE);
        if ring > 0 && side > 0 {
            let above = at - sides - 1;
            solid.triangles.extend((ring < rings).then_some([at - 1, at, above]));
            solid.triangles.extend((ring > 1).then_some([at - 1, above, above - 1]));
        }
    }
}
