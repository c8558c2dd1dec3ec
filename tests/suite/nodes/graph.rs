//! Graphs that are used as nodes.

use spinney::{Edit, Graph, Literal};

use crate::support::graphs::{graph, plant};
use crate::support::process::{Folder, assert_mentions};

const POLE: &str = r#"(
    exposed: {"tall": (type: "number", value: 2, range: (1, 9))},
    nodes: {
        "tall": (kind: "parameter", values: {"name": "tall"}),
        "trunk": (kind: "trunk", values: {"gnarl": 0}, wires: {"height": "tall"}),
        "output": (kind: "output", wires: {"scene": "trunk"}),
    },
)"#;

fn using(file: &str, values: &str) -> String {
    format!(
        r#"(nodes: {{
            "inner": (kind: "graph", values: {{"file": "{file}", {values}}}),
            "output": (kind: "output", wires: {{"scene": "inner"}}),
        }})"#
    )
}

fn height(graph: &Graph) -> f32 {
    (graph.model().unwrap().bounds().max.y * 2.0).round() / 2.0
}

#[test]
fn a_library_graph_gives_its_own_plant_and_takes_values_and_wires() {
    let mut outer = graph("tall random per=plant min=3 max=3\ninner graph library=fern");
    let mut fern = Graph::open("fern").unwrap();
    assert!(outer.model().unwrap() == fern.set_seed(1).unwrap().model().unwrap());
    assert_eq!(height(outer.set("inner.height", 2).unwrap()), 2.0);
    assert_eq!(height(outer.connect("tall", "inner", "height").unwrap()), 3.0);
    assert_mentions(&outer.set("inner.season", 1).err().unwrap().to_string(), &["season", "leaf_density"]);
    assert_mentions(&outer.set("inner.library", "fren").err().unwrap().to_string(), &["fern"]);
}

#[test]
fn a_file_is_found_from_the_graph_and_is_read_again_when_it_changes() {
    let folder = Folder::new();
    folder.write("parts/pole.ron", POLE);
    let mut outer = Graph::open(folder.write("outer.ron", using("parts/pole.ron", r#""tall": 5"#))).unwrap();
    assert_eq!(height(&outer), 5.0);
    outer.save(folder.path("elsewhere/outer.ron")).unwrap();
    assert_mentions(&folder.text("elsewhere/outer.ron"), &["\"../parts/pole.ron\"", "\"tall\": 5"]);
    // The outer graph still opens, and keeps its value, when the inner one no longer takes that.
    folder.write("parts/pole.ron", POLE.replace("\"tall\"", "\"stature\""));
    assert_mentions(&outer.model().unwrap_err().to_string(), &["`inner`", "`tall`", "stature"]);
    let reopened = Graph::open(folder.path("outer.ron")).unwrap();
    assert!(reopened.model().is_err() && reopened.to_ron().unwrap().contains("\"tall\": 5"));
}

#[test]
fn a_graph_that_includes_itself_is_a_clear_error() {
    let folder = Folder::new();
    for (name, inner) in [("self.ron", "self.ron"), ("a.ron", "b.ron"), ("b.ron", "./sub/../a.ron")] {
        folder.write(name, using(inner, ""));
    }
    for name in ["self.ron", "a.ron"] {
        let finished = folder.run(&format!("check {name}"));
        assert_eq!(finished.code, Some(1));
        assert_mentions(&finished.err, &["node `inner`", "includes itself"]);
    }
}

#[test]
fn saving_takes_along_the_library_graphs_that_are_used() {
    let mut outer = graph("inner graph library=cactus\nother graph library=fern");
    let saved = outer.to_ron().unwrap();
    assert_mentions(&saved, &["library: {", "\"cactus\": (", "\"fern\": ("]);
    let reopened = Graph::from_ron("outer", &saved).unwrap();
    assert!(reopened.to_ron().unwrap() == saved && reopened.model().unwrap() == outer.model().unwrap());
    // As if a later release had changed the library's fern, or had dropped it.
    let older = Graph::from_ron(
        "older",
        &saved.replace("\"fern\"", "\"old\"").replace("\"cactus\"", "\"fern\"").replace("\"old\"", "\"cactus\""),
    )
    .unwrap();
    assert!(older.model().unwrap() == outer.model().unwrap());
    assert!(
        Graph::from_ron("dropped", &saved.replace("\"fern\"", "\"gone\"")).unwrap().model().unwrap()
            == outer.model().unwrap()
    );
    outer.edit([Edit::Remove(["inner".into()].into())]).unwrap();
    assert!(!outer.to_ron().unwrap().contains("cactus"));
}

#[test]
fn two_uses_of_one_graph_stay_two_plants() {
    let folder = Folder::new();
    let path = folder.write("pole.ron", POLE);
    let path = path.display();
    let both = graph(&format!(
        "a graph take=plant file={path}\nb graph take=plant file={path} tall=4\nall merge plants<a plants<b"
    ));
    assert_eq!(plant(&both, "all").triangles(), plant(&both, "a").triangles() + plant(&both, "b").triangles());
    assert_eq!(both.document().nodes()["a"].values["tall"], Literal::from(2));
}
