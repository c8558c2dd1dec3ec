//! Materials and their textures, each written once.

use gltf_json::material::{
    AlphaCutoff, AlphaMode, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Root, Texture};
use rayon::prelude::*;
use serde_json::json;
use serde_json::value::to_raw_value;
use spinney_core::{Build, Digest, Image, Material, Primitive, Tint};

use super::buffer::Buffer;
use super::using;
use crate::{Error, Shared, Textures, textures};

/// Light through leaves. It is optional: a reader without it shows them opaque.
const TRANSLUCENCY: &str = "KHR_materials_diffuse_transmission";

/// Weaker highlights. It is optional too.
const SPECULAR: &str = "KHR_materials_specular";

/// Where the pictures go.
#[derive(Clone, Copy)]
pub enum Store<'a> {
    /// All in the file.
    Embedded(&'a Textures),
    /// Those of the species, which is named, in files of their own. Leaves get a second picture with their mip levels.
    Beside(Shared<'a>, &'a str),
}

/// A picture that a material needs.
#[derive(Clone, Copy)]
struct Picture<'a> {
    owner: &'a Material,
    role: &'static str,
    image: &'a Image,
    /// If it is the image's mip levels, the cut whose coverage they keep.
    mips: Option<f32>,
}

impl Picture<'_> {
    fn digest(&self) -> Digest {
        Digest::of((self.image.digest(), self.mips.map(f32::to_bits)))
    }

    fn png(&self, textures: &Textures) -> Result<Vec<u8>, Error> {
        let Some(cutoff) = self.mips else { return Ok(textures.png(self.image, self.owner)?.to_vec()) };
        let (levels, width) = (self.image.mip_levels(Some(cutoff)), (self.image.size()[0] / 2).max(1));
        let rows = levels.iter().flat_map(|level| level.texels().chunks(level.size()[0] as usize));
        let texels: Vec<_> =
            rows.flat_map(|row| row.iter().copied().chain(std::iter::repeat([0; 4])).take(width as usize)).collect();
        textures::png(&Image::new([width, texels.len() as u32 / width], texels))
    }

    /// Its bytes, or the path of the file that now holds them.
    fn stored(&self, store: Store<'_>) -> Result<(Option<Vec<u8>>, Option<String>), Error> {
        match store {
            Store::Beside(shared, species) if !self.owner.individual => {
                let path = textures::path(species, self.owner, self.role, self.digest()) + ".png";
                shared.write_once(&path, || self.png(shared.textures)).map(|()| (None, Some(path)))
            }
            Store::Embedded(textures) | Store::Beside(Shared { textures, .. }, _) => {
                Ok((Some(self.png(textures)?), None))
            }
        }
    }
}

fn pictures<'a>(owner: &'a Material, store: Store<'_>) -> impl Iterator<Item = Picture<'a>> {
    let with_mips = matches!(store, Store::Beside(..));
    textures::maps(owner).flat_map(move |(role, image, cutoff)| {
        let mips = cutoff.filter(|_| with_mips && !image.is_opaque() && image.size() != [1, 1]);
        [Picture { owner, role, image, mips: None }].into_iter().chain(mips.map(|_| Picture {
            owner,
            role: "mips",
            image,
            mips,
        }))
    })
}

/// The file's materials, in its order.
pub struct Materials<'a> {
    plain: Vec<&'a Material>,
    /// Each that has been tinted, the tint, and the result.
    tinted: Vec<(Written, Tint, Written)>,
}

type Written = Index<gltf_json::Material>;

impl<'a> Materials<'a> {
    /// Writes all that `primitives` wear.
    pub fn of(
        primitives: impl Iterator<Item = &'a Primitive>,
        store: Store<'_>,
        root: &mut Root,
        buffer: &mut Buffer<'_>,
    ) -> Result<Self, Error> {
        let (mut materials, mut all): (Vec<&Material>, Vec<Picture<'_>>) = Default::default();
        for material in primitives.map(|primitive| &*primitive.material) {
            if materials.contains(&material) {
                continue;
            }
            materials.push(material);
            let mut textures = Vec::new();
            for picture in pictures(material, store) {
                let index = all.iter().position(|known| known.digest() == picture.digest()).unwrap_or(all.len());
                all.extend((index == all.len()).then_some(picture));
                textures.push((picture.role, Index::new(index as u32)));
            }
            write(root, material, &textures)?;
        }
        for (png, uri) in all.par_iter().map(|picture| picture.stored(store)).collect::<Result<Vec<_>, _>>()? {
            if root.samplers.is_empty() {
                let (mag_filter, min_filter) =
                    (Some(Valid(MagFilter::Linear)), Some(Valid(MinFilter::LinearMipmapLinear)));
                root.push(Sampler { mag_filter, min_filter, ..Sampler::default() });
            }
            let (buffer_view, mime_type) = (
                png.map(|png| buffer.view(root, png.into(), None)),
                Some(gltf_json::image::MimeType("image/png".into())),
            );
            let source =
                root.push(gltf_json::Image { buffer_view, mime_type, uri, name: None, extensions: None, extras: None });
            root.push(Texture { source, sampler: Some(Index::new(0)), name: None, extensions: None, extras: None });
        }
        Ok(Self { plain: materials, tinted: Vec::new() })
    }

    pub fn index(&self, material: &Material) -> Index<gltf_json::Material> {
        Index::new(self.plain.iter().take_while(|&&known| known != material).count() as u32)
    }

    /// A copy of a material in another shade. It shares the textures.
    pub fn tinted(&mut self, root: &mut Root, plain: Written, tint: Tint) -> Written {
        if let Some(known) = self.tinted.iter().find(|known| (known.0, known.1) == (plain, tint)) {
            return known.2;
        }
        let mut copy = root.materials[plain.value()].clone();
        let PbrBaseColorFactor(color) = &mut copy.pbr_metallic_roughness.base_color_factor;
        color.iter_mut().zip(tint.factors().to_array()).for_each(|(channel, factor)| *channel *= factor);
        self.tinted.push((plain, tint, root.push(copy)));
        self.tinted[self.tinted.len() - 1].2
    }
}

fn write(root: &mut Root, material: &Material, textures: &[(&str, Index<Texture>)]) -> Result<(), Error> {
    let [color_map, normal_map, roughness_map, mips] = ["color", "normal", "roughness", "mips"]
        .map(|role| textures.iter().find(|texture| texture.0 == role).map(|texture| texture.1));
    let info = |index| Info { index, tex_coord: 0, extensions: None, extras: None };
    let mut written = gltf_json::Material {
        name: Some(material.name.clone()),
        extras: mips.map(|index| to_raw_value(&json!({ "mipTexture": index }))).transpose()?,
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
        written.extensions.get_or_insert_default().others.insert(using(root, name), extension);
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
    root.push(written);
    Ok(())
}
