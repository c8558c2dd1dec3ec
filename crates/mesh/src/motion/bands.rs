//! Skin weights. Each joint takes over from its parent across one band of its stem, with a ring at either edge.
//!
//! Nothing is attached within a band. So every branch and organ sits on wood that moves as one piece, and no pose
//! can open a gap.

use std::ops::Range;

use spinney_core::plant::{Body, Point, Stem};
use spinney_core::{Skin, ease};

use super::Hold;

#[derive(Clone)]
pub struct Band {
    pub stem: u32,
    /// In metres from the stem's base. It is empty at the foot of a trunk, and in a collar.
    pub span: Range<f32>,
}

/// The bands of a body.
#[derive(Clone)]
pub struct Bands {
    /// By stem, and then along it.
    bands: Vec<Band>,
    /// The joint of the first band; the others follow in order.
    first_joint: usize,
    /// For each stem, the joint that carries its base.
    carriers: Vec<u8>,
    /// For each stem, whether it has a band. Most have none.
    banded: Vec<bool>,
}

impl Bands {
    /// `loose` is the joint of stems that stand alone and have none of their own. A prop follows joint zero.
    pub fn new(body: &Body, bands: Vec<Band>, first_joint: usize, loose: u8) -> Self {
        let mut banded = vec![false; body.stems.len()];
        bands.iter().for_each(|band| banded[band.stem as usize] = true);
        let mut all = Self { bands, first_joint, banded, carriers: Vec::with_capacity(body.stems.len()) };
        for stem in &body.stems {
            let carrier = match stem.parent {
                Some(at) => {
                    let distance = at.place * body.tip_of(&body.stems[at.stem as usize]).distance;
                    let Skin { joints, weights } = all.skin(Hold { stem: at.stem, distance });
                    joints[usize::from(weights[1] > weights[0])]
                }
                None if body.style_of(stem).inert => 0,
                None => loose,
            };
            all.carriers.push(carrier);
        }
        all
    }

    pub fn all(&self) -> &[Band] {
        &self.bands
    }

    /// The joint that the one of this band takes over from.
    pub fn parent_of(&self, band: usize) -> u8 {
        let stem = self.bands[band].stem;
        let follows = band > 0 && self.bands[band - 1].stem == stem;
        if follows { (self.first_joint + band - 1) as u8 } else { self.carriers[stem as usize] }
    }

    pub fn skin(&self, hold: Hold) -> Skin {
        let alone = |joint: u8| Skin { joints: [joint, 0, 0, 0], weights: [255, 0, 0, 0] };
        let candidates = if self.banded[hold.stem as usize] { &self.bands[..] } else { &[] };
        let reached = candidates.partition_point(|band| (band.stem, band.span.start) <= (hold.stem, hold.distance));
        let Some(index) = reached.checked_sub(1).filter(|&index| self.bands[index].stem == hold.stem) else {
            return alone(self.carriers[hold.stem as usize]);
        };
        let (Range { start, end }, joint) = (self.bands[index].span.clone(), (self.first_joint + index) as u8);
        let share = if hold.distance < end { (hold.distance - start) / (end - start) } else { 1.0 };
        match (255.0 * ease(share) + 0.5) as u8 {
            0 => alone(self.parent_of(index)),
            255 => alone(joint),
            weight => Skin { joints: [self.parent_of(index), joint, 0, 0], weights: [255 - weight, weight, 0, 0] },
        }
    }
}

/// The widest part of `window` that none of `taken` touches. Those rise by their starts.
pub fn widest_free(window: Range<f32>, taken: &[Range<f32>]) -> Option<Range<f32>> {
    let (mut from, mut widest) = (window.start, 0.0..0.0);
    for block in taken.iter().chain([&(window.end..window.end)]) {
        let free = from..block.start.min(window.end);
        if free.end - free.start > widest.end - widest.start {
            widest = free;
        }
        from = from.max(block.end);
    }
    Some(widest).filter(|free| free.end - free.start > 1e-3 * (window.end - window.start).abs())
}

/// `free`, drawn in to rings that the stem already has where that leaves most of it.
pub fn on_rings(body: &Body, stem: &Stem, free: Range<f32>) -> Range<f32> {
    let (third, mut rings) = ((free.end - free.start) / 3.0, body.points_of(stem).iter().map(|point| point.distance));
    let start = rings.clone().find(|ring| (free.start..free.start + third).contains(ring));
    start.unwrap_or(free.start)..rings.rfind(|ring| (free.end - third..=free.end).contains(ring)).unwrap_or(free.end)
}

/// The body with a ring at each edge of each band. Its shape is the same.
pub fn with_rings(body: &Body, bands: &[Band]) -> Body {
    let mut ringed = Body { styles: body.styles.clone(), organs: body.organs.clone(), ..Body::default() };
    let (mut bands, mut points) = (bands.iter().peekable(), Vec::new());
    for (index, stem) in (0..).zip(&body.stems) {
        points.clear();
        points.extend_from_slice(body.points_of(stem));
        while let Some(Band { span, .. }) = bands.next_if(|band| band.stem == index) {
            for distance in [span.start, span.end].into_iter().filter(|_| !span.is_empty()) {
                if let Err(at) = points.binary_search_by(|point| point.distance.total_cmp(&distance)) {
                    let point = body.point_at(stem, distance / body.tip_of(stem).distance);
                    points.insert(at, Point { distance, ..point });
                }
            }
        }
        ringed.push(Stem { point_count: points.len() as u32, ..*stem }, points.iter().copied());
    }
    ringed
}
