//! The glTF scene: a mesh for each of the model's, and a plain node for each placement.

use std::collections::BTreeMap;

use gltf_json::accessor::{ComponentType, Type};
use gltf_json::mesh::{Mode, MorphTarget, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Node, Root, Scene};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::plant::Placement;
use spinney_core::{Bounds, Model, Primitive, Wind};

use crate::buffer::Buffer;
use crate::materials::Materials;
use crate::{Error, Origin, rig};

pub fn assemble<'a>(model: &'a Model, origin: &Origin) -> Result<(Root, Buffer<'a>), Error> {
    let (mut root, mut buffer) = (Root::default(), Buffer::default());
    let mut materials = Materials::with_textures(model, &mut root, &mut buffer)?;
    root.asset.generator = Some(concat!("Spinney ", env!("CARGO_PKG_VERSION")).into());
    let mut record = json!({ "graph": origin.graph, "seed": origin.seed, "overrides": origin.overrides });
    if let Some(Wind { direction, speed, gusts, pace }) = model.wind {
        record["wind"] = json!({ "direction": direction.to_array(), "speed": speed, "gusts": gusts, "pace": pace });
    }
    root.asset.extras = Some(to_raw_value(&record)?);

    let name = |number: usize, several: bool| {
        Some(if several { format!("{}_{number}", origin.graph) } else { origin.graph.clone() })
    };
    let (mut nodes, several_nodes) = (Vec::new(), model.instances() > 1);
    for (number, mesh) in (1..).zip(&model.meshes) {
        let opens = mesh.primitives.iter().any(|source| !source.closings.is_empty());
        let primitives = mesh.primitives.iter().map(|source| primitive(&mut root, &mut buffer, &mut materials, source));
        let primitives = primitives.collect();
        let mesh_name = name(number, model.meshes.len() > 1);
        let extras = opens.then(|| to_raw_value(&json!({ "targetNames": ["closed"] }))).transpose()?;
        let weights = opens.then(|| vec![0.0]);
        let stored = root.push(gltf_json::Mesh { primitives, name: mesh_name, weights, extensions: None, extras });
        for placement in &mesh.placements {
            let Placement { rotation, translation } = *placement;
            nodes.push(root.push(Node {
                name: name(nodes.len() + 1, several_nodes),
                mesh: Some(stored),
                rotation: (rotation != Placement::IDENTITY.rotation).then(|| UnitQuaternion(rotation.to_array())),
                translation: (translation != Placement::IDENTITY.translation).then(|| translation.to_array()),
                ..Node::default()
            }));
        }
    }
    // glTF wants a skinned node at the top of its scene.
    if let Some(rig) = &model.rig {
        nodes.push(rig::bind(&mut root, &mut buffer, rig, nodes[0]));
    }
    // One root, so that the plant is one thing to pick up in an engine.
    if several_nodes {
        nodes = vec![root.push(Node { name: name(0, false), children: Some(nodes), ..Node::default() })];
    }
    root.scene = Some(root.push(Scene { name: name(0, false), nodes, extensions: None, extras: None }));
    Ok((root, buffer))
}

fn bounded(accessor: Accessor, bounds: Bounds) -> Accessor {
    Accessor { min: Some(json!(bounds.min.to_array())), max: Some(json!(bounds.max.to_array())), ..accessor }
}

fn primitive<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    materials: &mut Materials<'a>,
    source: &'a Primitive,
) -> gltf_json::mesh::Primitive {
    let positions = bounded(buffer.attribute(root, &source.positions, Type::Vec3, ComponentType::F32), source.bounds);
    let mut accessors = vec![
        (Semantic::Positions, positions),
        (Semantic::Normals, buffer.attribute(root, &source.normals, Type::Vec3, ComponentType::F32)),
        (Semantic::TexCoords(0), buffer.attribute(root, &source.uvs, Type::Vec2, ComponentType::F32)),
    ];
    if !source.tangents.is_empty() {
        accessors.push((Semantic::Tangents, buffer.attribute(root, &source.tangents, Type::Vec4, ComponentType::F32)));
    }
    if !source.tints.is_empty() {
        accessors.push((Semantic::Colors(0), buffer.attribute(root, &source.tints, Type::Vec4, ComponentType::U8)));
    }
    if !source.gives.is_empty() {
        let pairs: [_; 3] = buffer.interleaved(root, &source.gives, Type::Vec2, ComponentType::F32);
        accessors.extend((1..).map(Semantic::TexCoords).zip(pairs));
    }
    if !source.skins.is_empty() {
        let [joints, weights] = buffer.interleaved(root, &source.skins, Type::Vec4, ComponentType::U8);
        accessors
            .extend([(Semantic::Joints(0), joints), (Semantic::Weights(0), Accessor { normalized: true, ..weights })]);
    }
    let targets = (!source.closings.is_empty()).then(|| {
        let offsets = buffer.attribute(root, &source.closings, Type::Vec3, ComponentType::F32);
        let positions = Some(root.push(bounded(offsets, Bounds::around(source.closings.iter().copied()))));
        vec![MorphTarget { positions, normals: None, tangents: None }]
    });
    let attributes: BTreeMap<_, _> =
        accessors.into_iter().map(|(semantic, accessor)| (Valid(semantic), root.push(accessor))).collect();
    let indices = buffer.indices(root, &source.triangles, source.positions.len());
    gltf_json::mesh::Primitive {
        attributes,
        indices: Some(root.push(indices)),
        material: Some(materials.index(root, &source.material)),
        mode: Valid(Mode::Triangles),
        targets,
        extensions: None,
        extras: None,
    }
}
