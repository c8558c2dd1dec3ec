//! Tells each stem of its neighbours, and shares the stems out in batches.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use spinney_core::plant::Body;
use spinney_core::{Build, Material};

use crate::batch::{BATCH_VERTICES, Batch, Sink, Size, Writer};
use crate::ribbon;
use crate::tube::{self, Collar, Tube};

/// A body, with what each stem must know of its neighbours.
pub struct Stems<'a> {
    pub body: &'a Body,
    /// Whether each is meshed; empty if all are.
    shown: &'a [bool],
    /// Whether a tube continues it.
    continued: Vec<bool>,
    /// Whether its last point is the apex of its tube.
    ends_in_apex: Vec<bool>,
    /// Metres of stem between the ground and its base, so that bark runs on through forks.
    base_distance: Vec<f32>,
}

impl<'a> Stems<'a> {
    pub fn of(body: &'a Body) -> Self {
        Self::showing(body, &[])
    }

    pub fn showing(body: &'a Body, shown: &'a [bool]) -> Self {
        let mut continued = vec![false; body.stems.len()];
        let mut base_distance = vec![0.0; body.stems.len()];
        for (index, stem) in body.stems.iter().enumerate() {
            if let Some(at) = stem.parent {
                let parent = at.stem as usize;
                continued[parent] |=
                    stem.continues().is_some() && !body.style_of(stem).ribbon && shown.get(index) != Some(&false);
                base_distance[index] = base_distance[parent] + at.place * body.tip_of(&body.stems[parent]).distance;
            }
        }
        let ends = body.stems.par_iter().zip(&continued).with_min_len(2048);
        let ends_in_apex = ends.map(|(stem, &continued)| !continued && tube::narrows_to_apex(body, stem)).collect();
        Self { body, shown, continued, ends_in_apex, base_distance }
    }

    /// The stem at `index` as a tube, unless it is a ribbon.
    #[inline(always)]
    pub fn tube(&self, index: usize) -> Option<Tube<'a>> {
        let (body, stem) = (self.body, &self.body.stems[index]);
        let style = body.style_of(stem);
        (!style.ribbon).then(|| Tube {
            body,
            index: index as u32,
            stem,
            style,
            points: body.points_of(stem),
            continued: self.continued[index],
            ends_in_apex: self.ends_in_apex[index],
        })
    }

    /// Where the stem at `index` meets its parent's bark, if it has a collar there.
    pub fn collar(&self, index: usize) -> Option<Collar<'a>> {
        let stem = &self.body.stems[index];
        let parent = stem.parent.filter(|_| stem.continues().is_none())?;
        Collar::of(&self.tube(index)?, self.tube(parent.stem as usize)?)
    }

    /// Metres of stem between the ground and the base of the one at `index`.
    pub fn base_distance(&self, index: usize) -> f32 {
        self.base_distance[index]
    }

    /// The triangles of each stem.
    pub fn triangles(&self) -> Vec<usize> {
        (0..self.body.stems.len())
            .map(|index| StemBatch { stems: self, range: index..index + 1 }.size().triangles)
            .collect()
    }

    /// Runs of stems of one style, each with its material.
    pub fn batches(&self) -> Vec<(Arc<Material>, StemBatch<'_>)> {
        let (mut batches, mut start, mut points) = (Vec::new(), 0, 0);
        for (index, stem) in self.body.stems.iter().enumerate() {
            points += stem.point_count as usize;
            if points > BATCH_VERTICES / 6 || self.body.stems.get(index + 1).is_none_or(|next| next.style != stem.style)
            {
                let style = self.body.style_of(stem);
                let material = Material {
                    build: if style.ribbon { Build::Sheet } else { Build::Solid },
                    ..Material::clone(&style.material)
                };
                batches.push((Arc::new(material), StemBatch { stems: self, range: start..index + 1 }));
                (start, points) = (index + 1, 0);
            }
        }
        batches
    }
}

pub struct StemBatch<'a> {
    stems: &'a Stems<'a>,
    range: Range<usize>,
}

impl StemBatch<'_> {
    fn describe(&self, sink: &mut impl Sink) {
        let Stems { body, base_distance, .. } = self.stems;
        for index in self.range.clone().filter(|&index| self.stems.shown.get(index) != Some(&false)) {
            let stem = &body.stems[index];
            match self.stems.tube(index) {
                Some(tube) => tube.describe(
                    sink,
                    stem.parent.and_then(|at| self.stems.tube(at.stem as usize)),
                    base_distance[index],
                ),
                None => ribbon::describe(
                    sink,
                    index as u32,
                    body.points_of(stem),
                    base_distance[index],
                    body.style_of(stem).material.tile_size,
                ),
            }
        }
    }
}

impl Batch for StemBatch<'_> {
    fn size(&self) -> Size {
        let mut size = Size::default();
        self.describe(&mut size);
        size
    }

    fn first_stem(&self) -> usize {
        self.range.start
    }

    fn write(&self, writer: &mut Writer<'_>) {
        self.describe(writer);
    }
}
