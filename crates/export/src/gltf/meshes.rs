//! Meshes, and the nodes that place them.

use glam::{Quat, Vec3};
use gltf_json::accessor::Type;
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node, Root};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::{Mesh, Model, Spot, Tint};

use super::buffer::Buffer;
use super::materials::Materials;
use super::{primitive, requiring};
use crate::Error;

/// A file as it is put together.
pub struct Assembly<'a> {
    pub root: Root,
    pub buffer: Buffer<'a>,
    pub materials: Materials<'a>,
    /// Whether it is for three.js, which reads compression and instancing.
    pub compact: bool,
}

impl<'a> Assembly<'a> {
    pub fn stored(&mut self, mesh: &'a Mesh, name: &str) -> Result<Index<gltf_json::Mesh>, Error> {
        let (Self { root, buffer, materials, compact }, mut primitives) = (self, Vec::new());
        for source in &mesh.primitives {
            let material = materials.index(&source.material);
            if *compact {
                primitives.push(primitive::compact(root, buffer, source, material)?);
            } else {
                primitives.extend(primitive::exact(root, buffer, source, material));
            }
        }
        let opens = mesh.primitives.iter().any(|source| !source.closings.is_empty());
        let extras = opens.then(|| to_raw_value(&json!({ "targetNames": ["closed"] }))).transpose()?;
        let weights = primitives[0].targets.as_ref().map(|targets| vec![0.0; targets.len()]);
        Ok(root.push(gltf_json::Mesh { primitives, name: Some(name.into()), weights, extensions: None, extras }))
    }

    /// One node for the whole of `model`, so that the plant is one thing to pick up in an engine.
    pub fn placed(&mut self, model: &'a Model, name: &str) -> Result<Index<Node>, Error> {
        let numbered = |number: usize, several: bool| if several { format!("{name}_{number}") } else { name.into() };
        let (mut nodes, several) = (Vec::new(), model.instances() > 1);
        for (number, mesh) in (1..).zip(&model.meshes) {
            let stored = self.stored(mesh, &numbered(number, model.meshes.len() > 1))?;
            let spots: Vec<Spot> = mesh.placements.iter().copied().map(Spot::from).collect();
            if self.compact && spots.len() > 1 {
                let node = self.instanced(stored, &spots, numbered(nodes.len() + 1, true));
                nodes.push(self.root.push(node));
                continue;
            }
            for spot in &spots {
                nodes.push(self.root.push(standing(stored, spot, Some(numbered(nodes.len() + 1, several)))));
            }
        }
        match nodes[..] {
            [] => Err(Error::Empty),
            [alone] if !several => Ok(alone),
            _ => Ok(self.group(name, nodes)),
        }
    }

    pub fn group(&mut self, name: &str, children: Vec<Index<Node>>) -> Index<Node> {
        self.root.push(Node { name: Some(name.into()), children: Some(children), ..Node::default() })
    }

    /// One node for a mesh at all `spots`.
    pub fn instanced(&mut self, mesh: Index<gltf_json::Mesh>, spots: &[Spot], name: String) -> Node {
        let Self { root, buffer, .. } = self;
        let mut vectors =
            |each: fn(&Spot) -> Vec3| buffer.floats(root, &Vec::from_iter(spots.iter().map(each)), Type::Vec3);
        let mut attributes = json!({ "TRANSLATION": vectors(|spot| spot.translation) });
        if spots.iter().any(|spot| spot.scale != 1.0) {
            attributes["SCALE"] = json!(vectors(|spot| Vec3::splat(spot.scale)));
        }
        if spots.iter().any(|spot| spot.tint != Tint::NONE) {
            attributes["_COLOR_0"] = json!(vectors(|spot| spot.tint.factors()));
        }
        attributes["ROTATION"] =
            json!(buffer.floats(root, &Vec::from_iter(spots.iter().map(|spot| spot.rotation)), Type::Vec4));
        let mut node = Node { name: Some(name), mesh: Some(mesh), ..Node::default() };
        let extension = requiring(root, "EXT_mesh_gpu_instancing");
        node.extensions.get_or_insert_default().others.insert(extension, json!({ "attributes": attributes }));
        node
    }
}

/// The node of a mesh at one spot.
pub fn standing(mesh: Index<gltf_json::Mesh>, spot: &Spot, name: Option<String>) -> Node {
    Node {
        name,
        mesh: Some(mesh),
        rotation: (spot.rotation != Quat::IDENTITY).then(|| UnitQuaternion(spot.rotation.to_array())),
        translation: (spot.translation != Vec3::ZERO).then(|| spot.translation.to_array()),
        scale: (spot.scale != 1.0).then_some([spot.scale; 3]),
        ..Node::default()
    }
}
