use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Color, Key, Material, Organ, Primitive, Tint};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;

node! {
    /// A bundle of needles or spines from one point, each a single triangle.
    needles(Organs, "asterisk") -> WireType::Organ {
        /// Needles in the bundle: two for a Scots pine, one for a spruce.
        count: u32 = Param::integer(2).range(1.0, 1000.0).slider(1.0, 24.0).featured(),
        /// Their length.
        length: f32 = Param::number(0.07).unit(Unit::Metres).range(0.001, 100.0).slider(0.01, 0.4).featured(),
        /// Their width at the broad end. For baking, about twice the true width keeps them from vanishing.
        width: f32 = Param::number(0.004).unit(Unit::Metres).range(0.0001, 10.0).slider(0.001, 0.02),
        /// How far they splay from the bundle's axis.
        splay: f32 = Param::number(10.0).unit(Unit::Degrees).range(0.0, 90.0),
        /// Their colour at the tip. They are darker at the base.
        color: Color = Param::color(Color([78, 112, 72])).featured(),
    }
}

const VARIANTS: u64 = 4;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let material = Arc::new(Material { name: "needles".into(), translucency: 0.2, ..Material::leaf(params.color) });
    let bundle = |variant: u64| {
        let (mut piece, key) = (Primitive::new(material.clone()), Key(call.salt()).with(variant));
        for needle in 0..params.count {
            let jitter = key.with(needle.into()).signed3();
            let around = TAU * (needle as f32 + 0.3 * jitter.x) / params.count as f32;
            let along = growth::tilted(params.splay.to_radians() * (0.8 + 0.2 * jitter.y), around);
            let across = along.cross(Vec3::Z).normalize_or(Vec3::X);
            let (normal, base) = (across.cross(along), Tint::NONE.times(Vec3::splat(0.6)));
            let corners = [
                piece.push(across * (-params.width / 2.0), normal, Vec2::Y, base),
                piece.push(across * (params.width / 2.0), normal, Vec2::ONE, base),
                piece.push(along * (params.length * (0.88 + 0.12 * jitter.z)), normal, Vec2::X / 2.0, Tint::NONE),
            ];
            piece.triangles.push(corners);
        }
        vec![piece]
    };
    Ok(Arc::new((0..VARIANTS).map(bundle).collect()))
}
