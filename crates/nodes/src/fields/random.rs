use spinney_core::Field;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, choice, node};

choice!(
    enum Per {
        Element = "element",
        Plant = "plant",
    }
);

node! {
    /// A uniform draw between two numbers.
    random(Fields, "dice-five") -> WireType::Number {
        /// The least that it gives.
        min: Field = Param::per_point(0.0, 0.0).slider(-2.0, 2.0).featured(),
        /// The most that it gives.
        max: Field = Param::per_point(1.0, 0.0).slider(-2.0, 2.0).featured(),
        /// A draw for each stem or leaf, or one for the whole plant.
        per: Per = Param::choice(Per::Element),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Field, Failure> {
    let draw = match params.per {
        Per::Element => Field::random(call.key()),
        Per::Plant => Field::constant(call.key().unit()),
    };
    Ok(draw.between(&params.min, &params.max)?)
}
