use std::sync::Arc;

use spinney_core::{Color, Field, Flora, Material, Organ, Scene};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Param, Value, WireType, choice, node};

choice!(
    enum Gives {
        Scene = "scene",
        Organ = "organ",
        Material = "material",
        Species = "species",
        Number = "number",
        Color = "color",
    }
);

node! {
    /// The graph's result. What is wired here is what the viewport shows and what is exported.
    output(Output, "export") -> WireType::Scene {
        /// The finished plant.
        scene: Deferred<Arc<Scene>> = Param::pin(WireType::Scene).when("gives", &[Gives::Scene]),
        /// A leaf or the like.
        organ: Deferred<Arc<Organ>> = Param::pin(WireType::Organ).when("gives", &[Gives::Organ]),
        /// A surface.
        material: Deferred<Arc<Material>> = Param::pin(WireType::Material).when("gives", &[Gives::Material]),
        /// Species to place.
        species: Deferred<Arc<Flora>> = Param::pin(WireType::Species).when("gives", &[Gives::Species]),
        /// A number or a field.
        number: Deferred<Field> = Param::pin(WireType::Number).when("gives", &[Gives::Number]),
        /// A colour.
        color: Deferred<Color> = Param::pin(WireType::Color).when("gives", &[Gives::Color]),
        /// A scene can be exported. The others are for a graph that another uses as a node.
        gives: Gives = Param::choice(Gives::Scene).deciding(),
    }
}

fn evaluate(p: Params, call: &Call<'_>) -> Result<Value, Failure> {
    let own = Override::default();
    Ok(match p.gives {
        Gives::Scene => p.scene.nth(call, 0, own)?.into(),
        Gives::Organ => p.organ.nth(call, 0, own)?.into(),
        Gives::Material => p.material.nth(call, 0, own)?.into(),
        Gives::Species => p.species.nth(call, 0, own)?.into(),
        Gives::Number => p.number.nth(call, 0, own)?.into(),
        Gives::Color => p.color.nth(call, 0, own)?.into(),
    })
}
