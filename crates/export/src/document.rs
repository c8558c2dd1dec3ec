//! The glTF scene: a mesh for each of the model's, and a plain node for each placement.

use std::collections::BTreeMap;

use gltf_json::accessor::{ComponentType, Type};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Node, Root, Scene};
use serde_json::json;
use spinney_core::plant::Placement;
use spinney_core::{Model, Primitive};

use crate::buffer::Buffer;
use crate::materials::Materials;
use crate::{Error, Origin};

pub fn assemble<'a>(model: &'a Model, origin: &Origin) -> Result<(Root, Buffer<'a>), Error> {
    let (mut root, mut buffer) = (Root::default(), Buffer::default());
    let mut materials = Materials::with_textures(model, &mut root, &mut buffer)?;
    root.asset.generator = Some(concat!("Spinney ", env!("CARGO_PKG_VERSION")).into());
    let record = json!({ "graph": origin.graph, "seed": origin.seed, "overrides": origin.overrides });
    root.asset.extras = Some(serde_json::value::to_raw_value(&record)?);

    let name = |number: usize, several: bool| {
        Some(if several { format!("{}_{number}", origin.graph) } else { origin.graph.clone() })
    };
    let (mut nodes, several_nodes) = (Vec::new(), model.instances() > 1);
    for (number, mesh) in (1..).zip(&model.meshes) {
        let primitives = mesh.primitives.iter().map(|source| primitive(&mut root, &mut buffer, &mut materials, source));
        let primitives = primitives.collect();
        let mesh_name = name(number, model.meshes.len() > 1);
        let stored =
            root.push(gltf_json::Mesh { primitives, name: mesh_name, weights: None, extensions: None, extras: None });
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
    // One root, so that the plant is one thing to pick up in an engine.
    if several_nodes {
        nodes = vec![root.push(Node { name: name(0, false), children: Some(nodes), ..Node::default() })];
    }
    root.scene = Some(root.push(Scene { name: name(0, false), nodes, extensions: None, extras: None }));
    Ok((root, buffer))
}

fn primitive<'a>(
    root: &mut Root,
    buffer: &mut Buffer<'a>,
    materials: &mut Materials<'a>,
    source: &'a Primitive,
) -> gltf_json::mesh::Primitive {
    let mut positions = buffer.attribute(root, &source.positions, Type::Vec3, ComponentType::F32);
    positions.min = Some(json!(source.bounds.min.to_array()));
    positions.max = Some(json!(source.bounds.max.to_array()));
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
    let attributes: BTreeMap<_, _> =
        accessors.into_iter().map(|(semantic, accessor)| (Valid(semantic), root.push(accessor))).collect();
    let indices = buffer.indices(root, &source.triangles, source.positions.len());
    gltf_json::mesh::Primitive {
        attributes,
        indices: Some(root.push(indices)),
        material: Some(materials.index(root, &source.material)),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    }
}
