//! Which species takes each site. A site sees only the plants of earlier rounds, so the order of work changes nothing,
//! and a change reaches no further than the rounds can carry it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use spinney_core::field::Attribute;
use spinney_core::limits::{self, Limit};
use spinney_core::{Cancel, Canopy, Error, Field, Habitat, Key, Nearby, Site, Species, Terrain};

use super::sites::{ROUNDS, Sites};

/// Slopes are measured over this many metres each way.
const SLOPE_REACH: f32 = 1.0;
/// No habitat asks for more neighbours than half this.
const MOST_NEIGHBOURS: usize = 128;

pub struct Contest<'a> {
    pub terrain: &'a Terrain,
    /// Of the earlier layers.
    pub canopy: &'a Canopy,
    pub species: &'a [Species],
    pub likelihood: &'a Field,
    pub radius: f32,
    pub ties: f32,
    pub hybrids: f32,
}

/// A site that has been taken.
#[derive(Clone, Copy)]
pub struct Settled {
    pub key: Key,
    pub place: Vec2,
    spacing: f32,
    /// How well it suits the winner, from 0 to 255.
    pub fit: u8,
    /// In rising order, and equal but for a hybrid.
    pub parents: [u8; 2],
}

impl Contest<'_> {
    pub const SPECIES: Limit = Limit { most: 255, unit: "species in one layer" };

    pub fn settle(&self, sites: &Sites<'_>, cancel: &Cancel) -> Result<Vec<Settled>, Error> {
        let widest = self.species.iter().map(|species| species.spacing).fold(0.0, f32::max);
        let minds_crowding = self.species.iter().any(|species| species.habitat.weights[Habitat::CROWDING] > 0.0);
        let radius = if minds_crowding { self.radius } else { 0.0 };
        let mut settled = Vec::<Settled>::new();
        for round in 0..ROUNDS {
            let earlier =
                Nearby::of(settled.iter().map(|plant| (plant.place, plant.spacing)), widest.max(radius) / 2.0);
            let claim = |batch| cancel.check().map(|()| self.claims(sites, (batch, round), &earlier, [widest, radius]));
            let claims = (0..sites.batches()).into_par_iter().map(claim).collect::<Result<Vec<_>, _>>()?;
            // Of two claims of one round that are too close, the one with the lower key gives way.
            let rivals =
                Nearby::of(claims.iter().flatten().map(|claim| (claim.place, (claim.spacing, claim.key.0))), widest);
            let stands = |claim: &&Settled| {
                let beats =
                    |far, &(spacing, key): &(f32, u64)| too_close(far, claim.spacing, spacing) && key > claim.key.0;
                !rivals.any(claim.place, claim.spacing.midpoint(widest), beats)
            };
            settled.par_extend(claims.par_iter().flat_map_iter(|claims| claims.iter().filter(stands).copied()));
            limits::INSTANCES
                .check(settled.len() as f64, "the size of the terrain or `likelihood`, or raise `step`")?;
        }
        Ok(settled)
    }

    fn claims(
        &self,
        sites: &Sites<'_>,
        (batch, round): (usize, u64),
        earlier: &Nearby<f32>,
        [widest, radius]: [f32; 2],
    ) -> Vec<Settled> {
        let (terrain, canopy) = (self.terrain, self.canopy);
        let described = |Site { key, position, .. }: &Site| {
            let (shade, room) = canopy.at(position.xz());
            (Site { shade, ..terrain.site(*key, *position, terrain.normal_at(*position, SLOPE_REACH)) }, room)
        };
        // Most sites fail by their altitude alone, so slope and shade wait, unless the likelihood reads them.
        let reads_all = [Attribute::Slope, Attribute::Shade].into_iter().any(|read| self.likelihood.reads(read));
        let sketched = |(key, position): (Key, Vec3)| {
            let site = Site { key, position, altitude: terrain.altitude(position.y), ..Site::default() };
            if reads_all { described(&site).0 } else { site }
        };
        let sites: Vec<Site> = sites.of(batch, round).into_iter().map(sketched).collect();
        let mut misfits = vec![0.0; self.species.len()];
        let claim = |(site, likelihood): (&Site, f32)| {
            // A threshold is one plus the misfit, less the likelihood, and the draw must exceed the lowest.
            let (place, allowed) = (site.position.xz(), likelihood - (1.0 - site.key.with(1).unit()));
            self.species.iter().find(|species| species.habitat.misfit(0, site.altitude) < allowed)?;
            let (site, room) = described(site);
            for (misfit, Species { habitat, .. }) in misfits.iter_mut().zip(self.species) {
                *misfit =
                    habitat.misfit(0, site.altitude) + habitat.misfit(1, site.slope) + habitat.misfit(2, site.shade);
            }

            misfits.iter().find(|&&misfit| misfit < allowed)?;
            if radius > 0.0 {
                let neighbours = earlier.count(place, radius, MOST_NEIGHBOURS) as f32;
                misfits
                    .iter_mut()
                    .zip(self.species)
                    .for_each(|(misfit, species)| *misfit += species.habitat.misfit(Habitat::CROWDING, neighbours));
                misfits.iter().find(|&&misfit| misfit < allowed)?;
            }
            let claim = self.winner(site.key, place, &misfits, likelihood);
            let crowded = earlier
                .any(place, claim.spacing.midpoint(widest), |far, &spacing| too_close(far, claim.spacing, spacing));
            (!crowded && room > claim.spacing / 4.0).then_some(claim)
        };
        sites.iter().zip(self.likelihood.sample(&sites)).filter_map(claim).collect()
    }

    fn winner(&self, key: Key, place: Vec2, misfits: &[f32], likelihood: f32) -> Settled {
        let mut best = [(f32::MAX, 0); 2];
        for (index, misfit) in misfits.iter().enumerate() {
            let entry = (misfit + self.ties * key.with(16 + index as u64).unit(), index);
            best = if entry.0 < best[0].0 {
                [entry, best[0]]
            } else if entry.0 < best[1].0 {
                [best[0], entry]
            } else {
                best
            };
        }
        let [first, second] = best.map(|(_, index)| index);
        let crosses = misfits.len() > 1
            && self.species[first].family == self.species[second].family
            && key.with(2).unit() < self.hybrids;
        let other = if crosses { second } else { first };
        Settled {
            key,
            place,
            spacing: self.species[first].spacing.max(self.species[other].spacing),
            fit: (255.0 * (1.0 - misfits[first] / likelihood)) as u8,
            parents: [first.min(other) as u8, first.max(other) as u8],
        }
    }
}

/// `far` is the square of a distance.
#[inline]
fn too_close(far: f32, spacing: f32, other: f32) -> bool {
    4.0 * far < (spacing + other) * (spacing + other)
}
