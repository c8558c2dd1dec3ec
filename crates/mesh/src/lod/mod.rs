//! Levels of detail. Each is made from the plant's structure, and fitted to the full plant's silhouettes.

mod atlas;
mod cards;
mod groups;
mod impostor;
mod leaves;
mod spine;
mod sprigs;
mod swatches;
mod views;
mod wood;

use std::ops::Range;
use std::sync::Arc;

use spinney_core::plant::{Body, Placement};
use spinney_core::{Cancel, Error, Level, Lod, Mesh, Model, Primitive, Scene};

use crate::motion::{Flexure, Motion};
use crate::stems::Stems;
use crate::{Prepared, finish, organs};
use sprigs::Sprig;
use swatches::Swatches;
use views::{FITTED, MEASURED, Silhouettes, Stage};
use wood::{Wood, Worth};

/// Of fewer leaves than this share, each would have to be too large. They are baked to cards instead.
const LEAST_SHARE: f32 = 0.3;
/// Of fewer organs than this, each one would be missed.
const LEAST_TO_CHOOSE_AMONG: usize = 6;
/// The faces of one organ are enlarged by this, so that no cracks open between their cards.
const OVERLAP: f32 = 1.3;
/// Leaves of their own look better close up, so they are kept unless they miss the outline by more than this.
const TOLERABLE_ERROR: f32 = 0.07;
/// The pixels of a metre at a metre, on a screen of 1080 rows and 60 degrees.
const FOCAL_PIXELS: f32 = 935.0;
/// A level takes over once its error, times the plant's size on that screen, is down to this many pixels.
const ERROR_PIXELS: f32 = 17.0;

/// The organs that one node placed, with pieces for each shape.
struct Kind {
    node: u64,
    /// Runs of `Study::full`, and how many organs each holds.
    sets: Vec<(Range<usize>, u32)>,
}

/// What all the levels of one plant are made from.
pub struct Study {
    lod: Lod,
    /// With no meshes.
    blank: Model,
    body: Body,
    flexures: Vec<Flexure>,
    motion: Motion,
    /// The whole plant, in swatches: the wood's pieces, and then the organs'.
    full: Vec<Primitive>,
    swatches: Swatches,

    kinds: Vec<Kind>,
    stage: Stage,
    fitted: Silhouettes,
    measured: Silhouettes,
    worth: Worth,
}

/// A level's triangles, and the metres of the coarsest texel that was baked for it.
type Draft = (Vec<Primitive>, f32);

impl Study {
    /// Meshes the scene's plant, which must have stems, and looks at it from all sides.
    pub fn of(scene: &Scene, lod: &Lod, cancel: &Cancel) -> Result<Self, Error> {
        let Prepared { body, flexures, motion, rig } =
            Prepared::new(&*scene.plant.whole("levels of detail make real")?, scene);
        let stems = Stems::of(&body);
        let mut full = crate::built(stems.batches(), (&body, &motion), |piece| piece, cancel)?;
        let (mut kinds, mut borne) = (Vec::<Kind>::new(), vec![0.0; body.stems.len()]);
        for set in body.organs.iter().filter(|set| !set.anchors.is_empty()) {
            let first = full.len();
            for piece in set.shape.iter().filter(|piece| !piece.triangles.is_empty()) {
                full.extend(crate::built(
                    organs::batches_of(&stems, set, piece),
                    (&body, &motion),
                    |piece| piece,
                    cancel,
                )?);
            }
            let area = Primitive::shading_area(&set.shape) * set.scale * set.scale;
            set.anchors.iter().for_each(|anchor| borne[anchor.stem as usize] += area * anchor.scale * anchor.scale);
            let sets = Vec::from_iter((first < full.len()).then_some((first..full.len(), set.anchors.len() as u32)));
            match kinds.iter_mut().find(|kind| kind.node == set.node) {
                Some(kind) => kind.sets.extend(sets),
                None => kinds.push(Kind { node: set.node, sets }),
            }
        }
        let stage = Stage::around(&full);
        let measured = Silhouettes::of(&full[..], stage, MEASURED, cancel)?;
        let swatches = Swatches::of(&full);
        swatches.put_on(&mut full);
        let fitted = Silhouettes::of(&full[..], stage, FITTED, cancel)?;
        let worth =
            Worth::of(&body, |point| fitted.visibility(point.position, 2.0 * point.radius + 0.01 * stage.side), &borne);
        let blank = Model { rig, ..crate::blank(scene) };
        Ok(Self {
            lod: lod.clone(),
            blank,
            body,
            flexures,
            motion,
            full,
            swatches,
            kinds,
            stage,
            fitted,
            measured,
            worth,
        })
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        2 * self.full.iter().map(Primitive::bytes).sum::<usize>() + (2 << 20)
    }

    /// A level of at most `budget` triangles, or with none the impostor.
    pub fn level(&self, budget: Option<u32>, cancel: &Cancel) -> Result<Level, Error> {
        let Some(budget) = budget else {
            let (impostor, texel) = impostor::baked(self, cancel)?;
            return self.judged((vec![impostor], texel), cancel);
        };
        let thinned = self.thinned(budget as usize, cancel)?.map(|draft| self.judged(draft, cancel)).transpose()?;
        // The first level is seen close up, where a baked card is a blur.
        let tolerable = if budget == self.lod.budgets[0] { 2.0 * TOLERABLE_ERROR } else { TOLERABLE_ERROR };
        if let Some(level) = thinned.as_ref().filter(|level| level.error <= tolerable) {
            return Ok(level.clone());
        }
        let baked = self.judged(self.baked(budget as usize, cancel)?, cancel)?;
        Ok(thinned.filter(|thinned| thinned.error < baked.error).unwrap_or(baked))
    }

    fn organs_of<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = Sprig<'a>> {
        let sets = kind.sets.iter().map(|(pieces, count)| (&self.full[pieces.clone()], *count));
        sets.flat_map(|(pieces, count)| (0..count).map(move |index| Sprig::new(pieces, index, count, true))).map(
            |mut sprig| {
                sprig.weight *= 0.3 + self.fitted.visibility(sprig.centre, sprig.area.sqrt());
                sprig
            },
        )
    }

    fn leaves(&self) -> Vec<Sprig<'_>> {
        self.kinds.iter().flat_map(|kind| self.organs_of(kind)).collect()
    }

    /// What is settled first: kinds of organ that cost little, or are too few to choose among, such as a prop or a
    /// flower head. They stay whole, or get cards of their own. Then the organs of each other kind.
    fn sorted_organs(&self, budget: usize, cancel: &Cancel) -> Result<(Draft, Vec<Vec<Sprig<'_>>>), Error> {
        let ((mut fixed, mut texel), mut others) = (Draft::default(), Vec::new());
        for organs in self.kinds.iter().map(|kind| Vec::from_iter(self.organs_of(kind))) {
            let (cost, few) = (organs.iter().map(Sprig::cost).sum::<usize>(), organs.len() < LEAST_TO_CHOOSE_AMONG);
            let spare = (budget / if few { 2 } else { 6 }).saturating_sub(Primitive::count(&fixed) as usize);
            if cost <= spare {
                fixed.extend(leaves::meshed(&organs));
            } else if few && spare >= 4 {
                let whole = leaves::meshed(&organs);
                let (cards, own_texel) = cards::baked(
                    self,
                    &[],
                    Sprig::split(&whole, OVERLAP).collect(),
                    (spare / 2).min(cost / 8).max(4),
                    cancel,
                )?;
                texel = own_texel.max(texel);
                fixed.extend(cards);
            } else {
                others.push(organs);
            }
        }
        Ok(((fixed, texel), others))
    }

    /// The wood's share of a budget follows how much of what is seen is wood.
    fn wood(&self, budget: usize, organs: &[Vec<Sprig<'_>>], most: f32, cancel: &Cancel) -> Result<Wood, Error> {
        let seen = |sprig: &Sprig<'_>| sprig.weight * sprig.pieces[0].material.shading_share();
        let share = self.worth.seen() / (self.worth.seen() + organs.iter().flatten().map(seen).sum::<f32>() + 1e-30);
        let unwanted = budget.saturating_sub(organs.iter().flatten().map(Sprig::cost).sum());
        Wood::within(
            self,
            ((budget as f32 * (0.16 + 0.8 * share)) as usize).max(unwanted).min((budget as f32 * most) as usize),
            cancel,
        )
    }

    fn meshed(&self, body: &Body, shown: &[bool], cancel: &Cancel) -> Result<Vec<Primitive>, Error> {
        let motion = self.motion.on(body, &self.flexures);
        let mut pieces = crate::built(Stems::showing(body, shown).batches(), (body, &motion), |piece| piece, cancel)?;
        self.swatches.put_on(&mut pieces);
        Ok(pieces)
    }

    /// Coarser wood and fewer leaves; none if too few leaves or no wood would be left.
    fn thinned(&self, budget: usize, cancel: &Cancel) -> Result<Option<Draft>, Error> {
        let ((mut fixed, texel), kinds) = self.sorted_organs(budget, cancel)?;
        let budget = budget - Primitive::count(&fixed) as usize;
        let costs: Vec<usize> = kinds.iter().map(|organs| organs.iter().map(Sprig::cost).sum()).collect();
        let total: usize = costs.iter().sum();
        if (budget as f32) < LEAST_SHARE * total as f32 {
            return Ok(None);
        }
        let wood = self.wood(budget, &kinds, 1.0, cancel)?;
        fixed.splice(..0, self.meshed(&wood.body, &wood.shown, cancel)?);
        let allowed = |cost: usize| (cost as u64 * (budget - wood.triangles) as u64 / total as u64) as usize;
        let chosen: Vec<Vec<Sprig<'_>>> =
            kinds.iter().zip(costs).map(|(organs, cost)| leaves::chosen(organs, allowed(cost))).collect();
        if chosen.iter().any(Vec::is_empty) || wood.triangles == 0 {
            return Ok(None);
        }
        let mut chosen = chosen.concat();
        sprigs::fit(self, &fixed, &mut chosen, 2, cancel)?;
        fixed.extend(leaves::meshed(&chosen));
        Ok(Some((fixed, texel)))
    }

    /// The main wood, and all else on cards.
    fn baked(&self, budget: usize, cancel: &Cancel) -> Result<Draft, Error> {
        let ((mut fixed, texel), kinds) = self.sorted_organs(budget, cancel)?;
        let budget = budget - Primitive::count(&fixed) as usize;
        let wood = self.wood(budget, &kinds, 0.6, cancel)?;
        fixed.splice(..0, self.meshed(&wood.body, &wood.shown, cancel)?);
        let twigs = self.meshed(&self.body, &Vec::from_iter(wood.shown.iter().map(|shown| !shown)), cancel)?;
        // A flat organ goes on one card, unless there are plenty. The faces of the rest go each to the card that suits them.
        let plenty = budget - wood.triangles > 8 * kinds.iter().map(Vec::len).sum::<usize>();
        let (flat, solid): (Vec<_>, Vec<_>) = kinds.into_iter().flatten().partition(|organ| !plenty && organ.is_flat());
        let solid = leaves::meshed(&solid);
        let sprigs = flat.into_iter().chain(Sprig::split(&twigs, 1.0)).chain(Sprig::split(&solid, OVERLAP)).collect();
        let (cards, own_texel) = cards::baked(self, &fixed, sprigs, budget - wood.triangles, cancel)?;
        fixed.extend(cards);
        Ok((fixed, texel.max(own_texel)))
    }

    fn judged(&self, (mut pieces, texel): Draft, cancel: &Cancel) -> Result<Level, Error> {
        self.swatches.take_off(&mut pieces);
        let (error, coverage) = Silhouettes::of(&pieces[..], self.stage, MEASURED, cancel)?.against(&self.measured);
        let by_outline = self.stage.side * (error * FOCAL_PIXELS / ERROR_PIXELS).max(2.5);
        let distance = self.lod.range * by_outline.max(texel * FOCAL_PIXELS);
        let mut primitives: Vec<Primitive> = Vec::new();
        for piece in pieces.iter().filter(|piece| !piece.triangles.is_empty()) {
            let whole = Primitive::wearing(&mut primitives, &piece.material);
            whole.append(piece, 0..piece.positions.len(), 0..piece.triangles.len());
            whole.bounds = whole.bounds.union(piece.bounds);
        }
        let mesh = Mesh {
            primitives: primitives.into_iter().map(finish::finished).collect(),
            placements: vec![Placement::IDENTITY],
        };
        Ok(Level { model: Arc::new(Model { meshes: vec![mesh], ..self.blank.clone() }), error, coverage, distance })
    }
}
