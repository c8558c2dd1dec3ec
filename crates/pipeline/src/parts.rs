//! The parts of a plant that nodes have had a hand in, as strokes to light them up with.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use spinney_core::plant::Standing;
use spinney_core::{Key, Plant, Primitive, Stroke};
use spinney_graph::WireType;
use spinney_graph::eval::Run;

/// More would hide the plant, and take long to find.
const MOST_STROKES: usize = 200_000;
const MOST_TRIANGLES: f64 = 3e7;

/// The strokes of all that these nodes made or changed in `shown`. One that makes a leaf or a number has the parts of the nodes that use it.
pub fn lit(run: &Run<'_>, ids: &BTreeSet<String>, shown: &Plant) -> Vec<Stroke> {
    let document = run.document();
    let plant = |id: &str| Arc::<Plant>::try_from(run.node(id).ok()?.value.clone()).ok();
    let (mut keys, mut placers) = (HashSet::new(), HashSet::new());
    let shared = document.shared_by_individuals();
    let mut waiting = Vec::from_iter(ids.iter().map(String::as_str).filter(|id| document.nodes().contains_key(*id)));
    let mut seen = HashSet::new();
    while let Some(id) = waiting.pop().filter(|_| shown.triangles() < MOST_TRIANGLES) {
        if !seen.insert(id) || document.nodes()[id].muted {
            continue;
        }
        if shared.contains(id) || document.output_type(id).is_some_and(|wire| !wire.fits(WireType::Scene)) {
            waiting.extend(document.readers(id).map(|(reader, _)| reader));
        } else if let Some(own) = plant(id) {
            let sources = document.nodes()[id].wires.values().flatten().filter_map(|source| plant(source));
            let inputs = Vec::from_iter(sources);
            keys.extend(touched(&own, &inputs));
            placers.extend(&placers_of(&own) - &inputs.iter().flat_map(|input| placers_of(input)).collect());
        }
    }
    let wood = shown.standing().filter(|each| keys.contains(&each.stem.key)).flat_map(|each| {
        Vec::from_iter(each.points().zip(each.points().skip(1)).map(|(from, to)| Stroke::between(&from, &to)))
    });
    let sets = shown.parts().iter().flat_map(|part| part.body.organs.iter().map(move |set| (part, set)));
    let organs = sets.filter(|(_, set)| placers.contains(&set.node)).flat_map(|(part, set)| {
        let middle = Primitive::bounds_of(&set.shape).centre();
        part.instances.iter().flat_map(move |instance| {
            set.anchors.iter().map(move |anchor| {
                let seat = instance.placement.affine() * part.body.seat_of(set, anchor);
                let ends = [0.92, 1.08].map(|share| seat.transform_point3(middle * share + Vec3::Y * 1e-3 * share));
                Stroke::new(ends, [0.0; 2], seat.transform_vector3(Vec3::X).normalize_or_zero())
            })
        })
    });
    wood.chain(organs).take(MOST_STROKES).collect()
}

fn placers_of(plant: &Plant) -> HashSet<u64> {
    plant.parts().iter().flat_map(|part| &part.body.organs).map(|set| set.node).collect()
}

/// The keys of the stems that are new, or are more than carried along.
fn touched(own: &Plant, inputs: &[Arc<Plant>]) -> HashSet<Key> {
    if own.triangles() >= MOST_TRIANGLES {
        return HashSet::new();
    }
    let before: HashMap<_, _> =
        inputs.iter().flat_map(|input| input.standing()).map(|each| (each.id(), each)).collect();
    let changed = own.standing().filter(|each| before.get(&each.id()).is_none_or(|was| differ(was, each)));
    changed.map(|each| each.stem.key).collect()
}

fn differ(was: &Standing<'_>, is: &Standing<'_>) -> bool {
    let [old, new] = [was, is].map(|each| each.body.points_of(each.stem));
    let apart = |a: f32, b: f32| (a - b).abs() > 1e-3 * a.max(b);
    old.len() != new.len()
        || was.body.style_of(was.stem) != is.body.style_of(is.stem)
        || old.iter().zip(new).any(|(a, b)| {
            apart(a.radius, b.radius)
                || a.tint != b.tint
                || apart(a.position.distance(old[0].position), b.position.distance(new[0].position))
        })
}
