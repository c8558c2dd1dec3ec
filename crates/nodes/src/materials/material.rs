use std::sync::Arc;

use spinney_core::{Color, Image, Material, Texel};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::picture;

choice!(
    enum Convention {
        OpenGl = "opengl",
        DirectX = "directx",
    }
);

node! {
    /// A surface for stems or leaves, of one colour or of your own images, in glTF's terms.
    material(Materials, "palette") -> WireType::Material {
        /// A picture to wear in place of `color`. On leaves and ribbons, its alpha cuts their outline.
        image: Deferred<Arc<Image>> = Param::pin(WireType::Image),
        /// Opacity as a picture of its own, white where the leaf is.
        opacity: Deferred<Arc<Image>> = Param::pin(WireType::Image).hidden(),
        /// A normal map.
        normals: Deferred<Arc<Image>> = Param::pin(WireType::Image),
        /// A grey picture to use in place of `roughness`.
        roughness_map: Deferred<Arc<Image>> = Param::pin(WireType::Image).hidden(),
        /// Whether green points up in the normal map (OpenGL, Blender, Godot, Unity) or down (DirectX, Unreal).
        convention: Convention = Param::choice(Convention::OpenGl),
        /// Its colour, when it has no image.
        color: Color = Param::color(Material::BARK_COLOR).featured().unless_wired("image"),
        /// 0 is polished, and 1 is matt.
        roughness: f32 = Param::number(0.9).range(0.0, 1.0).featured().unless_wired("roughness_map"),
        /// The share of light that passes through a leaf or a ribbon.
        translucency: f32 = Param::number(0.25).range(0.0, 1.0),
        /// The stretch of stem that one repeat of the images covers.
        tile_size: f32 = Param::number(1.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.05, 4.0),
        /// Shades each triangle flat, for a stylised look.
        faceted: bool = Param::toggle(false),
        /// Its name in an export.
        name: String = Param::text("material"),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Material>, Failure> {
    let Params { convention, translucency, tile_size, faceted, .. } = params;
    let read = |pin: &Deferred<Arc<Image>>| pin.under(call, Override::FIXED_SEED);
    let (image, opacity, normals, roughness_map) =
        (read(&params.image)?, read(&params.opacity)?, read(&params.normals)?, read(&params.roughness_map)?);
    let recoded = |image: &Image, recode: &dyn Fn(Texel) -> Texel| {
        Arc::new(Image::new(image.size(), image.texels().iter().map(|&texel| recode(texel)).collect()))
    };
    let green = |level: u8| if convention == Convention::DirectX { 255 - level } else { level };
    Ok(Arc::new(Material {
        color_map: picture::color_map(image.as_deref(), opacity.as_deref()),
        normal_map: normals.map(|map| recoded(&map, &|[x, y, z, _]| [x, green(y), z, 255])),
        roughness: if roughness_map.is_some() { 1.0 } else { params.roughness },
        roughness_map: roughness_map.map(|map| recoded(&map, &|[_, level, ..]| [255, level, 0, 255])),
        translucency,
        tile_size,
        faceted,
        ..Material::plain(&params.name, if image.is_some() { Color::WHITE } else { params.color })
    }))
}
