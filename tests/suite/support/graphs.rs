//! Short ways to build graphs and to look inside their results.

use std::sync::Arc;

use glam::Vec3;
use spinney::{Edit, Graph, LIBRARY, Model, Spec, Type};
use spinney_core::plant::Body;
use spinney_core::{Cancel, Plant};
use spinney_graph::{Value, WireType};
use spinney_pipeline::Grower;

/// A graph from lines of `ID KIND KEY=VALUE PIN<SOURCE`, or `ID parameter NUMBER`, with the last node wired to an output.
pub fn graph(lines: &str) -> Graph {
    let (mut graph, mut last) = (Graph::new(), "");
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let words: Vec<&str> = line.split_whitespace().collect();
        last = words[0];
        if let [id, "parameter", value] = words[..] {
            let spec = Spec::new(Type::Number, Some(value.parse::<f64>().unwrap().into()));
            let [add, read] = [
                Edit::Add { id: id.into(), kind: "parameter".into() },
                Edit::Set { id: id.into(), key: "name".into(), value: id.into() },
            ];
            graph.edit([Edit::Expose { name: id.into(), spec }, add, read]).unwrap();
            continue;
        }
        graph.add(last, words[1]).unwrap();
        for word in &words[2..] {
            match word.split_once('=') {
                Some((key, value)) => graph.set_from_text(&format!("{last}.{key}"), value),
                None => word.split_once('<').map(|(pin, source)| graph.connect(source, last, pin)).unwrap(),
            }
            .unwrap();
        }
    }
    graph.add("output", "output").unwrap().connect(last, "output", "scene").unwrap();
    graph
}

/// A small leafy tree whose last node is `leaves`, for more lines to follow.
pub const TREE: &str = "
    trunk trunk
    crown recurse_branch depth=3 plant<trunk
    leaf leaf variants=1
    leaves foliage plant<crown leaf<leaf
";

/// What the node `id` gives.
pub fn plant(graph: &Graph, id: &str) -> Arc<Plant> {
    value(graph, id)
}

pub fn value<T: TryFrom<Value, Error = WireType>>(graph: &Graph, id: &str) -> T {
    let result = Grower::new(LIBRARY).run(graph.document(), &Cancel::default()).node(id).unwrap();
    result.value.clone().try_into().unwrap()
}

/// The one body that the node `id` gives.
pub fn body(graph: &Graph, id: &str) -> Arc<Body> {
    let plant = plant(graph, id);
    assert_eq!(plant.parts().len(), 1);
    plant.parts()[0].body.clone()
}

/// Every vertex of every instance.
pub fn placed_vertices(model: &Model) -> Vec<Vec3> {
    let mut vertices = Vec::new();
    for mesh in &model.meshes {
        for placement in &mesh.placements {
            let positions = mesh.primitives.iter().flat_map(|primitive| &primitive.positions);
            vertices.extend(positions.map(|&position| placement.affine().transform_point3(position)));
        }
    }
    vertices
}

/// Checks that two sets of points are the same to a millimetre, in any order.
pub fn assert_same_points(a: &[Vec3], b: &[Vec3]) {
    assert_eq!(a.len(), b.len());
    let mut sorted = b.to_vec();
    sorted.sort_by(|p, q| p.x.total_cmp(&q.x));
    for point in a {
        let mut near = sorted[sorted.partition_point(|other| other.x < point.x - 1e-3)..]
            .iter()
            .take_while(|other| other.x < point.x + 1e-3);
        assert!(near.any(|other| other.distance(*point) < 1e-3), "nothing matches {point}");
    }
}
