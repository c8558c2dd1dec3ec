//! Turns a [`Scene`] into a [`Model`], and bakes geometry into textures.
//!
//! Everything is counted first, so each buffer is allocated once and threads fill separate runs of
//! it. The result is therefore the same on any number of threads.

mod batch;
mod finish;
mod motion;
mod organs;
mod raster;
mod ribbon;
mod rings;
mod skeleton;
mod stems;
mod tube;

use std::sync::Arc;

use glam::Affine3A;
use spinney_core::plant::Body;
use spinney_core::{Cancel, Error, Material, Mesh, Model, Plant, Primitive, Scene, limits};

use motion::{Flexure, Gives, Motion};
pub use raster::{Raster, Sample};
pub use skeleton::skeleton;
use stems::Stems;

/// The scene's triangles.
pub fn model(scene: &Scene, cancel: &Cancel) -> Result<Model, Error> {
    limits::TRIANGLES.check(scene.plant.stored_triangles(), "the size of the plant")?;
    let mut model = Model { wind: scene.wind.map(|(wind, _)| wind), ..Model::default() };
    for part in scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty()) {
        let (body, flex) = (&*part.body, scene.wind.map(|(_, flex)| flex));
        let (mut ringed, flexures) = rayon::join(|| rings::ringed(body), || flex.map(|flex| Flexure::of(body, flex)));
        let mut motion = Motion::default();
        if let Some(rigging) = scene.rigging {
            let (banded, bands, rig) = motion::rigged(&ringed, rigging);
            (ringed, motion.bands, motion.opens, model.rig) = (banded, Some(bands), rigging.grow.is_some(), Some(rig));
        }
        motion.gives = flex.zip(flexures).map(|(flex, flexures)| Gives::on(&ringed, flexures.into_iter(), flex));
        let placements = part.instances.iter().map(|instance| instance.placement).collect();
        model.meshes.push(Mesh { primitives: primitives(&ringed, &motion, finish::finished, cancel)?, placements });
    }
    Ok(model)
}

/// A plant as one piece of geometry, instances and all, to be used as an organ or baked.
pub fn flattened(plant: &Plant, cancel: &Cancel) -> Result<Vec<Primitive>, Error> {
    limits::TRIANGLES.check(plant.triangles(), "the size of the plant that is wired in")?;
    let mut whole = Vec::new();
    for part in plant.parts() {
        let pieces = primitives(&rings::ringed(&part.body), &Motion::default(), |primitive| primitive, cancel)?;
        let placements: Vec<Affine3A> = part.instances.iter().map(|instance| instance.placement.affine()).collect();
        placements.into_iter().for_each(|affine| Primitive::gather(&mut whole, &pieces, affine));
    }
    Ok(whole)
}

/// The wood and then the organs of a body whose rings have been chosen.
fn primitives(
    ringed: &Body,
    motion: &Motion,
    finish: fn(Primitive) -> Primitive,
    cancel: &Cancel,
) -> Result<Vec<Primitive>, Error> {
    let (stems, moving) = (Stems::of(ringed), (ringed, motion));
    let (wood, foliage) = rayon::join(
        || built(stems.batches(), moving, finish, cancel),
        || built(organs::batches(&stems), moving, finish, cancel),
    );
    Ok(wood?.into_iter().chain(foliage?).collect())
}

/// A primitive for each material, in the order in which they first appear.
fn built<B: batch::Batch>(
    batches: Vec<(Arc<Material>, B)>,
    moving: (&Body, &Motion),
    finish: fn(Primitive) -> Primitive,
    cancel: &Cancel,
) -> Result<Vec<Primitive>, Error> {
    let mut groups: Vec<(Arc<Material>, Vec<B>)> = Vec::new();
    for (material, batch) in batches {
        match groups.iter_mut().find(|(known, _)| *known == material) {
            Some((_, group)) => group.push(batch),
            None => groups.push((material, vec![batch])),
        }
    }
    groups.into_iter().map(|(material, group)| batch::build(material, &group, moving, cancel).map(finish)).collect()
}
