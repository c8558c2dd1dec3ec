use std::sync::Arc;

use crate::{Color, Image};

/// A surface, in the terms of glTF's material model.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Its name in an export.
    pub name: String,
    /// Multiplies the colour map, or stands alone.
    pub color: Color,
    /// The base colour in sRGB, with opacity in alpha.
    pub color_map: Option<Arc<Image>>,
    /// Normals in tangent space; green points to the top of the image.
    pub normal_map: Option<Arc<Image>>,
    /// Its green multiplies the roughness.
    pub roughness_map: Option<Arc<Image>>,
    /// 0 is polished, 1 is matt.
    pub roughness: f32,
    /// The share of light that passes through a sheet.
    pub translucency: f32,
    /// Metres of stem that one repeat of the maps covers.
    pub tile_size: f32,
    /// Whether it covers a solid or is a sheet.
    pub build: Build,
    /// The opacity below which a sheet is cut away.
    pub cutoff: f32,
    /// Whether each triangle is shaded flat.
    pub faceted: bool,
    /// Whether its maps were baked for one individual, and so are not shared with its species.
    pub individual: bool,
}

/// What a material's triangles are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    /// The outside of something opaque.
    Solid,
    /// A sheet whose back is its front with the normals reversed.
    Sheet,
    /// A sheet whose faces have the same normals. A model holds the front; an export adds the back, so each counts twice.
    PairedFaces,
    /// A sheet that has no back.
    OneFace,
}

impl Material {
    /// The colour of stems that were given no material.
    pub const BARK_COLOR: Color = Color([98, 82, 66]);

    /// A matt solid of one colour.
    pub fn plain(name: &str, color: Color) -> Self {
        Self {
            name: name.into(),
            color,
            color_map: None,
            normal_map: None,
            roughness_map: None,
            roughness: 0.9,
            translucency: 0.0,
            tile_size: 1.0,
            build: Build::Solid,
            cutoff: 0.5,
            faceted: false,
            individual: false,
        }
    }

    /// What stems wear until they are given something else.
    pub fn bark() -> Self {
        Self::plain("bark", Self::BARK_COLOR)
    }

    /// A sheet of one colour that light shines through.
    pub fn leaf(color: Color) -> Self {
        Self { roughness: 0.65, translucency: 0.35, build: Build::Sheet, ..Self::plain("leaf", color) }
    }

    /// Whether it is a sheet of any kind.
    pub fn is_thin(&self) -> bool {
        self.build != Build::Solid
    }

    /// The share of its triangles' area that blocks light from a random side. A cut-out is about a third leaf.
    pub fn shading_share(&self) -> f32 {
        let filled = if self.is_thin() && self.color_map.is_some() { 0.35 } else { 1.0 };
        filled * if matches!(self.build, Build::Sheet | Build::PairedFaces) { 0.5 } else { 0.25 }
    }

    /// How often each of its triangles counts.
    pub fn faces(&self) -> u64 {
        1 + u64::from(self.build == Build::PairedFaces)
    }

    /// Scales its highlights. Bent normals often face away from the eye, where engines would draw a grey sheen.
    pub fn specular(&self) -> f32 {
        if matches!(self.build, Build::PairedFaces | Build::OneFace) { 0.3 } else { 1.0 }
    }

    /// The maps that it has.
    pub fn maps(&self) -> impl Iterator<Item = &Arc<Image>> {
        [&self.color_map, &self.normal_map, &self.roughness_map].into_iter().flatten()
    }
}
