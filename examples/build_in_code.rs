//! Builds a bush in code, and writes bush.ron and bush.glb to the folder that is named, or to this one.

use std::path::PathBuf;

use spinney::{Graph, Shape};

fn main() -> Result<(), spinney::Error> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());

    let mut bush = Graph::new();
    bush.add("stem", "trunk")?.set("stem.height", 0.3)?.set("stem.radius", 0.025)?.set("stem.lean", 35)?;
    bush.add("twigs", "recurse_branch")?.set("twigs.depth", 4)?.connect("stem", "twigs", "plant")?;
    bush.set("twigs.length", Shape { value: 0.4, spread: 0.1, ..Shape::default() })?;
    bush.add("leaf", "leaf")?.set("leaf.length", 0.08)?.set("leaf.color", "#5d8a3a")?;
    bush.add("leaves", "foliage")?.set("leaves.density", 70)?;
    bush.connect("twigs", "leaves", "plant")?.connect("leaf", "leaves", "leaf")?;
    bush.add("around", "symmetry")?.set("around.copies", 5)?.connect("leaves", "around", "plant")?;
    bush.add("output", "output")?.connect("around", "output", "scene")?;

    bush.save(folder.join("bush.ron"))?;
    bush.export(folder.join("bush.glb"))
}
