use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Color, Image, Material, Organ, Primitive, Tint};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::picture;

node! {
    /// Stands a photograph or a sketch behind the plant in the viewport, to match it against. It needs no wire, and no export holds it.
    reference(Scene, "image-square") -> WireType::Organ {
        /// The picture: PNG, JPEG, WebP, TGA or TIFF.
        file: String = Param::path().featured(),
        /// The height of the whole picture.
        height: f32 = Param::number(10.0).unit(Unit::Metres).range(0.001, 1e4).slider(0.1, 40.0).featured(),
        /// How far its middle lies to the right of the plant's foot.
        across: f32 = Param::number(0.0).unit(Unit::Metres).range(-1e4, 1e4).slider(-10.0, 10.0),
        /// How far its bottom edge lies above the ground.
        lift: f32 = Param::number(0.0).unit(Unit::Metres).range(-1e4, 1e4).slider(-10.0, 10.0),
        /// At 1 it hides the sky and the ground.
        opacity: f32 = Param::number(0.7).range(0.0, 1.0).featured(),
    }
}

fn evaluate(p: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    // Decoded once, so that moving it follows a drag.
    let bytes = call.file(&p.file)?;
    let picture = match call.checkpoint::<Image>(&bytes) {
        Some(picture) => picture,
        None => Arc::new(picture::decode(&bytes, &p.file)?),
    };
    call.save_checkpoint(&bytes, picture.clone(), size_of_val(picture.texels()));
    let width = p.height * picture.size()[0] as f32 / picture.size()[1] as f32;
    let material = Material { color_map: Some(picture), translucency: 1.0 - p.opacity, ..Material::leaf(Color::WHITE) };
    let mut card = Primitive { triangles: vec![[0, 1, 2], [0, 2, 3]], ..Primitive::new(Arc::new(material)) };
    for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO] {
        card.push(
            Vec3::new(p.across + width * (uv.x - 0.5), p.lift + p.height * (1.0 - uv.y), 0.0),
            Vec3::Z,
            uv,
            Tint::NONE,
        );
    }
    Ok(Arc::new(Organ::from_iter([vec![card]])))
}
