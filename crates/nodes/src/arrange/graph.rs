use std::sync::Arc;

use glam::Affine3A;
use spinney_core::{Key, Scene};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Output, Param, Value, WireType, choice, node};

choice!(
    enum Take {
        Scene = "scene",
        Plant = "plant",
    }
);

const OUTPUT: Output = Output::Chosen("take", &[("scene", WireType::Scene), ("plant", WireType::Plant)]);

node! {
    /// Another graph as a node, with a pin for each parameter that it exposes. A library graph is copied into your file when you save, so a later release cannot change it.
    graph(Arrange, "package") -> OUTPUT {
        /// The library graph, used while `file` is empty.
        library: String = Param::text("oak").deciding().featured(),
        /// A graph file of your own.
        file: String = Param::path().deciding(),
        /// All that it gives, with its wind, colliders and levels of detail; or only its plant, to grow on or to merge.
        take: Take = Param::choice(Take::Scene).deciding(),
    }
}

fn evaluate(Params { library, file, take }: Params, call: &Call<'_>) -> Result<Value, Failure> {
    let result = call.graph(if file.is_empty() { &library } else { &file })?;
    match (take, Arc::<Scene>::try_from(result.clone())) {
        (Take::Plant, Ok(scene)) if scene.land.is_some() => {
            Err(Failure::new("its graph gives a terrain, so set `take` to scene"))
        }
        // With new ids, two uses of one graph stay two plants when they are merged.
        (Take::Plant, Ok(scene)) => Ok(Arc::new(scene.plant.moved(Affine3A::IDENTITY, Key(call.salt()))).into()),
        _ => Ok(result),
    }
}
