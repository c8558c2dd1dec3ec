//! What the export dialog holds, and the part of it that outlasts the window.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use spinney_pipeline::{Export, Opened, Target};

use crate::session::Session;

#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    pub target: Target,
    /// With one, the asset is not numbered.
    pub variants: u32,
    pub level: Option<usize>,
    /// As typed. It counts from the graph's folder.
    pub destination: String,
    /// Library graphs and files that are exported with the open one.
    pub others: Vec<PathBuf>,
}

/// A file's name is not kept: another graph would be written over it.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Remembered {
    target: String,
    variants: u32,
    level: Option<usize>,
    folder: Option<PathBuf>,
}

impl Remembered {
    pub fn plan(&self, session: &Session) -> Plan {
        let target = Target::ALL.into_iter().find(|target| target.name() == self.target).unwrap_or_default();
        let mut plan = Plan { target, variants: self.variants.max(1), level: self.level, ..Plan::default() };
        plan.aim_at(&self.folder.clone().unwrap_or_else(|| session.folder()), session);
        plan
    }
}

impl Plan {
    pub fn is_one_file(&self) -> bool {
        self.target == Target::Gltf && self.variants <= 1 && self.others.is_empty()
    }

    /// Sends it into `folder`.
    pub fn aim_at(&mut self, folder: &Path, session: &Session) {
        let name = if self.is_one_file() { Target::Gltf.file_name(&session.name) } else { String::new() };
        self.destination = folder.join(name).to_string_lossy().into();
    }

    pub fn export(&self, session: &Session) -> Export {
        let mut destination = session.folder().join(self.destination.trim());
        let names_a_folder = destination.is_dir() || destination.to_string_lossy().ends_with(std::path::is_separator);
        let names_a_file = Export::to(&destination).is_one_file();
        if !self.is_one_file() && !names_a_file {
            destination.push("");
        } else if !names_a_folder && !names_a_file {
            destination.add_extension("glb");
        }
        Export {
            destination,
            target: self.target,
            variants: (self.variants > 1).then_some(self.variants),
            level: self.level,
        }
    }

    pub fn folder(&self, session: &Session) -> PathBuf {
        let destination = self.export(session).destination;
        destination
            .parent()
            .filter(|_| Export::to(&destination).is_one_file())
            .map_or_else(|| destination.clone(), Into::into)
    }

    /// The file of each asset, or why there can be none.
    pub fn paths(&self, session: &Session) -> Result<Vec<PathBuf>, String> {
        let others: Vec<String> = self.others.iter().map(|path| Opened::name_of(path)).collect();
        self.export(session).paths(&Vec::from_iter([&session.name].into_iter().chain(&others).map(String::as_str)))
    }

    pub fn remembered(&self, session: &Session) -> Remembered {
        let (target, folder) = (self.target.name().into(), Some(self.folder(session)));
        Remembered { target, variants: self.variants, level: self.level, folder }
    }
}
