use std::sync::Arc;

use spinney_core::{Field, Flora, Footing, Habitat, Scene, Species};
use spinney_graph::eval::{Call, Deferred, Failure, Genome, Override};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// Grows a plant as one species, or as several that the seed draws, and says where they like to grow. Every number after `variants` can be a trait.
    species(Species, "tree-structure") -> WireType::Species {
        /// The plant, with any wind, colliders and levels of detail. Its traits read this species' gene.
        plant: Deferred<Arc<Scene>> = Param::pin(WireType::Scene),
        /// What exports call it. Several are numbered.
        name: String = Param::text("species").featured().group("Individuals"),
        /// How many species. One has `gene`; the genes of more are drawn from the seed, spread from 0 to 1.
        count: u32 = Param::integer(1).range(1.0, 32.0).slider(1.0, 10.0),
        /// The gene of a single species.
        gene: f32 = Param::number(0.5).range(0.0, 1.0),
        /// Individuals that are grown for each, with the graph's seed and those after it. All others are turned, sized and tinted copies.
        variants: u32 = Param::integer(3).range(1.0, 32.0).slider(1.0, 8.0),
        /// The altitude that suits it best, from 0 at the terrain's lowest to 1 at its highest.
        altitude: Deferred<Field> = Param::number(0.5).range(0.0, 1.0).featured().group("Altitude and slope"),
        /// How much it minds another. At 1, the whole range of altitudes is a misfit of 1. Zero ignores it.
        altitude_weight: Deferred<Field> = Param::number(1.0).range(0.0, 100.0).slider(0.0, 6.0),
        /// The slope that suits it best.
        slope: Deferred<Field> = Param::number(0.0).unit(Unit::Degrees).range(0.0, 90.0).slider(0.0, 45.0).featured(),
        /// How much it minds another. At 1, 45 degrees are a misfit of 1.
        slope_weight: Deferred<Field> = Param::number(0.5).range(0.0, 100.0).slider(0.0, 6.0),
        /// The number of neighbours that suits it best: none for a tree that stands alone, and many for a thicket.
        crowding: Deferred<Field> = Param::number(4.0).range(0.0, 64.0).slider(0.0, 16.0).group("Neighbours"),
        /// How much it minds another. At 1, eight neighbours are a misfit of 1.
        crowding_weight: Deferred<Field> = Param::number(0.0).range(0.0, 100.0).slider(0.0, 6.0),
        /// The shade of earlier layers that suits it best, from 0 in the open to 1.
        shade: Deferred<Field> = Param::number(0.0).range(0.0, 1.0),
        /// How much it minds another. At 1, the whole range is a misfit of 1.
        shade_weight: Deferred<Field> = Param::number(0.0).range(0.0, 100.0).slider(0.0, 6.0),
        /// The least distance between two of it; two species keep the mean of theirs. Zero takes it from the crown.
        spacing: Deferred<Field> = Param::number(0.0).unit(Unit::Metres).range(0.0, 1000.0).slider(0.0, 20.0).group("Spacing and spread"),
        /// How far individuals differ in size, as a share of it.
        size_spread: Deferred<Field> = Param::number(0.2).range(0.0, 0.9),
        /// How far they differ in tint.
        tint_spread: Deferred<Field> = Param::number(0.25).range(0.0, 1.0),
    }
}

/// Under a genome, as a placement asks for a hybrid, it gives that one alone.
fn evaluate(p: Params, call: &Call<'_>) -> Result<Arc<Flora>, Failure> {
    let drawn = |index: u32| {
        let individual = call.key().with(index.into());
        let gene = if p.count == 1 { p.gene } else { (index as f32 + individual.unit()) / p.count as f32 };
        Genome { genes: [gene; 2], individual }
    };
    let genomes = call.genome().map_or_else(|| (0..p.count).map(drawn).collect(), |asked| vec![asked]);
    let name = if p.name.trim().is_empty() { "species" } else { p.name.trim() };
    let grown = |(genome, number): (&Genome, u32)| {
        bred(&p, *genome, if genomes.len() > 1 { format!("{name}{number}") } else { name.into() }, call)
    };
    Ok(Arc::new(Flora(genomes.iter().zip(1..).map(grown).collect::<Result<_, _>>()?)))
}

fn bred(p: &Params, genome: Genome, name: String, call: &Call<'_>) -> Result<Species, Failure> {
    let variant = |number: u64| {
        let genome = Some(Genome { individual: genome.individual.with(number), ..genome });
        let variant = p.plant.variant(call, Override { seed: Some(call.seed().wrapping_add(number)), genome })?;
        let variant = variant.ok_or_else(|| Failure::new("wire a Plant into `plant`"))?;
        if variant.scene.plant.triangles() > 0.0 {
            Ok(variant)
        } else {
            Err(Failure::new("`plant` must be a plant that has stems"))
        }
    };
    let variants: Vec<_> = (0..p.variants.into()).map(variant).collect::<Result<_, Failure>>()?;
    let read = |param: &Deferred<Field>| param.number(call, Override { seed: None, genome: Some(genome) });
    let habitat = Habitat {
        best: [read(&p.altitude)?, read(&p.slope)?, read(&p.shade)?, read(&p.crowding)?],
        weights: [read(&p.altitude_weight)?, read(&p.slope_weight)?, read(&p.shade_weight)?, read(&p.crowding_weight)?],
    };
    let crowns =
        || variants.iter().map(|variant| Footing::of(&variant.scene.plant).crown).sum::<f32>() / variants.len() as f32;
    let spacing = Some(read(&p.spacing)?).filter(|&spacing| spacing > 0.0).unwrap_or_else(|| 1.2 * crowns()).max(1e-3);
    let (family, spreads) = (p.plant.recipe(call), [read(&p.size_spread)?, read(&p.tint_spread)?]);
    Ok(Species { name, gene: genome.genes[0], family, habitat, spacing, spreads, variants })
}
