//! Materials and their textures, each written once.

use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Root, Texture};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::json;
use spinney_core::{Image, Material};

use crate::Error;
use crate::buffer::Buffer;

/// Light through leaves. It is optional: a reader without it shows them opaque.
const TRANSLUCENCY: &str = "KHR_materials_diffuse_transmission";

/// What has been written so far, in the file's order.
#[derive(Default)]
pub struct Materials<'a> {
    materials: Vec<&'a Material>,
    images: Vec<&'a Image>,
}

impl<'a> Materials<'a> {
    pub fn index(
        &mut self,
        root: &mut Root,
        buffer: &mut Buffer<'_>,
        material: &'a Material,
    ) -> Result<Index<gltf_json::Material>, Error> {
        if let Some(index) = self.materials.iter().position(|known| *known == material) {
            return Ok(Index::new(index as u32));
        }
        self.materials.push(material);
        let texture = material.color_map.as_deref().map(|image| self.texture(root, buffer, image)).transpose()?;
        let mut written = gltf_json::Material {
            name: Some(material.name.clone()),
            double_sided: material.thin,
            alpha_mode: Valid(if material.thin { AlphaMode::Mask } else { AlphaMode::Opaque }),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(material.color.linear().extend(1.0).to_array()),
                base_color_texture: texture.map(|index| Info { index, tex_coord: 0, extensions: None, extras: None }),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(material.roughness),
                ..Default::default()
            },
            ..Default::default()
        };
        if material.thin && material.translucency > 0.0 {
            let mut extension = json!({
                "diffuseTransmissionFactor": material.translucency,
                "diffuseTransmissionColorFactor": material.color.linear().to_array(),
            });
            if let Some(index) = texture {
                extension["diffuseTransmissionColorTexture"] = json!({ "index": index });
            }
            written.extensions.get_or_insert_default().others.insert(TRANSLUCENCY.into(), extension);
            if !root.extensions_used.iter().any(|used| used == TRANSLUCENCY) {
                root.extensions_used.push(TRANSLUCENCY.into());
            }
        }
        Ok(root.push(written))
    }

    fn texture(&mut self, root: &mut Root, buffer: &mut Buffer<'_>, image: &'a Image) -> Result<Index<Texture>, Error> {
        if let Some(index) = self.images.iter().position(|known| *known == image) {
            return Ok(Index::new(index as u32));
        }
        self.images.push(image);
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(&image.rgba, image.size[0], image.size[1], ExtendedColorType::Rgba8)?;
        let buffer_view = Some(buffer.view(root, png.into(), None));
        let mime_type = Some(gltf_json::image::MimeType("image/png".into()));
        let source = root.push(gltf_json::Image {
            buffer_view,
            mime_type,
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        });
        if root.samplers.is_empty() {
            let (mag_filter, min_filter) = (Some(Valid(MagFilter::Linear)), Some(Valid(MinFilter::LinearMipmapLinear)));
            root.push(Sampler { mag_filter, min_filter, ..Sampler::default() });
        }
        Ok(root.push(Texture { source, sampler: Some(Index::new(0)), name: None, extensions: None, extras: None }))
    }
}
