//! Allocates a primitive's buffers and has batches fill them in parallel.

use std::sync::Arc;

use bytemuck::zeroed_vec;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Cancel, Error, Material, Primitive, Tint};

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
    /// Takes `count` vertices, and gives the first one's index.
    fn vertices(&mut self, count: usize, vertex: impl FnMut(usize) -> Vertex) -> u32;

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
    fn vertices(&mut self, count: usize, _: impl FnMut(usize) -> Vertex) -> u32 {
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
    positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    uvs: &'a mut [Vec2],
    tints: &'a mut [Tint],
    triangles: &'a mut [[u32; 3]],
    next_vertex: u32,
    bounds: Bounds,
}

#[inline]
fn take<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (head, tail) = std::mem::take(slice).split_at_mut(count);
    *slice = tail;
    head
}

impl Writer<'_> {
    #[inline]
    fn split_off(&mut self, size: Size) -> Self {
        self.next_vertex += size.vertices as u32;
        Self {
            positions: take(&mut self.positions, size.vertices),
            normals: take(&mut self.normals, size.vertices),
            uvs: take(&mut self.uvs, size.vertices),
            tints: take(&mut self.tints, size.vertices),
            triangles: take(&mut self.triangles, size.triangles),
            next_vertex: self.next_vertex - size.vertices as u32,
            bounds: Bounds::EMPTY,
        }
    }
}

impl Sink for Writer<'_> {
    #[inline]
    fn vertices(&mut self, count: usize, mut vertex: impl FnMut(usize) -> Vertex) -> u32 {
        let run = self.split_off(Size { vertices: count, triangles: 0 });
        for index in 0..count {
            let Vertex { position, normal, uv, tint } = vertex(index);
            (run.positions[index], run.normals[index], run.uvs[index], run.tints[index]) = (position, normal, uv, tint);
            self.bounds = self.bounds.union(Bounds { min: position, max: position });
        }
        run.next_vertex
    }

    #[inline]
    fn triangles(&mut self, count: usize, mut triangle: impl FnMut(u32) -> [u32; 3]) {
        take(&mut self.triangles, count).iter_mut().zip(0..).for_each(|(slot, index)| *slot = triangle(index));
    }
}

/// One primitive of all `batches`, in order.
pub fn build(material: Arc<Material>, batches: &[impl Batch], cancel: &Cancel) -> Result<Primitive, Error> {
    let sizes: Vec<Size> = batches.par_iter().map(Batch::size).collect();
    let vertices = sizes.iter().map(|size| size.vertices).sum();
    let mut primitive = Primitive {
        positions: zeroed_vec(vertices),
        normals: zeroed_vec(vertices),
        uvs: zeroed_vec(vertices),
        tints: zeroed_vec(vertices),
        triangles: zeroed_vec(sizes.iter().map(|size| size.triangles).sum()),
        ..Primitive::new(material)
    };
    let Primitive { positions, normals, uvs, tints, triangles, .. } = &mut primitive;
    let mut whole = Writer { positions, normals, uvs, tints, triangles, next_vertex: 0, bounds: Bounds::EMPTY };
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
