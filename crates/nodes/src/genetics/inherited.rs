//! The node `trait`, which is a word that Rust keeps for itself.

use std::sync::Arc;

use spinney_core::{Color, Curve, Field, Organ};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Declaration, Output, Param, Value, WireType, choice, node};

choice!(
    enum Kind {
        Curve = "curve",
        Numbers = "numbers",
        Colors = "colors",
        Organs = "organs",
    }
);
choice!(
    enum Dominance {
        Larger = "larger",
        Smaller = "smaller",
    }
);

const OUTPUT: Output = Output::Chosen(
    "kind",
    &[
        ("curve", WireType::Number),
        ("numbers", WireType::Number),
        ("colors", WireType::Color),
        ("organs", WireType::Organ),
    ],
);
const NUMBERS: [&str; 8] =
    ["number_1", "number_2", "number_3", "number_4", "number_5", "number_6", "number_7", "number_8"];
const COLORS: [&str; 8] = ["color_1", "color_2", "color_3", "color_4", "color_5", "color_6", "color_7", "color_8"];
const GREENS: [[u8; 3]; 8] = [
    [38, 84, 60],
    [84, 132, 56],
    [150, 170, 62],
    [214, 176, 60],
    [214, 124, 44],
    [178, 64, 44],
    [214, 140, 160],
    [236, 230, 214],
];

node! {
    /// Turns a species' gene into a value for any parameter. Outside a species, the seed picks a gene.
    r#trait(Species, "dna") -> OUTPUT {
        /// A curve over the gene, or a pick from an ordered list.
        kind: Kind = Param::choice(Kind::Curve).deciding().featured(),
        /// The organs to pick from, in the order in which they were wired.
        organs: Deferred<Arc<Organ>> = Param::pins(WireType::Organ).when("kind", &[Kind::Organs]),
        /// From gene 0 at its left to gene 1 at its right.
        curve: Curve = Param::curve(&[[0.0, 0.0], [1.0, 1.0]]).when("kind", &[Kind::Curve]),
        /// The result where the curve is 0.
        min: f32 = Param::number(0.0).slider(-10.0, 10.0).featured().when("kind", &[Kind::Curve]),
        /// The result where the curve is 1.
        max: f32 = Param::number(1.0).slider(-10.0, 10.0).featured().when("kind", &[Kind::Curve]),
        /// Each individual adds up to this much, or takes it away: to the curve's result, or to its place in the list.
        looseness: f32 = Param::number(0.1).range(0.0, 1e6).slider(0.0, 2.0).featured(),
        /// Which of its two parents' genes a hybrid reads.
        dominance: Dominance = Param::choice(Dominance::Larger),
        /// The length of the list.
        count: u32 = Param::integer(3).range(1.0, 8.0).when("kind", &[Kind::Numbers, Kind::Colors]),
    }
}

/// With the entries of its lists.
pub(crate) fn listing() -> Declaration {
    let mut declaration = declaration();
    for place in 0..NUMBERS.len() {
        let entries = [
            Param::number(place as f64 + 1.0)
                .slider(0.0, 10.0)
                .when("kind", &[Kind::Numbers])
                .named(NUMBERS[place], "An entry of the list."),
            Param::color(Color(GREENS[place]))
                .when("kind", &[Kind::Colors])
                .named(COLORS[place], "An entry of the list."),
        ];
        declaration.params.extend(entries.map(|entry| entry.listed("count", place).featured()));
    }
    declaration
}

fn evaluate(p: Params, call: &Call<'_>) -> Result<Value, Failure> {
    let genome = call.genome_or_stray();
    let [a, b] = genome.genes;
    let gene = if p.dominance == Dominance::Larger { a.max(b) } else { a.min(b) };
    let departure = p.looseness * genome.individual.with(call.salt()).signed();
    let place = |length: usize| {
        libm::roundf(gene * (length as f32 - 1.0) + departure).clamp(0.0, (length as f32 - 1.0).max(0.0)) as usize
    };
    Ok(match p.kind {
        Kind::Curve => Field::constant(p.min + (p.max - p.min) * p.curve.at(gene) + departure).into(),
        Kind::Numbers => Field::constant(call.argument(NUMBERS[place(p.count as usize)])?).into(),
        Kind::Colors => call.argument::<Color>(COLORS[place(p.count as usize)])?.into(),
        Kind::Organs => p.organs.nth(call, place(p.organs.wires(call)), Override::default())?.into(),
    })
}
