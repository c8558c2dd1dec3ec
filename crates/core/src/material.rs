use std::sync::Arc;

use crate::{Color, Digest};

/// A surface, in the terms of glTF's material model.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Its name in an export.
    pub name: String,
    /// Multiplies the colour map, or stands alone.
    pub color: Color,
    /// The base colour, with opacity in alpha.
    pub color_map: Option<Arc<Image>>,
    /// 0 is polished, 1 is matt.
    pub roughness: f32,
    /// The share of light that passes through a two-sided surface.
    pub translucency: f32,
    /// Metres of stem that one repeat of the map covers.
    pub tile_size: f32,
    /// Seen from both sides, and cut out where opacity is under one half.
    pub thin: bool,
}

impl Material {
    /// The colour of stems that were given no material.
    pub const BARK_COLOR: Color = Color([98, 82, 66]);

    /// What stems wear until they are given something else.
    pub fn bark() -> Self {
        Self {
            name: "bark".into(),
            color: Self::BARK_COLOR,
            color_map: None,
            roughness: 0.9,
            translucency: 0.0,
            tile_size: 1.0,
            thin: false,
        }
    }
}

/// Eight-bit sRGB pixels with straight alpha, top row first.
#[derive(Debug)]
pub struct Image {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Four bytes a pixel.
    pub rgba: Vec<u8>,
    /// Equal for equal pictures.
    pub digest: Digest,
}

impl Image {
    /// An image of these pixels.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Self {
        Self { size, digest: Digest::of((size, &rgba)), rgba }
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}
