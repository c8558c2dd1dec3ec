//! Copies an organ's geometry to each of its anchors.

use std::sync::Arc;

use glam::{Mat3A, Vec3, Vec3A};
use spinney_core::plant::{Anchor, OrganSet};
use spinney_core::{Build, Key, Material, Primitive, Tint};

use crate::batch::{BATCH_VERTICES, Batch, Sink, Size, Vertex, Writer};
use crate::motion::{Gives, Hold};
use crate::stems::Stems;

/// The size of a closed organ, as a share of its own.
const BUD: f32 = 0.06;

/// One piece of an organ, at a run of anchors.
pub struct OrganBatch<'a> {
    stems: &'a Stems<'a>,
    set: &'a OrganSet,
    piece: &'a Primitive,
    /// Whether its normals bend out of the canopy.
    bent: bool,
    anchors: &'a [Anchor],
}

/// Runs of organs, each with its material.
pub fn batches<'a>(stems: &'a Stems<'a>) -> Vec<(Arc<Material>, OrganBatch<'a>)> {
    let pieces = stems.body.organs.iter().flat_map(|set| set.shape.iter().map(move |piece| (set, piece)));
    pieces
        .filter(|(_, piece)| !piece.triangles.is_empty())
        .flat_map(|(set, piece)| batches_of(stems, set, piece))
        .collect()
}

/// The same for one piece of one set's shape.
pub fn batches_of<'a>(
    stems: &'a Stems<'a>,
    set: &'a OrganSet,
    piece: &'a Primitive,
) -> Vec<(Arc<Material>, OrganBatch<'a>)> {
    // A two-sided material would turn bent normals dark on the back.
    let bent = set.bent && piece.material.build == Build::Sheet;
    let build = if bent { Build::PairedFaces } else { piece.material.build };
    let material = Arc::new(Material { build, ..Material::clone(&piece.material) });
    let runs = set.anchors.chunks(BATCH_VERTICES.div_ceil(piece.positions.len()));
    runs.map(|anchors| (material.clone(), OrganBatch { stems, set, piece, bent, anchors })).collect()
}

impl Batch for OrganBatch<'_> {
    fn size(&self) -> Size {
        let count = self.anchors.len();
        Size { vertices: count * self.piece.positions.len(), triangles: count * self.piece.triangles.len() }
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let (body, piece) = (self.stems.body, self.piece);
        let organ_give = writer.motion.gives.as_ref().map(|gives| gives.of_organs(self.set));
        for anchor in self.anchors {
            let stem = &body.stems[anchor.stem as usize];
            let point = body.point_at(stem, anchor.place);
            let axes = Mat3A::from(point.frame(stem.mirrored).axes()) * Mat3A::from_quat(anchor.rotation);
            // Out to the bark on the side that it points to, and never past it.
            let outward = Vec3::from(axes.y_axis).reject_from_normalized(point.heading);
            let offset = self.stems.tube(anchor.stem as usize).map_or(Vec3::ZERO, |tube| {
                // On the tip: out along the cone that any end holds.
                let onward = if anchor.place < 1.0 {
                    0.0
                } else {
                    (1.0 - outward.length()).copysign(Vec3::from(axes.y_axis).dot(point.heading)).max(0.0)
                        * tube.overhang()
                };
                outward * tube.reach(&point, outward) + point.heading * onward
            });
            let (base, scaled) = (Vec3A::from(point.position + offset), axes * (anchor.scale * self.set.scale));
            // The face that looks out of the canopy is the one whose normals count.
            let (bend, own_share) =
                (Vec3A::from(anchor.outward), (1.0 - anchor.outward.length()).copysign(anchor.outward.z));
            let factors = anchor.tint.factors();

            let run =
                writer.run(piece.positions.len(), Hold { stem: anchor.stem, distance: point.distance }, |vertex| {
                    let normal = Vec3A::from(piece.normals[vertex]);
                    let normal = if self.bent { (normal * own_share + bend).normalize_or(normal) } else { normal };
                    Vertex {
                        position: (base + scaled * Vec3A::from(piece.positions[vertex])).into(),
                        normal: (axes * normal).into(),
                        uv: piece.uvs[vertex],
                        tint: if piece.tint(vertex) == Tint::NONE {
                            anchor.tint
                        } else {
                            piece.tint(vertex).times(factors)
                        },
                    }
                });
            let (first, lives) = (run.next_vertex, !body.style_of(stem).inert);
            if let Some(organ_give) = organ_give.as_ref().filter(|_| lives) {
                let scale = anchor.scale * self.set.scale;
                let own = organ_give(Key(stem.id.0).with((anchor.place + anchor.rotation.x).to_bits().into()), scale);
                for (give, &position) in run.gives.iter_mut().zip(&piece.positions) {
                    let lever = Gives::lever(position) * scale;
                    give.iter_mut().zip(own).for_each(|(give, own)| *give += own * lever);
                }
            }
            for (closing, &position) in run.closings.iter_mut().zip(&*run.positions).filter(|_| lives) {
                *closing = (Vec3::from(base) - position) * (1.0 - BUD);
            }
            writer.triangles(piece.triangles.len(), |index| {
                let [a, b, c] = piece.triangles[index as usize];
                if stem.mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner)
            });
        }
    }
}
