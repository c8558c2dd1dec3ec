//! A land under one root: its ground, and a group for each species, whose variants are each stored once.

use glam::Vec3;
use gltf_json::material::AlphaCutoff;
use gltf_json::{Index, Mesh, Node};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::{Level, Material, Model, Scatter, Spot, Tint};

use super::levels::hang_levels;
use super::meshes::{Assembly, standing};
use crate::Error;

/// Lower levels take a node for each copy, and importers read those too. A land with more copies has its first level only.
const MOST_WITH_LEVELS: u64 = 6000;

/// The levels of `scatter` that the file holds.
pub fn levels<'a>(scatter: &'a Scatter, land: &Model, compact: bool) -> Vec<(usize, &'a Level)> {
    let mut levels = scatter.asset.distinct();
    levels.truncate(if compact || land.instances() <= MOST_WITH_LEVELS { usize::MAX } else { 1 });
    levels
}

/// The ground, if it is exported.
pub fn ground(land: &Model) -> &[spinney_core::Mesh] {
    if land.terrain.as_ref().is_some_and(|terrain| terrain.exported) { &land.meshes } else { &[] }
}

pub fn placed<'a>(file: &mut Assembly<'a>, land: &'a Model, name: &str) -> Result<Index<Node>, Error> {
    let mut children = Vec::new();
    for mesh in ground(land) {
        let stored = file.stored(mesh, "terrain")?;
        children.push(file.root.push(standing(stored, &Spot::at(Vec3::ZERO), Some("terrain".into()))));
    }
    for species in land.scatters.chunk_by(|a, b| a.species == b.species) {
        let mut copies = Vec::new();
        for scatter in species {
            add_copies(file, scatter, &levels(scatter, land, file.compact), &mut copies)?;
        }
        children.push(file.group(&species[0].species, copies));
    }
    if children.is_empty() { Err(Error::Empty) } else { Ok(file.group(name, children)) }
}

fn add_copies<'a>(
    file: &mut Assembly<'a>,
    scatter: &Scatter,
    levels: &[(usize, &'a Level)],
    copies: &mut Vec<Index<Node>>,
) -> Result<(), Error> {
    let (name, mut meshes) = (scatter.name(), Vec::new());
    for &(number, level) in levels {
        meshes.push(
            file.stored(
                &level.model.meshes[0],
                &if number == 0 { name.clone() } else { format!("{name}_LOD{number}") },
            )?,
        );
    }
    if file.compact {
        let (distances, model): (Vec<f32>, _) =
            (levels.iter().map(|(_, level)| level.distance).collect(), scatter.model());
        let trunks: Vec<_> = scatter
            .trunks()
            .map(|trunk| json!({ "ends": trunk.ends.map(<[f32; 3]>::from), "radius": trunk.radii[0] }))
            .collect();
        let (reach, pace) = (scatter.reach(), model.wind.map(|wind| wind.pace));
        let extras =
            json!({ "levels": meshes, "distances": distances, "reach": reach, "pace": pace, "trunks": trunks });
        let node = Node { extras: Some(to_raw_value(&extras)?), ..file.instanced(meshes[0], &scatter.spots, name) };
        copies.push(file.root.push(node));
        return Ok(());
    }
    levels[0].1.model.primitives().for_each(|piece| keep_from_afar(file, &piece.material));
    // Plain nodes have no colour of their own, so all copies take the first one's.
    meshes.iter().for_each(|&mesh| tint(file, mesh, scatter.spots[0].tint));
    let size = scatter.model().bounds().size();
    for (spot, number) in scatter.spots.iter().zip(1..) {
        let names = [Some(format!("{name}_{number}"))].into_iter().chain(std::iter::repeat(None));
        let nodes: Vec<_> =
            meshes.iter().zip(names).map(|(&mesh, name)| file.root.push(standing(mesh, spot, name))).collect();
        hang_levels(&mut file.root, &nodes, levels, size)?;
        copies.push(nodes[0]);
    }
    Ok(())
}

/// Most of a land is far off, where an engine's own mip levels would thin its leaves away. A cutoff below their mean
/// opacity lets them fill in instead.
fn keep_from_afar(file: &mut Assembly<'_>, material: &Material) {
    if let Some(image) = material.color_map.as_ref().filter(|_| material.is_thin()) {
        let cutoff = (0.9 * image.coverage(0.5)).max(0.08).min(material.cutoff);
        file.root.materials[file.materials.index(material).value()].alpha_cutoff = Some(AlphaCutoff(cutoff));
    }
}

fn tint(file: &mut Assembly<'_>, mesh: Index<Mesh>, tint: Tint) {
    let mut primitives = std::mem::take(&mut file.root.meshes[mesh.value()].primitives);
    for material in
        primitives.iter_mut().filter_map(|primitive| primitive.material.as_mut()).filter(|_| tint != Tint::NONE)
    {
        *material = file.materials.tinted(&mut file.root, *material, tint);
    }
    file.root.meshes[mesh.value()].primitives = primitives;
}
