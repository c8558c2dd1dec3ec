use spinney_core::Color;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// Turns a number from 0 to 1 into a colour, through five stops. As it comes, it gives a leaf's colour by season.
    color_ramp(Fields, "gradient") -> WireType::Color {
        /// Where on the ramp.
        at: f32 = Param::number(0.3).slider(0.0, 1.0).featured(),
        /// The first colour.
        first: Color = Param::color(Color([146, 172, 66])).group("Colours"),
        /// The second colour.
        second: Color = Param::color(Color([96, 128, 48])),
        /// The third colour.
        third: Color = Param::color(Color([92, 116, 44])),
        /// The fourth colour.
        fourth: Color = Param::color(Color([196, 142, 44])),
        /// The fifth colour.
        fifth: Color = Param::color(Color([132, 84, 44])),
        /// Where the first lies.
        first_at: f32 = Param::stop("first", 0.0).group("Places"),
        /// Where the second lies.
        second_at: f32 = Param::stop("second", 0.25),
        /// Where the third lies.
        third_at: f32 = Param::stop("third", 0.5),
        /// Where the fourth lies.
        fourth_at: f32 = Param::stop("fourth", 0.75),
        /// Where the fifth lies.
        fifth_at: f32 = Param::stop("fifth", 1.0),
    }
}

fn evaluate(p: Params, _: &Call<'_>) -> Result<Color, Failure> {
    let stops = [
        (p.first_at, p.first),
        (p.second_at, p.second),
        (p.third_at, p.third),
        (p.fourth_at, p.fourth),
        (p.fifth_at, p.fifth),
    ];
    Ok(Color::along(&stops, p.at))
}
