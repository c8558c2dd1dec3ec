//! Allocates a primitive's buffers and has batches fill them in parallel.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::zeroed_vec;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::plant::Body;
use spinney_core::{Bounds, Cancel, Error, Give, Material, Primitive, Skin, Tint};

use crate::motion::{Hold, Motion};

/// About the vertices of one batch: enough to be worth a thread's while.
pub const BATCH_VERTICES: usize = 4096;

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub tint: Tint,
}

/// Where geometry goes. One description of a shape serves both to count it and to write it.
pub trait Sink {
    /// Takes `count` vertices that move with `hold`, and gives the first one's index.
    fn vertices(&mut self, count: usize, hold: Hold, vertex: impl FnMut(usize) -> Vertex) -> u32;

    /// Takes `count` triangles, asked for in order.
    fn triangles(&mut self, count: usize, triangle: impl FnMut(u32) -> [u32; 3]);
}

/// How much geometry something has. As a sink it only counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub vertices: usize,
    pub triangles: usize,
}

impl Sink for Size {
    #[inline]
    fn vertices(&mut self, count: usize, _: Hold, _: impl FnMut(usize) -> Vertex) -> u32 {
        self.vertices += count;
        0
    }

    #[inline]
    fn triangles(&mut self, count: usize, _: impl FnMut(u32) -> [u32; 3]) {
        self.triangles += count;
    }
}

/// Geometry that one thread writes.
pub trait Batch: Send + Sync {
    fn size(&self) -> Size;

    /// The index of the first stem that it reads.
    fn first_stem(&self) -> usize;

    /// Writes exactly [`Batch::size`].
    fn write(&self, writer: &mut Writer<'_>);
}

/// One batch's run of a primitive's buffers.
pub struct Writer<'a> {
    pub positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    uvs: &'a mut [Vec2],
    tints: &'a mut [Tint],
    /// These three are empty unless the motion needs them.
    pub gives: &'a mut [Give],
    skins: &'a mut [Skin],
    pub closings: &'a mut [Vec3],
    /// Those that are yet to be written.
    triangles: &'a mut [[u32; 3]],
    body: &'a Body,
    pub motion: &'a Motion,
    /// The index in the primitive of its first vertex.
    first: u32,
    /// How many vertices it has written.
    pub written: usize,
}

/// Takes `count` from the front of a list, or none from one that is not in use.
#[inline(always)]
fn take<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    slice.split_off_mut(..count).unwrap_or_default()
}

impl Writer<'_> {
    fn split_off(&mut self, size: Size) -> Self {
        self.first += size.vertices as u32;
        Self {
            positions: take(&mut self.positions, size.vertices),
            normals: take(&mut self.normals, size.vertices),
            uvs: take(&mut self.uvs, size.vertices),
            tints: take(&mut self.tints, size.vertices),
            gives: take(&mut self.gives, size.vertices),
            skins: take(&mut self.skins, size.vertices),
            closings: take(&mut self.closings, size.vertices),
            triangles: take(&mut self.triangles, size.triangles),
            first: self.first - size.vertices as u32,
            ..*self
        }
    }

    fn hold(&mut self, run: Range<usize>, hold: Hold) {
        if let Some(gives) = &self.motion.gives {
            self.gives[run.clone()].fill(gives.at(self.body, hold));
        }
        if let Some(bands) = &self.motion.bands {
            self.skins[run].fill(bands.skin(hold));
        }
    }
}

impl Sink for Writer<'_> {
    #[inline(always)]
    fn vertices(&mut self, count: usize, hold: Hold, mut vertex: impl FnMut(usize) -> Vertex) -> u32 {
        let from = self.written;
        let (positions, normals) = (&mut self.positions[from..][..count], &mut self.normals[from..][..count]);
        let (uvs, tints) = (&mut self.uvs[from..][..count], &mut self.tints[from..][..count]);
        for index in 0..count {
            let Vertex { position, normal, uv, tint } = vertex(index);
            (positions[index], normals[index], uvs[index], tints[index]) = (position, normal, uv, tint);
        }
        if !(self.gives.is_empty() && self.skins.is_empty()) {
            self.hold(from..from + count, hold);
        }
        self.written += count;
        self.first + from as u32
    }

    #[inline(always)]
    fn triangles(&mut self, count: usize, mut triangle: impl FnMut(u32) -> [u32; 3]) {
        take(&mut self.triangles, count).iter_mut().zip(0..).for_each(|(slot, index)| *slot = triangle(index));
    }
}

/// One primitive of all `batches`, in order.
pub fn build(
    material: Arc<Material>,
    batches: &[impl Batch],
    (body, motion): (&Body, &Motion),
    cancel: &Cancel,
) -> Result<Primitive, Error> {
    let sizes: Vec<Size> = batches.par_iter().map(Batch::size).collect();
    let vertices = sizes.iter().map(|size| size.vertices).sum();
    let only_if = |needed: bool| if needed { vertices } else { 0 };
    let mut primitive = Primitive::new(material);
    let (made, triangles) = (&mut primitive, sizes.iter().map(|size| size.triangles).sum());
    // Clearing memory that was used before takes time too.
    rayon::join(
        || {
            (made.positions, made.normals, made.closings) =
                (zeroed_vec(vertices), zeroed_vec(vertices), zeroed_vec(only_if(motion.opens)))
        },
        || {
            (made.uvs, made.tints, made.triangles) =
                (zeroed_vec(vertices), zeroed_vec(vertices), zeroed_vec(triangles));
            (made.gives, made.skins) =
                (zeroed_vec(only_if(motion.gives.is_some())), zeroed_vec(only_if(motion.bands.is_some())));
        },
    );
    let Primitive { positions, normals, uvs, tints, gives, skins, closings, triangles, .. } = &mut primitive;

    let mut whole = Writer {
        positions,
        normals,
        uvs,
        tints,
        gives,
        skins,
        closings,
        triangles,
        body,
        motion,
        first: 0,
        written: 0,
    };
    let mut jobs = Vec::from_iter(batches.iter().zip(sizes.into_iter().map(|size| whole.split_off(size))));
    // The variants of a leaf lie on the same stems, which are then read from memory only once.
    jobs.sort_by_key(|(batch, _)| batch.first_stem());
    let written = jobs.into_par_iter().map(|(batch, mut writer)| {
        cancel.check()?;
        batch.write(&mut writer);
        debug_assert!(
            writer.written == writer.positions.len() && writer.triangles.is_empty(),
            "a batch wrote less than its size"
        );
        Ok(Bounds::of(writer.positions))
    });
    primitive.bounds = written.collect::<Result<Vec<_>, Error>>()?.into_iter().fold(Bounds::EMPTY, Bounds::union);
    Ok(primitive)
}
