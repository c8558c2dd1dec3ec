use spinney_core::Field;
use spinney_core::field::Noise;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

node! {
    /// A number that drifts smoothly through space, so that neighbours are alike.
    noise(Fields, "wave-sine") -> WireType::Number {
        /// The width of its largest patches.
        size: f32 = Param::number(1.5).unit(Unit::Metres).range(0.001, 1e4).slider(0.05, 10.0).featured(),
        /// Layers of finer detail, each half the size of the last.
        octaves: u32 = Param::integer(2).range(1.0, 8.0),
        /// The least that it gives.
        min: Field = Param::per_point(0.0, 0.0).slider(-2.0, 2.0),
        /// The most that it gives.
        max: Field = Param::per_point(1.0, 0.0).slider(-2.0, 2.0),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Field, Failure> {
    let noise = Noise { key: call.key(), size: params.size, octaves: params.octaves };
    Ok(Field::noise(noise).between(&params.min, &params.max)?)
}
