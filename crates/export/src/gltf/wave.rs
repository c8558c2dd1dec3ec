//! The clip `wind-loop`: each tile passes through its morph targets in turn, later the further downwind it stands.

use glam::{Vec2, Vec3, Vec3Swizzles};
use gltf_json::accessor::Type;
use gltf_json::animation::Property;
use gltf_json::{Index, Node, Root};
use spinney_core::Wave;

use super::buffer::Buffer;
use super::rig::add_animation;

/// Keys in a loop. Tiles lag by whole keys, so that they can share their tracks.
const STEPS: usize = 16;

/// Some importers copy a mesh for each node that is animated.
const MOST_TILES: usize = 4000;

/// Animates the nodes whose meshes have morph targets: of very many, those nearest to `middle`.
pub fn animate(root: &mut Root, buffer: &mut Buffer<'_>, wave: Wave, middle: Vec2) {
    let (mut tracks, mut outputs) = ([None; STEPS], Vec::new());
    let tile = |(index, node): (usize, &Node)| {
        let poses = root.meshes[node.mesh?.value()].weights.as_ref()?.len();
        Some((index, poses, Vec3::from(node.translation.unwrap_or_default()).xz()))
    };
    let mut tiles = Vec::from_iter(root.nodes.iter().enumerate().filter_map(tile));
    tiles.sort_by(|a, b| a.2.distance_squared(middle).total_cmp(&b.2.distance_squared(middle)));
    for (index, poses, place) in tiles.into_iter().take(MOST_TILES) {
        let lag = ((wave.lag.dot(place) * STEPS as f32).round() as i64).rem_euclid(STEPS as i64) as usize;
        // Poses that are evenly spread over a turn, weighted so, give a true sine between them.
        let weight = |key: usize, pose: usize| {
            let turn = ((key + STEPS - lag) % STEPS) as f32 / STEPS as f32 - pose as f32 / poses as f32;
            (1.0 + 2.0 * libm::cosf(std::f32::consts::TAU * turn)) / poses as f32
        };
        let weights = || Vec::from_iter((0..=STEPS).flat_map(|key| (0..poses).map(move |pose| weight(key, pose))));
        let track = *tracks[lag].get_or_insert_with(|| buffer.floats(root, &weights(), Type::Scalar));
        outputs.push((Index::new(index as u32), Property::MorphTargetWeights, track, STEPS + 1));
    }
    add_animation(root, buffer, ("wind-loop", wave.seconds), outputs);
}
