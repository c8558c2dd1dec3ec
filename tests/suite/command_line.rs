use serde_json::{Value, json};
use spinney::{LIBRARY, catalog};

use crate::support::process::{Folder, assert_mentions, finish, without_adapter};

fn json_from(arguments: &str) -> Value {
    serde_json::from_str(&Folder::new().ok(arguments)).unwrap()
}

#[test]
fn new_lists_and_writes_library_graphs_but_overwrites_nothing() {
    let folder = Folder::new();
    assert!(folder.ok("new").lines().eq(LIBRARY.names()));
    folder.ok("new tumbleweed");
    folder.ok("export tumbleweed.ron -o file.glb");
    folder.ok("export tumbleweed -o library.glb");
    assert!(folder.read("file.glb") == folder.read("library.glb"));

    assert_mentions(&folder.run("new recursive_tree -o tumbleweed.ron").err, &["already exists"]);
    assert_eq!(folder.text("tumbleweed.ron"), LIBRARY.text("tumbleweed").unwrap());
    assert_mentions(&folder.run("new tumblweed").err, &["did you mean `tumbleweed`?"]);
}

#[test]
fn several_graphs_go_to_a_folder_unless_one_fails() {
    let folder = Folder::new();
    folder.write("broken.ron", r#"(nodes: {"out": (kind: "output")})"#);
    assert_mentions(&folder.run("export tumbleweed broken.ron -o out").err, &["broken.ron:1:10", "wire a Plant"]);

    folder.write(
        "empty.ron",
        r#"(nodes: {"a": (kind: "random_walk", values: {"walks": 0}), "b": (kind: "output", wires: {"scene": "a"})})"#,
    );
    for command in ["export tumbleweed empty.ron -o out", "check empty.ron"] {
        assert_mentions(&folder.run(command).err, &["nothing to export"]);
    }
    assert!(!folder.path("out").exists());
    folder.ok("export tumbleweed recursive_tree -o out");
    assert!(folder.path("out/tumbleweed.glb").is_file() && folder.path("out/recursive_tree.glb").is_file());
}

#[test]
fn wrong_usage_exits_with_2_and_a_failure_with_1() {
    let folder = Folder::new();
    let cases = [
        ("export tumbleweed", 2, "--output"),
        ("export tumbleweed -o a.obj", 2, ".glb or .gltf"),
        ("export tumbleweed recursive_tree -o a.glb", 2, "folder"),
        ("export tumbleweed tumbleweed -o out", 2, "both"),
        ("info tumbleweed --set copies", 2, "NAME=VALUE"),
        ("info tumbleweed --threads 0", 2, "--threads"),
        ("render tumbleweed -o a.png --size 0x9", 2, "WIDTHxHEIGHT"),
        ("render tumbleweed -o a.ron", 2, ".png"),
        ("info missing.ron", 1, "missing.ron: cannot read"),
        ("info tumbleweed --set copeis=2", 1, "did you mean `copies`?"),
        ("info tumbleweed --set walk.wonder=2", 1, "did you mean `wander`?"),
        ("info tumbleweed --set walk.wander=-1", 1, "from 0 to 10"),
        ("info tumbleweed --set copies=0", 1, "node `turn`"),
        ("nodes trunc", 1, "did you mean `trunk`?"),
    ];
    for (arguments, code, part) in cases {
        let run = folder.run(arguments);
        assert_eq!((run.code, run.out.as_str()), (Some(code), ""), "{arguments}");
        assert_mentions(&run.err, &[part]);
    }
    assert!(folder.names().is_empty());
}

#[test]
fn check_reports_every_graph_and_loose_nodes_too() {
    let folder = Folder::new();
    folder.write(
        "loose.ron",
        r#"(nodes: {"a": (kind: "trunk"), "b": (kind: "merge"), "c": (kind: "output", wires: {"scene": "a"})})"#,
    );
    folder.write("bare.ron", r#"(nodes: {"a": (kind: "trunk")})"#);
    let run = folder.run("check loose.ron tumbleweed bare.ron");
    assert_eq!((run.code, run.out.as_str(), folder.names().len()), (Some(1), "tumbleweed: ok\n", 2));
    assert_mentions(&run.err, &["node `b`", "bare.ron: the graph has no output node"]);
}

#[test]
fn info_has_the_keys_that_pipelines_read_and_set_overrides_a_wire() {
    let info = json_from("info tumbleweed --json --set steps=100 --set turn.copies=3");
    assert_eq!((&info["triangles"], &info["instances"]), (&json!([600]), &json!(3)));
    assert!(info["nodes"].as_array().unwrap().contains(&json!({ "id": "walk", "kind": "random_walk" })));
    assert!(info["generate_ms"].as_f64().unwrap() > 0.0 && info["size"][2].as_f64().unwrap() > 0.0);
}

#[test]
fn nodes_has_the_keys_that_pipelines_read() {
    let nodes = json_from("nodes --json");
    assert!(nodes.as_array().unwrap().iter().map(|node| &node["kind"]).eq(catalog().0.iter().map(|node| node.kind)));
    for param in nodes.as_array().unwrap().iter().flat_map(|node| node["params"].as_array().unwrap()) {
        assert!(param["key"].is_string() && param.get("default").is_some(), "{param}");
        if param["type"] == "number" || param["type"] == "integer" {
            assert!(
                [&param["min"], &param["default"], &param["max"]].map(|number| number.as_f64().unwrap()).is_sorted(),
                "{param}"
            );
        }
    }
    let walk = json_from("nodes random_walk --json");
    let default = |key: &str| {
        walk[0]["params"].as_array().unwrap().iter().find(|param| param["key"] == key).unwrap()["default"].clone()
    };
    assert_eq!(["wander", "twist", "pull"].map(default), [0.5, 0.01, 0.5]);
}

#[test]
fn with_no_display_or_adapter_the_message_points_to_export_which_works() {
    let folder = Folder::new();
    let editor = folder.run("");
    assert_eq!(editor.code, Some(1));
    assert_mentions(&editor.err, &["no display", "spinney export"]);
    let bare = |arguments: &str| finish(without_adapter(&mut folder.command(arguments)));
    assert_mentions(&bare("render tumbleweed -o a.png").err, &["no graphics adapter", "spinney export"]);
    assert_eq!(bare("export tumbleweed -o a.glb").code, Some(0));
}

#[test]
fn completions_know_the_commands_and_their_choices() {
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(&Folder::new().ok(&format!("completions {shell}")), &["export", "variants", "godot"]);
    }
}
