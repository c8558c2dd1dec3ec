use std::collections::BTreeMap;

/// What regrows an exported plant. Every export records it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The graph's name, which the scene and its nodes also take.
    pub graph: String,
    /// The seed.
    pub seed: u64,
    /// Values that differ from the graph's file, as `--set` takes them.
    pub overrides: BTreeMap<String, String>,
    /// The level of detail, if it was exported alone.
    pub level: Option<usize>,
}

impl Origin {
    pub(crate) fn record(&self) -> serde_json::Value {
        let mut record = serde_json::json!({ "graph": self.graph, "seed": self.seed, "overrides": self.overrides });
        if let Some(level) = self.level {
            record["lod"] = level.into();
        }
        record
    }
}
