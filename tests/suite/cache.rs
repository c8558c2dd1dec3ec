//! What the cache gives is what a fresh evaluation would.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use spinney::{Document, Edit, Graph, LIBRARY, Literal, Type, catalog};
use spinney_core::Cancel;
use spinney_graph::History;
use spinney_pipeline::Grower;

use crate::support::graphs::{TREE, graph};
use crate::support::surface::assert_sound;

/// Counts stay this small, so that random graphs stay quick.
const SMALL: f64 = 3.0;

/// An edit made from dice. The validator refuses many, which must be harmless too.
fn edit(document: &Document, serial: usize, (action, [a, b, c], share): (u8, [Index; 3], f64)) -> Vec<Edit> {
    let ids: Vec<String> = document.nodes().keys().cloned().collect();
    let (id, other) = (a.get(&ids).clone(), b.get(&ids).clone());
    let params = &document.declaration(&id).unwrap().params;
    let param = c.get(params);
    match action {
        0 => vec![Edit::Seed((share * 3.0) as u64)],
        1 => vec![Edit::Salt { id, salt: (share * 50.0) as u64 }],
        2 => vec![Edit::Rename { id, to: format!("renamed{serial}") }],
        3 if document.output_type(&id) == Some(spinney_graph::WireType::Number) => vec![Edit::Remove([id].into())],
        3 | 4 => {
            let (kind, new) = (b.get(&catalog().0), format!("new{serial}"));
            let mut edits = vec![Edit::Add { id: new.clone(), kind: kind.kind.into() }];
            let count = |key: &&str| kind.param(key).is_ok();
            let small = |key: &str| Edit::Set {
                id: new.clone(),
                key: key.into(),
                value: if key == "resolution" { 64 } else { 2 }.into(),
            };
            edits.extend(["depth", "steps", "copies", "count", "resolution"].into_iter().filter(count).map(small));
            // Spliced into a wire if it fits there.
            if let ([source, ..], true) =
                (document.nodes()[&id].sources(param.key), kind.params[0].key.starts_with("plant"))
            {
                edits.push(Edit::Connect { from: source.clone(), to: new.clone(), pin: kind.params[0].key.into() });
                edits.push(Edit::Connect { from: new, to: id, pin: param.key.into() });
            }
            edits
        }
        5..=7 => {
            let fits =
                |param: &&spinney_graph::Param| document.output_type(&other).unwrap().fits(param.spec.kind.wire());
            let pins: Vec<_> = params.iter().filter(fits).collect();
            let pin = if pins.is_empty() { param } else { c.get(&pins) };
            vec![Edit::Connect { from: other.clone(), to: id, pin: pin.key.into() }]
        }
        _ => {
            let [low, high] = param.spec.slider;
            let value: Literal = match &param.spec.kind {
                Type::Integer => (low + share * SMALL).round().into(),
                Type::Choice(options) => b.get(options).as_str().into(),
                Type::Vector => [share, 1.0 - share, 0.0].into(),
                _ => (low + share * (high - low) / 2.0).into(),
            };
            document.assignment(&format!("{id}.{}", param.key), value)
        }
    }
}

#[test]
fn cached_and_fresh_evaluation_agree_after_random_edits_and_undos() {
    let start = graph(&format!(
        "{TREE} n noise\nr random\nturn symmetry copies=2 plant<leaves\nall merge plants<turn plants<trunk"
    ));
    let config = Config { cases: 60, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (cached, models) = (Grower::new(LIBRARY), std::cell::Cell::new(0));
    let dice = prop::collection::vec((0..14u8, any::<[Index; 3]>(), 0.0..1.0), 25);
    let outcome = runner.run(&dice, |dice| {
        let mut history = History::new(start.document().clone());
        for (serial, die) in dice.into_iter().enumerate() {
            if die.0 == 13 {
                history.undo();
            } else if history.apply("", edit(history.document(), serial, die)).is_err() {
                continue;
            }
            history.end_gesture();
            let text = spinney_graph::file::write(history.document()).unwrap();
            let reread = Graph::from_ron("fresh", &text).unwrap();
            prop_assert!(reread.document() == history.document(), "{text}");
            let fresh = Grower::new(LIBRARY).model(reread.document(), &Cancel::default());
            prop_assert!(cached.model(history.document(), &Cancel::default()) == fresh, "{text}");
            fresh.iter().for_each(|model| assert_sound(model, &text));
            models.set(models.get() + usize::from(fresh.is_ok()));
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(models.get() > 600, "only {} graphs gave a plant", models.get());
}

#[test]
fn going_back_to_a_value_gives_the_cached_model() {
    let mut graph = graph(TREE);
    let first = graph.model().unwrap();
    assert!(!Arc::ptr_eq(&first, &graph.set("crown.depth", 2).unwrap().model().unwrap()));
    assert!(Arc::ptr_eq(&first, &graph.set("crown.depth", 3).unwrap().model().unwrap()));
}
