//! An asset as a Godot 4 scene that needs no importing: its levels, materials and static body.

mod material;
mod surface;
mod text;

use glam::Affine3A;
use spinney_core::plant::Placement;
use spinney_core::{Asset, Bounds, Collider, Material, Model};

use crate::{Error, Format, Gltf, Origin, Shared, Target};
use text::{SceneText, aabb, numbers, quoted, transform};

pub fn write(asset: &Asset, name: &str, origin: &Origin, shared: Shared<'_>) -> Result<(), Error> {
    let (mut scene, first) = (SceneText::default(), &asset.levels[0].model);
    if first.meshes.is_empty() {
        return Err(Error::Empty);
    }
    let record = [("metadata/spinney", quoted(&origin.record().to_string()))];
    if first.rig.is_some() {
        // Godot's own importer makes the skeleton, the clips and the body.
        let (gltf, path) = (Gltf::new(asset, origin, shared.textures)?, format!("rigged/{name}.glb"));
        shared.folder.write(&path, &|file| gltf.write(Format::Glb, file))?;
        let imported = scene.external("PackedScene", &path);
        scene.node(name, &format!("instance={imported}"), &record);
    } else {
        scene.node(name, "type=\"Node3D\"", &record);
        add_levels(&mut scene, asset, &origin.graph, shared)?;
        add_body(&mut scene, &first.colliders);
    }
    Ok(shared.folder.write(&Target::Godot.file_name(name), &|file| scene.write(file))?)
}

fn add_levels(scene: &mut SceneText, asset: &Asset, species: &str, shared: Shared<'_>) -> Result<(), Error> {
    let (levels, mut materials) = (asset.distinct(), Vec::<(&Material, String)>::new());
    // Distance is measured to the middle of this box. With one each, two levels or none would show at a switch.
    let bounds = levels.iter().map(|(_, level)| swept(&level.model)).fold(Bounds::EMPTY, Bounds::union);
    for (index, (number, level)) in levels.iter().enumerate() {
        for (part, mesh) in level.model.meshes.iter().enumerate() {
            let mut surfaces = Vec::new();
            for primitive in &mesh.primitives {
                let known =
                    materials.iter().position(|(known, _)| **known == *primitive.material).unwrap_or(materials.len());
                if known == materials.len() {
                    let added = material::material(scene, &primitive.material, level.model.wind, species, shared)?;
                    materials.push((&primitive.material, added));
                }
                surfaces.push(surface::surface(primitive, &materials[known].1));
            }
            let stored = scene.resource("ArrayMesh", &[("_surfaces", format!("[{}]", surfaces.join(", ")))]);
            let (kind, drawn) = match &mesh.placements[..] {
                [alone] if *alone == Placement::IDENTITY => ("MeshInstance3D", ("mesh", stored)),
                placements => ("MultiMeshInstance3D", ("multimesh", multimesh(scene, stored, placements))),
            };
            let end = levels.get(index + 1).map_or(0.0, |(_, next)| next.distance);
            let properties = [
                ("custom_aabb", aabb(bounds)),
                ("visibility_range_begin", format!("{:?}", level.distance)),
                ("visibility_range_end", format!("{end:?}")),
                drawn,
            ];
            let name = if part == 0 { format!("LOD{number}") } else { format!("LOD{number}_{}", part + 1) };
            scene.node(&name, &format!("type=\"{kind}\" parent=\".\""), &properties);
        }
    }
    Ok(())
}

/// The box that a model stays within in a stiff wind.
fn swept(model: &Model) -> Bounds {
    let gives = model.primitives().flat_map(|primitive| &primitive.gives);
    let (reach, bounds) =
        (gives.map(|give| give.iter().map(|far| far.abs()).sum()).fold(0.0, f32::max), model.bounds());
    Bounds { min: bounds.min - reach, max: bounds.max + reach }
}

fn multimesh(scene: &mut SceneText, mesh: String, placements: &[Placement]) -> String {
    let rows =
        |placement: &Placement| glam::Mat4::from(placement.affine()).transpose().to_cols_array().into_iter().take(12);
    let properties = [
        ("transform_format", "1".into()),
        ("instance_count", placements.len().to_string()),
        ("mesh", mesh),
        ("buffer", numbers("PackedFloat32Array", placements.iter().flat_map(rows))),
    ];
    scene.resource("MultiMesh", &properties)
}

fn add_body(scene: &mut SceneText, colliders: &[Collider]) {
    if !colliders.is_empty() {
        scene.node("Body", "type=\"StaticBody3D\" parent=\".\"", &[]);
    }
    for (collider, number) in colliders.iter().zip(1..) {
        let shape = if collider.convex {
            let points = numbers("PackedVector3Array", collider.corners().iter().flat_map(|corner| corner.to_array()));
            scene.resource("ConvexPolygonShape3D", &[("points", points)])
        } else {
            let (radius, height) = (collider.radii[0], collider.length() + 2.0 * collider.radii[0]);
            scene.resource("CapsuleShape3D", &[("radius", format!("{radius:?}")), ("height", format!("{height:?}"))])
        };
        let placed = transform(Affine3A::from_rotation_translation(collider.rotation(), collider.centre()));
        scene.node(
            &format!("Shape{number}"),
            "type=\"CollisionShape3D\" parent=\"Body\"",
            &[("transform", placed), ("shape", shape)],
        );
    }
}
