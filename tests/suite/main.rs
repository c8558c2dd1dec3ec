//! End-to-end tests, in one binary so that they link once. `tests/run` installs what they need.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod cache;
mod command_line;
mod docs;
mod editing;
mod export;
mod extremes;
mod files;
mod images;
mod imports;
mod levels;
mod library;
mod motion;
mod pictures;
mod randomness;
mod targets;

mod editor {
    mod canvas;
    mod exporting;
    mod feel;
    mod first_minute;
    mod groups;
    mod hands;
    mod harness;
    mod inspector;
    mod keeping;
    mod land;
    mod nodes;
    mod random;
    mod session;
    mod timeline;
    mod variants;
    mod window;
}
mod land {
    mod genetics;
    mod meadow;
    mod placement;
    mod springs;
    mod terrains;
}
mod nodes {
    mod arrange;
    mod bark;
    mod branch;
    mod by_hand;
    mod fields;
    mod foliage;
    mod graph;
    mod grow_wave;
    pub mod organs;
    mod random_walk;
    mod recurse_branch;
    mod shaping;
}
mod support {
    pub mod graphs;
    pub mod motion;
    pub mod process;
    pub mod silhouette;
    pub mod surface;
    pub mod validator;
}
