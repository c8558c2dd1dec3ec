//! Decides how each stem of a body begins and ends, and shares the stems out in batches.

use std::ops::Range;
use std::sync::Arc;

use spinney_core::Material;
use spinney_core::plant::{Body, Point, Section};

use crate::primitive::{BATCH_VERTICES, Batch, Size, Writer};
use crate::ribbon;
use crate::tube::{Collar, Tube};

/// A body, with what each stem must know of its neighbours.
pub struct Stems<'a> {
    pub body: &'a Body,
    /// Whether a tube continues it.
    continued: Vec<bool>,
    /// Metres of stem between the ground and its base, so that bark runs on through forks.
    base_distance: Vec<f32>,
}

impl<'a> Stems<'a> {
    pub fn of(body: &'a Body) -> Self {
        let mut continued = vec![false; body.stems.len()];
        let mut base_distance = vec![0.0; body.stems.len()];
        for (index, stem) in body.stems.iter().enumerate() {
            if let Some(parent) = stem.continues() {
                continued[parent] |= stem.section != Section::Ribbon;
                base_distance[index] = base_distance[parent] + body.tip_of(&body.stems[parent]).distance;
            }
        }
        Self { body, continued, base_distance }
    }

    /// The stem at `index` as a tube, unless it is a ribbon.
    pub fn tube(&self, index: usize) -> Option<Tube<'a>> {
        let rings = |index: usize| match self.body.stems[index].section {
            Section::Tube { sides } => Some((self.body.points_of(&self.body.stems[index]), sides)),
            Section::Ribbon => None,
        };
        let (points, sides) = rings(index)?;
        let collar = self.body.stems[index].continues().and_then(rings).map(|(points, sides)| Collar { points, sides });
        Some(Tube { points, sides, collar, continued: self.continued[index] })
    }

    fn points(&self, index: usize) -> &'a [Point] {
        self.body.points_of(&self.body.stems[index])
    }

    /// Runs of stems that look alike, each with its material.
    pub fn batches(&self) -> Vec<(Arc<Material>, StemBatch<'_>)> {
        let look = |index: usize| {
            (self.body.stems[index].material as usize, self.body.stems[index].section == Section::Ribbon)
        };
        let mut batches: Vec<StemBatch<'_>> = Vec::new();
        for index in 0..self.body.stems.len() {
            let size = self.tube(index).map_or_else(|| ribbon::size(self.points(index)), |tube| tube.size());
            match batches.last_mut() {
                Some(last) if last.size.vertices < BATCH_VERTICES && look(last.range.start) == look(index) => {
                    (last.range.end, last.size) = (index + 1, last.size + size);
                }
                _ => batches.push(StemBatch { stems: self, range: index..index + 1, size }),
            }
        }
        let dressed = batches.into_iter().map(|batch| {
            let (material, thin) = look(batch.range.start);
            (Arc::new(Material { thin, ..Material::clone(&self.body.materials[material]) }), batch)
        });
        dressed.collect()
    }
}

pub struct StemBatch<'a> {
    stems: &'a Stems<'a>,
    range: Range<usize>,
    size: Size,
}

impl Batch for StemBatch<'_> {
    const TINTED: bool = false;

    fn size(&self) -> Size {
        self.size
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let Stems { body, base_distance, .. } = self.stems;
        let tile_size = body.materials[body.stems[self.range.start].material as usize].tile_size;
        for index in self.range.clone() {
            match self.stems.tube(index) {
                Some(tube) => tube.write(writer, base_distance[index], tile_size),
                None => ribbon::write(writer, self.stems.points(index), base_distance[index], tile_size),
            }
        }
    }
}
