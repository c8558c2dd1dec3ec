//! Allocates a primitive's buffers and has batches fill them in parallel.

use std::ops::Add;
use std::sync::Arc;

use bytemuck::zeroed_vec;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Cancel, Error, Material, Primitive};

/// About the vertices of one batch: enough to be worth a thread's while.
pub const BATCH_VERTICES: usize = 8192;

/// How much geometry something has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub vertices: usize,
    pub triangles: usize,
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { vertices: self.vertices + other.vertices, triangles: self.triangles + other.triangles }
    }
}

/// Geometry that one thread writes.
pub trait Batch: Sync {
    /// Whether it writes tints.
    const TINTED: bool;

    fn size(&self) -> Size;

    /// Writes exactly [`Batch::size`].
    fn write(&self, writer: &mut Writer<'_>);
}

/// The unwritten remainder of a run of a primitive's buffers.
pub struct Writer<'a> {
    positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    uvs: &'a mut [Vec2],
    tints: &'a mut [[u8; 4]],
    triangles: &'a mut [[u32; 3]],
    next_vertex: u32,
    bounds: Bounds,
}

fn take<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (head, tail) = std::mem::take(slice).split_at_mut(count);
    *slice = tail;
    head
}

impl<'a> Writer<'a> {
    /// Writes a position, a normal and a UV for each vertex, and gives the first one's index.
    #[inline]
    pub fn vertices(&mut self, vertices: impl ExactSizeIterator<Item = (Vec3, Vec3, Vec2)>) -> u32 {
        let (first, count) = (self.next_vertex, vertices.len());
        let slots = take(&mut self.positions, count)
            .iter_mut()
            .zip(take(&mut self.normals, count))
            .zip(take(&mut self.uvs, count));
        for (((position, normal), uv), vertex) in slots.zip(vertices) {
            (*position, *normal, *uv) = vertex;
            self.bounds = self.bounds.union(Bounds { min: vertex.0, max: vertex.0 });
        }
        self.next_vertex += count as u32;
        first
    }

    /// Tints the next `count` vertices that have no tint yet.
    #[inline]
    pub fn tint(&mut self, count: usize, tint: [u8; 4]) {
        take(&mut self.tints, count).fill(tint);
    }

    /// The next `count` triangles, for the caller to fill.
    #[inline]
    pub fn triangles(&mut self, count: usize) -> &'a mut [[u32; 3]] {
        take(&mut self.triangles, count)
    }

    fn split_off(&mut self, size: Size) -> Self {
        let tints = size.vertices.min(self.tints.len());
        self.next_vertex += size.vertices as u32;
        Self {
            positions: take(&mut self.positions, size.vertices),
            normals: take(&mut self.normals, size.vertices),
            uvs: take(&mut self.uvs, size.vertices),
            tints: take(&mut self.tints, tints),
            triangles: self.triangles(size.triangles),
            next_vertex: self.next_vertex - size.vertices as u32,
            bounds: Bounds::EMPTY,
        }
    }
}

/// One primitive of all `batches`, in order.
pub fn build<B: Batch>(material: Arc<Material>, batches: &[B], cancel: &Cancel) -> Result<Primitive, Error> {
    let Size { vertices, triangles } = batches.iter().map(B::size).fold(Size::default(), Size::add);
    let mut primitive = Primitive {
        material,
        positions: zeroed_vec(vertices),
        normals: zeroed_vec(vertices),
        uvs: zeroed_vec(vertices),
        tints: zeroed_vec(if B::TINTED { vertices } else { 0 }),
        triangles: zeroed_vec(triangles),
        bounds: Bounds::EMPTY,
    };
    let Primitive { positions, normals, uvs, tints, triangles, .. } = &mut primitive;
    let mut whole = Writer { positions, normals, uvs, tints, triangles, next_vertex: 0, bounds: Bounds::EMPTY };
    let writers: Vec<Writer<'_>> = batches.iter().map(|batch| whole.split_off(batch.size())).collect();
    let written = batches.par_iter().zip(writers).map(|(batch, mut writer)| {
        cancel.check()?;
        batch.write(&mut writer);
        debug_assert!(writer.positions.is_empty() && writer.triangles.is_empty(), "a batch wrote less than its size");
        Ok(writer.bounds)
    });
    primitive.bounds = written.collect::<Result<Vec<_>, Error>>()?.into_iter().fold(Bounds::EMPTY, Bounds::union);

    Ok(primitive)
}
