use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use spinney_core::{Material, Organ, Primitive};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Handle, Param, Unit, WireType, node};

use crate::import;

node! {
    /// Your own glTF or OBJ mesh, as an organ or as a shape to prune to. As an organ it is attached at its origin and points along +Y.
    mesh(Organs, "cube") -> WireType::Organ {
        /// A surface to wear in place of the file's.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// A .glb, .gltf or .obj file.
        file: String = Param::path().featured(),
        /// Multiplies its size: 0.01 for a file in centimetres.
        scale: f32 = Param::number(1.0).range(0.0001, 1000.0).slider(0.01, 4.0).featured().handle(Handle::Size),
        /// How far it is moved, as an obstacle or a prop.
        offset: Vec3 = Param::vector([0.0; 3]).unit(Unit::Metres).range(-1e4, 1e4).slider(-10.0, 10.0).handle(Handle::Place),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let mut read = import::read(&params.file, call)?;
    if let Some(material) = params.material {
        read.iter_mut().for_each(|piece| {
            piece.material = Arc::new(Material { build: piece.material.build, ..Material::clone(&material) })
        });
    }
    let mut pieces = Vec::new();
    Primitive::gather(
        &mut pieces,
        &read,
        Affine3A::from_scale_rotation_translation(Vec3::splat(params.scale), Quat::IDENTITY, params.offset),
    );
    Ok(Arc::new(Organ::from_iter([pieces])))
}
