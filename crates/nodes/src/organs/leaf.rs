use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Build, Color, Curve, Key, Material, Organ, Primitive, Tint};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::blade::{Blade, Hand, RIB};
use crate::paint::{Paint, Painting};
use crate::sheet::Bend;
use crate::tiling::Tiling;

choice!(
    enum Form {
        Geometry = "geometry",
        Card = "card",
    }
);

node! {
    /// One leaf or petal, in a few variants. Wire it into a foliage node to place it.
    leaf(Organs, "leaf") -> WireType::Organ {
        /// A surface to wear in place of its own colour and veins. On a card, its image's alpha gives the outline.
        material: Option<Arc<Material>> = Param::pin(WireType::Material).hidden(),
        /// Triangles in the shape of the outline, or a rectangle with the leaf painted on it. Only a card shows a heart.
        form: Form = Param::choice(Form::Geometry).group("Outline"),
        /// The blade's length.
        length: f32 = Param::number(0.18).unit(Unit::Metres).range(0.001, 100.0).slider(0.01, 1.0).featured(),
        /// Its width as a share of its length.
        width: f32 = Param::number(0.58).range(0.005, 4.0).slider(0.02, 1.5),
        /// Its share of that width, from base to tip.
        outline: Curve = Param::curve(&[[0.0, 0.0], [0.1, 0.55], [0.36, 1.0], [0.7, 0.72], [1.0, 0.0]]),
        /// The stalk's length as a share of the blade's.
        stalk: f32 = Param::number(0.0).range(0.0, 4.0).slider(0.0, 1.0),
        /// How far the base reaches back beside the stalk.
        heart: f32 = Param::number(0.0).range(0.0, 1.0),
        /// Blades that fan out from the stalk, as on a maple. A leaf with several is always a card.
        fingers: u32 = Param::integer(1).range(1.0, 15.0).slider(1.0, 9.0).group("Edge"),
        /// The angle between the outermost two.
        fan: f32 = Param::number(190.0).unit(Unit::Degrees).range(10.0, 330.0),
        /// Lobes along each side.
        lobes: u32 = Param::integer(0).range(0.0, 32.0).slider(0.0, 16.0),
        /// How deeply they are cut.
        lobe_depth: f32 = Param::number(0.6).range(0.0, 1.0),
        /// Teeth along each side.
        teeth: u32 = Param::integer(0).range(0.0, 128.0).slider(0.0, 40.0),
        /// How deeply they are cut.
        tooth_depth: f32 = Param::number(0.12).range(0.0, 1.0).slider(0.0, 0.4),
        /// How much the veins show. At 0, geometry needs no texture.
        veins: f32 = Param::number(0.0).range(0.0, 1.0).group("Veins"),
        /// Pairs of side veins, where there are no lobes to follow.
        vein_pairs: u32 = Param::integer(7).range(0.0, 64.0).slider(0.0, 16.0),
        /// The angle of veins, lobes and teeth to the midrib.
        vein_angle: f32 = Param::number(52.0).unit(Unit::Degrees).range(15.0, 90.0),
        /// Its colour in full light.
        color: Color = Param::color(Color([110, 134, 48])).featured().unless_wired("material").group("Colour"),
        /// How much its variants differ in colour.
        variation: f32 = Param::number(0.3).range(0.0, 1.0),
        /// How many variants there are.
        variants: u32 = Param::integer(4).range(1.0, 16.0).slider(1.0, 8.0),
        /// How far each half rises from flat. Any fold doubles its triangles.
        fold: f32 = Param::number(0.0).unit(Unit::Degrees).range(-80.0, 80.0).group("Surface"),
        /// How far it curls down by the tip.
        curl: f32 = Param::number(35.0).unit(Unit::Degrees).range(-720.0, 720.0).slider(-90.0, 180.0),
        /// Steps along it. Geometry takes as many as its lobes and teeth need.
        segments: u32 = Param::integer(3).range(1.0, 256.0).slider(1.0, 12.0),
        /// The share of light that passes through it.
        translucency: f32 = Param::number(0.35).range(0.0, 1.0),
        /// The height of its texture in pixels.
        resolution: u32 = Param::integer(256).range(16.0, 1024.0).slider(64.0, 512.0),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let p = &Params { form: if params.fingers > 1 { Form::Card } else { params.form }, ..params };
    let blade = Blade {
        outline: &p.outline,
        half_width: p.width / 2.0,
        stalk: p.stalk,
        heart: if p.form == Form::Card { p.heart } else { 0.0 },
        lobes: (p.lobes, p.lobe_depth),
        teeth: (p.teeth, p.tooth_depth),
        veins: (p.vein_pairs, p.veins),
        slant: 1.0 / libm::tanf(p.vein_angle.to_radians()),
    };
    // The rectangle that one variant's picture covers, in blade lengths, with a clear margin for its own.
    let margin = if p.material.is_some() { 0.0 } else { 0.02 };
    let hand = Hand::new(&blade, p.fingers, p.fan.to_radians());
    let reach = hand.reach();
    let (corner, size) = (-reach - margin, Vec2::new(2.0 * reach.x, 1.0 + reach.y) + 2.0 * margin);
    let colors: Vec<Color> =
        (0..if p.material.is_some() { 1 } else { p.variants }).map(|variant| shaded(p, variant)).collect();
    let lightest = colors.iter().map(|color| color.linear()).fold(Vec3::splat(1e-4), Vec3::max);
    let painted = p.material.is_none() && (p.form == Form::Card || p.veins > 0.0);

    let mut material = Material { translucency: p.translucency, ..Material::leaf(lightest.into()) };
    if let Some(given) = &p.material {
        material = Material { build: Build::Sheet, ..Material::clone(given) };
    } else if painted {
        let (texel, mottle) = (size.max_element() / p.resolution as f32, Tiling(Key(call.salt())));
        let cell = (size / texel).to_array().map(|texels| (texels as u32).max(8));
        let blotches = (3.0 * size * Vec2::new(p.variants as f32, 1.0)).to_array().map(|count| count.ceil() as u32);
        let texel_at = |uv: Vec2, blotch: f32| {
            let across = uv.x * p.variants as f32;
            let (variant, place) =
                ((across as usize).min(colors.len() - 1), corner + size * Vec2::new(across.fract(), 1.0 - uv.y));
            let paint = hand.paint(place, colors[variant].levels(), blotch, texel);
            Paint {
                height: paint.height / (size.x * p.variants as f32),
                opacity: if p.form == Form::Card { paint.opacity } else { 1.0 },
                ..paint
            }
        };
        let painting = Painting::in_lanes([cell[0] * p.variants, cell[1]], call.cancel(), |uv| {
            let [u, v, blotch] = [uv[0], uv[1], mottle.rough(uv, blotches, 3)].map(|lanes| lanes.to_array());
            move |lane| texel_at(Vec2::new(u[lane], v[lane]), blotch[lane])
        })?;
        material = Material {
            color: Color::WHITE,
            color_map: painting.color_map(),
            normal_map: painting.normal_map().filter(|_| p.veins > 0.0),
            ..material
        };
    }

    let (material, bend) = (
        Arc::new(material),
        Bend { fold: p.fold.to_radians(), curl: p.curl.to_radians() / (p.length * (1.0 + p.stalk)) },
    );
    let rows: Vec<Vec2> =
        rows(p, &blade, corner, size).into_iter().map(|row| (row + Vec2::Y * p.stalk) * p.length).collect();
    let variant = |(index, color): (usize, &Color)| {
        let tint =
            if painted || p.material.is_some() { Tint::NONE } else { Tint::NONE.times(color.linear() / lightest) };
        let uv = |place: Vec2| {
            let within = (place / p.length - Vec2::Y * p.stalk - corner) / size;
            Vec2::new((index as f32 + within.x) / colors.len() as f32, 1.0 - within.y)
        };
        let mut piece = Primitive::new(material.clone());
        bend.add_sheet(&mut piece, &rows, tint, uv);
        vec![piece]
    };
    Ok(Arc::new(colors.iter().enumerate().map(variant).collect()))
}

/// The variants run from darker and bluer to lighter and yellower.
fn shaded(p: &Params, variant: u32) -> Color {
    let lean = p.variation * ((2 * variant + 1) as f32 / p.variants as f32 - 1.0);
    Color((p.color.levels() * (1.0 + lean * Vec3::new(0.55, 0.33, 0.05)) + 0.5).to_array().map(|level| level as u8))
}

/// Half widths along the leaf, in blade lengths from the blade's base.
fn rows(p: &Params, blade: &Blade<'_>, corner: Vec2, size: Vec2) -> Vec<Vec2> {
    if p.form == Form::Card {
        return (0..=p.segments)
            .map(|row| Vec2::new(-corner.x, corner.y + size.y * row as f32 / p.segments as f32))
            .collect();
    }
    let steps = p.segments.max(6 * p.lobes).max(2);
    // A tooth is a row at its point and another in the notch just past it.
    let teeth = (1..p.teeth).flat_map(|tooth| [-0.02, 0.1].map(|past| (tooth as f32 + past) / p.teeth as f32));
    let mut alongs: Vec<f32> = (1..steps).map(|row| row as f32 / steps as f32).chain(teeth).collect();
    alongs.sort_by(f32::total_cmp);
    alongs.dedup();
    let inner = alongs.into_iter().map(|along| Vec2::new(blade.edge(along, along).max(1e-4), along));
    let base = if p.stalk > 0.0 {
        vec![Vec2::new(0.0, -p.stalk), Vec2::new(RIB.min(blade.half_width), 0.0)]
    } else {
        vec![Vec2::ZERO]
    };
    base.into_iter().chain(inner).chain([Vec2::Y]).collect()
}
