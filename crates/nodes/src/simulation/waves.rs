//! A year's sweep: the trunks, then all their branches, then theirs.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use spinney_core::{Error, limits};

use super::Stand;
use super::season::{Season, Work};
use super::stand::Shoot;

/// Shoots that one thread takes at a time.
const BATCH: usize = 128;
const TO_LOWER: &str = "`years`, `growth` or `branching`, or raise `internode` or `room`";

pub fn sweep(season: &Season<'_>) -> Result<Stand, Error> {
    let last = season.last;
    let mut stand = Stand {
        year: last.year + 1,
        shoots: Vec::with_capacity(last.shoots.len() * 5 / 4),
        internodes: Vec::with_capacity(last.internodes.len() * 5 / 4),
        ..Stand::default()
    };
    let (mut wave, mut next) = (season.first_wave(), Vec::new());
    while !wave.is_empty() {
        // Growth cannot be known beforehand, so each batch counts its own. Whatever waits will be an internode too.
        let count = AtomicUsize::new(stand.internodes.len());
        let grow = |batch: &[Work]| {
            season.world.cancel.check()?;
            let (grown, borne) = season.grow(batch);
            let more = grown.internodes.len() + borne.len();
            limits::INTERNODES.check((count.fetch_add(more, Ordering::Relaxed) + more) as f64, TO_LOWER)?;
            Ok((grown, borne))
        };
        let batches = wave.par_chunks(BATCH).map(grow).collect::<Result<Vec<_>, Error>>()?;
        // A batch counts its shoots and internodes from zero.
        let starts = batches.iter().scan((stand.shoots.len(), stand.internodes.len()), |at, (grown, _)| {
            let after = (at.0 + grown.shoots.len(), at.1 + grown.internodes.len());
            Some(std::mem::replace(at, after))
        });
        let starts: Vec<(u32, u32)> = starts.map(|(shoots, internodes)| (shoots as u32, internodes as u32)).collect();
        let (grown, borne): (Vec<Stand>, Vec<Vec<Work>>) = batches.into_iter().unzip();
        rayon::join(
            || grown.into_iter().zip(&starts).for_each(|(grown, start)| append(&mut stand, grown, start.1)),
            || borne.into_iter().zip(&starts).for_each(|(borne, &start)| queue(&mut next, borne, start)),
        );
        std::mem::swap(&mut wave, &mut next);
        next.clear();
    }
    Ok(stand)
}

fn append(stand: &mut Stand, grown: Stand, first: u32) {
    let moved =
        |shoot: Shoot| Shoot { internodes: shoot.internodes.start + first..shoot.internodes.end + first, ..shoot };
    stand.shoots.extend(grown.shoots.into_iter().map(moved));
    stand.internodes.extend(grown.internodes);
    stand.bounds = stand.bounds.union(grown.bounds);
}

fn queue(next: &mut Vec<Work>, borne: Vec<Work>, (shoots, internodes): (u32, u32)) {
    next.extend(borne.into_iter().map(|mut work| {
        work.shoot.parent = work.shoot.parent.map(|(shoot, node)| (shoot + shoots, node + internodes));
        work
    }));
}
