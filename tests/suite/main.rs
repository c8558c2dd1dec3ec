//! End-to-end tests, in one binary so that they link once. `tests/run` installs what they need.
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod cache;
mod command_line;
mod docs;
mod editing;
mod export;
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
    pub mod harness;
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
mod robustness {
    mod adapter;
    mod as_saved;
    mod extremes;
    mod fuzzing;
    #[cfg(target_os = "linux")]
    mod interruptions;
    #[cfg(target_os = "linux")]
    mod limits;
    mod random_graphs;
    mod samples;
    mod strangers;

    /// The seeds of a test by chance. `SPINNEY_ROUNDS=100` tries a hundred times as many.
    pub fn rounds(usual: u64) -> std::ops::Range<u64> {
        0..usual * std::env::var("SPINNEY_ROUNDS").map_or(1, |times| times.parse().unwrap())
    }
}
mod support {
    pub mod examples;
    pub mod exported;
    pub mod graphs;
    pub mod motion;
    pub mod process;
    pub mod silhouette;
    pub mod surface;
    pub mod validator;
}
