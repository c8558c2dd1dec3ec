use spinney_core::Color;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Turns a number from 0 to 1 into a colour, through five even stops. As it comes, it gives a leaf's colour by season.
    color_ramp(Fields, "gradient") -> WireType::Color {
        /// Where on the ramp.
        at: f32 = Param::number(0.3).slider(0.0, 1.0).featured(),
        /// The colour at 0.
        first: Color = Param::color(Color([146, 172, 66])),
        /// The colour at 0.25.
        second: Color = Param::color(Color([96, 128, 48])),
        /// The colour at 0.5.
        third: Color = Param::color(Color([92, 116, 44])),
        /// The colour at 0.75.
        fourth: Color = Param::color(Color([196, 142, 44])),
        /// The colour at 1.
        fifth: Color = Param::color(Color([132, 84, 44])),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Color, Failure> {
    let Params { at, first, second, third, fourth, fifth } = params;
    let (stops, place) = ([first, second, third, fourth, fifth], 4.0 * at.clamp(0.0, 1.0));
    let before = (place as usize).min(3);
    Ok(stops[before].linear().lerp(stops[before + 1].linear(), place - before as f32).into())
}
