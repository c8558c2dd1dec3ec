use spinney_core::field::{Attribute, Operation};
use spinney_core::{Curve, Field};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Reshapes a number by a drawn curve.
    curve(Fields, "bezier-curve") -> WireType::Number {
        /// The number to reshape. Unwired, it is the place along the stem.
        input: Option<Field> = Param::pin(WireType::Number),
        /// Smooth through its points, and level beyond the first and last.
        curve: Curve = Param::curve(&[[0.0, 0.0], [1.0, 1.0]]).featured(),
        /// The input at the curve's left end, where x is 0.
        from: f32 = Param::number(0.0).slider(-10.0, 10.0),
        /// The input at its right end, where x is 1.
        to: f32 = Param::number(1.0).slider(-10.0, 10.0),
        /// The result where the curve is 0.
        min: Field = Param::per_point(0.0, 0.0).slider(-2.0, 2.0),
        /// The result where the curve is 1.
        max: Field = Param::per_point(1.0, 0.0).slider(-2.0, 2.0),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Field, Failure> {
    let Params { input, curve, from, to, min, max } = params;
    let input = input.unwrap_or_else(|| Field::attribute(Attribute::AlongStem));
    let share = input
        .combine(Operation::Subtract, &Field::constant(from))?
        .combine(Operation::Divide, &Field::constant(to - from))?;
    Ok(share.through(&curve)?.between(&min, &max)?)
}
