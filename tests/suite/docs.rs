//! The manual agrees with the program.

use spinney::{Graph, catalog};

use crate::support::process::Folder;

#[test]
fn the_node_reference_is_fresh() {
    let (folder, path) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md"));
    let page = std::fs::read_to_string(path).unwrap();
    let sections: Vec<String> = catalog().0.iter().map(|node| folder.ok(&format!("nodes {}", node.kind))).collect();
    let fresh = format!("{}{}", &page[..page.find("## trunk").unwrap()], sections.join("\n"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, &fresh).unwrap();
    }
    assert!(page == fresh, "docs/nodes.md is stale; run the tests once with UPDATE_DOCS=1");
}

#[test]
fn the_graph_in_the_file_format_page_grows() {
    let page = include_str!("../../docs/file-format.md");
    let ron = page.split("```ron").nth(1).unwrap().split("```").next().unwrap();
    assert!(Graph::from_ron("example", ron).unwrap().model().unwrap().triangles() > 1000);
}
