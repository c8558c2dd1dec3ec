use glam::Vec3;
use gltf_json::{Index, Node, Root};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::Level;

use super::using;
use crate::Error;

/// The lower levels lie outside the scene, where a reader that does not know them passes over them.
pub fn hang_levels(root: &mut Root, tops: &[Index<Node>], levels: &[(usize, &Level)], size: Vec3) -> Result<(), Error> {
    if let [first, lower @ ..] = tops
        && !lower.is_empty()
    {
        let distances: Vec<f32> = levels.iter().map(|(_, level)| level.distance).collect();
        // The share of a 16:9 screen of 60 degrees below which each gives way.
        let coverage = |distance: &f32| (0.42 * size.y * size.x.max(size.z) / (distance * distance)).min(1.0);
        let coverages: Vec<f32> = distances[1..].iter().map(coverage).chain([0.0]).collect();
        let (extension, node) = (using(root, "MSFT_lod"), &mut root.nodes[first.value()]);
        node.extensions.get_or_insert_default().others.insert(extension, json!({ "ids": lower }));
        node.extras = Some(to_raw_value(&json!({ "MSFT_screencoverage": coverages, "distances": distances }))?);
    }
    Ok(())
}
