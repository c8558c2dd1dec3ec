//! Turns a [`Scene`] into a [`Model`].
//!
//! Everything is counted first, so each buffer is allocated once and threads fill separate runs of
//! it. The result is therefore the same on any number of threads.

mod organs;
mod primitive;
mod ribbon;
mod stems;
mod tube;

use std::sync::Arc;

use spinney_core::plant::{Body, Part};
use spinney_core::{Cancel, Error, Material, Mesh, Model, Primitive, Scene, limits};

use stems::Stems;

/// The scene's triangles.
pub fn model(scene: &Scene, cancel: &Cancel) -> Result<Model, Error> {
    limits::TRIANGLES.check(scene.plant.stored_triangles(), "the size of the plant")?;
    let mesh = |part: &Part| {
        let placements = part.instances.iter().map(|instance| instance.placement).collect();
        Ok(Mesh { primitives: primitives(&part.body, cancel)?, placements })
    };
    let parts = scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty());
    Ok(Model { meshes: parts.map(mesh).collect::<Result<_, Error>>()? })
}

fn primitives(body: &Body, cancel: &Cancel) -> Result<Vec<Primitive>, Error> {
    let stems = Stems::of(body);
    let wood = by_material(stems.batches())
        .into_iter()
        .map(|(material, batches)| primitive::build(material, &batches, cancel));
    let foliage = by_material(organs::batches(&stems)).into_iter();
    wood.chain(foliage.map(|(material, batches)| primitive::build(material, &batches, cancel))).collect()
}

/// Groups in the order in which their materials first appear.
fn by_material<T>(items: Vec<(Arc<Material>, T)>) -> Vec<(Arc<Material>, Vec<T>)> {
    let mut groups: Vec<(Arc<Material>, Vec<T>)> = Vec::new();
    for (material, item) in items {
        match groups.iter_mut().find(|(known, _)| *known == material) {
            Some((_, group)) => group.push(item),
            None => groups.push((material, vec![item])),
        }
    }
    groups
}
