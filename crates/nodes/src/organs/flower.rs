use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use spinney_core::{Cancel, Color, Error, Key, Material, Organ, Primitive, Tint, limits, ramp};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth::tilted;
use crate::paint::{Paint, Painting};

node! {
    /// A flower: rings of petals around a disc of florets in a golden spiral. It faces the way that it points.
    flower(Organs, "flower") -> WireType::Organ {
        /// One petal, such as a leaf node's.
        petal: Arc<Organ> = Param::pin(WireType::Organ),
        /// Petals in each ring.
        petals: u32 = Param::integer(8).range(0.0, 500.0).slider(3.0, 40.0).featured().group("Petals"),
        /// Rings of petals.
        rings: u32 = Param::integer(1).range(1.0, 32.0).slider(1.0, 6.0),
        /// How far the outermost ring rises from flat.
        cup: f32 = Param::number(12.0).unit(Unit::Degrees).range(-90.0, 90.0),
        /// How much further each inner ring rises.
        cup_change: f32 = Param::number(12.0).unit(Unit::Degrees).range(-45.0, 45.0),
        /// The disc's radius.
        radius: f32 = Param::number(0.04).unit(Unit::Metres).range(0.0005, 100.0).slider(0.002, 0.2).featured().group("Middle"),
        /// Florets on the disc. With none it needs no texture.
        florets: u32 = Param::integer(200).range(0.0, 4000.0).slider(0.0, 1200.0),
        /// The disc's colour in the middle.
        color: Color = Param::color(Color([196, 140, 30])).group("Colour"),
        /// Its colour at the rim, where the florets have opened.
        rim_color: Color = Param::color(Color([232, 184, 44])),
        /// The colour of the cup behind it.
        back_color: Color = Param::color(Color([92, 122, 48])),
        /// Faces around the disc.
        sides: u32 = Param::integer(12).range(3.0, 128.0).slider(3.0, 32.0),
    }
}

/// From the stalk outwards, and from the rim inwards: each ring's radius and height, in radii of the disc.
const CUP: [[f32; 2]; 4] = [[0.0, -0.1], [0.3, 0.05], [0.85, 0.28], [1.0, 0.5]];
const DISC: [[f32; 2]; 4] = [[1.0, 0.5], [0.82, 0.66], [0.4, 0.72], [0.0, 0.68]];
const VARIANTS: u64 = 3;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let p = &params;
    limits::TRIANGLES
        .check(p.petal.triangles() * f64::from(p.petals * p.rings) * VARIANTS as f64, "`petals` or `rings`")?;
    let head =
        [turned(p, &CUP, Material::plain("flower cup", p.back_color)), turned(p, &DISC, disc(p, call.cancel())?)];
    let flower = |variant: u64| {
        let mut pieces = head.to_vec();
        for index in 0..p.petals * p.rings {
            call.cancel().check()?;
            let (key, ring) = (Key(call.salt()).with(variant).with(index.into()), (index / p.petals) as f32);
            let jitter = key.signed3();
            let around = Quat::from_rotation_y(TAU * (index as f32 + 0.5 * ring + 0.2 * jitter.x) / p.petals as f32);
            let rise = (p.cup + p.cup_change * ring + 9.0 * jitter.y).to_radians();
            // Lying along -Z with its face up, and twisted so that neighbours overlap one way.
            let rotation = around
                * Quat::from_rotation_x(rise - FRAC_PI_2)
                * Quat::from_rotation_y(0.15 + 0.2 * key.with(1).signed());
            let (size, seat) = (
                Vec3::splat((1.0 + 0.1 * jitter.z) / (1.0 + 0.1 * ring)),
                around * Vec3::new(0.0, 0.5, -0.92) * p.radius,
            );
            let petal = &p.petal.variants[(key.with(0).0 % p.petal.variants.len() as u64) as usize];
            Primitive::gather(&mut pieces, petal, Affine3A::from_scale_rotation_translation(size, rotation, seat));
        }
        Ok(pieces)
    };
    (0..VARIANTS).map(flower).collect::<Result<_, Failure>>().map(Arc::new)
}

/// A profile turned about Y, mapped from above.
fn turned(p: &Params, profile: &[[f32; 2]], material: Material) -> Primitive {
    let mut piece = Primitive::new(Arc::new(material));
    for (ring, &[radius, height]) in profile.iter().enumerate() {
        let slope =
            Vec2::from(profile[(ring + 1).min(profile.len() - 1)]) - Vec2::from(profile[ring.saturating_sub(1)]);
        for side in 0..p.sides {
            let out = tilted(FRAC_PI_2, TAU * side as f32 / p.sides as f32);
            let uv = 0.5 + Vec2::new(out.x, out.z) * radius / 2.0;
            let here = piece.push(
                (out * radius + Vec3::Y * height) * p.radius,
                out * slope.y - Vec3::Y * slope.x,
                uv,
                Tint::NONE,
            );
            let next = here - side + (side + 1) % p.sides;
            if ring > 0 {
                piece.triangles.extend((profile[ring - 1][0] > 0.0).then(|| [here - p.sides, next - p.sides, next]));
                piece.triangles.extend((radius > 0.0).then(|| [here - p.sides, next, here]));
            }
        }
    }
    piece
}

fn disc(p: &Params, cancel: &Cancel) -> Result<Material, Error> {
    const GOLDEN_TURN: f32 = 0.381_966;
    if p.florets == 0 {
        return Ok(Material::plain("flower disc", p.color));
    }
    let count = p.florets as f32;
    let floret = |index: u32| {
        Vec2::from_angle(TAU * (index as f32 * GOLDEN_TURN).fract()) * ((index as f32 + 0.5) / count).sqrt()
    };
    let (florets, spacing): (Vec<Vec2>, f32) = ((0..p.florets).map(floret).collect(), 1.0 / count.sqrt());
    let painting = Painting::new([256; 2], cancel, |uv| {
        let (place, from_middle) = (uv * 2.0 - 1.0, (uv * 2.0 - 1.0).length());
        // A floret's index rises with the square of its distance from the middle.
        let index_at = |radius: f32| ((radius.max(0.0) * radius * count) as usize).min(florets.len());
        let near = &florets[index_at(from_middle - 1.5 * spacing)..index_at(from_middle + 1.5 * spacing)];
        let bump = ramp(1.25, 0.1, near.iter().map(|floret| floret.distance(place) / spacing).fold(2.0, f32::min));
        let color = p.color.levels().lerp(p.rim_color.levels(), ramp(0.5, 0.85, from_middle) * bump);
        Paint::opaque(color * (0.45 + 0.7 * bump), 0.3 * spacing * bump)
    })?;
    Ok(Material {
        color_map: painting.color_map(),
        normal_map: painting.normal_map(),
        ..Material::plain("flower disc", Color::WHITE)
    })
}
