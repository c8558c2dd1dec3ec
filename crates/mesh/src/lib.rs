//! Turns a [`Scene`] into a [`Model`], and bakes geometry into textures.
//!
//! Everything is counted first, so each buffer is allocated once and threads fill separate runs of
//! it. The result is therefore the same on any number of threads.

mod batch;
mod finish;
mod ground;
mod lod;
mod meadow;
mod motion;
mod organs;
mod raster;
mod ribbon;
mod rig;
mod rings;
mod skeleton;
pub mod specimen;
mod stems;
mod tube;

use std::sync::Arc;

use glam::Affine3A;
use spinney_core::plant::Body;
use spinney_core::{Cancel, Error, Material, Mesh, Model, Plant, Primitive, Rig, Scene, limits};

pub use ground::ground;
pub use lod::Study;
pub use meadow::tiles;
use motion::{Flexure, Gives, Motion};
pub use raster::{Raster, normal_texel};
pub use skeleton::skeleton;
use stems::Stems;

/// The scene's triangles, at full detail.
pub fn model(scene: &Scene, cancel: &Cancel) -> Result<Model, Error> {
    limits::TRIANGLES.check(scene.plant.stored_triangles(), "the size of the plant")?;
    let mut model = blank(scene);
    for part in scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty()) {
        let Prepared { body, motion, rig, .. } = Prepared::new(&part.body, scene);
        let placements = part.instances.iter().map(|instance| instance.placement).collect();
        model.meshes.push(Mesh { primitives: primitives(&body, &motion, finish::finished, cancel)?, placements });
        model.rig = rig;
    }
    Ok(model)
}

/// What every level of the scene has, but for its meshes and its rig.
fn blank(scene: &Scene) -> Model {
    Model {
        wind: scene.wind.map(|(wind, _)| wind),
        colliders: scene.colliders.clone(),
        sun: scene.sun,
        ..Model::default()
    }
}

/// A body with its rings chosen, and all that it takes to move it.
struct Prepared {
    body: Body,
    /// Empty if there is no wind.
    flexures: Vec<Flexure>,
    motion: Motion,
    rig: Option<Rig>,
}

impl Prepared {
    fn new(source: &Body, scene: &Scene) -> Self {
        let flex = scene.wind.map(|(_, flex)| flex);
        let flexures = || flex.map(|flex| Flexure::of(source, flex)).unwrap_or_default();
        let ((mut body, flexures), mut motion) = (rayon::join(|| rings::ringed(source), flexures), Motion::default());
        let rig = scene.rigging.map(|rigging| {
            let (banded, bands, rig) = rig::rigged(&body, rigging);
            (body, motion.bands, motion.opens) = (banded, Some(bands), rigging.grow.is_some());
            rig
        });
        motion.gives = flex.map(|flex| Gives::on(&body, &flexures, flex));
        Self { body, flexures, motion, rig }
    }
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
