use spinney_core::Field;
use spinney_core::field::Attribute;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Something about the stem, point or leaf that a number is wanted for.
    attribute(Fields, "ruler") -> WireType::Number {
        /// Its place on its stem or that stem's place on its parent (both 0 to 1), its height above the ground in
        /// metres, its stem's order (0 for a trunk), or the radius in metres of the stem that it grows on. On a
        /// terrain, its altitude from 0 at the lowest to 1 at the highest, the slope in degrees, or the shade of earlier layers from 0 to 1.
        read: Attribute = Param::choice(Attribute::Height).featured(),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Field, Failure> {
    Ok(Field::attribute(params.read))
}
