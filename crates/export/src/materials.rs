//! Materials and their textures, each written once.

use gltf_json::material::{
    AlphaCutoff, AlphaMode, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Root, Texture};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageError};
use rayon::prelude::*;
use serde_json::json;
use spinney_core::{Build, Image, Material, Model};

use crate::Error;
use crate::buffer::Buffer;

/// Light through leaves. It is optional: a reader without it shows them opaque.
const TRANSLUCENCY: &str = "KHR_materials_diffuse_transmission";

/// Weaker highlights. It is optional too.
const SPECULAR: &str = "KHR_materials_specular";

/// What has been written so far, in the file's order.
pub struct Materials<'a> {
    materials: Vec<&'a Material>,
    images: Vec<&'a Image>,
}

impl<'a> Materials<'a> {
    /// Writes all the model's textures.
    pub fn with_textures(model: &'a Model, root: &mut Root, buffer: &mut Buffer<'_>) -> Result<Self, Error> {
        let mut images: Vec<&Image> = Vec::new();
        for map in model.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.material.maps())
        {
            images.extend((!images.contains(&&**map)).then_some(&**map));
        }
        for png in images.par_iter().map(|image| png(image)).collect::<Result<Vec<_>, _>>()? {
            if root.samplers.is_empty() {
                let (mag_filter, min_filter) =
                    (Some(Valid(MagFilter::Linear)), Some(Valid(MinFilter::LinearMipmapLinear)));
                root.push(Sampler { mag_filter, min_filter, ..Sampler::default() });
            }
            let (buffer_view, mime_type) =
                (Some(buffer.view(root, png.into(), None)), Some(gltf_json::image::MimeType("image/png".into())));
            let source = root.push(gltf_json::Image {
                buffer_view,
                mime_type,
                uri: None,
                name: None,
                extensions: None,
                extras: None,
            });
            root.push(Texture { source, sampler: Some(Index::new(0)), name: None, extensions: None, extras: None });
        }
        Ok(Self { materials: Vec::new(), images })
    }

    pub fn index(&mut self, root: &mut Root, material: &'a Material) -> Index<gltf_json::Material> {
        if let Some(index) = self.materials.iter().position(|known| *known == material) {
            return Index::new(index as u32);
        }
        self.materials.push(material);
        let [color_map, normal_map, roughness_map] =
            [&material.color_map, &material.normal_map, &material.roughness_map].map(|map| {
                self.images
                    .iter()
                    .position(|&known| Some(known) == map.as_deref())
                    .map(|index| Index::<Texture>::new(index as u32))
            });
        let info = |index| Info { index, tex_coord: 0, extensions: None, extras: None };
        let mut written = gltf_json::Material {
            name: Some(material.name.clone()),
            double_sided: material.build == Build::Sheet,
            alpha_mode: Valid(if material.is_thin() { AlphaMode::Mask } else { AlphaMode::Opaque }),
            alpha_cutoff: material.is_thin().then_some(AlphaCutoff(material.cutoff)),
            normal_texture: normal_map.map(|index| NormalTexture {
                index,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: None,
            }),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(material.color.linear().extend(1.0).to_array()),
                base_color_texture: color_map.map(info),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(material.roughness),
                metallic_roughness_texture: roughness_map.map(info),
                ..Default::default()
            },
            ..Default::default()
        };
        let mut extend = |name: &str, extension| {
            written.extensions.get_or_insert_default().others.insert(name.into(), extension);
            if !root.extensions_used.iter().any(|used| used == name) {
                root.extensions_used.push(name.into());
            }
        };
        if material.is_thin() && material.translucency > 0.0 {
            let mut extension = json!({
                "diffuseTransmissionFactor": material.translucency,
                "diffuseTransmissionColorFactor": material.color.linear().to_array(),
            });
            if let Some(index) = color_map {
                extension["diffuseTransmissionColorTexture"] = json!({ "index": index });
            }
            extend(TRANSLUCENCY, extension);
        }
        if material.specular() < 1.0 {
            extend(SPECULAR, json!({ "specularFactor": material.specular() }));
        }
        root.push(written)
    }
}

fn png(image: &Image) -> Result<Vec<u8>, ImageError> {
    let (channels, layout) =
        if image.is_opaque() { (3, ExtendedColorType::Rgb8) } else { (4, ExtendedColorType::Rgba8) };
    let bytes: Vec<u8> = image.texels().iter().flat_map(|texel| &texel[..channels]).copied().collect();
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(&bytes, image.size()[0], image.size()[1], layout)?;
    Ok(png)
}
