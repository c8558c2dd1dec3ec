//! Allocates a primitive's buffers and has batches fill them in parallel.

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

    /// Writes exactly [`Batch::size`].
    fn write(&self, writer: &mut Writer<'_>);
}

/// The unwritten remainder of a run of a primitive's buffers.
pub struct Writer<'a> {
    pub positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    uvs: &'a mut [Vec2],
    tints: &'a mut [Tint],
    /// These three are empty unless the motion needs them.
    pub gives: &'a mut [Give],
    skins: &'a mut [Skin],
    pub closings: &'a mut [Vec3],
    triangles: &'a mut [[u32; 3]],
    body: &'a Body,
    pub motion: &'a Motion,
    pub next_vertex: u32,
    bounds: Bounds,
}

#[inline]
fn take<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (head, tail) = std::mem::take(slice).split_at_mut(count);
    *slice = tail;
    head
}

#[inline]
fn take_any<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    take(slice, count.min(slice.len()))
}

impl Writer<'_> {
    /// Writes as [`Sink::vertices`] does, and gives what it wrote.
    #[inline]
    pub fn run(&mut self, count: usize, hold: Hold, mut vertex: impl FnMut(usize) -> Vertex) -> Self {
        let run = self.split_off(Size { vertices: count, triangles: 0 });
        for index in 0..count {
            let Vertex { position, normal, uv, tint } = vertex(index);
            (run.positions[index], run.normals[index], run.uvs[index], run.tints[index]) = (position, normal, uv, tint);
            self.bounds = self.bounds.union(Bounds { min: position, max: position });
        }
        if let Some(gives) = &self.motion.gives {
            run.gives.fill(gives.at(self.body, hold));
        }
        if let Some(bands) = &self.motion.bands {
            run.skins.fill(bands.skin(hold));
        }
        run
    }

    #[inline]
    fn split_off(&mut self, size: Size) -> Self {
        self.next_vertex += size.vertices as u32;
        Self {
            positions: take(&mut self.positions, size.vertices),
            normals: take(&mut self.normals, size.vertices),
            uvs: take(&mut self.uvs, size.vertices),
            tints: take(&mut self.tints, size.vertices),
            gives: take_any(&mut self.gives, size.vertices),
            skins: take_any(&mut self.skins, size.vertices),
            closings: take_any(&mut self.closings, size.vertices),
            triangles: take(&mut self.triangles, size.triangles),
            body: self.body,
            motion: self.motion,
            next_vertex: self.next_vertex - size.vertices as u32,
            bounds: Bounds::EMPTY,
        }
    }
}

impl Sink for Writer<'_> {
    #[inline]
    fn vertices(&mut self, count: usize, hold: Hold, vertex: impl FnMut(usize) -> Vertex) -> u32 {
        self.run(count, hold, vertex).next_vertex
    }

    #[inline]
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
    let mut primitive = Primitive {
        positions: zeroed_vec(vertices),
        normals: zeroed_vec(vertices),
        uvs: zeroed_vec(vertices),
        tints: zeroed_vec(vertices),
        gives: zeroed_vec(only_if(motion.gives.is_some())),
        skins: zeroed_vec(only_if(motion.bands.is_some())),
        closings: zeroed_vec(only_if(motion.opens)),
        triangles: zeroed_vec(sizes.iter().map(|size| size.triangles).sum()),
        ..Primitive::new(material)
    };
    let Primitive { positions, normals, uvs, tints, gives, skins, closings, triangles, .. } = &mut primitive;
    let (next_vertex, bounds) = (0, Bounds::EMPTY);
    let mut whole =
        Writer { positions, normals, uvs, tints, gives, skins, closings, triangles, body, motion, next_vertex, bounds };
    let writers: Vec<Writer<'_>> = sizes.into_iter().map(|size| whole.split_off(size)).collect();
    let written = batches.par_iter().zip(writers).map(|(batch, mut writer)| {
        cancel.check()?;
        batch.write(&mut writer);
        debug_assert!(writer.positions.is_empty() && writer.triangles.is_empty(), "a batch wrote less than its size");
        Ok(writer.bounds)
    });
    primitive.bounds = written.collect::<Result<Vec<_>, Error>>()?.into_iter().fold(Bounds::EMPTY, Bounds::union);
    Ok(primitive)
}
