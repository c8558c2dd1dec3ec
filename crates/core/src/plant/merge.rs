//! Uniting plants by stem id.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Anchor, Attachment, Body, Part, Plant, Stem, StemId};
use crate::{Digest, Error, limits};

const LOWER: &str = "the size or number of the plants that are merged";

impl Plant {
    /// One plant holding the stems of all, each id once.
    ///
    /// Where two plants disagree about a stem the first wins, and what the others grew on their
    /// version moves over to it.
    pub fn merged(plants: &[Arc<Self>]) -> Result<Self, Error> {
        let mut all = Self { parts: plants.iter().flat_map(|plant| &plant.parts).cloned().collect() };
        let counts: FxHashMap<usize, usize> =
            arrangements(&all.parts).into_iter().zip(all.parts.iter().map(|part| part.instances.len())).collect();
        limits::INSTANCES.check(counts.values().sum::<usize>() as f64, LOWER)?;
        all.parts = without_covered(all.parts);
        limits::TRIANGLES.check(united_triangles(&all.parts), LOWER)?;
        let clashing = clashing_roots(&all.parts);
        let all = all.realised_where(|part| placed_roots(part).any(|id| clashing.contains(&id)))?;
        Ok(Self::gathered(all.parts))
    }

    /// A plant in which parts that stand in the same places share one body.
    pub(super) fn gathered(parts: impl IntoIterator<Item = Part>) -> Self {
        let (parts, mut groups) = (Vec::from_iter(parts), Vec::<Vec<Part>>::new());
        for (arrangement, part) in arrangements(&parts).into_iter().zip(parts) {
            groups.resize(groups.len().max(arrangement + 1), Vec::new());
            groups[arrangement].push(part);
        }
        let unite = |group: Vec<Part>| {
            let mut first = group[0].clone();
            if group.len() > 1 {
                let mut union = Union::new(Arc::make_mut(&mut first.body));
                group[1..].iter().for_each(|part| union.add(&part.body));
            }
            first
        };
        Self { parts: groups.into_iter().map(unite).collect() }
    }
}

/// For each part, a number that it shares with those that stand in the same places. They count up from zero.
fn arrangements(parts: &[Part]) -> Vec<usize> {
    let mut known = FxHashMap::default();
    let number = |part: &Part| {
        let next = known.len();
        *known.entry(Digest::of(&part.instances)).or_insert(next)
    };
    parts.iter().map(number).collect()
}

/// Drops a lone body that is also the first copy of an instanced part, which then stays instanced.
fn without_covered(mut parts: Vec<Part>) -> Vec<Part> {
    let instanced: Vec<Arc<Body>> =
        parts.iter().filter(|part| part.instances.len() > 1).map(|part| part.body.clone()).collect();
    // By content, not by address: whether two wires share an allocation depends on the cache.
    parts.retain(|part| part.instances.len() > 1 || !instanced.contains(&part.body));
    parts
}

/// The triangles of all parts, counting a stem or a set of organs on it once.
fn united_triangles(parts: &[Part]) -> f64 {
    let plain: f64 = parts.iter().map(|part| part.body.triangles()).sum();
    if plain <= limits::TRIANGLES.most as f64 {
        return plain;
    }
    let (mut stems, mut borne, mut triangles) = (FxHashSet::default(), FxHashMap::default(), 0.0);
    for (index, Part { body, .. }) in parts.iter().enumerate() {
        for stem in body.stems.iter().filter(|stem| stems.insert(stem.id)) {
            triangles += body.stem_triangles(stem);
        }
        for set in &body.organs {
            let first_bearer = |anchor: &&Anchor| {
                *borne.entry((set.node, body.stems[anchor.stem as usize].id)).or_insert(index) == index
            };
            triangles += set.anchors.iter().filter(first_bearer).count() as f64 * set.triangles_each();
        }
    }
    triangles
}

/// The ids of a part's parentless stems, in every instance. Parts that share a stem share its root.
fn placed_roots(part: &Part) -> impl Iterator<Item = StemId> {
    let roots = part.body.stems.iter().filter(|stem| stem.parent.is_none());
    roots.flat_map(|root| part.instances.iter().map(|instance| root.id.tagged(instance.tag)))
}

/// Roots that belong to parts with different arrangements of instances.
fn clashing_roots(parts: &[Part]) -> FxHashSet<StemId> {
    let (arrangements, mut owners, mut clashing) = (arrangements(parts), FxHashMap::default(), FxHashSet::default());
    if arrangements.contains(&1) {
        for (part, arrangement) in parts.iter().zip(arrangements) {
            clashing.extend(placed_roots(part).filter(|&id| *owners.entry(id).or_insert(arrangement) != arrangement));
        }
    }
    clashing
}

/// A body that other bodies are being united with.
struct Union<'a> {
    body: &'a mut Body,
    indices: FxHashMap<StemId, u32>,
}

impl<'a> Union<'a> {
    fn new(body: &'a mut Body) -> Self {
        Self { indices: body.stems.iter().map(|stem| stem.id).zip(0..).collect(), body }
    }

    fn add(&mut self, other: &Body) {
        let known_stems = self.body.stems.len() as u32;
        let mut moved_to = Vec::with_capacity(other.stems.len());
        for stem in &other.stems {
            let index = match self.indices.entry(stem.id) {
                Entry::Occupied(known) => {
                    self.body.stems[*known.get() as usize].newest |= stem.newest;
                    *known.get()
                }
                Entry::Vacant(slot) => *slot.insert(graft(self.body, other, stem, &moved_to)),
            };
            moved_to.push(index);
        }
        // Found before any is added: one node's organs may lie in several sets.
        let shares_stems = moved_to.iter().any(|&index| index < known_stems);
        let placed = self.body.organs.iter().filter(|_| shares_stems);
        let borne: FxHashSet<(u64, u32)> =
            placed.flat_map(|set| set.anchors.iter().map(|anchor| (set.node, anchor.stem))).collect();
        for set in &other.organs {
            let anchors = set.anchors.iter().map(|anchor| Anchor { stem: moved_to[anchor.stem as usize], ..*anchor });
            self.body.add_anchors(set, anchors.filter(|anchor| !borne.contains(&(set.node, anchor.stem))));
        }
    }
}

/// Copies `stem` of `other` into `body`, onto that body's version of its parent. Gives its new index.
fn graft(body: &mut Body, other: &Body, stem: &Stem, moved_to: &[u32]) -> u32 {
    let parent = stem.parent.map(|at| Attachment { stem: moved_to[at.stem as usize], ..at });
    let shift = stem.parent.zip(parent).and_then(|(old, new)| Body::reseating((other, old), (body, new)));
    let style = body.style_index(other.style_of(stem));
    let points = other.points_of(stem).iter().map(|point| shift.map_or(*point, |shift| point.moved(shift, 1.0)));
    body.push(Stem { parent, style, ..*stem }, points);
    body.stems.len() as u32 - 1
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::super::{Point, Style};
    use super::*;
    use crate::Frame;

    /// A trunk of `height`, continued by `generations` stems of `node`, each a metre along X.
    fn tree(height: f32, node: u64, generations: u32) -> Arc<Plant> {
        let mut body = Body::default();
        let style = body.style_index(&Style::tube(None, 3));
        let line = |from: Vec3, to: Vec3| {
            [(from, 0.0), (to, from.distance(to))].map(|(at, far)| Point::at(Frame::upright(at), 0.1, far)).into_iter()
        };
        let trunk = Stem { point_count: 2, ..Stem::root(1, 0, style) };
        body.push(trunk, line(Vec3::ZERO, Vec3::Y * height));
        for stem in 0..generations {
            let parent = body.stems[stem as usize];
            let tip = body.tip_of(&parent).position;
            let child = parent.child(Attachment { stem, place: 1.0 }, node, 0);
            body.push(Stem { point_count: 2, ..child }, line(tip, tip + Vec3::X));
        }
        Arc::new(body.into())
    }

    #[test]
    fn the_first_wins_and_the_others_children_follow() {
        let merged = Plant::merged(&[tree(2.0, 7, 1), tree(5.0, 8, 2)]).unwrap();
        let [Part { body, .. }] = merged.parts() else { panic!("one part") };
        let tips: Vec<Vec3> = body.stems.iter().map(|stem| body.tip_of(stem).position).collect();
        assert_eq!(tips, [[0.0, 2.0, 0.0], [1.0, 2.0, 0.0], [1.0, 2.0, 0.0], [2.0, 2.0, 0.0]].map(Vec3::from));
    }
}
