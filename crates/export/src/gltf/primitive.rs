//! A primitive's vertices and triangles: exactly, or in fewer bits and compressed.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use glam::Vec3;
use gltf_json::accessor::ComponentType::{F32, I8, U8};
use gltf_json::accessor::Type;
use gltf_json::mesh::{Mode, MorphTarget, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Material, Root};
use serde_json::json;
use spinney_core::{Bounds, Build, Primitive};

use super::buffer::Buffer;
use super::requiring;
use crate::Error;

/// The bits that a compact file keeps of each. A tree of 30 m is then true to half a millimetre.
const POSITION_BITS: i32 = 17;
const UV_BITS: i32 = 16;
const GIVE_BITS: i32 = 12;

pub fn bounded(accessor: Accessor, bounds: Bounds) -> Accessor {
    Accessor { min: Some(json!(bounds.min.to_array())), max: Some(json!(bounds.max.to_array())), ..accessor }
}

/// Paired faces are two primitives that share all but their positions. In one they would be a closed sheet, and Godot's importer,
/// which spares only open edges, would simplify the whole crown away.
pub fn exact<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    source: &'a Primitive,
    material: Index<Material>,
) -> Vec<gltf_json::mesh::Primitive> {
    let mut accessors = vec![
        (Semantic::Positions, bounded(buffer.attribute(root, &source.positions, Type::Vec3, F32), source.bounds)),
        (Semantic::Normals, buffer.attribute(root, &source.normals, Type::Vec3, F32)),
        (Semantic::TexCoords(0), buffer.attribute(root, &source.uvs, Type::Vec2, F32)),
    ];
    if !source.tangents.is_empty() {
        accessors.push((Semantic::Tangents, buffer.attribute(root, &source.tangents, Type::Vec4, F32)));
    }
    if !source.tints.is_empty() {
        accessors.push((Semantic::Colors(0), buffer.attribute(root, &source.tints, Type::Vec4, U8)));
    }
    if !source.gives.is_empty() {
        let pairs: [_; 3] = buffer.interleaved(root, &source.gives, Type::Vec2, F32);
        accessors.extend((1..).map(Semantic::TexCoords).zip(pairs));
    }
    let indices = buffer.indices(root, (&source.triangles).into(), source.positions.len());
    let mut front = rigged(root, buffer, source, accessors, indices, material);
    for offsets in &source.swings {
        front.targets.get_or_insert_default().push(target(root, buffer, offsets));
    }
    let back = (source.material.build == Build::PairedFaces).then(|| {
        let indices = buffer.indices(root, source.backs().collect(), source.positions.len());
        let (positions, mut attributes) = (behind(source), front.attributes.clone());
        let positions =
            bounded(buffer.owned_attribute(root, &positions, Type::Vec3), Bounds::around(positions.iter().copied()));
        attributes.insert(Valid(Semantic::Positions), root.push(positions));
        gltf_json::mesh::Primitive { attributes, indices: Some(root.push(indices)), ..front.clone() }
    });
    [front].into_iter().chain(back).collect()
}

fn target<'a>(root: &mut Root, buffer: &mut Buffer<'a>, offsets: &'a [Vec3]) -> MorphTarget {
    let accessor = bounded(buffer.attribute(root, offsets, Type::Vec3, F32), Bounds::around(offsets.iter().copied()));
    MorphTarget { positions: Some(root.push(accessor)), normals: None, tangents: None }
}

fn furthest(source: &Primitive) -> f32 {
    source.bounds.min.abs().max(source.bounds.max.abs()).max_element()
}

/// Each vertex a hair behind its face. In a ray tracer, two faces in one place put each other in the dark.
fn behind(source: &Primitive) -> Vec<Vec3> {
    let facings = Primitive::facings(&source.positions, &source.triangles);
    let hair = (1e-5 * furthest(source)).min(5e-4);
    source
        .positions
        .iter()
        .zip(facings)
        .map(|(position, facing)| position - facing.normalize_or_zero() * hair)
        .collect()
}

pub fn compact<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    source: &'a Primitive,
    material: Index<Material>,
) -> Result<gltf_json::mesh::Primitive, Error> {
    requiring(root, "KHR_mesh_quantization");
    // The bits count down from the furthest coordinate, which for a plant far from the origin is not its size.
    let remoteness = (furthest(source) / source.bounds.size().max_element()) as u32;
    let bits = (POSITION_BITS + remoteness.max(1).ilog2() as i32).min(24);
    let (positions, rounded) = buffer.rounded::<3>(root, cast_slice(&source.positions), bits, Type::Vec3)?;
    let bytes = |unit: [f32; 4]| unit.map(|part| (part * 127.0).round() as i8);
    let normals: Vec<_> = source.normals.iter().map(|normal| bytes(normal.extend(0.0).into())).collect();
    let mut accessors = vec![
        (Semantic::Positions, bounded(positions, Bounds::around(rounded.into_iter().map(Vec3::from)))),
        (Semantic::Normals, buffer.compressed(root, &normals, Type::Vec3, I8, "NONE")?),
        (Semantic::TexCoords(0), buffer.rounded::<2>(root, cast_slice(&source.uvs), UV_BITS, Type::Vec2)?.0),
    ];
    if !source.tangents.is_empty() {
        let tangents = Vec::from_iter(source.tangents.iter().copied().map(bytes));
        accessors.push((Semantic::Tangents, buffer.compressed(root, &tangents, Type::Vec4, I8, "NONE")?));
    }
    if !source.tints.is_empty() {
        accessors.push((Semantic::Colors(0), buffer.compressed(root, &source.tints, Type::Vec4, U8, "NONE")?));
    }
    for pair in (0..3).filter(|_| !source.gives.is_empty()) {
        let weights: Vec<[f32; 2]> = source.gives.iter().map(|give| give.as_chunks().0[pair]).collect();
        accessors
            .push((Semantic::TexCoords(pair as u32 + 1), buffer.rounded(root, &weights, GIVE_BITS, Type::Vec2)?.0));
    }
    let triangles: Vec<[u32; 3]> = source.triangles.iter().copied().chain(source.backs()).collect();
    let indices = buffer.compressed_indices(root, &triangles, source.positions.len())?;
    Ok(rigged(root, buffer, source, accessors, indices, material))
}

/// The primitive of these accessors, with its skin and its morph target if it has them.
fn rigged<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    source: &'a Primitive,
    mut accessors: Vec<(Semantic, Accessor)>,
    indices: Accessor,
    material: Index<Material>,
) -> gltf_json::mesh::Primitive {
    if !source.skins.is_empty() {
        let [joints, weights] = buffer.interleaved(root, &source.skins, Type::Vec4, U8);
        accessors
            .extend([(Semantic::Joints(0), joints), (Semantic::Weights(0), Accessor { normalized: true, ..weights })]);
    }
    let attributes: BTreeMap<_, _> =
        accessors.into_iter().map(|(semantic, accessor)| (Valid(semantic), root.push(accessor))).collect();
    let targets = (!source.closings.is_empty()).then(|| vec![target(root, buffer, &source.closings)]);
    let (indices, material, mode) = (Some(root.push(indices)), Some(material), Valid(Mode::Triangles));
    gltf_json::mesh::Primitive { attributes, indices, material, mode, targets, extensions: None, extras: None }
}
