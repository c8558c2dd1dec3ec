//! Wood within a budget: fewer rings and sides, and only the stems that are best seen for their triangles.

use std::f32::consts::PI;

use spinney_core::plant::{Body, Point, Ridges, Stem, Style};
use spinney_core::{Cancel, Error};

use super::Study;
use crate::motion::with_rings;
use crate::stems::Stems;

/// A longer stretch is split near its middle, which bounds the time that a long coil takes.
const LONGEST_SEARCH: usize = 128;

/// What is known of each stem and point of the full body.
pub struct Worth {
    /// For each stem, the square metres of it that are seen from a side, and a little for what it bears.
    seen: Vec<f32>,
    /// For each stem, the metres of it that are seen.
    lengths: Vec<f32>,
    /// For each point, how far the bark would move without its ring.
    rings: Vec<f32>,
}

impl Worth {
    pub fn of(body: &Body, visibility: impl Fn(&Point) -> f32, borne: &[f32]) -> Self {
        let mut worth = Self { seen: Vec::new(), lengths: Vec::new(), rings: vec![f32::MAX; body.points.len()] };
        for (stem, borne) in body.stems.iter().zip(borne) {
            let (points, mut seen, mut length) = (body.points_of(stem), 0.0, 0.0);
            for [from, to] in points.array_windows() {
                let middle = Point { position: from.position.midpoint(to.position), ..*from };
                let stretch = (to.distance - from.distance) * (0.1 + visibility(&middle));
                (seen, length) = (seen + stretch * (from.radius + to.radius), length + stretch);
            }
            worth.seen.push(seen + 0.02 * borne);
            worth.lengths.push(length);
            rank_rings(points, &mut worth.rings[stem.points()]);
        }
        worth
    }

    pub fn seen(&self) -> f32 {
        self.seen.iter().sum()
    }
}

/// Douglas and Peucker's method. No ring outranks the one whose split made its stretch.
fn rank_rings(points: &[Point], ranks: &mut [f32]) {
    let mut stretches = vec![(0, points.len() - 1, f32::MAX)];
    while let Some((first, last, most)) = stretches.pop() {
        let (from, to) = (&points[first], &points[last]);
        let miss = |index: usize| {
            let (point, share) =
                (&points[index], (points[index].distance - from.distance) / (to.distance - from.distance));
            let tint = point.tint.factors().distance(from.tint.factors().lerp(to.tint.factors(), share));
            point.position.distance(from.position.lerp(to.position, share))
                + (point.radius - from.radius - (to.radius - from.radius) * share).abs() * 2.0
                + tint * point.radius
        };
        let Some((worst, error)) =
            (first + 1..last).map(|index| (index, miss(index))).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            continue;
        };
        let margin = if last - first > LONGEST_SEARCH { (last - first) / 4 } else { 1 };
        let split = worst.clamp(first + margin, last - margin);
        ranks[split] = error.min(most);
        stretches.extend([(first, split, ranks[split]), (split, last, ranks[split])]);
    }
}

/// A body with all its stems in their places, of which some are shown.
pub struct Wood {
    pub body: Body,
    pub shown: Vec<bool>,
    pub triangles: usize,
}

impl Wood {
    /// Tries ever coarser wood, and keeps the one that loses least by what it moves and what it leaves out.
    pub fn within(study: &Study, budget: usize, cancel: &Cancel) -> Result<Self, Error> {
        let (worth, mut best) = (&study.worth, None::<(f32, Self)>);
        let mut tolerance = study.stage.side / 6000.0;
        // Coarser than that only if not one stem has fitted.
        while tolerance
            < study.stage.side / if best.as_ref().is_some_and(|(_, wood)| wood.triangles > 0) { 60.0 } else { 4.0 }
        {
            cancel.check()?;
            let wood = Self::chosen(coarsened(study, tolerance), worth, budget);
            let loss = |(index, &shown): (usize, &bool)| {
                if shown { (0.25 * tolerance * worth.lengths[index]).min(worth.seen[index]) } else { worth.seen[index] }
            };
            let (loss, is_whole) = (wood.shown.iter().enumerate().map(loss).sum(), !wood.shown.contains(&false));
            if best.as_ref().is_none_or(|(least, known)| loss < *least || known.triangles == 0) {
                best = Some((loss, wood));
            }
            tolerance *= if is_whole { f32::INFINITY } else { 1.8 };
        }
        best.map(|(_, wood)| wood).ok_or_else(|| Error::Invalid("the plant has no size to reduce".into()))
    }

    fn chosen(body: Body, worth: &Worth, budget: usize) -> Self {
        let mut shown = vec![true; body.stems.len()];
        let costs = Stems::showing(&body, &shown).triangles();
        let mut claims: Vec<f32> = worth.seen.iter().zip(&costs).map(|(seen, &cost)| seen / cost as f32).collect();
        for (index, at) in body.stems.iter().enumerate().rev().filter_map(|(index, stem)| Some((index, stem.parent?))) {
            claims[at.stem as usize] = claims[at.stem as usize].max(claims[index]);
        }
        let mut order: Vec<usize> = (0..body.stems.len()).collect();
        order.sort_by(|&a, &b| claims[b].total_cmp(&claims[a]));
        // A stem whose fork is left out needs an end, so the count may have to be made again.
        let mut allowed = budget;
        loop {
            let mut left = allowed;
            for &index in &order {
                shown[index] =
                    costs[index] <= left && body.stems[index].parent.is_none_or(|at| shown[at.stem as usize]);
                left -= if shown[index] { costs[index] } else { 0 };
            }
            let triangles = Stems::showing(&body, &shown).triangles().into_iter().sum();
            if triangles <= budget {
                return Self { body, shown, triangles };
            }
            allowed = (allowed - left).saturating_sub(triangles - budget);
        }
    }
}

/// The body with no bark much further than `tolerance` from where it was, and each stem still on its parent.
fn coarsened(study: &Study, tolerance: f32) -> Body {
    let full = &study.body;
    let mut thickest = vec![0f32; full.styles.len()];
    for stem in &full.stems {
        thickest[stem.style as usize] = thickest[stem.style as usize].max(full.points_of(stem)[0].radius);
    }
    let plainer = |(style, radius): (&Style, f32)| {
        let ridges = |ridges: Ridges, share: f32| {
            if tolerance < share * ridges.depth * radius { ridges } else { Ridges::default() }
        };
        // A side lies about five radii over the square of their number inside the circle.
        let full_radius = style.full_radius.max(f32::from(style.sides) * f32::from(style.sides) * tolerance / 12.0);
        let collar = if tolerance < 0.03 * radius { style.collar } else { 0.0 };
        Style { full_radius, collar, lobes: ridges(style.lobes, 0.2), ribs: ridges(style.ribs, 0.3), ..style.clone() }
    };
    // A polygon's mean width, as a share of its circle's.
    let widths: Vec<f32> =
        (0..=255u8).map(|sides| f32::from(sides) / PI * libm::sinf(PI / f32::from(sides.max(1)))).collect();
    let (mut body, mut kept) =
        (Body { styles: full.styles.iter().zip(thickest).map(plainer).collect(), ..Body::default() }, Vec::new());
    for stem in &full.stems {
        let (was, is) = (full.style_of(stem), &body.styles[stem.style as usize]);
        let widened = |point: &Point| {
            let [was, is] = [was, is].map(|style| widths[usize::from(style.sides_at(point.radius))]);
            Point { radius: point.radius * if full.style_of(stem).ribbon { 1.0 } else { was / is }, ..*point }
        };
        let ranked = full.points_of(stem).iter().zip(&study.worth.rings[stem.points()]);
        kept.extend(ranked.filter(|(_, rank)| **rank > tolerance).map(|(point, _)| widened(point)));
        if let Some(at) = stem.parent {
            kept[0].position = body.point_at(&body.stems[at.stem as usize], at.place).position;
        }
        body.push(Stem { point_count: kept.len() as u32, ..*stem }, kept.drain(..));
    }
    study.motion.bands.iter().fold(body, |body, bands| with_rings(&body, bands.all()))
}
