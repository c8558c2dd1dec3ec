//! Turns a [`Scene`] into a [`Model`], and bakes geometry into textures.
//!
//! Everything is counted first, so each buffer is allocated once and threads fill separate runs of
//! it. The result is therefore the same on any number of threads.

mod batch;
mod finish;
mod organs;
mod raster;
mod ribbon;
mod rings;
mod stems;
mod tube;

use std::sync::Arc;

use glam::Affine3A;
use spinney_core::plant::{Body, Part};
use spinney_core::{Cancel, Error, Material, Mesh, Model, Plant, Primitive, Scene, limits};

pub use raster::{Raster, Sample};
use stems::Stems;

/// The scene's triangles.
pub fn model(scene: &Scene, cancel: &Cancel) -> Result<Model, Error> {
    limits::TRIANGLES.check(scene.plant.stored_triangles(), "the size of the plant")?;
    let mesh = |part: &Part| {
        let placements = part.instances.iter().map(|instance| instance.placement).collect();
        Ok(Mesh { primitives: primitives(&part.body, finish::finished, cancel)?, placements })
    };
    let parts = scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty());
    Ok(Model { meshes: parts.map(mesh).collect::<Result<_, Error>>()? })
}

/// A plant as one piece of geometry, instances and all, to be used as an organ or baked.
pub fn flattened(plant: &Plant, cancel: &Cancel) -> Result<Vec<Primitive>, Error> {
    let triangles = plant.parts().iter().map(|part| part.body.triangles() * part.instances.len() as f64).sum();
    limits::TRIANGLES.check(triangles, "the size of the plant that is wired in")?;
    let mut whole = Vec::new();
    for part in plant.parts() {
        let pieces = primitives(&part.body, |primitive| primitive, cancel)?;
        let placements: Vec<Affine3A> = part.instances.iter().map(|instance| instance.placement.affine()).collect();
        placements.into_iter().for_each(|affine| Primitive::gather(&mut whole, &pieces, affine));
    }
    Ok(whole)
}

fn primitives(body: &Body, finish: fn(Primitive) -> Primitive, cancel: &Cancel) -> Result<Vec<Primitive>, Error> {
    let ringed = rings::ringed(body);
    let stems = Stems::of(&ringed);
    let (wood, foliage) =
        rayon::join(|| built(stems.batches(), finish, cancel), || built(organs::batches(&stems), finish, cancel));
    Ok(wood?.into_iter().chain(foliage?).collect())
}

/// A primitive for each material, in the order in which they first appear.
fn built<B: batch::Batch>(
    batches: Vec<(Arc<Material>, B)>,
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
    groups.into_iter().map(|(material, group)| batch::build(material, &group, cancel).map(finish)).collect()
}
