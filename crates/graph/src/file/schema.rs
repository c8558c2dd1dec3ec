//! The file's own types. Values stay as RON text here, since only a declaration knows their types.

use std::collections::BTreeMap;
use std::ops::Not;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

pub type Raw = Box<RawValue>;

/// An optional key is there or it is not; nobody writes `Some`.
mod present {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Raw;

    pub fn serialize<S: Serializer>(value: &Option<Raw>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => value.serialize(serializer),
            None => serializer.serialize_none(),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Raw>, D::Error> {
        Raw::deserialize(deserializer).map(Some)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Graph {
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub format: Option<Raw>,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub seed: Option<Raw>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub seed_locked: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub exposed: BTreeMap<String, Exposed>,
    pub nodes: BTreeMap<String, Node>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub library: BTreeMap<String, Graph>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub layout: BTreeMap<String, Raw>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, Annotation>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Annotation {
    pub kind: String,
    #[serde(default)]
    pub text: String,
    pub at: Raw,
    pub size: Raw,
}

impl Annotation {
    /// A note's, and then a frame's.
    pub const KINDS: [&str; 2] = ["note", "frame"];
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exposed {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<Raw>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub unit: String,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub range: Option<Raw>,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub slider: Option<Raw>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub help: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub kind: String,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub salt: Option<Raw>,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub seed: Option<Raw>,
    #[serde(default, with = "present", skip_serializing_if = "Option::is_none")]
    pub shift: Option<Raw>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub muted: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Raw>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub wires: BTreeMap<String, Raw>,
}
