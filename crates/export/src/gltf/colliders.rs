//! Colliders as empty nodes with the OMI physics extensions. Godot makes a static body of them; other readers draw nothing.

use gltf_json::accessor::Type;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node, Root};
use serde_json::{Value, json};
use spinney_core::{Bounds, Collider};

use super::buffer::Buffer;
use super::primitive::bounded;
use super::using;

/// The node of the static body, if there are any colliders.
pub fn body(root: &mut Root, buffer: &mut Buffer<'_>, colliders: &[Collider], name: &str) -> Option<Index<Node>> {
    if colliders.is_empty() {
        return None;
    }
    let shapes: Vec<Value> = colliders.iter().map(|collider| shape(root, buffer, collider)).collect();
    let [bodies, solids] = ["OMI_physics_body", "OMI_physics_shape"].map(|extension| using(root, extension));
    root.extensions.get_or_insert_default().others.insert(solids, json!({ "shapes": shapes }));
    let mut add = |physics: Value, mut node: Node| {
        node.extensions.get_or_insert_default().others.insert(bodies.clone(), physics);
        root.push(node)
    };
    let solid = |(index, collider): (usize, &Collider)| {
        let node = Node {
            name: Some(format!("{name}_collider_{}", index + 1)),
            translation: Some(collider.centre().to_array()),
            rotation: Some(UnitQuaternion(collider.rotation().to_array())),
            ..Node::default()
        };
        add(json!({ "collider": { "shape": index } }), node)
    };
    let children = Some(colliders.iter().enumerate().map(solid).collect());
    Some(add(
        json!({ "motion": { "type": "static" } }),
        Node { name: Some(format!("{name}_collider")), children, ..Node::default() },
    ))
}

fn shape(root: &mut Root, buffer: &mut Buffer<'_>, collider: &Collider) -> Value {
    if !collider.convex {
        let (radius, height) = collider.capsule();
        return json!({ "type": "capsule", "capsule": { "radius": radius, "height": height } });
    }
    let corners = collider.corners();
    let positions =
        bounded(buffer.owned_attribute(root, &corners, Type::Vec3), Bounds::around(corners.iter().copied()));
    let indices = buffer.indices(root, Collider::faces().into(), corners.len());
    let primitives = vec![Primitive {
        attributes: [(Valid(Semantic::Positions), root.push(positions))].into(),
        indices: Some(root.push(indices)),
        mode: Valid(Mode::Triangles),
        material: None,
        targets: None,
        extensions: None,
        extras: None,
    }];
    let mesh =
        root.push(Mesh { primitives, name: Some("collider".into()), weights: None, extensions: None, extras: None });
    json!({ "type": "convex", "convex": { "mesh": mesh } })
}
