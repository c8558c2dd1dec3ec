use std::sync::Arc;

use glam::Affine3A;
use spinney_core::{Key, Scene};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Output, Param, Value, WireType, choice, node};

choice!(
    enum Take {
        Scene = "scene",
        Plant = "plant",
        Part = "part",
        Organ = "organ",
        Material = "material",
        Species = "species",
        Number = "number",
        Color = "color",
    }
);

const TYPES: [(&str, WireType); 8] = [
    ("scene", WireType::Scene),
    ("plant", WireType::Plant),
    ("part", WireType::Plant),
    ("organ", WireType::Organ),
    ("material", WireType::Material),
    ("species", WireType::Species),
    ("number", WireType::Number),
    ("color", WireType::Color),
];
const OUTPUT: Output = Output::Chosen(Param::TAKE, &TYPES);

node! {
    /// Another graph as a node, with a pin for each parameter that it exposes. A library graph is copied into your file when you save, so a later release cannot change it.
    graph(Arrange, "package") -> OUTPUT {
        /// The library graph or the group, used while `file` is empty.
        library: String = Param::text("oak").deciding().featured(),
        /// A graph file of your own.
        file: String = Param::path().deciding(),
        /// All that it gives, with its wind, colliders and levels of detail; only its plant, to grow on or to merge; that plant as a part of this one, so that a trunk which they share stays one; or what else its output gives.
        take: Take = Param::choice(Take::Scene).deciding(),
    }
}

fn evaluate(Params { library, file, take }: Params, call: &Call<'_>) -> Result<Value, Failure> {
    let result = call.graph(if file.is_empty() { &library } else { &file })?;
    let Ok(scene) = Arc::<Scene>::try_from(result.clone()) else { return taken(take, result) };
    match take {
        Take::Plant | Take::Part if scene.land.is_some() => {
            Err(Failure::new("its graph gives a terrain, so set `take` to scene"))
        }
        // With new ids, two uses of one graph stay two plants when they are merged.
        Take::Plant => Ok(Arc::new(scene.plant.moved(Affine3A::IDENTITY, Key(call.salt()))).into()),
        Take::Part => Ok(scene.plant.clone().into()),
        _ => taken(take, result),
    }
}

fn taken(take: Take, result: Value) -> Result<Value, Failure> {
    let given = result.wire_type();
    if TYPES[take as usize].1 == given {
        return Ok(result);
    }
    Err(Failure::new(format!(
        "its graph gives {}, so set `take` to {}",
        given.with_article(),
        given.to_string().to_lowercase()
    )))
}
