use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use spinney_core::{Color, Curve, Key, Material, Organ, Primitive, Tint, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::sheet::Bend;

node! {
    /// A divided leaf: leaflets in pairs along a midrib. Use one frond as the leaflet of another to divide it twice.
    frond(Organs, "feather") -> WireType::Organ {
        /// What stands along it.
        leaflet: Arc<Organ> = Param::pin(WireType::Organ),
        /// Its length.
        length: f32 = Param::number(0.6).unit(Unit::Metres).range(0.001, 100.0).slider(0.05, 5.0).featured().group("Leaflets"),
        /// Pairs of leaflets.
        pairs: u32 = Param::integer(8).range(1.0, 1000.0).slider(1.0, 60.0).featured(),
        /// The share of its length that is bare stalk.
        stalk: f32 = Param::number(0.15).range(0.0, 0.95),
        /// The leaflets' size, from the first pair to the tip.
        outline: Curve = Param::curve(&[[0.0, 0.7], [0.4, 1.0], [1.0, 0.4]]),
        /// Their angle to the midrib.
        angle: f32 = Param::number(68.0).unit(Unit::Degrees).range(0.0, 120.0),
        /// How far they rise to either side.
        fold: f32 = Param::number(8.0).unit(Unit::Degrees).range(-80.0, 80.0).group("Midrib"),
        /// How far it curls down by the tip.
        curl: f32 = Param::number(25.0).unit(Unit::Degrees).range(-720.0, 720.0).slider(-90.0, 180.0),
        /// The midrib's width at its base.
        midrib_width: f32 = Param::number(0.006).unit(Unit::Metres).range(0.0001, 10.0).slider(0.001, 0.08),
        /// The midrib's colour.
        midrib_color: Color = Param::color(Color([112, 128, 56])),
    }
}

const VARIANTS: u64 = 4;
const MIDRIB_SEGMENTS: u32 = 8;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let p = &params;
    limits::TRIANGLES.check(p.leaflet.triangles() * f64::from(2 * p.pairs + 1) * VARIANTS as f64, "`pairs`")?;
    let bend = Bend { fold: 0.0, curl: p.curl.to_radians() / p.length };
    let mut midrib = Primitive::new(Arc::new(Material { name: "midrib".into(), ..Material::leaf(p.midrib_color) }));
    let shares = (0..=MIDRIB_SEGMENTS).map(|row| row as f32 / MIDRIB_SEGMENTS as f32);
    let rows: Vec<Vec2> =
        shares.map(|share| Vec2::new(p.midrib_width * (0.5 - 0.35 * share), p.length * share)).collect();
    bend.add_sheet(&mut midrib, &rows, Tint::NONE, |place| place / p.length);

    let frond = |variant: u64| {
        let mut pieces = vec![midrib.clone()];
        let pairs = (0..p.pairs).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]);
        for ((pair, side), index) in pairs.chain([(p.pairs, 0.0)]).zip(0..) {
            call.cancel().check()?;
            let (key, share) = (Key(call.salt()).with(variant).with(index), pair as f32 / p.pairs as f32);
            let jitter = key.signed3();
            let rotation = Quat::from_rotation_y(-side * (p.fold + 6.0 * jitter.x).to_radians())
                * Quat::from_rotation_z(-side * (p.angle + 4.0 * jitter.y).to_radians());
            let size = (p.outline.at(share) * (1.0 + 0.06 * jitter.z)).clamp(0.001, 100.0);
            let seat = bend.midrib(p.length * (p.stalk + (1.0 - p.stalk) * share));
            let leaflet = &p.leaflet.variants[(key.with(0).0 % p.leaflet.variants.len() as u64) as usize];
            Primitive::gather(
                &mut pieces,
                leaflet,
                seat * Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, Vec3::ZERO),
            );
        }
        Ok(pieces)
    };
    (0..VARIANTS).map(frond).collect::<Result<_, Failure>>().map(Arc::new)
}
