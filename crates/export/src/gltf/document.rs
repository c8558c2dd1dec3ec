//! The glTF scene: the first level of detail, with the others hung on it, and its rig and colliders.

use glam::Vec3Swizzles;
use gltf_json::{Root, Scene};
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::{Asset, Primitive, Wind};

use super::buffer::Buffer;
use super::levels::hang_levels;
use super::materials::{Materials, Store};
use super::meshes::Assembly;
use super::{colliders, land, rig, wave};
use crate::{Error, Origin};

pub fn assemble<'a>(asset: &'a Asset, origin: &Origin, store: Store<'_>) -> Result<(Root, Buffer<'a>), Error> {
    let (mut levels, first) = (asset.distinct(), &*asset.levels[0].model);
    // Godot logs errors for skinned nodes outside the scene, and what stands on a land has levels of its own.
    levels.truncate(if first.rig.is_some() || first.terrain.is_some() { 1 } else { usize::MAX });
    let (mut root, mut buffer, compact) = (Root::default(), Buffer::default(), matches!(store, Store::Beside(..)));
    let primitives: Vec<&Primitive> = if first.terrain.is_some() {
        let scattered = first.scatters.iter().flat_map(|scatter| land::levels(scatter, first, compact));
        let ground = land::ground(first).iter().flat_map(|mesh| &mesh.primitives);
        ground.chain(scattered.flat_map(|(_, level)| level.model.primitives())).collect()
    } else {
        levels.iter().flat_map(|(_, level)| level.model.primitives()).collect()
    };
    let materials = Materials::of(primitives.into_iter(), store, &mut root, &mut buffer)?;
    root.asset.generator = Some(concat!("Spinney ", env!("CARGO_PKG_VERSION")).into());
    let mut record = origin.record();
    if let Some(Wind { direction, speed, gusts, pace }) = first.wind {
        record["wind"] = json!({ "direction": direction.to_array(), "speed": speed, "gusts": gusts, "pace": pace });
    }
    root.asset.extras = Some(to_raw_value(&record)?);

    let (mut file, mut tops) = (Assembly { root, buffer, materials, compact }, Vec::new());
    for &(number, level) in &levels {
        let name = if number == 0 { origin.graph.clone() } else { format!("{}_LOD{number}", origin.graph) };
        tops.push(if first.terrain.is_some() {
            land::placed(&mut file, first, &name)?
        } else {
            file.placed(&level.model, &name)?
        });
    }
    let Assembly { mut root, mut buffer, .. } = file;
    hang_levels(&mut root, &tops, &levels, first.bounds().size())?;
    first
        .grass
        .iter()
        .filter_map(|grass| grass.wave)
        .for_each(|gusts| wave::animate(&mut root, &mut buffer, gusts, first.bounds().centre().xz()));
    // glTF wants a skinned node at the top of its scene.
    let joints = first.rig.as_ref().map(|rig| rig::bind(&mut root, &mut buffer, rig, tops[0]));
    let trunks = first.scatters.iter().filter(|_| !compact).flat_map(|scatter| scatter.lowest_trunks());
    let body = colliders::body(
        &mut root,
        &mut buffer,
        &Vec::from_iter(first.colliders.iter().copied().chain(trunks)),
        &origin.graph,
    );
    let nodes = [tops[0]].into_iter().chain(joints).chain(body).collect();
    root.scene = Some(root.push(Scene { name: Some(origin.graph.clone()), nodes, extensions: None, extras: None }));
    Ok((root, buffer))
}
