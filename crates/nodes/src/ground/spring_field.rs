use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::limits::Limit;
use spinney_core::{Blade, Canopy, Color, Field, Flower, Key, Land, Meadow, Plant, Scene, Springs, Tile, Tint};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::land;
use crate::land::plots::{Kind, Layout, REACH};

choice!(
    enum Amount {
        Total = "total",
        PerArea = "per_area",
    }
);

node! {
    /// Covers the ground with blades of grass that bend on springs. The fields are read once for each tile, and choose among a few kinds of tile.
    spring_field(Ground, "grains") -> WireType::Scene {
        /// A terrain, with any plants that have been placed on it. Unwired, or given one plant, it is a level patch.
        ground: Deferred<Arc<Scene>> = Param::pin(WireType::Scene),
        /// Small plants to mix in.
        flowers: Vec<Arc<Plant>> = Param::pins(WireType::Plant),
        /// The length of the level patch's side.
        size: f32 = Param::number(12.0).unit(Unit::Metres).range(0.1, 10_000.0).slider(1.0, 100.0).group("Amount"),
        /// On a terrain wider than this, it covers so much of the middle, and thins out at its edge.
        extent: f32 = Param::number(500.0).unit(Unit::Metres).range(0.1, 10_000.0).slider(10.0, 500.0),
        /// Whether there are so many in all, or so many on each square metre.
        amount: Amount = Param::choice(Amount::Total),
        /// About how many there are in all.
        blades: u32 = Param::integer(30_000).range(1.0, 1e7).slider(1000.0, 1e6).featured().when("amount", &[Amount::Total]),
        /// How many stand on a square metre where `density` is 1.
        per_area: f32 = Param::number(150.0).range(0.01, 10_000.0).slider(10.0, 500.0).featured().when("amount", &[Amount::PerArea]),
        /// Shares them out. Where it is zero, the ground is bare.
        density: Field = Param::per_stem(1.0, 0.0).range(0.0, 100.0).slider(0.0, 2.0),
        /// The length of a blade.
        height: Field = Param::per_stem(0.5, 0.1).unit(Unit::Metres).range(0.005, 10.0).slider(0.05, 1.5).featured().group("Blades"),
        /// Its width at the root.
        width: Field = Param::per_stem(0.016, 0.0).unit(Unit::Metres).range(0.0005, 1.0).slider(0.003, 0.05),
        /// How far its tip leans in still air.
        lean: Field = Param::per_stem(55.0, 0.0).unit(Unit::Degrees).range(0.0, 150.0).slider(0.0, 110.0),
        /// How far its colour is from `color` to `dry_color`.
        dryness: Field = Param::per_stem(0.2, 0.1).range(0.0, 1.0),
        /// The colour of a fresh blade.
        color: Color = Param::color(Color([104, 148, 54])),
        /// The colour of a dry one.
        dry_color: Color = Param::color(Color([196, 186, 104])),
        /// The share of blades that stand in clumps.
        clumping: f32 = Param::number(0.7).range(0.0, 1.0).group("Clumps and flowers"),
        /// About how far apart the clumps are.
        clump_size: f32 = Param::number(0.4).unit(Unit::Metres).range(0.02, 2.0).slider(0.1, 1.0),
        /// Flowers for each blade.
        flower_share: f32 = Param::number(0.01).range(0.0, 0.5).slider(0.0, 0.05),
        /// How often a blade swings in a second. A stiffer one also bends less.
        stiffness: f32 = Param::number(1.4).range(0.05, 30.0).slider(0.5, 4.0).group("Springs"),
        /// Below 1 a blade swings past its rest, and above 1 it creeps back.
        damping: f32 = Param::number(0.3).range(0.01, 10.0).slider(0.05, 2.0),
        /// No part of a blade tilts further than this.
        most_bend: f32 = Param::number(115.0).unit(Unit::Degrees).range(0.0, 170.0),
        /// Up to this distance a blade has 17 triangles and 18 springs.
        near: f32 = Param::number(4.0).unit(Unit::Metres).range(0.0, 1000.0).slider(0.0, 30.0).group("Levels"),
        /// Up to this it has 9 triangles and 10 springs.
        middle: f32 = Param::number(9.0).unit(Unit::Metres).range(0.0, 1000.0).slider(0.0, 50.0),
        /// Up to this it has 5 triangles and 6 springs.
        far: f32 = Param::number(18.0).unit(Unit::Metres).range(0.0, 1000.0).slider(0.0, 80.0),
        /// Up to this it has 3 triangles and no springs. Around here blades give way to tufts.
        furthest: f32 = Param::number(45.0).unit(Unit::Metres).range(0.0, 10_000.0).slider(0.0, 200.0),
    }
}

const BLADES: Limit = Limit { most: 10_000_000, unit: "blades in one field" };
const FLOWERS: Limit = Limit { most: 32, unit: "kinds of flower in one field" };

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    let (p, key) = (&params, call.key());
    let (scene, land) = land::beneath(p.ground.variant(call, Override::default())?, p.size);
    if land.meadow.is_some() {
        return Err(Failure::new("its ground already has a spring field; mix the two with fields, or as `flowers`"));
    }
    let fields = [&p.density, &p.height, &p.width, &p.lean, &p.dryness];
    let layout = Layout {
        terrain: &land.terrain,
        extent: p.extent,
        blades: (p.amount == Amount::Total).then_some(p.blades),
        per_area: p.per_area,
        fields,
        canopy: &Canopy::of(&land),
        key,
    };
    let flowers: Vec<Arc<Plant>> = p.flowers.iter().filter(|plant| plant.triangles() > 0.0).cloned().collect();
    FLOWERS.check(flowers.len() as f64, "the wires into `flowers`")?;
    let tile = |(kind, index): (Kind, u64)| {
        let (key, side) = (key.with(index), kind.side);
        let clumps =
            clumps(key.with(4), side, (side * side / (p.clump_size * p.clump_size)).round().clamp(1.0, 300.0) as u64);
        let blades =
            (0..key.round(kind.blades)).map(|blade| sown(p, &kind, &clumps, key.with(3).with(blade))).collect();
        let count = if flowers.is_empty() { 0 } else { key.with(1).round(p.flower_share * kind.blades) };
        let flowers = (0..count).map(|flower| planted(key.with(2).with(flower), side, flowers.len())).collect();
        Tile { side, blades, flowers, plots: kind.plots.into() }
    };
    let kinds = layout.kinds(call.cancel())?;
    let blades: f64 = kinds.iter().map(|kind| f64::from(kind.blades) * kind.plots.len() as f64).sum();
    BLADES.check(if p.amount == Amount::Total { p.blades.into() } else { blades }, "`per_area` or `extent`")?;
    let tiles = kinds.into_iter().zip(0..).map(tile).filter(|tile| !tile.blades.is_empty()).collect();
    let springs = Springs { rate: TAU * p.stiffness, damping: p.damping, most_bend: p.most_bend.to_radians() };
    let mut reached = 0f32;
    let distances = [p.near, p.middle, p.far, p.furthest].map(|distance| {
        reached = distance.max(reached + 0.01);
        reached
    });
    let meadow = Some(Arc::new(Meadow { tiles, flowers, springs, distances }));
    Ok(Arc::new(Scene { land: Some(Arc::new(Land { meadow, ..land })), ..scene }))
}

/// Their hearts. Each is the best of a few tries at keeping away from the others, so they neither pile up nor form rows.
fn clumps(key: Key, side: f32, count: u64) -> Vec<Vec2> {
    let mut hearts = Vec::<Vec2>::new();
    for key in (0..count).map(|clump| key.with(clump)) {
        // The next tile's hearts are unknown, so the tile stands in for it.
        let apart = |way: Vec2| (way - side * (way / side).round()).length_squared();
        let room = |place: &Vec2| hearts.iter().map(|heart| apart(heart - place)).fold(f32::MAX, f32::min);
        let tries = (0..3).map(|attempt| key.with(attempt).signed3().truncate() * side / 2.0);
        hearts.extend(tries.max_by(|a, b| room(a).total_cmp(&room(b))));
    }
    hearts
}

/// A blade leans out of its clump, and shares some of that clump's height and colour.
fn sown(p: &Params, kind: &Kind, clumps: &[Vec2], key: Key) -> Blade {
    let [height, width, lean, dryness] = kind.traits;
    let (own, more, luck) = (key.with(0).signed3(), key.with(1).signed3(), key.with(2).signed3());
    let heart = clumps[(key.with(3).unit() * clumps.len() as f32) as usize];
    let (shared, in_clump) = (Key(heart.x.to_bits().into()).with(0).signed3(), key.unit() < p.clumping);
    let outward = Vec2::from(libm::sincosf(PI * more.x)) * more.z.abs().sqrt();
    let spread = (0.24 + 0.08 * shared.z) * p.clump_size.min(kind.side);
    let root = if in_clump { heart + outward * spread } else { own.truncate() * kind.side / 2.0 };
    let dry = dryness + 0.18 * shared.y + 0.15 * luck.y + if luck.x > 0.9 { 0.6 } else { 0.0 };
    let color = p.color.linear().lerp(p.dry_color.linear(), dry.clamp(0.0, 1.0)) * (0.88 + 0.12 * luck.z);
    Blade {
        root: root.clamp(Vec2::splat(-REACH * kind.side), Vec2::splat(REACH * kind.side)),
        facing: (outward.normalize_or_zero() + 0.5 * luck.truncate()).normalize_or(Vec2::X),
        length: height * (1.0 + 0.35 * own.z) * if in_clump { 1.05 + 0.35 * shared.x } else { 1.0 - 0.5 * p.clumping },
        width: width * (1.0 + 0.3 * luck.z),
        lean: lean.to_radians() * (0.45 + 0.9 * outward.length() + 0.3 * own.z.abs()),
        color: Tint::NONE.times(color.min(Vec3::ONE)),
    }
}

fn planted(key: Key, side: f32, kinds: usize) -> Flower {
    let draws = key.signed3();
    let (plant, turn) = ((key.with(0).unit() * kinds as f32) as u32, TAU * key.with(1).unit());
    Flower { plant, root: draws.truncate() * side / 2.0, turn, scale: 1.0 + 0.25 * draws.z }
}
