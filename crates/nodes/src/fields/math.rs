use spinney_core::Field;
use spinney_core::field::Operation::{self, Add, Divide, Greater, Less, Max, Min, Modulo, Multiply, Power, Subtract};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

const TAKE_TWO: [Operation; 10] = [Add, Subtract, Multiply, Divide, Power, Min, Max, Modulo, Greater, Less];

node! {
    /// Arithmetic on one or two numbers. Where the result is undefined, as in dividing by zero, it is 0.
    math(Fields, "math-operations") -> WireType::Number {
        /// What to do. Comparisons give 1 or 0, and `sine` takes degrees.
        operation: Operation = Param::choice(Multiply).featured(),
        /// The first number.
        a: Field = Param::per_point(1.0, 0.0).slider(-4.0, 4.0).featured(),
        /// The second number.
        b: Field = Param::per_point(1.0, 0.0).slider(-4.0, 4.0).featured().when("operation", &TAKE_TWO),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Field, Failure> {
    Ok(params.a.combine(params.operation, &params.b)?)
}
