use std::sync::Arc;

use spinney_core::{Color, Image, Material};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// A surface for stems or leaves, in glTF's terms.
    material(Materials, "palette") -> WireType::Material {
        /// A picture to wear in place of `color`. On leaves and ribbons, its alpha cuts their outline.
        image: Deferred<Arc<Image>> = Param::pin(WireType::Image),
        /// Its colour, when it has no image.
        color: Color = Param::color(Material::BARK_COLOR).featured(),
        /// 0 is polished, and 1 is matt.
        roughness: f32 = Param::number(0.9).range(0.0, 1.0).featured(),
        /// The share of light that passes through a leaf or a ribbon.
        translucency: f32 = Param::number(0.25).range(0.0, 1.0),
        /// The stretch of stem that one repeat of the image covers.
        tile_size: f32 = Param::number(1.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.05, 4.0),
        /// Its name in an export.
        name: String = Param::text("material"),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Material>, Failure> {
    let Params { image, color, roughness, translucency, tile_size, name } = params;
    let color_map = image.under(call, Override::FIXED_SEED)?;
    let color = if color_map.is_some() { Color::WHITE } else { color };
    Ok(Arc::new(Material { name, color, color_map, roughness, translucency, tile_size, thin: false }))
}
