//! A rig as glTF: a node for each joint, a skin, and an animation for each clip.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node, Root, Skin};
use serde_json::json;
use spinney_core::{Clip, Rig};

use super::buffer::Buffer;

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
    let inverse_bind_matrices = Some(buffer.floats(root, &unbound, Type::Mat4));
    // Blender poses a plant by the first, which must not leave it a seedling.
    let (loops, others): (Vec<&Clip>, _) = rig.clips.iter().partition(|clip| clip.loops());
    for clip in loops.into_iter().chain(others) {
        animate(root, buffer, (rig, clip), &joints, skinned);
    }
    let (skeleton, name) = (Some(joints[0]), root.nodes[skinned.value()].name.clone());
    let skin = root.push(Skin { inverse_bind_matrices, skeleton, joints, name, extensions: None, extras: None });
    root.nodes[skinned.value()].skin = Some(skin);
    Index::new(first as u32)
}

/// What any clip moves, every clip keys, if only to its rest. An engine would leave it as the last clip did.
fn animate(
    root: &mut Root,
    buffer: &mut Buffer<'_>,
    (rig, clip): (&Rig, &Clip),
    joints: &[Index<Node>],
    skinned: Index<Node>,
) {
    fn or_held<T: Copy>(keys: &[T], rest: T) -> Vec<T> {
        if keys.is_empty() { vec![rest; 2] } else { keys.to_vec() }
    }
    let mut outputs = Vec::new();
    for (index, (track, &node)) in clip.tracks.iter().zip(joints).enumerate() {
        if rig.clips.iter().any(|any| !any.tracks[index].rotations.is_empty()) {
            let rotations = or_held(&track.rotations, rig.local_rest(&rig.joints[index]).rotation);
            outputs.push((node, Property::Rotation, buffer.floats(root, &rotations, Type::Vec4), rotations.len()));
        }
        if rig.clips.iter().any(|any| !any.tracks[index].scales.is_empty()) {
            let scales: Vec<Vec3> = or_held(&track.scales, 1.0).into_iter().map(Vec3::splat).collect();
            outputs.push((node, Property::Scale, buffer.floats(root, &scales, Type::Vec3), scales.len()));
        }
    }
    if rig.clips.iter().any(|any| !any.closed.is_empty()) {
        outputs.push((
            skinned,
            Property::MorphTargetWeights,
            buffer.floats(root, &or_held(&clip.closed, 0.0), Type::Scalar),
            clip.closed.len().max(2),
        ));
    }
    add_animation(root, buffer, (clip.name, clip.seconds), outputs);
}

/// An animation of this name and length. Each output has its node, its property, its values and their number of keys.
pub fn add_animation(
    root: &mut Root,
    buffer: &mut Buffer<'_>,
    (name, seconds): (&str, f32),
    outputs: Vec<(Index<Node>, Property, Index<Accessor>, usize)>,
) {
    // glTF has no empty animation.
    if outputs.is_empty() {
        return;
    }
    let mut inputs = BTreeMap::new();
    let keyed = |((node, path, output, keys), index)| {
        let input = *inputs.entry(keys).or_insert_with(|| times(root, buffer, keys, seconds));
        let target = Target { node, path: Valid(path), extensions: None, extras: None };
        (
            Channel { sampler: Index::new(index), target, extensions: None, extras: None },
            Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None },
        )
    };
    let (channels, samplers) = outputs.into_iter().zip(0..).map(keyed).unzip();
    root.push(Animation { name: Some(name.into()), channels, samplers, extensions: None, extras: None });
}

fn times(root: &mut Root, buffer: &mut Buffer<'_>, keys: usize, seconds: f32) -> Index<Accessor> {
    let times: Vec<f32> = (0..keys).map(|key| seconds * (key as f32 / (keys - 1) as f32)).collect();
    let index = buffer.floats(root, &times, Type::Scalar);
    let accessor = &mut root.accessors[index.value()];
    (accessor.min, accessor.max) = (Some(json!([0.0])), Some(json!([seconds])));
    index
}
