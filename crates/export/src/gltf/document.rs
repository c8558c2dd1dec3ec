//! The glTF scene: the first level of detail, with the others hung on it, and its rig and colliders.

use gltf_json::accessor::Type;
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node, Root, Scene};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::plant::Placement;
use spinney_core::{Asset, Level, Model, Wind};

use super::buffer::Buffer;
use super::materials::{Materials, Store};
use super::{colliders, primitive, requiring, rig, using};
use crate::{Error, Origin};

pub fn assemble<'a>(asset: &'a Asset, origin: &Origin, store: Store<'_>) -> Result<(Root, Buffer<'a>), Error> {
    let (mut levels, first) = (asset.distinct(), &*asset.levels[0].model);
    // Godot logs errors for skinned nodes outside the scene.
    levels.truncate(if first.rig.is_some() { 1 } else { usize::MAX });
    let (mut root, mut buffer) = (Root::default(), Buffer::default());
    let materials =
        Materials::of(levels.iter().flat_map(|(_, level)| level.model.primitives()), store, &mut root, &mut buffer)?;
    root.asset.generator = Some(concat!("Spinney ", env!("CARGO_PKG_VERSION")).into());
    let mut record = origin.record();
    if let Some(Wind { direction, speed, gusts, pace }) = first.wind {
        record["wind"] = json!({ "direction": direction.to_array(), "speed": speed, "gusts": gusts, "pace": pace });
    }
    root.asset.extras = Some(to_raw_value(&record)?);

    let mut tops = Vec::new();
    for &(number, level) in &levels {
        let name = if number == 0 { origin.graph.clone() } else { format!("{}_LOD{number}", origin.graph) };
        tops.push(placed(&mut root, &mut buffer, &materials, &level.model, &name, matches!(store, Store::Beside(..)))?);
    }
    hang_levels(&mut root, &tops, &levels)?;
    // glTF wants a skinned node at the top of its scene.
    let joints = first.rig.as_ref().map(|rig| rig::bind(&mut root, &mut buffer, rig, tops[0]));
    let body = colliders::body(&mut root, &mut buffer, &first.colliders, &origin.graph);
    let nodes = [tops[0]].into_iter().chain(joints).chain(body).collect();
    root.scene = Some(root.push(Scene { name: Some(origin.graph.clone()), nodes, extensions: None, extras: None }));
    Ok((root, buffer))
}

/// One node for the whole of `model`, so that the plant is one thing to pick up in an engine.
fn placed<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    materials: &Materials<'_>,
    model: &'a Model,
    name: &str,
    compact: bool,
) -> Result<Index<Node>, Error> {
    let numbered = |number: usize, several: bool| Some(if several { format!("{name}_{number}") } else { name.into() });
    let (mut nodes, several) = (Vec::new(), model.instances() > 1);
    for (number, mesh) in (1..).zip(&model.meshes) {
        let mut primitives = Vec::new();
        for source in &mesh.primitives {
            let material = materials.index(&source.material);
            if compact {
                primitives.push(primitive::compact(root, buffer, source, material)?);
            } else {
                primitives.extend(primitive::exact(root, buffer, source, material));
            }
        }
        let opens = mesh.primitives.iter().any(|source| !source.closings.is_empty());
        let extras = opens.then(|| to_raw_value(&json!({ "targetNames": ["closed"] }))).transpose()?;
        let (name, weights) = (numbered(number, model.meshes.len() > 1), opens.then(|| vec![0.0]));
        let stored = Some(root.push(gltf_json::Mesh { primitives, name, weights, extensions: None, extras }));
        if compact && mesh.placements.len() > 1 {
            let node = instanced(root, buffer, &mesh.placements);
            nodes.push(root.push(Node { name: numbered(nodes.len() + 1, true), mesh: stored, ..node }));
            continue;
        }
        for &Placement { rotation, translation } in &mesh.placements {
            nodes.push(root.push(Node {
                name: numbered(nodes.len() + 1, several),
                mesh: stored,
                rotation: (rotation != Placement::IDENTITY.rotation).then(|| UnitQuaternion(rotation.to_array())),
                translation: (translation != Placement::IDENTITY.translation).then(|| translation.to_array()),
                ..Node::default()
            }));
        }
    }
    match nodes[..] {
        [] => Err(Error::Empty),
        [alone] if !several => Ok(alone),
        _ => Ok(root.push(Node { name: Some(name.into()), children: Some(nodes), ..Node::default() })),
    }
}

fn instanced(root: &mut Root, buffer: &mut Buffer<'_>, placements: &[Placement]) -> Node {
    let (rotations, translations): (Vec<_>, Vec<_>) = placements.iter().map(|at| (at.rotation, at.translation)).unzip();
    let attributes = json!({
        "ROTATION": buffer.floats(root, &rotations, Type::Vec4),
        "TRANSLATION": buffer.floats(root, &translations, Type::Vec3),
    });
    let mut node = Node::default();
    let extension = requiring(root, "EXT_mesh_gpu_instancing");
    node.extensions.get_or_insert_default().others.insert(extension, json!({ "attributes": attributes }));
    node
}

/// The lower levels lie outside the scene, where a reader that does not know them passes over them.
fn hang_levels(root: &mut Root, tops: &[Index<Node>], levels: &[(usize, &Level)]) -> Result<(), Error> {
    if let [first, lower @ ..] = tops
        && !lower.is_empty()
    {
        let distances: Vec<f32> = levels.iter().map(|(_, level)| level.distance).collect();
        // The share of a 16:9 screen of 60 degrees below which each gives way.
        let size = levels[0].1.model.bounds().size();
        let coverage = |distance: &f32| (0.42 * size.y * size.x.max(size.z) / (distance * distance)).min(1.0);
        let coverages: Vec<f32> = distances[1..].iter().map(coverage).chain([0.0]).collect();
        let (extension, node) = (using(root, "MSFT_lod"), &mut root.nodes[first.value()]);
        node.extensions.get_or_insert_default().others.insert(extension, json!({ "ids": lower }));
        node.extras = Some(to_raw_value(&json!({ "MSFT_screencoverage": coverages, "distances": distances }))?);
    }
    Ok(())
}
