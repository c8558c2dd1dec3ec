//! Pictures as PNG, and the names of their files.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use parking_lot::Mutex;
use spinney_core::{Digest, Image, Material};

use crate::Error;

type Encoded = Result<Arc<[u8]>, String>;

/// Encodes each picture that a species shares once, however many of its individuals ask.
#[derive(Default)]
pub struct Textures(Mutex<HashMap<Digest, Arc<OnceLock<Encoded>>>>);

impl Textures {
    pub(crate) fn png(&self, image: &Image, owner: &Material) -> Result<Arc<[u8]>, Error> {
        let known = || self.0.lock().entry(image.digest()).or_default().clone();
        let slot = if owner.individual { Arc::default() } else { known() };
        let encoded = slot.get_or_init(|| png(image).map(Arc::from).map_err(|error| error.to_string()));
        encoded.clone().map_err(Error::Texture)
    }
}

pub fn png(image: &Image) -> Result<Vec<u8>, Error> {
    let opaque: Option<Vec<[u8; 3]>> =
        image.is_opaque().then(|| image.texels().iter().map(|&[red, green, blue, _]| [red, green, blue]).collect());
    let (bytes, layout) = match &opaque {
        Some(texels) => (texels.as_flattened(), ExtendedColorType::Rgb8),
        None => (image.texels().as_flattened(), ExtendedColorType::Rgba8),
    };
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive);
    encoder
        .write_image(bytes, image.size()[0], image.size()[1], layout)
        .map_err(|error| Error::Texture(error.to_string()))?;
    Ok(png)
}

/// A material's maps, each with its role and the cut that its mip levels must keep the coverage of.
pub fn maps(material: &Material) -> impl Iterator<Item = (&'static str, &Image, Option<f32>)> {
    let maps = [
        ("color", &material.color_map, material.is_thin().then_some(material.cutoff)),
        ("normal", &material.normal_map, None),
        ("roughness", &material.roughness_map, None),
    ];
    maps.into_iter().filter_map(|(role, map, cutoff)| Some((role, map.as_deref()?, cutoff)))
}

/// Where a species' texture goes, less its extension. The name follows the content, so a later export into the same
/// folder never changes what an earlier one wears.
pub fn path(species: &str, material: &Material, role: &str, content: Digest) -> String {
    let plain = |text: &str| -> String {
        let letters = text.chars().take(32);
        letters.map(|letter| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' }).collect()
    };
    format!("textures/{}_{}_{role}_{:010x}", plain(species), plain(&material.name), content.low_bits() >> 24)
}
