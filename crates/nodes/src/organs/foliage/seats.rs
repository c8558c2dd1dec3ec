//! How many organs each stem bears, and where on it they sit.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use spinney_core::plant::Body;
use spinney_core::{Key, Site};

use super::{Amount, Params, Placing};
use crate::stems::tip_sites;

/// Organs that one thread places at a time.
const BATCH: usize = 512;

/// The organs of one stem.
pub struct Row {
    pub stem: u32,
    pub key: Key,
    pub count: u64,
    /// The share of the stem's length from one node to the next.
    pub spacing: f32,
    /// Whether one stands on the very tip, which no other stem continues.
    pub free_tip: bool,
}

/// Rows, each with some of its organs.
pub type Batch<'a> = Vec<(&'a Row, Range<u64>)>;

/// Where one organ sits.
pub struct Seat {
    pub heading: Vec3,
    pub side: Vec3,
    pub around: f32,
    pub stem: u32,
    pub variant: u32,
    /// -1 on a mirrored stem.
    pub handedness: f32,
    /// The share of its angle that it turns.
    pub opening: f32,
}

/// The organs of a batch that `chance` leaves.
pub struct Seated {
    pub seats: Vec<Seat>,
    pub sites: Vec<Site>,
    pub sized_places: Vec<(Vec3, f32)>,
    /// How many are of each variant.
    pub counts: Vec<usize>,
}

impl Placing<'_> {
    pub fn rows(&self, body: &Body) -> Vec<Row> {
        let (p, together, beyond) = (self.params, self.pattern.together, body.generations_beyond());
        let (chosen, wanted, bare) = demand(p, body);
        let row = |at: usize| {
            let (stem, free_tip) = (chosen[at], beyond[chosen[at] as usize] == 0);
            let key = self.key.with(body.stems[stem as usize].key.0);
            if p.amount == Amount::Tips {
                return Row { stem, key, count: free_tip.into(), spacing: 0.0, free_tip };
            }
            let nodes = key.with(0).round(wanted[at] * self.share / together as f32);
            Row {
                stem,
                key,
                count: nodes.saturating_mul(together.into()),
                spacing: (1.0 - bare[at]) / nodes as f32,
                free_tip,
            }
        };
        (0..chosen.len()).into_par_iter().with_min_len(4 * BATCH).map(row).collect()
    }

    pub fn seats(&self, body: &Body, batch: Batch<'_>) -> Seated {
        let (p, alone) = (self.params, self.pattern.together == 1 && self.params.amount != Amount::Tips);
        let mut organs = Vec::with_capacity(BATCH);
        batch.into_iter().for_each(|(row, indices)| organs.extend(indices.map(|index| (row, index))));
        let turns = Vec::from_iter(organs.iter().map(|&(row, index)| {
            let (node, around) = self.pattern.seat(row.key, index);
            ((1.0 - (node as u32 as f32 + if row.free_tip { 0.0 } else { 0.5 }) * row.spacing).max(0.0), around)
        }));
        let points = body.points_at(organs.iter().zip(&turns).map(|((row, _), &(place, _))| (row.stem, place)));
        let all = || organs.iter().zip(&turns).zip(&points);
        let mut sites = Vec::from_iter(all().map(|((&(row, index), &(place, _)), point)| {
            let stem = &body.stems[row.stem as usize];
            Site { key: stem.key.with(index), ..stem.site(point, place) }
        }));
        let mut seats = Vec::from_iter(all().zip(&sites).map(|(((&(row, index), &(_, around)), point), site)| Seat {
            heading: point.heading,
            side: point.side,
            around,
            stem: row.stem,
            variant: (self.key.with(site.key.0).with(1).unit() * p.leaf.variants.len() as i32 as f32) as u32,
            handedness: if body.stems[row.stem as usize].mirrored { -1.0 } else { 1.0 },
            opening: if row.free_tip & (index == 0) & alone { 0.25 } else { 1.0 },
        }));
        if p.chance.as_constant() != Some(1.0) {
            let chances = p.chance.sample(&sites);
            let all = seats.into_iter().zip(sites).zip(chances);
            (seats, sites) = all
                .filter(|((_, site), chance)| self.key.with(site.key.0).unit() < *chance)
                .map(|(kept, _)| kept)
                .unzip();
        }
        let mut counts = vec![0; p.leaf.variants.len()];
        seats.iter().for_each(|seat| counts[seat.variant as usize] += 1);
        let sized_places = sites.iter().map(|site| site.position).zip(p.size.sample(&sites)).collect();
        Seated { seats, sites, sized_places, counts }
    }
}

/// The rows' organs in their order, so many at a time.
pub fn batches(rows: &[Row]) -> Vec<Batch<'_>> {
    let (mut batches, mut room) = (Vec::<Batch<'_>>::new(), 0);
    for row in rows {
        let mut next = 0;
        while next < row.count {
            if room == 0 {
                batches.push(Vec::new());
                room = BATCH as u64;
            }
            let taken = room.min(row.count - next);
            batches.last_mut().into_iter().for_each(|batch| batch.push((row, next..next + taken)));
            (next, room) = (next + taken, room - taken);
        }
    }
    batches
}

/// The stems that bear organs, how many each would have by `density`, and the share of each that is bare.
pub(super) fn demand(p: &Params, body: &Body) -> (Vec<u32>, Vec<f32>, Vec<f32>) {
    let chosen = p.stems.within(p.levels, body);
    let tips = tip_sites(body, &chosen);
    let (density, bare) = (p.density.sample(&tips), p.bare.sample(&tips));
    let wanted = |at: usize| density[at] * (1.0 - bare[at]) * body.tip_of(&body.stems[chosen[at] as usize]).distance;
    let wanted = (0..chosen.len()).into_par_iter().with_min_len(4 * BATCH).map(wanted).collect();
    (chosen, wanted, bare)
}
