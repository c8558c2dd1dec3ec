//! A material as a ShaderMaterial with the wind in it, and textures that bring their own mip levels.

use spinney_core::{Build, Digest, Image, Material, Wind};

use super::text::{SceneText, bytes, numbers, quoted, section};
use crate::{Error, Shared, textures};

const TEXTURE: &str = "PortableCompressedTexture2D";
/// Godot's numbers for lossless compression, for PNG, and for eight-bit RGBA.
const LOSSLESS: u16 = 0;
const PNG: u16 = 2;
const RGBA8: u32 = 5;

/// Adds the material to the scene, and refers to it.
pub fn material(
    scene: &mut SceneText,
    material: &Material,
    wind: Option<Wind>,
    species: &str,
    shared: Shared<'_>,
) -> Result<String, Error> {
    let (kind, head) = match material.build {
        Build::Solid => ("solid", ""),
        Build::Sheet => ("sheet", "render_mode cull_disabled;\n#define CUT_OUT\n"),
        Build::PairedFaces => ("card", "#define CUT_OUT\n"),
        // Crossed cards would shade one another in stripes.
        Build::OneFace => ("impostor", "render_mode shadows_disabled;\n#define CUT_OUT\n"),
    };
    let shader = format!("shaders/spinney_{kind}.gdshader");
    shared.write_code(&shader, &format!("shader_type spatial;\n{head}\n{}", spinney_shaders::GODOT))?;

    let float = |number: f32| format!("{number:?}");
    let mut values = vec![
        ("color".to_string(), numbers("Color", (material.color.levels() / 255.0).extend(1.0).to_array())),
        ("roughness".into(), float(material.roughness)),
        // Godot squares it.
        ("specular".into(), float(0.5 * material.specular().sqrt())),
    ];
    if material.is_thin() {
        values
            .extend([("translucency".into(), float(material.translucency)), ("cutoff".into(), float(material.cutoff))]);
    }
    if let Some(Wind { direction, speed, gusts, pace }) = wind {
        values.push(("wind_direction".into(), numbers("Vector2", direction.to_array())));
        values.extend(
            [("wind_speed", speed), ("wind_gusts", gusts), ("wind_pace", pace)]
                .map(|(key, value)| (key.into(), float(value))),
        );
    }
    for (role, image, cutoff) in textures::maps(material) {
        let texture = if material.individual {
            scene.resource(TEXTURE, &texture(image, cutoff)?)
        } else {
            let path = textures::path(species, material, role, Digest::of((image.digest(), cutoff.map(f32::to_bits))))
                + ".tres";
            shared.write_once(&path, || {
                let mut file = format!("[gd_resource type=\"{TEXTURE}\" format=4]\n\n");
                section(&mut file, "resource", &texture(image, cutoff)?);
                Ok(file.into())
            })?;
            scene.external("Texture2D", &path)
        };
        values.push((format!("{role}_map"), texture));
    }
    let (keys, values): (Vec<_>, Vec<_>) =
        values.into_iter().map(|(key, value)| (format!("shader_parameter/{key}"), value)).unzip();
    let own = [("resource_name", quoted(&material.name)), ("shader", scene.external("Shader", &shader))];
    Ok(scene.resource(
        "ShaderMaterial",
        &Vec::from_iter(own.into_iter().chain(keys.iter().map(String::as_str).zip(values))),
    ))
}

/// A loose PNG would be imported with no mip levels, and later with ones in which leaves dissolve.
fn texture(image: &Image, cutoff: Option<f32>) -> Result<[(&'static str, String); 1], Error> {
    let (smaller, [width, height]) = (image.mip_levels(cutoff), image.size());
    let mut data = [LOSSLESS, PNG].map(u16::to_le_bytes).concat();
    data.extend([RGBA8, smaller.len() as u32 + 1, width, height].map(u32::to_le_bytes).concat());
    for level in [image].into_iter().chain(&smaller) {
        let png = textures::png(level)?;
        data.extend([&(png.len() as u32 + 4).to_le_bytes(), b"PNG ", &png[..]].concat());
    }
    Ok([("_data", bytes(&data))])
}
