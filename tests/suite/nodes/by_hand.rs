use glam::Vec3;
use spinney::{Graph, Mark};

use crate::support::graphs::{TREE, body, graph, plant};
use crate::support::process::{Folder, assert_mentions};
use crate::support::surface::assert_sound;

fn marked(marks: impl Fn(u64) -> Vec<Mark>) -> Graph {
    let mut tree = graph(&format!("{TREE} hand by_hand plant<leaves"));
    let limb = body(&tree, "leaves").stems[1].id.0;
    tree.set("hand.marks", marks(limb)).unwrap();
    tree
}

#[test]
fn a_mark_moves_only_its_stem_and_what_that_carries() {
    let tree = marked(|stem| vec![Mark::Bend { stem, at: 0.5, by: [0.0, 0.0, 40.0] }, Mark::Stretch { stem, by: 1.5 }]);
    let (was, is) = (body(&tree, "leaves"), body(&Graph::from_ron("saved", &tree.to_ron().unwrap()).unwrap(), "hand"));
    for (index, (old, new)) in was.stems.iter().zip(&is.stems).enumerate() {
        let is_carried =
            std::iter::successors(Some(index), |&at| Some(was.stems[at].parent?.stem as usize)).any(|at| at == 1);
        assert_eq!(was.points_of(old) != is.points_of(new), is_carried);
        let stretch = is.tip_of(new).distance / was.tip_of(old).distance;
        assert!((stretch - if index == 1 { 1.5 } else { 1.0 }).abs() < 1e-4);
        let seat = new.parent.map_or(Vec3::ZERO, |at| is.point_at(&is.stems[at.stem as usize], at.place).position);
        assert!(seat.distance(is.points_of(new)[0].position) < 1e-4);
    }
    assert_eq!(was.organs, is.organs);
}

#[test]
fn one_turned_copy_is_cut_alone() {
    let mut ring = graph("trunk trunk lean=40\nring symmetry copies=3 plant<trunk\nhand by_hand plant<ring");
    let second = plant(&ring, "ring").standing().nth(1).unwrap().id().0;
    let cut = body(ring.set("hand.marks", vec![Mark::Cut { stem: second, at: 0.5 }]).unwrap(), "hand");
    assert!(cut.stems.iter().map(|stem| cut.tip_of(stem).distance.round()).eq([2.0, 1.0, 2.0]));
}

#[test]
fn pruning_spares_a_drawn_limb() {
    let mut tree = graph("trunk trunk\nhand by_hand plant<trunk\ndome prune radius=0.5 plant<hand");
    let stem = body(&tree, "trunk").stems[0].id.0;
    let pruned = body(
        tree.set("hand.marks", vec![Mark::Limb { stem, at: 0.5, line: vec![[0.0; 3], [3.0, 0.0, 0.0]] }]).unwrap(),
        "dome",
    );
    assert!((pruned.tip_of(&pruned.stems[1]).distance - 3.0).abs() < 1e-3);
}

#[test]
fn odd_lines_give_sound_wood_or_an_error() {
    let lines = [
        vec![[0.0; 3]; 2],
        vec![[0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]],
        vec![[0.0; 3], [0.0, -1e4, 0.0]],
        vec![[0.0; 3], [2e-3, 0.0, 0.0]],
    ];
    for line in lines {
        let tree = marked(|stem| {
            vec![
                Mark::Trunk { line: line.clone() },
                Mark::Limb { stem, at: 1.0, line: line.clone() },
                Mark::Redraw { stem, line: line.clone() },
            ]
        });
        tree.model().map_or_else(
            |error| assert_mentions(&error.to_string(), &["no length"]),
            |model| assert_sound(&model, "drawn"),
        );
    }
    let refusal = marked(|_| Vec::new()).set_from_text("hand.marks", "[Stretch(stem: 1, by: NaN)]").unwrap_err();
    assert_mentions(&refusal.to_string(), &["entry 1", "`by`"]);
}

#[test]
fn the_command_line_warns_of_a_mark_whose_stem_is_gone() {
    let folder = Folder::new();
    marked(|_| vec![Mark::Cut { stem: 7, at: 0.5 }]).save(folder.path("tree.ron")).unwrap();
    for command in ["check tree.ron", "export tree.ron -o tree.glb"] {
        let run = folder.run(command);
        assert_eq!(run.code, Some(0));
        assert_mentions(&run.err, &["warning: tree.ron:", "`hand`", "cut 1"]);
    }
}
