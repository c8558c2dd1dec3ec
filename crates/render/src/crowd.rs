//! Scattered copies, which the graphics adapter culls and sorts by level for each pass.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4Swizzles};
use spinney_core::{Level, Model, Scatter, Tint};
use wgpu::BufferUsages;

use crate::compute::IndirectDraw;
use crate::motion::Gait;
use crate::painter::Painter;
use crate::piece::Piece;
use crate::pipelines::{Layouts, bind};
use crate::readback::read_buffer;
use crate::{Error, Gpu};

const MOST_LEVELS: usize = 5;
/// The copies from which a frame's triangles are estimated.
const SAMPLES: usize = 3000;

/// The shaders' `Spot`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Spot {
    rotation: Quat,
    translation: Vec3,
    scale: f32,
    tint: Tint,
    fit: f32,
    kind: u32,
    padding: u32,
}

/// The shaders' `Kind`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Kind {
    centre: Vec3,
    radius: f32,
    first_entry: u32,
    copies: u32,
    pace: f32,
    hue: f32,
    ends: [f32; MOST_LEVELS + 1],
    draws: [u32; MOST_LEVELS + 1],
}

/// The shaders' `Cull`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct Cull {
    pub clip_from_world: Mat4,
    eye: Vec3,
    pub range: f32,
    spots: u32,
    furthest: f32,
    padding: [u32; 2],
}

/// One level of one scatter.
struct Batch {
    pieces: Arc<[Piece]>,
    first_entry: u32,
    first_draw: u32,
    is_tile: bool,
}

/// What a frame drew of the scattered copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CrowdCounts {
    /// Copies.
    pub copies: u64,
    /// Their triangles.
    pub triangles: u64,
    /// Whether levels end nearer than they should, because the adapter is too slow for more.
    pub is_strained: bool,
}

pub(crate) struct Crowd {
    uniform: wgpu::Buffer,
    lists: wgpu::Buffer,
    draws: wgpu::Buffer,
    no_draws: Vec<IndirectDraw>,
    /// For the compute pass, and for the drawing.
    groups: [wgpu::BindGroup; 2],
    batches: Vec<Batch>,
    /// The copies that are not tiles, which come first, and all.
    counts: [u32; 2],
    kinds: Vec<Kind>,
    /// Copies that each stand for `stride`, with their numbers.
    sample: Vec<(u32, Spot)>,
    stride: usize,
}

impl Crowd {
    /// `pieces` uploads a level. Copies that do not fit the adapter's buffers are left out evenly.
    pub fn new(gpu: &Gpu, layouts: &Layouts, model: &Model, mut pieces: impl FnMut(&Level) -> Arc<[Piece]>) -> Self {
        let all: usize = model.scatters.iter().map(|scatter| scatter.spots.len()).sum();
        let kept = (all * size_of::<Spot>()).div_ceil(gpu.storage_bytes() * 9 / 10).max(1);
        let (mut spots, mut kinds, mut batches, mut no_draws) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut entries, mut plants, mut species) =
            (0, 0, Vec::from_iter(model.scatters.iter().map(|each| &each.species)));
        species.dedup();
        for (scatter, number) in model.scatters.iter().zip(0..) {
            let (first, levels) = (spots.len(), scatter.asset.distinct());
            spots.extend(scatter.spots.iter().step_by(kept).map(
                |&spinney_core::Spot { rotation, translation, scale, tint, fit }| Spot {
                    rotation,
                    translation,
                    scale,
                    tint,
                    fit,
                    kind: number,
                    padding: 0,
                },
            ));
            let hue = species.iter().position(|name| **name == scatter.species).unwrap_or(0);
            let mut kind = Kind::of(scatter, model, (spots.len() - first) as u32, entries, species_hue(hue));
            for (index, (_, level)) in levels.iter().enumerate().take(MOST_LEVELS) {
                let (pieces, first_draw) = (pieces(level), no_draws.len() as u32);
                // A level with nothing to draw still counts its copies.
                no_draws.extend(
                    pieces
                        .iter()
                        .map(|piece| [3 * piece.triangles, 0, 0, 0, 0])
                        .chain(pieces.is_empty().then_some([0; 5])),
                );
                kind.ends[index] = levels.get(index + 1).map_or(1e20, |(_, next)| next.distance);
                (kind.draws[index], kind.draws[index + 1]) = (first_draw, no_draws.len() as u32);
                batches.push(Batch { pieces, first_entry: entries, first_draw, is_tile: scatter.is_tile });
                entries += kind.copies;
            }
            plants += if scatter.is_tile { 0 } else { kind.copies };
            kinds.push(kind);
        }
        let uniform = gpu.blank(size_of::<Cull>(), BufferUsages::UNIFORM);
        let (stored, described) =
            (gpu.filled(&spots, BufferUsages::STORAGE), gpu.filled(&kinds, BufferUsages::STORAGE));
        let lists = gpu.blank(4 * entries as usize, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let draws = gpu.blank(size_of_val(&no_draws[..]), BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let groups = [
            bind(
                &gpu.device,
                &layouts.culling,
                [&uniform, &stored, &described, &lists, &draws].map(wgpu::Buffer::as_entire_binding),
            ),
            bind(
                &gpu.device,
                &layouts.listed,
                [&uniform, &stored, &described, &described].map(wgpu::Buffer::as_entire_binding),
            ),
        ];
        let (stride, counts) = (spots.len().div_ceil(SAMPLES), [plants, spots.len() as u32]);
        let sample = (0..).zip(spots).step_by(stride).collect();
        Self { uniform, lists, draws, no_draws, groups, batches, counts, kinds, sample, stride }
    }

    /// What to list for a frame. On an adapter that is too slow for it, levels end nearer, and at last the view does.
    pub fn cull(&self, clip_from_world: Mat4, eye: Vec3, with_tiles: bool, budget: u64) -> Cull {
        let spots = self.counts[usize::from(with_tiles)];
        let seen = self.sample.iter().filter(|(number, _)| *number < spots).filter_map(|(_, spot)| {
            let kind = &self.kinds[spot.kind as usize];
            let centre = spot.translation + kind.centre * spot.scale;
            let clip = clip_from_world * centre.extend(1.0);
            (clip.xy().abs().max_element() < clip.w + 3.0 * kind.radius)
                .then(|| (centre.distance(eye), spot.scale, kind))
                .filter(|copy| copy.0 < kind.ends[MOST_LEVELS] * spot.scale)
        });
        let seen: Vec<_> = seen.collect();
        let triangles = |cull: &Cull| {
            let of_copy = |&(far, scale, kind): &(f32, f32, &Kind)| {
                let level =
                    kind.ends[..MOST_LEVELS - 1].iter().take_while(|&end| far > end * scale * cull.range).count();
                let draws = &self.no_draws[kind.draws[level] as usize..kind.draws[level + 1] as usize];
                draws.iter().map(|draw| u64::from(draw[0] / 3)).sum::<u64>()
            };
            seen.iter().filter(|copy| copy.0 <= cull.furthest).map(of_copy).sum::<u64>() * self.stride as u64
        };
        let mut cull = Cull { clip_from_world, eye, range: 1.0, spots, furthest: 1e6, padding: [0; 2] };
        while triangles(&cull) > budget && cull.furthest > 1.0 {
            *if cull.range > 0.15 { &mut cull.range } else { &mut cull.furthest } *= 0.75;
        }
        cull
    }

    /// Lists what `cull` sees, for the next pass.
    pub fn list(&self, gpu: &Gpu, pipeline: &wgpu::ComputePipeline, cull: Cull) {
        gpu.write(&self.uniform, &[cull]);
        gpu.write(&self.draws, &self.no_draws);
        gpu.dispatch(pipeline, &self.groups[0], [cull.spots.min(65536).div_ceil(64), cull.spots.div_ceil(65536), 1]);
    }

    pub fn draw(&self, painter: &mut Painter<'_>, gait: Gait, with_tiles: bool) {
        painter.pass.set_bind_group(3, &self.groups[1], &[]);
        let gait = if gait == Gait::Blown { Gait::ScatteredBlown } else { Gait::Scattered };
        for batch in self.batches.iter().filter(|batch| with_tiles || !batch.is_tile) {
            for (piece, draw) in batch.pieces.iter().zip(u64::from(batch.first_draw)..) {
                painter.hold(piece, gait, self.lists.slice(4 * u64::from(batch.first_entry)..));
                painter.pass.draw_indexed_indirect(&self.draws, draw * size_of::<IndirectDraw>() as u64);
            }
        }
    }

    /// What is listed. It waits for that.
    pub fn counts(&self, gpu: &Gpu, cull: &Cull) -> Result<CrowdCounts, Error> {
        let draws: Vec<IndirectDraw> = read_buffer(gpu, &self.draws)?;
        Ok(CrowdCounts {
            copies: self.batches.iter().map(|batch| u64::from(draws[batch.first_draw as usize][1])).sum(),
            triangles: draws.iter().map(|draw| u64::from(draw[0] / 3) * u64::from(draw[1])).sum(),
            is_strained: cull.range < 1.0,
        })
    }
}

/// The hue, from 0 to 1, of the species that comes at this place in a model. Neighbours differ widely.
pub fn species_hue(index: usize) -> f32 {
    (0.33 + 0.382 * index as f32).fract()
}

impl Kind {
    fn of(scatter: &Scatter, land: &Model, copies: u32, first_entry: u32, hue: f32) -> Self {
        let (bounds, wind) = (scatter.model().bounds(), scatter.model().wind.or(land.wind));
        let (centre, radius, pace) =
            (bounds.centre(), 0.6 * bounds.size().length(), wind.map_or(1.0, |wind| wind.pace));
        Self {
            centre,
            radius,
            first_entry,
            copies,
            pace,
            hue,
            ends: [scatter.reach(); MOST_LEVELS + 1],
            ..Self::zeroed()
        }
    }
}
