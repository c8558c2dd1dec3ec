//! Each limit refuses by name, within 2 GB of memory.

use crate::support::graphs::{TREE, graph};
use crate::support::process::{Folder, assert_mentions};

fn assert_refused(folder: &Folder, file: &str, words: &[&str]) {
    let run = folder.run_after("ulimit -v 2000000; exec", &format!("export {file} --threads 2 -o out.glb"));
    assert!(run.code == Some(1) && !folder.path("out.glb").exists(), "{words:?}: {:?} {}", run.code, run.err);
    assert_mentions(&run.err, words);
}

#[test]
fn a_plant_or_a_land_that_is_too_large() {
    let folder = Folder::new();
    let pole = "trunk trunk sides=3 segments=1";
    let kinds = format!("{pole}\nkind species plant<trunk");
    for (lines, words) in [
        ("trunk trunk\nit recurse_branch depth=40 plant<trunk".into(), ["20,000,000", "`depth`"]),
        ("trunk trunk\nit branch count=1000000 segments=1000 plant<trunk".into(), ["20,000,000", "`count`"]),
        (format!("{TREE} it foliage density=1000000 plant<crown leaf<leaf"), ["20,000,000", "`density`"]),
        ("it random_walk steps=100000 walks=1000".into(), ["20,000,000", "`steps`"]),
        (
            format!("{pole}\na symmetry copies=9000 plant<trunk\nb symmetry copies=9000 plant<a"),
            ["10,000,000", "`copies`"],
        ),
        (
            format!("{pole}\na symmetry copies=3000 plant<trunk\nb symmetry copies=3000 plant<a"),
            ["100,000", "`copies`"],
        ),
        ("it spring_field size=100 amount=per_area per_area=2000".into(), ["10,000,000", "`per_area`"]),
        (
            format!("{kinds}\nland terrain size=100000\nit species_placement ground<land species<kind"),
            ["40,000,000", "`step`"],
        ),
    ] {
        graph(&lines).save(folder.path("a.ron")).unwrap();
        assert_refused(&folder, "a.ron", &words);
    }
}

#[test]
fn a_file_that_is_too_large() {
    let folder = Folder::new();
    let hollow = |name: &str, bytes: u64| std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
    ["vast.ron", "vast.raw", "vast.png"].into_iter().for_each(|name| hollow(name, 3 << 30));
    // A header alone, of 60,000 pixels a side.
    folder.write("wide.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x60, 0xea, 0x60, 0xea, 24, 0]);
    let textured = "it image file=@\nskin material image<it\ntrunk trunk material<skin";
    for (lines, file, limit) in [
        ("it graph file=@", "vast.ron", "16,777,216"),
        ("it terrain file=@", "vast.raw", "67,125,249"),
        (textured, "vast.png", "2,147,483,648"),
        (textured, "wide.tga", "16,384"),
    ] {
        graph(&lines.replace('@', folder.path(file).to_str().unwrap())).save(folder.path("a.ron")).unwrap();
        assert_refused(&folder, "a.ron", &[file, limit]);
    }
    assert_refused(&folder, "vast.ron", &["16,777,216"]);
    let nodes = String::from_iter((0..10_001).map(|number| format!("\"n{number}\": (kind: \"trunk\"),")));
    folder.write("many.ron", format!("(nodes: {{{nodes}}})"));
    assert_refused(&folder, "many.ron", &["10,000"]);
    for depth in 0..40 {
        let inner = format!(r#""it": (kind: "graph", values: {{"file": "{}.ron"}})"#, depth + 1);
        folder.write(
            &format!("{depth}.ron"),
            format!(r#"(nodes: {{{inner}, "out": (kind: "output", wires: {{"scene": "it"}})}})"#),
        );
    }
    assert_refused(&folder, "0.ron", &["limit is 32"]);
}
