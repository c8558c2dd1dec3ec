//! An asset as a Godot 4 scene that needs no importing: its levels, materials and static body.

mod land;
mod material;
mod surface;
mod text;

use glam::Affine3A;
use spinney_core::plant::Placement;
use spinney_core::{Asset, Bounds, Collider, Material, Mesh, Model, Spot, Tint, Wind};

use crate::{Error, Format, Gltf, Origin, Shared};
use text::{SceneText, aabb, numbers, quoted};

struct Builder<'a> {
    scene: SceneText,
    /// Those that the scene has, each with its wind, and how it refers to each.
    materials: Vec<((&'a Material, Option<Wind>), String)>,
    species: &'a str,
    shared: Shared<'a>,
}

pub const EXTENSION: &str = "tscn";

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
        let mut builder = Builder { scene, materials: Vec::new(), species: &origin.graph, shared };
        match &first.terrain {
            Some(terrain) => builder.add_land(first, terrain)?,
            None => builder.add_levels(asset)?,
        }
        let shapes = first.colliders.iter().map(|collider| builder.shape(collider)).collect();
        builder.add_body(".", "Body", shapes);
        scene = builder.scene;
    }
    Ok(shared.folder.write(&format!("{name}.{EXTENSION}"), &|file| scene.write(file))?)
}

impl<'a> Builder<'a> {
    fn add_levels(&mut self, asset: &'a Asset) -> Result<(), Error> {
        let levels = asset.distinct();
        // Distance is measured to the middle of this box. With one each, two levels or none would show at a switch.
        let bounds = levels.iter().map(|(_, level)| swept(&level.model)).fold(Bounds::EMPTY, Bounds::union);
        for (index, (number, level)) in levels.iter().enumerate() {
            for (part, mesh) in level.model.meshes.iter().enumerate() {
                let stored = self.stored(mesh, level.model.wind)?;

                let (kind, drawn) = match &mesh.placements[..] {
                    [alone] if *alone == Placement::IDENTITY => ("MeshInstance3D", ("mesh", stored)),
                    placements => (
                        "MultiMeshInstance3D",
                        (
                            "multimesh",
                            self.multimesh(&stored, &Vec::from_iter(placements.iter().copied().map(Spot::from))),
                        ),
                    ),
                };
                let end = levels.get(index + 1).map_or(0.0, |(_, next)| next.distance);
                let properties = [
                    ("custom_aabb", aabb(bounds)),
                    ("visibility_range_begin", format!("{:?}", level.distance)),
                    ("visibility_range_end", format!("{end:?}")),
                    drawn,
                ];
                let name = if part == 0 { format!("LOD{number}") } else { format!("LOD{number}_{}", part + 1) };
                self.scene.node(&name, &format!("type=\"{kind}\" parent=\".\""), &properties);
            }
        }
        Ok(())
    }

    /// Adds a mesh with its materials, and refers to it.
    fn stored(&mut self, mesh: &'a Mesh, wind: Option<Wind>) -> Result<String, Error> {
        let (Self { scene, materials, species, shared }, mut surfaces) = (self, Vec::new());
        for primitive in &mesh.primitives {
            let known = materials
                .iter()
                .position(|(known, _)| *known == (&*primitive.material, wind))
                .unwrap_or(materials.len());
            if known == materials.len() {
                materials.push((
                    (&primitive.material, wind),
                    material::material(scene, &primitive.material, wind, species, *shared)?,
                ));
            }
            surfaces.push(if surfaces.is_empty() { "_surfaces = [" } else { ", " }.into());
            surfaces.extend(surface::surface(primitive, &materials[known].1));
        }
        Ok(scene.resource_in_pieces("ArrayMesh", surfaces.into_iter().chain(["]\n".into()])))
    }

    fn multimesh(&mut self, mesh: &str, spots: &[Spot]) -> String {
        let tinted = spots.iter().any(|spot| spot.tint != Tint::NONE);
        let floats = |spot: &Spot| {
            let rows = glam::Mat4::from(spot.affine()).transpose().to_cols_array().into_iter().take(12);
            rows.chain(spot.tint.factors().extend(1.0).to_array()).take(if tinted { 16 } else { 12 })
        };
        let properties = [
            ("transform_format", "1".into()),
            ("use_colors", tinted.to_string()),
            ("instance_count", spots.len().to_string()),
            ("mesh", mesh.into()),
            ("buffer", numbers("PackedFloat32Array", spots.iter().flat_map(floats))),
        ];
        self.scene.resource("MultiMesh", &properties)
    }

    /// Adds a collider's shape, and gives it with its place.
    fn shape(&mut self, collider: &Collider) -> (String, Affine3A) {
        let shape = if collider.convex {
            let points = numbers("PackedVector3Array", collider.corners().iter().flat_map(|corner| corner.to_array()));
            self.scene.resource("ConvexPolygonShape3D", &[("points", points)])
        } else {
            let (radius, height) = collider.capsule();
            self.scene
                .resource("CapsuleShape3D", &[("radius", format!("{radius:?}")), ("height", format!("{height:?}"))])
        };
        (shape, Affine3A::from_rotation_translation(collider.rotation(), collider.centre()))
    }
}

/// The box that a model stays within in a stiff wind.
fn swept(model: &Model) -> Bounds {
    let gives = model.primitives().flat_map(|primitive| &primitive.gives);
    let (reach, bounds) =
        (gives.map(|give| give.iter().map(|far| far.abs()).sum()).fold(0.0, f32::max), model.bounds());
    Bounds { min: bounds.min - reach, max: bounds.max + reach }
}
