//! A rig as glTF: a node for each joint, a skin, and an animation for each clip.

use std::borrow::Cow;

use bytemuck::Pod;
use glam::{Mat4, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node, Root, Skin};
use serde_json::json;
use spinney_core::{Clip, Rig};

use crate::buffer::Buffer;

/// Binds the mesh of the node `skinned` to `rig`, and gives the root joint.
pub fn bind<'a>(root: &mut Root, buffer: &mut Buffer<'a>, rig: &'a Rig, skinned: Index<Node>) -> Index<Node> {
    let first = root.nodes.len();
    for (index, joint) in rig.joints.iter().enumerate() {
        let rest = rig.local_rest(joint);
        let node = root.push(Node {
            name: Some(if index == 0 { "ground".into() } else { format!("joint_{index}") }),
            translation: Some(rest.translation.to_array()),
            rotation: Some(UnitQuaternion(rest.rotation.to_array())),
            ..Node::default()
        });
        if let Some(parent) = joint.parent {
            root.nodes[first + usize::from(parent)].children.get_or_insert_default().push(node);
        }
    }
    let joints: Vec<Index<Node>> = (first..root.nodes.len()).map(|index| Index::new(index as u32)).collect();
    let unbound = rig.joints.iter().map(|joint| joint.rest.inverse());
    let unbound: Vec<Mat4> =
        unbound.map(|back| Mat4::from_rotation_translation(back.rotation, back.translation)).collect();
    let inverse_bind_matrices = Some(floats(root, buffer, &unbound, Type::Mat4));
    for clip in &rig.clips {
        animate(root, buffer, clip, &joints, skinned);
    }
    let (skeleton, name) = (Some(joints[0]), root.nodes[skinned.value()].name.clone());
    let skin = root.push(Skin { inverse_bind_matrices, skeleton, joints, name, extensions: None, extras: None });
    root.nodes[skinned.value()].skin = Some(skin);
    Index::new(first as u32)
}

fn floats<T: Pod>(root: &mut Root, buffer: &mut Buffer<'_>, items: &[T], shape: Type) -> Index<Accessor> {
    let view = buffer.view(root, Cow::Owned(bytemuck::cast_slice(items).to_vec()), None);
    root.push(crate::buffer::accessor(view, items.len(), shape, ComponentType::F32))
}

fn animate(root: &mut Root, buffer: &mut Buffer<'_>, clip: &Clip, joints: &[Index<Node>], skinned: Index<Node>) {
    let mut outputs = Vec::new();
    for (track, &node) in clip.tracks.iter().zip(joints) {
        if !track.rotations.is_empty() {
            outputs.push((node, Property::Rotation, floats(root, buffer, &track.rotations, Type::Vec4)));
        }
        if !track.scales.is_empty() {
            let scales: Vec<Vec3> = track.scales.iter().copied().map(Vec3::splat).collect();
            outputs.push((node, Property::Scale, floats(root, buffer, &scales, Type::Vec3)));
        }
    }
    let has_target = root.nodes[skinned.value()].mesh.is_some_and(|mesh| root.meshes[mesh.value()].weights.is_some());
    if has_target && !clip.closed.is_empty() {
        outputs.push((skinned, Property::MorphTargetWeights, floats(root, buffer, &clip.closed, Type::Scalar)));
    }
    // glTF has no empty animation.
    if outputs.is_empty() {
        return;
    }
    let times: Vec<f32> = (0..clip.keys).map(|key| clip.seconds * (key as f32 / (clip.keys - 1) as f32)).collect();
    let input = floats(root, buffer, &times, Type::Scalar);
    let times = &mut root.accessors[input.value()];
    (times.min, times.max) = (Some(json!([0.0])), Some(json!([clip.seconds])));
    let keyed = |((node, path, output), index)| {
        let target = Target { node, path: Valid(path), extensions: None, extras: None };
        (
            Channel { sampler: Index::new(index), target, extensions: None, extras: None },
            Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None },
        )
    };
    let (channels, samplers) = outputs.into_iter().zip(0..).map(keyed).unzip();
    root.push(Animation { name: Some(clip.name.into()), channels, samplers, extensions: None, extras: None });
}
