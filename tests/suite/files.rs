//! Graph files, as people type them and as Spinney saves them.

use std::process::Command;

use spinney::{Edit, Graph, LIBRARY};

use crate::support::process::{Folder, assert_mentions, finish};

const TYPED: &str = include_str!("../graphs/hand_written.ron");

fn typed_with(old: &str, new: &str) -> String {
    assert!(TYPED.contains(old), "{old}");
    TYPED.replacen(old, new, 1)
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Graph, spinney::Error> {
    Graph::open(Folder::new().write("typed.ron", bytes))
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{TYPED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        TYPED.replace('\n', "\r\n"),
        format!("\u{feff}{TYPED}"),
        TYPED.replace("    ", "\t").trim_end().into(),
        typed_with(r#""height": 3"#, r#""height": 3.0"#),
        typed_with(r#""segments": 8"#, r#""segments": 8.0"#),
        typed_with("value: 2", "value: 2.0"),
        typed_with("seed: 3", "seed: 3.0"),
        typed_with("format: 1,", "format: 1.0,"),
        typed_with("0.1", "1e-1"),
        typed_with(r#""height": 3, "radius": 0.1"#, r#""radius": .1, "height": (value: 3),"#),
        typed_with("format: 1,", "").replace("\n)\n", "format: 1)"),
        typed_with(r#""plant": "stem""#, r#""plant": ["stem"]"#),
        typed_with(r#""segments": 8"#, r#""segments": 8, "stems": Newest"#),
    ];
    let clean = open(TYPED).unwrap();
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        assert!(open(&bytes).unwrap().document() == clean.document(), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_mistake_gets_one_message_with_its_place_and_touches_no_file() {
    let cases: [(String, &[&str]); 23] = [
        (typed_with("\"output\"", "\"ouput\""), &[":24:", "did you mean `output`?"]),
        (typed_with("height", "heigth"), &["typed.ron:12:42", "node `stem`", "did you mean `height`?"]),
        (typed_with("\"trunk\"", "\"trunck\""), &[":12:", "did you mean `trunk`?"]),
        (typed_with("wires", "wirse"), &[":22:13", "node `crown`", "did you mean `wires`?"]),
        (typed_with("spread", "spraed"), &[":18:", "did you mean `spread`?"]),
        (typed_with("\"plant\": \"stem\"", "\"plant\": \"stme\""), &[":22:", "did you mean `stem`?"]),
        (typed_with("\"name\": \"levels\"", "\"name\": \"level\""), &["did you mean `levels`?"]),
        (typed_with("\"segments\": 8", "\"segments\": 8, \"segments\": 9"), &[":19:32", "`segments` appears twice"]),
        (typed_with("\"out\":", "\"stem\":"), &[":24:", "`stem` appears twice", "line 12"]),
        (typed_with("seed: 3,", "seed: 3, seed: 4,"), &["`seed` appears twice"]),
        (TYPED.replace("(kind:", "(salt: 7, kind:"), &["same salt"]),
        (typed_with("\"segments\": 8", "\"segments\": 8.5"), &["`segments` must be a whole number"]),
        (typed_with("\"segments\": 8", "\"segments\": \"many\""), &["`segments` must be a whole number, not \"many\""]),
        (typed_with("\"height\": 3", "\"height\": NaN"), &["`height` must be from 0.001 to 1000 m"]),
        (typed_with("\"height\": 3", "\"height\": 1e99"), &["not 1e99"]),
        (
            typed_with("\"plant\": \"stem\"", "\"plant\": \"levels\""),
            &["`plant` takes a Plant, but `levels` gives a Number"],
        ),
        (typed_with("\"plant\": \"stem\"", "\"plant\": \"crown\""), &["cycle: crown → crown"]),
        (typed_with("format: 1,", "format: 2, colonies: [Big(3)],"), &[":3:", "format 2", "update Spinney"]),
        (typed_with("value: 2", "value: 30"), &[":14:", "node `crown`", "20,000,000", "`depth`"]),
        (typed_with("seed: 3,", "seed: 3"), &[":5:", "comma"]),
        (TYPED[..TYPED.find("\"segments\"").unwrap()].into(), &["cut short"]),
        (typed_with("    seed", "<<<<<<< HEAD\n    seed"), &[":4:1", "git conflict"]),
        (typed_with("\"trunk\"", "“trunk”"), &["curly quote"]),
    ];
    let folder = Folder::new();
    folder.write("old.glb", "precious");
    for (text, expected) in cases {
        folder.write("typed.ron", text);
        let run = folder.run("export typed.ron -o old.glb");
        assert_mentions(&run.err, expected);
        assert_eq!((run.code, run.err.lines().count()), (Some(1), 1), "{}", run.err);
        assert_eq!((folder.text("old.glb").as_str(), folder.names().len()), ("precious", 2));
    }
}

#[test]
fn a_file_cut_anywhere_or_missing_any_character_never_panics() {
    let (start, end) = (TYPED.find('(').unwrap(), TYPED.rfind(')').unwrap());
    for cut in start..=end {
        assert!(Graph::from_ron("cut", &TYPED[..cut]).is_err(), "{cut}");
        if let Ok(graph) = Graph::from_ron("holed", &[&TYPED[..cut], &TYPED[cut + 1..]].concat()) {
            assert!(Graph::from_ron("saved", &graph.to_ron().unwrap()).unwrap().document() == graph.document());
        }
    }
}

#[test]
fn files_past_a_limit_are_refused_by_name() {
    let nodes: String = (0..10_001).map(|id| format!("\"n{id}\": (kind: \"math\"),")).collect();
    assert_mentions(&open(format!("(nodes: {{{nodes}}})")).unwrap_err().to_string(), &["10,001 nodes", "10,000"]);
    assert_mentions(&open(" ".repeat(17 << 20)).unwrap_err().to_string(), &["17,825,792", "16,777,216"]);
    assert_mentions(&open("(".repeat(100_000)).unwrap_err().to_string(), &["nested"]);
    assert_mentions(&open(b"glTF\x02\xff\xfe\x80").unwrap_err().to_string(), &["not UTF-8"]);
    assert_mentions(&open("").unwrap_err().to_string(), &["empty"]);
}

#[test]
fn saving_keeps_every_comment_beside_what_it_described() {
    let mut graph = open(TYPED).unwrap();
    graph.set("stem.height", 5).unwrap().edit([Edit::Rename { id: "stem".into(), to: "bole".into() }]).unwrap();
    let saved = graph.to_ron().unwrap();
    let squeezed = saved.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(
        &squeezed,
        &[
            "// A sapling, as a person might type it. ( format: 1, // the first format",
            "// Keep this low for phones. \"levels\": (",
            "/* The wood, in two steps. */ \"bole\": ( // thin on purpose",
            "// Wide, like an apple tree. \"angle\": (value: 50.0, spread: 5.0), /* degrees */",
            "// \"lift\": 30, },",
            "note: \"not // a comment\"",
            "), // end of the crown",
            ") // The end.",
        ],
    );
    assert_eq!(open(&saved).unwrap().to_ron().unwrap(), saved, "saving again changes nothing");
}

#[test]
fn deleting_a_node_takes_its_own_comments_and_leaves_the_one_above_it() {
    let saved = open(TYPED).unwrap().edit([Edit::Remove(["stem".into()].into())]).unwrap().to_ron().unwrap();
    assert!(saved.contains("The wood") && !saved.contains("thin on purpose"));
}

#[test]
fn an_unknown_node_survives_opening_and_saving() {
    let future =
        r#""moss": (kind: "moss", values: {"mode": Thick(2, [3.5]), "p": "a\\b"}, wires: {"on": ["crown", "stem"]}),"#;
    let graph = open(typed_with("\"out\":", &format!("{future} \"out\":"))).unwrap();
    let saved = graph.to_ron().unwrap();
    assert_mentions(&saved, &[r#""mode": Thick(2, [3.5]),"#, r#""p": "a\\b","#, r#""on": ["crown", "stem"],"#]);
    assert!(open(saved).unwrap().document() == graph.document());
    assert_eq!(graph.model().unwrap(), open(TYPED).unwrap().model().unwrap());
    assert_mentions(&graph.errors()[0].to_string(), &["no node kind `moss`"]);
}

#[test]
fn library_graphs_hold_every_value_so_that_a_new_default_cannot_change_them() {
    for (name, text) in LIBRARY.0 {
        // Within one release, a library graph needs no copies of the others.
        let saved = Graph::open(name).unwrap().to_ron().unwrap();
        let copies = saved.find("\n    library: {").zip(saved.find("\n    layout: {"));
        assert_eq!(copies.map_or(saved.clone(), |(from, to)| [&saved[..from], &saved[to..]].concat()), *text);
    }
}

#[test]
fn one_change_is_one_line_and_two_peoples_edits_merge() {
    let folder = Folder::new();
    let edited = |file: &str, target: &str, added: &str| {
        let mut graph = Graph::open("recursive_tree").unwrap();
        graph.set(target, 1.25).unwrap();
        let lines = graph
            .to_ron()
            .unwrap()
            .lines()
            .zip(LIBRARY.text("recursive_tree").unwrap().lines())
            .filter(|(a, b)| a != b)
            .count();
        assert_eq!(lines, 1);
        graph.add(&Edit::fresh_id(added), added).unwrap().save(folder.path(file)).unwrap();
        folder.path(file)
    };
    let base = folder.write("base.ron", LIBRARY.text("recursive_tree").unwrap());
    let files = [edited("mine.ron", "trunk.height", "math"), base, edited("yours.ron", "crown.length", "symmetry")];
    assert_eq!(finish(Command::new("git").arg("merge-file").args(&files)).code, Some(0));
    let nodes = |graph: Result<Graph, _>| graph.unwrap().document().nodes().len();
    assert_eq!(nodes(Graph::open(&files[0])), nodes(Graph::open("recursive_tree")) + 2);
}

#[cfg(unix)]
#[test]
fn saving_writes_through_a_link_and_spares_a_read_only_file() {
    let folder = Folder::new();
    let real = folder.write("real.ron", TYPED);
    std::os::unix::fs::symlink(&real, folder.path("link.ron")).unwrap();
    let mut graph = Graph::open(folder.path("link.ron")).unwrap();
    graph.set_seed(77).unwrap().save(folder.path("link.ron")).unwrap();
    assert!(folder.path("link.ron").is_symlink() && folder.text("real.ron").contains("seed: 77"));

    std::fs::set_permissions(&real, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    assert_mentions(&graph.set_seed(78).unwrap().save(&real).unwrap_err().to_string(), &["read-only"]);
    assert!(folder.text("real.ron").contains("seed: 77"));
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let path = folder.write("old.ron", TYPED);
    let failing =
        |file: &mut dyn std::io::Write| file.write_all(b"half").and(Err(std::io::ErrorKind::StorageFull.into()));
    assert!(spinney_pipeline::write_atomically(&path, failing).is_err());
    assert_eq!((folder.text("old.ron").as_str(), folder.names().len()), (TYPED, 1));
}
