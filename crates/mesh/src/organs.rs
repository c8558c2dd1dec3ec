//! Copies an organ's geometry to each of its anchors.

use std::sync::Arc;

use glam::{Mat3A, Vec3A};
use spinney_core::Material;
use spinney_core::plant::{Anchor, OrganSet};

use crate::primitive::{BATCH_VERTICES, Batch, Size, Writer};
use crate::stems::Stems;

pub struct OrganBatch<'a> {
    stems: &'a Stems<'a>,
    set: &'a OrganSet,
    anchors: &'a [Anchor],
}

/// Runs of organs, each with its material.
pub fn batches<'a>(stems: &'a Stems<'a>) -> Vec<(Arc<Material>, OrganBatch<'a>)> {
    let of_set = |set: &'a OrganSet| {
        let runs = set.anchors.chunks(BATCH_VERTICES.div_ceil(set.organ.positions.len()));
        runs.map(move |anchors| (set.organ.material.clone(), OrganBatch { stems, set, anchors }))
    };
    stems.body.organs.iter().filter(|set| !set.organ.triangles.is_empty()).flat_map(of_set).collect()
}

impl Batch for OrganBatch<'_> {
    const TINTED: bool = true;

    fn size(&self) -> Size {
        let (organ, count) = (&self.set.organ, self.anchors.len());
        Size { vertices: count * organ.positions.len(), triangles: count * organ.triangles.len() }
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let (body, organ) = (self.stems.body, &self.set.organ);
        for neighbours in self.anchors.chunk_by(|a, b| a.stem == b.stem) {
            let index = neighbours[0].stem as usize;
            let (stem, tube) = (&body.stems[index], self.stems.tube(index));
            for anchor in neighbours {
                let point = body.point_at(stem, anchor.place);
                let axes = Mat3A::from(point.frame(stem.mirrored).axes()) * Mat3A::from_quat(anchor.rotation);
                // Out to the bark on the side that it points to, and never past it.
                let heading = Vec3A::from(point.heading);
                let outward = axes.y_axis - heading * axes.y_axis.dot(heading);
                let base =
                    Vec3A::from(point.position) + outward * tube.as_ref().map_or(0.0, |tube| tube.inner_radius(&point));
                let scaled = axes * (anchor.scale * self.set.scale);

                let vertices = organ.positions.iter().zip(&organ.normals).zip(&organ.uvs);
                let first = writer.vertices(vertices.map(|((&position, &normal), &uv)| {
                    ((base + scaled * Vec3A::from(position)).into(), (axes * Vec3A::from(normal)).into(), uv)
                }));
                writer.tint(organ.positions.len(), anchor.tint);
                for (triangle, &[a, b, c]) in writer.triangles(organ.triangles.len()).iter_mut().zip(&organ.triangles) {
                    *triangle = if stem.mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner);
                }
            }
        }
    }
}
