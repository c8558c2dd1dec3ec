use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Mat3, Quat};
use spinney_core::plant::{Attachment, Body, Reliance, Stem, Style};
use spinney_core::{Error, Field, Key, Material, Organ, Plant, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;
use crate::phyllotaxis::{COUNTED, Order, Phyllotaxis};
use crate::simulation::{Habit, Obstacles, Origin, Stand, World, harvest};
use crate::stems::Stems;
use crate::volume::Volume;

node! {
    /// Grows trees year by year: buds compete for light and room, and shaded branches are shed. Only the young wood counts as newest, so foliage goes there.
    grow_wave(Structure, "tree") -> WireType::Plant {
        /// The plant whose newest free tips it grows from. Unwired, it grows from seed.
        plant: Option<Arc<Plant>> = Param::pin(WireType::Plant),
        /// The bark. Unwired, it is the plant's, or plain brown.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// Closed meshes, such as solids, that cast shade and that nothing grows through.
        obstacles: Vec<Arc<Organ>> = Param::pins(WireType::Organ),
        /// Its age. An older tree is the younger one, grown on.
        years: u32 = Param::integer(25).range(1.0, 300.0).slider(1.0, 60.0).featured().group("Growth"),
        /// How far a leader grows in a year, in full light.
        growth: Field = Param::per_stem(0.6, 0.1).unit(Unit::Metres).range(0.001, 10.0).slider(0.05, 1.5).featured(),
        /// Growth falls to a fifth this far along the wood from the start, and soon stops.
        reach: f32 = Param::number(16.0).unit(Unit::Metres).range(0.01, 1000.0).slider(1.0, 40.0),
        /// How much limbs differ in reach, which breaks the crown into masses.
        billows: f32 = Param::number(0.6).range(0.0, 1.0),
        /// How far a stem holds back its branches: near 1 for a single spire, and near 0 for a spreading crown.
        apical_control: f32 = Param::number(0.4).range(0.0, 1.0).featured(),
        /// The length of stem between nodes.
        internode: f32 = Param::number(0.35).unit(Unit::Metres).range(0.005, 10.0).slider(0.05, 1.0).group("Buds"),
        /// The width that a twig and its leaves take up. Halving it gives several times as many twigs.
        room: f32 = Param::number(0.9).unit(Unit::Metres).range(0.02, 10.0).slider(0.1, 1.5),
        /// Sprouts in a year on each metre of young wood in the open, for each bud of a node.
        branching: Field = Param::per_stem(3.0, 0.0).unit(Unit::PerMetre).range(0.0, 1000.0).slider(0.0, 6.0),
        /// How buds stand around the stem: 137.5° apart, on two sides in turn, in crossed pairs, in rings, or in straight rows.
        order: Order = Param::choice(Order::Spiral),
        /// How many stand at each node.
        together: u32 = Param::integer(3).range(1.0, 8.0).when("order", &COUNTED),
        /// How far a new branch points away from its parent.
        angle: Field = Param::per_stem(55.0, 12.0).unit(Unit::Degrees).range(0.0, 150.0).slider(10.0, 100.0).group("Direction"),
        /// How far a tip strays in a metre. A leader strays less.
        wander: Field = Param::per_stem(35.0, 0.0).unit(Unit::Degrees).range(0.0, 180.0).slider(0.0, 90.0),
        /// How strongly tips in full light turn up, towards the sun.
        climb: f32 = Param::number(0.4).range(0.0, 10.0).slider(0.0, 1.5),
        /// How strongly tips turn out of the shade.
        seek_light: f32 = Param::number(0.4).range(0.0, 10.0).slider(0.0, 2.0),
        /// How far each metre of level wood bends down while it is young.
        sag: f32 = Param::number(2.0).unit(Unit::Degrees).range(0.0, 180.0).slider(0.0, 30.0),
        /// A tip dies where it gets less than this share of full light.
        least_light: f32 = Param::number(0.2).range(0.0, 1.0).slider(0.0, 0.5).group("Light and shedding"),
        /// A branch is shed if it gathers less light for its wood than this share of what its tree does.
        shedding: f32 = Param::number(0.6).range(0.0, 1.0),
        /// Up to this height, or a third of the tree's, the trunk loses its branches and no tip grows down.
        clear_trunk: f32 = Param::number(3.0).unit(Unit::Metres).range(0.0, 1000.0).slider(0.0, 10.0),
        /// How many years wood stays young, with leaves and buds.
        leaf_years: u32 = Param::integer(3).range(2.0, 20.0).slider(2.0, 8.0),
        /// The radius of a stem that carries one metre of wood.
        twig_radius: f32 = Param::number(0.01).unit(Unit::Metres).range(0.0002, 1.0).slider(0.002, 0.03).group("Thickness"),
        /// A stem's radius to this power follows the wood that it carries. It never gets thinner.
        exponent: f32 = Param::number(2.1).range(1.5, 6.0).slider(1.8, 3.0),
        /// The sun's height above the horizon.
        sun_height: f32 = Param::number(90.0).unit(Unit::Degrees).range(10.0, 90.0).group("Surroundings"),
        /// The sun's direction: 0 is +X, and 90 is -Z.
        sun_direction: f32 = Param::number(0.0).unit(Unit::Degrees).range(-360.0, 360.0).slider(0.0, 360.0),
        /// How far tips keep from obstacles, to leave room for leaves.
        clearance: f32 = Param::number(0.5).unit(Unit::Metres).range(0.0, 100.0).slider(0.0, 2.0),
        /// How many seeds grow together. Their crowns keep apart.
        trees: u32 = Param::integer(1).range(1.0, 1000.0).slider(1.0, 12.0).unless_wired("plant"),
        /// About how far each seed lies from the next.
        spacing: f32 = Param::number(6.0).unit(Unit::Metres).range(0.01, 1000.0).slider(0.5, 20.0).unless_wired("plant"),
        /// Faces around the thickest trunk. Thinner stems get fewer.
        sides: u32 = Param::integer(14).range(3.0, 128.0).slider(3.0, 32.0).unless_wired("plant"),
    }
}

/// A stand is kept this often, and at the year asked for, so that `years` can be dragged either way.
const CHECKPOINT_YEARS: u32 = 4;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let volumes = p.obstacles.iter().map(|organ| Volume::of(&organ.variants[0], call.cancel()));
    let obstacles = Obstacles { volumes: volumes.collect::<Result<_, _>>()?, clearance: p.clearance };
    let Some(plant) = &p.plant else {
        let (origins, roots) = seeds(p, call);
        let (world, mut body) = (world(p, call, &origins, &obstacles), Body::default());
        harvest(&world, &*grown(&world, p.years, call)?, &roots, &mut body);
        let thickest = body.points.iter().map(|point| point.radius).reduce(f32::max);
        let full_radius = thickest.ok_or_else(|| Failure::new("every seed lies inside an obstacle"))?;
        let tube = Style::tube(p.material.clone(), p.sides as u8);
        body.styles.push(Style { full_radius, ring_angle: 0.3 * TAU / p.sides as f32, flare: 0.5, ..tube });

        limits::TRIANGLES.check(body.triangles(), "`years` or `sides`")?;
        return Ok(Arc::new(body.into()));
    };
    let plant = plant.changed(Reliance::Position, |body, around| {
        let ((origins, roots), old) = (tips(p, call, body), body.stems.len());
        let world = world(p, call, &origins, &obstacles);
        harvest(&world, &*grown(&world, p.years, call)?, &roots, body);
        growth::age(body, old);
        limits::TRIANGLES.check(around.triangles + body.triangles(), "`years`")
    })?;
    Ok(Arc::new(plant))
}

/// Seeds in a loose spiral, with the first at the origin.
fn seeds(p: &Params, call: &Call<'_>) -> (Vec<Origin>, Vec<Stem>) {
    let pattern = Phyllotaxis::new(Order::Spiral, 1, 0.15);
    let seed = |tree: u32| {
        let root = Stem::root(call.salt(), tree.into(), 0);
        let distance = if tree == 0 { 0.0 } else { 0.6 * p.spacing * (tree as f32 + 1.5).sqrt() };
        let position = growth::tilted(FRAC_PI_2, pattern.seat(call.key(), tree.into()).1).with_y(0.0) * distance;
        (Origin { key: root.key, position, frame: Quat::IDENTITY, tree, order: 0, ground: 0.0 }, root)
    };
    (0..p.trees).map(seed).unzip()
}

fn tips(p: &Params, call: &Call<'_>, body: &mut Body) -> (Vec<Origin>, Vec<Stem>) {
    let chosen = Stems::Newest.within(1, body);
    let styles = body.restyled(&chosen, |style| style.for_child(p.material.as_ref()));
    let mut trees: Vec<u32> = Vec::with_capacity(body.stems.len());
    for (index, stem) in (0..).zip(&body.stems) {
        trees.push(stem.parent.map_or(index, |at| trees[at.stem as usize]));
    }
    let start = |index: u32| {
        let stem = &body.stems[index as usize];
        let root = stem.child(Attachment { stem: index, place: 1.0 }, call.salt(), 0);
        let (tip, tree) = (body.tip_of(stem), trees[index as usize]);
        let frame = Quat::from_mat3(&Mat3::from_cols(tip.side, tip.heading, tip.side.cross(tip.heading))).normalize();
        let ground = body.points_of(&body.stems[tree as usize])[0].position.y;
        // By id, not by key: copies of a plant stand in different light, and so cannot grow alike anyway.
        let origin = Origin { key: Key(root.id.0), position: tip.position, frame, tree, order: root.order, ground };
        (origin, Stem { style: styles[stem.style as usize], ..root })
    };
    chosen.into_iter().map(start).unzip()
}

fn world<'a>(p: &'a Params, call: &Call<'a>, origins: &'a [Origin], obstacles: &'a Obstacles) -> World<'a> {
    let habit = Habit {
        growth: &p.growth,
        branching: &p.branching,
        angle: &p.angle,
        wander: &p.wander,
        pattern: Phyllotaxis::new(p.order, p.together, 0.2),
        internode: p.internode,
        reach: p.reach,
        billows: p.billows,
        apical_control: p.apical_control,
        climb: p.climb,
        seek_light: p.seek_light,
        sag: p.sag,
        least_light: p.least_light,
        shedding: p.shedding,
        clear_trunk: p.clear_trunk,
        leaf_years: p.leaf_years,
        room: p.room,
        twig_radius: p.twig_radius,
        exponent: p.exponent,
    };
    let sun = growth::tilted((90.0 - p.sun_height).to_radians(), p.sun_direction.to_radians());
    World { habit, origins, obstacles, sun, key: call.key(), cancel: call.cancel() }
}

/// The stand at `years`, grown on from the latest year that is still cached.
fn grown(world: &World<'_>, years: u32, call: &Call<'_>) -> Result<Arc<Stand>, Error> {
    let history = world.digest();
    let mut stand: Arc<Stand> = (1..=years).rev().find_map(|year| call.checkpoint((history, year))).unwrap_or_default();
    while stand.year < years {
        stand = Arc::new(world.year_after(&stand)?);
        if stand.year.is_multiple_of(CHECKPOINT_YEARS) || stand.year == years {
            call.save_checkpoint((history, stand.year), stand.clone(), stand.bytes());
        }
    }
    Ok(stand)
}
