//! The evaluator's contexts, cache and limits, on nodes that exist only to show them.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use spinney_core::{Cancel, Digest, Error, Field, Key};
use spinney_graph::eval::{Call, Contents, Deferred, Evaluator, Failure, Files, Genome, Override};
use spinney_graph::{Catalog, Document, Edit, Output, Param, WireType, file, node};

thread_local! {
    /// Nodes evaluated by this test.
    static CALLS: Cell<u32> = const { Cell::new(0) };
}

/// Declares a node of this crate's own, whose body gives a `Result` of a number.
macro_rules! test_node {
    ($kind:ident($category:ident) -> $output:path { $($key:ident: $argument:ty = $param:expr,)* } |$call:pat_param| $body:expr) => {
        mod $kind {
            use super::*;

            node! {
                /// A test node.
                $kind($category, "") -> $output { $(#[doc = "A test parameter."] $key: $argument = $param,)* }
            }

            fn evaluate(Params { $($key),* }: Params, $call: &Call<'_>) -> Result<Field, Failure> {
                CALLS.set(CALLS.get() + 1);
                let number = || -> Result<f32, Failure> { $body };
                number().map(Field::constant)
            }
        }
    };
}

fn constant(field: Field) -> f32 {
    field.as_constant().unwrap()
}

test_node!(sum(Fields) -> WireType::Number { a: f32 = Param::number(1.0), b: f32 = Param::number(0.0), } |_| Ok(a + b));
test_node!(mean(Fields) -> WireType::Number { a: f32 = Param::number(1.0), b: f32 = Param::number(1.0), } |_| Ok((a + b) / 2.0));
test_node!(draw(Fields) -> WireType::Number {} |call| Ok(call.key().unit()));
test_node!(gene(Fields) -> WireType::Number {} |call| Ok(call.genome().map_or(0.0, |genome| genome.genes[0])));
test_node!(length(Fields) -> WireType::Number {} |call| Ok(call.file("notes")?.len() as f32));
test_node!(broken(Fields) -> WireType::Number {} |_| panic!("on purpose"));
test_node!(out(Output) -> WireType::Number { a: f32 = Param::number(0.0), } |_| Ok(a));
test_node!(input(Fields) -> Output::Exposed { name: String = Param::exposed_name(), } |call| {
    Ok(constant(call.exposed(&name)?.try_into().unwrap()))
});
test_node!(variants(Fields) -> WireType::Number { a: Deferred<Field> = Param::pin(WireType::Number), } |call| {
    (1..=3).map(|seed| Ok(constant(a.under(call, Override { seed: Some(seed), genome: None })?.unwrap()))).sum()
});
test_node!(species(Fields) -> WireType::Number { a: Deferred<Field> = Param::pin(WireType::Number), } |call| {
    let of = |gene| Override { seed: None, genome: Some(Genome { genes: [gene; 2], individual: Key(0) }) };
    [0.25, 0.5].into_iter().map(|gene| Ok(constant(a.under(call, of(gene))?.unwrap()))).sum()
});
test_node!(include(Fields) -> WireType::Number { name: String = Param::text("").deciding(), x: f32 = Param::number(0.0), } |call| {
    assert!(x.is_finite());
    Ok(constant(call.graph(&name)?.try_into().unwrap()))
});
// Gives the years that it had to simulate.
test_node!(simulate(Fields) -> WireType::Number { years: u32 = Param::integer(0), } |call| {
    let resumed = (1..=years).rev().find_map(|year| call.checkpoint::<u32>(year)).map_or(0, |year| *year);
    call.save_checkpoint(years, Arc::new(years), 4);
    Ok((years - resumed) as f32)
});

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let sources =
        [draw::declaration(), gene::declaration(), length::declaration(), broken::declaration(), input::declaration()];
    let askers = [variants::declaration(), species::declaration(), include::declaration(), simulate::declaration()];
    Catalog(
        [sum::declaration(), mean::declaration(), out::declaration()]
            .into_iter()
            .chain(sources)
            .chain(askers)
            .collect(),
    )
});

fn document(nodes: &str) -> Document {
    let text = format!(r#"(exposed: {{"x": (type: "number", value: 0)}}, nodes: {{{nodes}}})"#);
    file::read(text.as_bytes(), &CATALOG).unwrap().0
}

#[derive(Default)]
struct World {
    evaluator: Evaluator,
    files: RefCell<BTreeMap<String, String>>,
}

impl Files for World {
    fn file(&self, path: &str) -> Result<Contents<Arc<[u8]>>, String> {
        let text = self.files.borrow().get(path).cloned().ok_or("missing")?;
        Ok(Contents { digest: Digest::of(&text), value: text.as_bytes().into() })
    }

    fn graph(&self, name: &str) -> Result<Contents<Document>, String> {
        self.file(name)
            .map(|Contents { value, digest }| Contents { value: document(str::from_utf8(&value).unwrap()), digest })
    }
}

impl World {
    fn put(&self, name: &str, text: &str) {
        self.files.borrow_mut().insert(name.into(), text.into());
    }

    /// The value of the node `top`, and the number of nodes that were evaluated for it.
    fn top(&self, document: &Document) -> Result<(f32, u32), Failure> {
        CALLS.set(0);
        let result = self.evaluator.run(document, self, &Cancel::default()).node("top")?;
        Ok((constant(result.value.clone().try_into().unwrap()), CALLS.get()))
    }

    fn calls(&self, document: &mut Document, edit: Edit) -> u32 {
        document.apply([edit]).unwrap();
        self.top(document).unwrap().1
    }
}

fn set(id: &str, key: &str, value: u32) -> Edit {
    Edit::Set { id: id.into(), key: key.into(), value: value.into() }
}

#[test]
fn only_what_an_edit_or_the_seed_reaches_is_evaluated_again() {
    let mut graph = document(
        r#""fixed": (kind: "sum"), "draw": (kind: "draw"), "top": (kind: "sum", wires: {"a": "fixed", "b": "draw"})"#,
    );
    let world = World::default();
    assert_eq!(world.top(&graph).unwrap().1, 3);
    assert_eq!(world.calls(&mut graph, Edit::Rename { id: "fixed".into(), to: "still".into() }), 0);
    assert_eq!(world.calls(&mut graph, Edit::Seed(2)), 2);
    assert_eq!(world.calls(&mut graph, set("still", "a", 5)), 2);
}

#[test]
fn an_input_is_asked_for_again_under_other_contexts() {
    let nodes = r#""fixed": (kind: "sum"), "gene": (kind: "gene"), "draw": (kind: "draw"),
        "both": (kind: "sum", wires: {"a": "fixed", "b": "gene"}), "species": (kind: "species", wires: {"a": "both"}),
        "one": (kind: "sum", wires: {"a": "species", "b": "draw"}), "top": (kind: "variants", wires: {"a": "one"})"#;
    let (world, mut graph) = (World::default(), document(nodes));
    let (total, calls) = world.top(&graph).unwrap();
    let draws: f32 = (1..=3).map(|seed| Key::default().with(seed).with(graph.nodes()["draw"].salt).unit()).sum();
    assert!((total - 3.0 * 2.75 - draws).abs() < 1e-5);
    assert_eq!(calls, 1 + 2 + 2 + 1 + 3 + 3 + 1, "once for each context that a node reads");
    assert_eq!(world.calls(&mut graph, Edit::Seed(9)), 0, "the variants replace the seed");
}

#[test]
fn a_result_lasts_as_long_as_the_content_that_it_read() {
    let (world, graph) =
        (World::default(), document(r#""read": (kind: "length"), "top": (kind: "sum", wires: {"a": "read"})"#));
    for (text, expected) in [("abc", (3.0, 2)), ("abc", (3.0, 0)), ("abcd", (4.0, 2))] {
        world.put("notes", text);
        assert_eq!(world.top(&graph).unwrap(), expected);
    }
}

#[test]
fn a_graph_is_used_as_a_node_with_inputs() {
    let (world, mut graph) =
        (World::default(), document(r#""top": (kind: "include", values: {"name": "inner", "x": 5})"#));
    let inner = r#""x": (kind: "input", values: {"name": "x"}), "more": (kind: "sum", wires: {"b": "x"}), "out": (kind: "out", wires: {"a": "more"})"#;
    world.put("inner", inner);
    assert_eq!(world.top(&graph).unwrap().0, 6.0);
    graph.apply([set("top", "x", 7)]).unwrap();
    assert_eq!(world.top(&graph).unwrap().0, 8.0);
    world.put("inner", &inner.replace("\"sum\"", "\"mean\""));
    assert_eq!(world.top(&graph).unwrap().0, 4.0);
}

#[test]
fn graphs_nest_32_deep_and_never_include_themselves() {
    let world = World::default();
    let including = |name: u32| {
        format!(
            r#""top": (kind: "include", values: {{"name": "{name}"}}), "out": (kind: "out", wires: {{"a": "top"}})"#
        )
    };
    (0..32).for_each(|level| world.put(&level.to_string(), &including(level + 1)));
    world.put("32", r#""out": (kind: "out", values: {"a": 7})"#);
    let failure = |name| world.top(&document(&including(name))).unwrap_err().error.to_string();
    assert!(failure(0).contains("33 levels of nested graphs, and the limit is 32"));
    assert_eq!(world.top(&document(&including(1))).unwrap().0, 7.0);
    world.put("32", &including(31));
    assert!(failure(31).contains("`31` includes itself"));
}

#[test]
fn a_simulation_resumes_from_its_checkpoint() {
    let (world, mut graph) = (World::default(), document(r#""top": (kind: "simulate", values: {"years": 10})"#));
    assert_eq!(world.top(&graph).unwrap().0, 10.0);
    graph.apply([set("top", "years", 13)]).unwrap();
    assert_eq!(world.top(&graph).unwrap().0, 3.0);
}

#[test]
fn ten_thousand_diamonds_in_a_row_take_one_call_each_within_a_tiny_budget() {
    let link = |id: &str, from: u32| format!(r#""{id}": (kind: "mean", wires: {{"a": "{from}", "b": "{from}"}}),"#);
    let chain: String = (1..9_999).map(|id| link(&id.to_string(), id - 1)).collect();
    let world = World { evaluator: Evaluator::with_budget(2000), ..World::default() };
    assert_eq!(
        world.top(&document(&format!(r#""0": (kind: "sum"), {chain} {}"#, link("top", 9_998)))).unwrap(),
        (1.0, 10_000)
    );
    assert!(world.evaluator.cached_bytes() <= 2000);
}

#[test]
fn a_panic_or_a_cancellation_is_a_failure_and_is_not_cached() {
    let world = World::default();
    let failure =
        world.top(&document(r#""bad": (kind: "broken"), "top": (kind: "sum", wires: {"a": "bad"})"#)).unwrap_err();
    assert_eq!(
        (failure.node.as_deref(), failure.error.to_string().as_str()),
        (Some("bad"), "internal error: on purpose")
    );

    let (graph, cancel) = (document(r#""top": (kind: "sum")"#), Cancel::default());
    cancel.raise();
    assert_eq!(world.evaluator.run(&graph, &world, &cancel).node("top").unwrap_err().error, Error::Cancelled);
    assert_eq!(world.top(&graph).unwrap(), (1.0, 1));
}
