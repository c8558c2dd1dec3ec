use std::collections::BTreeMap;
use std::sync::Arc;

use spinney_core::{Canopy, Field, Flora, Key, Land, Scene, Species};
use spinney_graph::eval::{Call, Deferred, Failure, Genome, Override};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::land::contest::{Contest, Settled};
use crate::land::sites::Sites;
use crate::land::{self, standing};

choice!(
    enum Candidates {
        Grid = "grid",
        Vertices = "vertices",
    }
);

node! {
    /// Plants a layer of species on the ground, each where it fits best. Wire it into another for undergrowth, or into a spring field.
    species_placement(Species, "map-trifold") -> WireType::Scene {
        /// A terrain, with any earlier layers. Unwired, it is a level square of 100 m.
        ground: Deferred<Arc<Scene>> = Param::pin(WireType::Scene),
        /// The species that compete for it.
        species: Deferred<Arc<Flora>> = Param::pins(WireType::Species),
        /// The sites that are tried: a jittered grid, or the terrain's own vertices.
        sites: Candidates = Param::choice(Candidates::Grid).group("Sites"),
        /// The distance from site to site.
        step: f32 = Param::number(4.0).unit(Unit::Metres).range(0.01, 10_000.0).slider(0.5, 20.0).featured().when("sites", &[Candidates::Grid]),
        /// One vertex in this many is a site.
        every: u32 = Param::integer(1).range(1.0, 1e6).slider(1.0, 30.0).featured().when("sites", &[Candidates::Vertices]),
        /// The chance that something grows at a site that suits a species perfectly. Its misfit is taken off this. Wire in a mask or noise to make clearings.
        likelihood: Field = Param::per_stem(0.8, 0.0).range(0.0, 100.0).slider(0.0, 3.0).featured(),
        /// The plants of this layer within this distance are a site's neighbours.
        radius: f32 = Param::number(12.0).unit(Unit::Metres).range(0.01, 1000.0).slider(1.0, 40.0).group("Contest"),
        /// Species whose misfits differ by less than this are chosen among by chance.
        ties: f32 = Param::number(0.25).range(0.001, 10.0).slider(0.01, 1.0),
        /// The chance that the two best species cross, if they are made from the same plant.
        hybrids: f32 = Param::number(0.1).range(0.0, 1.0),
    }
}

fn evaluate(p: Params, call: &Call<'_>) -> Result<Arc<Scene>, Failure> {
    let (scene, mut land) = land::beneath(p.ground.variant(call, Override::default())?, 100.0);
    let sites = match p.sites {
        Candidates::Grid => Sites::grid(&land.terrain, p.step, call.key())?,
        Candidates::Vertices => Sites::vertices(&land.terrain, p.every, call.key()),
    };
    // Each species, and the wire that it came by.
    let (mut species, mut wires) = (Vec::<Species>::new(), Vec::new());
    for wire in 0..p.species.wires(call).max(1) {
        species.extend_from_slice(&p.species.nth(call, wire, Override::default())?.0);
        wires.resize(species.len(), wire);
    }
    Contest::SPECIES.check(species.len() as f64, "the number of species")?;
    name_apart(&mut species, &land);
    let (canopy, Params { likelihood, radius, ties, hybrids, .. }) = (Canopy::of(&land), &p);
    let contest = Contest {
        terrain: &land.terrain,
        canopy: &canopy,
        species: &species,
        likelihood,
        radius: *radius,
        ties: *ties,
        hybrids: *hybrids,
    };
    let mut kinds = BTreeMap::<(bool, [u8; 2]), Vec<Settled>>::new();
    for plant in contest.settle(&sites, call.cancel())? {
        kinds.entry((plant.parents[0] != plant.parents[1], plant.parents)).or_default().push(plant);
    }
    for ((is_hybrid, parents), plants) in kinds {
        let [first, second] = parents.map(|parent| &species[usize::from(parent)]);
        let kind = if is_hybrid {
            let individual = call.key().with(u16::from_le_bytes(parents).into()).with(Key::named("hybrid").0);
            let genome = Some(Genome { genes: [first.gene, second.gene], individual });
            let crossed = p.species.nth(call, wires[usize::from(parents[0])], Override { seed: None, genome })?;
            &Species { name: format!("{} x {}", first.name, second.name), ..crossed.0[0].clone() }
        } else {
            first
        };
        let plantings = standing::planted(kind, &plants, &land.terrain);
        land.plantings.extend(plantings);
    }
    Ok(Arc::new(Scene { land: Some(Arc::new(land)), ..scene }))
}

/// Numbers any that has the name of an earlier one, in this layer or another.
fn name_apart(species: &mut [Species], land: &Land) {
    let mut taken = Vec::from_iter(
        land.plantings.iter().map(|planting| planting.species.clone()).chain(["grass", "terrain"].map(String::from)),
    );
    for Species { name, .. } in species {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        *name = [name.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default();
        taken.push(name.clone());
    }
}
