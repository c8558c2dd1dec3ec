//! Graphs as format 1 saved them, which must grow the same in every later version. Never edit them.

use std::collections::BTreeSet;

use spinney::{Graph, Model, catalog};
use spinney_core::Key;

/// Each with the digest of its geometry at every level.
pub const SAMPLES: [(&str, u64); 3] =
    [("built", 0xe885_971e_6d7e_dee9), ("grown", 0x9ec1_2eb5_dcdc_b1f7), ("land", 0x936b_1d72_1c0b_504c)];

pub fn sample(name: &str) -> Graph {
    Graph::open(format!("tests/graphs/format_1/{name}.ron")).unwrap()
}

fn digest(model: &Model, mut key: Key) -> Key {
    let mut add = |words: &[u32]| key = words.iter().fold(key, |key, &word| key.with(word.into()));
    for mesh in &model.meshes {
        mesh.placements.iter().for_each(|at| add(&at.affine().to_cols_array().map(f32::to_bits)));
        for piece in &mesh.primitives {
            [bytemuck::cast_slice(&piece.positions), bytemuck::cast_slice(&piece.uvs), piece.triangles.as_flattened()]
                .into_iter()
                .for_each(&mut add);
        }
    }
    let spots = model.scatters.iter().flat_map(|scatter| scatter.spots.iter());
    spots.for_each(|spot| add(&spot.affine().to_cols_array().map(f32::to_bits)));
    model.scatters.iter().fold(key, |key, scatter| digest(&scatter.asset.levels[0].model, key))
}

#[test]
fn saved_graphs_grow_as_they_did() {
    let grown = SAMPLES.map(|(name, _)| {
        let levels = sample(name).asset().unwrap().levels;
        (name, levels.iter().fold(Key(0), |key, level| digest(&level.model, key)).0)
    });
    assert!(grown == SAMPLES, "a saved plant has changed: {grown:#x?}");
}

#[test]
fn the_samples_use_every_node() {
    let graphs = SAMPLES.map(|(name, _)| sample(name));
    let used =
        BTreeSet::from_iter(graphs.iter().flat_map(|graph| graph.document().nodes().values()).map(|node| &*node.kind));
    assert_eq!(used, catalog().0.iter().map(|node| node.kind).collect());
}
