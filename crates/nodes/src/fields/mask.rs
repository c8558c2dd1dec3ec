use std::sync::Arc;

use glam::Vec3Swizzles;
use spinney_core::field::Mask;
use spinney_core::{Field, Image, Terrain};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// A picture laid over a terrain, as a number at each place. Its top row is at -Z, and its left edge at -X.
    mask(Fields, "selection-background") -> WireType::Number {
        /// Its brightness is read, and what is clear counts as black.
        image: Arc<Image> = Param::pin(WireType::Image),
        /// The picture is stretched to its edges.
        terrain: Arc<Terrain> = Param::pin(WireType::Terrain),
        /// The result where it is black.
        min: Field = Param::per_point(0.0, 0.0).slider(-2.0, 2.0),
        /// The result where it is white.
        max: Field = Param::per_point(1.0, 0.0).slider(-2.0, 2.0),
    }
}

fn evaluate(Params { image, terrain, min, max }: Params, _: &Call<'_>) -> Result<Field, Failure> {
    let mask = Mask { image, origin: terrain.bounds.min.xz(), size: terrain.bounds.size().xz() };
    Ok(Field::mask(mask).between(&min, &max)?)
}
