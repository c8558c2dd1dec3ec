//! Copies an organ's geometry to each of its anchors.

use std::sync::Arc;

use glam::{Mat3A, Vec3, Vec3A};
use spinney_core::plant::{Anchor, OrganSet, Point};
use spinney_core::{Build, Key, Material, Primitive};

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

    fn first_stem(&self) -> usize {
        self.anchors[0].stem as usize
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let (body, piece, count) = (self.stems.body, self.piece, self.piece.positions.len());
        let organ_give = writer.motion.gives.as_ref().map(|gives| gives.of_organs(self.set));
        let is_even = piece.tints.iter().all(|&tint| tint == piece.tint(0));
        let (positions, normals, uvs) = (&piece.positions[..], &piece.normals[..count], &piece.uvs[..count]);
        let points = body.points_at(self.anchors.iter().map(|anchor| (anchor.stem, anchor.place)));
        let seats = || self.anchors.iter().zip(&points);
        let all_axes = Vec::from_iter(seats().map(|(anchor, point)| self.axes(anchor, point)));
        let bases =
            Vec::from_iter(seats().zip(&all_axes).map(|((anchor, point), axes)| self.base(anchor, point, axes.y_axis)));
        for (((anchor, point), &axes), base) in seats().zip(&all_axes).zip(bases) {
            let (stem, scale) = (&body.stems[anchor.stem as usize], anchor.scale * self.set.scale);
            let (scaled, bend) = (axes * scale, Vec3A::from(anchor.outward));
            // The face that looks out of the canopy is the one whose normals count.
            let own_share = if self.bent { (1.0 - bend.length()).copysign(bend.z) } else { 1.0 };
            let tint = piece.tint(0).and(anchor.tint);
            let first = writer.vertices(count, Hold { stem: anchor.stem, distance: point.distance }, |vertex| {
                let normal = Vec3A::from(normals[vertex]);
                let normal = if self.bent { (normal * own_share + bend).normalize_or(normal) } else { normal };
                Vertex {
                    position: (base + scaled * Vec3A::from(positions[vertex])).into(),
                    normal: (axes * normal).into(),
                    uv: uvs[vertex],
                    tint: if is_even { tint } else { piece.tint(vertex).and(anchor.tint) },
                }
            });
            let (from, lives) = (writer.written - count, !body.style_of(stem).inert);
            if let Some(organ_give) = organ_give.as_ref().filter(|_| lives) {
                // Coarsely, so that rounding does not change the draw.
                let [place, turn] =
                    [509.0 * anchor.place, 31.0 * anchor.rotation.x.abs()].map(|steps| u64::from(steps as u16));
                let own = organ_give(Key(stem.id.0).with(place << 16 | turn), scale);
                for (give, &position) in writer.gives[from..].iter_mut().zip(positions) {
                    let lever = Gives::lever(position) * scale;
                    give.iter_mut().zip(own).for_each(|(give, own)| *give += own * lever);
                }
            }
            if writer.motion.opens && lives {
                for (closing, &position) in writer.closings[from..][..count].iter_mut().zip(&writer.positions[from..]) {
                    *closing = (Vec3::from(base) - position) * (1.0 - BUD);
                }
            }
            writer.triangles(piece.triangles.len(), |index| {
                let [a, b, c] = piece.triangles[index as usize];
                if stem.mirrored { [first + a, first + c, first + b] } else { [first + a, first + b, first + c] }
            });
        }
    }
}

impl OrganBatch<'_> {
    /// An organ's axes. `point` is its place on its stem.
    #[inline(always)]
    fn axes(&self, anchor: &Anchor, point: &Point) -> Mat3A {
        let (side, heading) = (Vec3A::from(point.side), Vec3A::from(point.heading));
        let handedness = if self.stems.body.stems[anchor.stem as usize].mirrored { -1.0 } else { 1.0 };
        Mat3A::from_cols(side, heading, side.cross(heading) * handedness) * Mat3A::from_quat(anchor.rotation)
    }

    /// Where its stalk starts: out at the bark on the side that it points to, and never past that.
    #[inline(always)]
    fn base(&self, anchor: &Anchor, point: &Point, midrib: Vec3A) -> Vec3A {
        let (seat, heading) = (Vec3A::from(point.position), Vec3A::from(point.heading));
        let Some(tube) = self.stems.tube(anchor.stem as usize) else { return seat };
        let (outward, overhang) = (midrib.reject_from_normalized(heading), tube.overhang());
        let base = seat + outward * tube.reach(point, outward.into());
        if overhang == 0.0 || anchor.place < 1.0 {
            return base;
        }
        // On the tip: out along the cone that any end holds.
        base + heading * ((1.0 - outward.length()).copysign(midrib.dot(heading)).max(0.0) * overhang)
    }
}
