//! What the user does to a plant with the pointer, as a file stores it.

use serde::{Deserialize, Serialize};

/// The most points in one drawn line.
const MOST_POINTS: usize = 1000;
/// The furthest that one lies from where the line is rooted, in metres.
const FURTHEST: f32 = 1e4;

/// One thing done by hand. `stem` is a stem's id, and `at` a share of its length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Mark {
    /// Cuts a stem, and with it all that grew beyond. At zero the stem is gone.
    Cut { stem: u64, at: f32 },
    /// Bends a stem evenly from its base up to `at`. `by` lies along the axis, and its length is the degrees.
    Bend { stem: u64, at: f32, by: [f32; 3] },
    /// Multiplies a stem's length.
    Stretch { stem: u64, by: f32 },
    /// Stands a new stem along a line.
    Trunk { line: Vec<[f32; 3]> },
    /// Grows a new stem on `stem`, along a line that counts from its place there.
    Limb { stem: u64, at: f32, line: Vec<[f32; 3]> },
    /// Lays a stem along a line that counts from its base.
    Redraw { stem: u64, line: Vec<[f32; 3]> },
}

impl Mark {
    /// The id of the stem that it needs.
    pub fn stem(&self) -> Option<u64> {
        match *self {
            Self::Trunk { .. } => None,
            Self::Cut { stem, .. }
            | Self::Bend { stem, .. }
            | Self::Stretch { stem, .. }
            | Self::Limb { stem, .. }
            | Self::Redraw { stem, .. } => Some(stem),
        }
    }

    /// What it does, in a word or two.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cut { .. } => "cut",
            Self::Bend { .. } => "bend",
            Self::Stretch { .. } => "stretch",
            Self::Trunk { .. } => "drawn trunk",
            Self::Limb { .. } => "drawn limb",
            Self::Redraw { .. } => "redrawn stem",
        }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let within = |what: &str, numbers: &[f32], low: f32, high: f32| {
            let stray = numbers.iter().find(|number| !(low..=high).contains(*number));
            stray.map_or(Ok(()), |stray| Err(format!("`{what}` must be from {low} to {high}, not {stray}")))
        };
        let along = |line: &[[f32; 3]]| match line.len() {
            2..=MOST_POINTS => within("line", line.as_flattened(), -FURTHEST, FURTHEST),
            other => Err(format!("`line` must have from 2 to {MOST_POINTS} points, not {other}")),
        };
        match self {
            Self::Cut { at, .. } => within("at", &[*at], 0.0, 1.0),
            Self::Bend { at, by, .. } => within("at", &[*at], 0.01, 1.0).and(within("by", by, -720.0, 720.0)),
            Self::Stretch { by, .. } => within("by", &[*by], 0.01, 100.0),
            Self::Trunk { line } | Self::Redraw { line, .. } => along(line),
            Self::Limb { at, line, .. } => within("at", &[*at], 0.0, 1.0).and(along(line)),
        }
    }

    /// As RON, on one line.
    pub(crate) fn ron(&self) -> String {
        ron::to_string(self).unwrap_or_default().replace(',', ", ").replace(':', ": ")
    }
}
