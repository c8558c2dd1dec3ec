//! A draw depends on the seed, the node's salt and the element, and on nothing else.

use spinney::{Annotation, Edit, Graph, LIBRARY};

use crate::support::graphs::{TREE, body, graph};
use crate::support::process::Folder;

#[test]
fn more_leaves_roots_or_levels_leave_the_stems_as_they_were() {
    let before = body(&graph(TREE), "leaves");
    let mut grown =
        graph(&format!("{TREE} roots random_walk walks=3 place=0.1 plant<trunk\nall merge plants<leaves plants<roots"));
    grown.set("leaves.density", 90).unwrap().set("crown.depth", 5).unwrap();
    let after = body(&grown, "all");
    assert!(after.stems.len() > before.stems.len());
    for stem in &before.stems {
        let same = after.stems.iter().find(|other| other.id == stem.id).unwrap();
        let shape = |point: &spinney_core::plant::Point| (point.position, point.side, point.radius);
        assert!(after.points_of(same).iter().map(shape).eq(before.points_of(stem).iter().map(shape)));
    }
}

#[test]
fn moving_renaming_or_annotating_nodes_changes_nothing() {
    let mut graph = Graph::open("recursive_tree").unwrap();
    let before = graph.set("depth", 3).unwrap().model().unwrap();
    for (index, id) in graph.document().nodes().clone().into_keys().enumerate() {
        let note = Edit::Note { id: id.clone(), note: "hello".into() };
        graph
            .edit([
                Edit::Move { id: id.clone(), to: [7, 9] },
                note,
                Edit::Rename { id, to: format!("n{}", 50 - index) },
            ])
            .unwrap();
    }
    let frame = Annotation { is_frame: true, text: "All".into(), at: [0, 0], size: [900, 900] };
    graph.edit([Edit::Annotate { id: "frame".into(), annotation: frame }]).unwrap();
    assert_eq!(Graph::from_ron("copy", &graph.to_ron().unwrap()).unwrap().model().unwrap(), before);
}

#[test]
fn the_seed_and_a_nodes_salt_each_give_another_plant() {
    let mut graph = graph(TREE);
    let (trunk, first) = (body(&graph, "trunk"), graph.model().unwrap());
    graph.edit([Edit::Salt { id: "crown".into(), salt: 5 }]).unwrap();
    assert_eq!(body(&graph, "trunk"), trunk);
    assert_ne!(graph.model().unwrap(), first);
    assert_ne!(body(graph.set_seed(2).unwrap(), "trunk"), trunk);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let folder = Folder::new();
    for name in LIBRARY.names() {
        let [one, many] = [1, 8].map(|threads| {
            folder.ok(&format!("export {name} --threads {threads} -o plant.glb"));
            folder.read("plant.glb")
        });
        assert!(one == many, "{name}");
    }
}
