//! Muting, grouping and reseeding, on the library's own graphs.

use std::collections::BTreeSet;

use spinney::{Edit, Graph, Seeding};

use crate::support::graphs::{TREE, body, graph};

#[test]
fn muting_a_node_is_deleting_it() {
    let (cactus, mut graph) = (Graph::open("cactus").unwrap().document().clone(), Graph::open("cactus").unwrap());
    for id in cactus.nodes().keys().filter(|id| *id != "output") {
        let muted = graph.edit([Edit::Mute { id: id.clone(), muted: true }]).unwrap().model().map_err(drop);
        graph.edit([Edit::Mute { id: id.clone(), muted: false }]).unwrap();
        let deleted =
            Graph::open("cactus").unwrap().edit(cactus.dissolving(&[id.clone()].into())).unwrap().model().map_err(drop);
        assert!(muted == deleted, "{id}");
    }
}

#[test]
fn grouping_never_changes_the_plant_even_under_fixed_seeds_and_genomes() {
    let mut grouped = 0;
    for name in ["oak", "lowpoly_forest"] {
        let original = Graph::open(name).unwrap();
        let (document, model) = (original.document(), original.model().unwrap());
        let mut graph = Graph::open(name).unwrap();
        // Each group is then the input or the inside of later ones.
        for id in document.upstream_first().into_iter().step_by(2) {
            let ids = BTreeSet::from_iter([id.to_string()]);
            let Ok((_, edits)) = graph.document().grouping(&ids, "group") else { continue };
            graph.edit(edits).unwrap();
            grouped += 1;
        }
        let reread = Graph::from_ron(name, &graph.to_ron().unwrap()).unwrap();
        let again = reread.model().unwrap();
        assert!(again.meshes == model.meshes && again.scatters == model.scatters, "{name}");
    }
    assert!(grouped > 20);
}

#[test]
fn a_shift_is_another_seed_for_one_node_or_one_graph_and_not_for_its_inputs() {
    let mut tree = graph(TREE);
    let (trunk, crown) = (body(&tree, "trunk"), body(&tree, "crown"));
    let (id, edits) = tree.document().grouping(&["crown".into()].into(), "group").unwrap();
    tree.edit(edits)
        .unwrap()
        .edit([Edit::Seeding { id: id.clone(), seeding: Seeding { locked: None, shift: -1 } }])
        .unwrap();
    let shifted = body(&Graph::from_ron("tree", &tree.to_ron().unwrap()).unwrap(), &id);
    let mut plain = graph(TREE);
    plain.edit([Edit::Seeding { id: "crown".into(), seeding: Seeding { locked: Some(0), shift: 0 } }]).unwrap();
    assert!(shifted == body(&plain, "crown") && shifted != crown && shifted.points.starts_with(&trunk.points));
}

#[test]
fn minus_zero_is_zero_whether_it_is_set_or_read() {
    let saved = |zero: f64| {
        let mut graph = crate::support::graphs::graph("trunk trunk\nmoved transform plant<trunk");
        graph.set("trunk.lean", zero).unwrap().set("moved.offset", [zero, 1.0, zero]).unwrap().to_ron().unwrap()
    };
    assert_eq!(saved(-0.0), saved(0.0));
    assert_eq!(
        spinney::Graph::from_ron("a", &saved(0.0).replace(" 0.0", " -0.0")).unwrap().to_ron().unwrap(),
        saved(0.0)
    );
}
