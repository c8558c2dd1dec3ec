//! Writes plants as glTF that opens untouched in any engine, or as a folder for Godot or three.js. It needs no GPU.

mod gltf;
mod godot;
mod list;
mod signature;
mod textures;
mod three;

use std::collections::BTreeMap;
use std::io::{self, Write};

use spinney_core::Asset;

pub use gltf::{Format, Gltf, check_instances};
pub use list::List;
pub use textures::Textures;
pub use three::write_page;

/// What an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// Any engine: one file that holds everything.
    #[default]
    Gltf,
    /// three.js: compact files, a module that loads them, and a page.
    Three,
    /// Godot 4: scenes, with their textures and shaders.
    Godot,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 3] = [Self::Gltf, Self::Three, Self::Godot];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["gltf", "three", "godot"][self as usize]
    }

    /// The name of the file that an asset is opened by.
    pub fn file_name(self, asset: &str) -> String {
        format!("{asset}.{}", if self == Self::Godot { "tscn" } else { "glb" })
    }

    /// Writes `asset` under `name`, with whatever it needs that the folder has not yet been given.
    pub fn write(self, asset: &Asset, name: &str, origin: &Origin, shared: Shared<'_>) -> Result<(), Error> {
        let glb =
            |gltf: Gltf<'_>| Ok(shared.folder.write(&self.file_name(name), &|file| gltf.write(Format::Glb, file))?);
        match self {
            Self::Gltf => glb(Gltf::new(asset, origin, shared.textures)?),
            Self::Three => three::write_module(shared).and_then(|()| glb(Gltf::compact(asset, origin, shared)?)),
            Self::Godot => godot::write(asset, name, origin, shared),
        }
    }
}

/// Where files go. Paths count from it, with `/` between their names.
pub trait Folder: Sync {
    /// Whether this is the first time that `path` has been claimed.
    fn claim(&self, path: &str) -> bool;

    /// Whether it held this file before the export.
    fn had(&self, path: &str) -> bool;

    /// What that file says. It is empty if it cannot be read.
    fn earlier_text(&self, path: &str) -> Option<String>;

    /// Makes a file of what `contents` writes.
    fn write(&self, path: &str, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()>;
}

/// What the assets of one export have in common.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    /// Where they go.
    pub folder: &'a dyn Folder,
    /// The pictures that have been encoded.
    pub textures: &'a Textures,
}

impl Shared<'_> {
    /// Writes a script or a shader once, unless the user has made it their own.
    fn write_code(&self, path: &str, code: &str) -> Result<(), Error> {
        if self.folder.earlier_text(path).is_some_and(|old| !signature::is_untouched(&old)) {
            return Ok(());
        }
        self.write_once(path, || Ok(signature::signed(code, ["// ", ""]).into()))
    }

    /// Writes what `make` gives, unless another asset has done so or is about to.
    fn write_once(&self, path: &str, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        if self.folder.claim(path) {
            let bytes = make()?;
            self.folder.write(path, &|file| file.write_all(&bytes))?;
        }
        Ok(())
    }
}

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
    fn record(&self) -> serde_json::Value {
        let mut record = serde_json::json!({ "graph": self.graph, "seed": self.seed, "overrides": self.overrides });
        if let Some(level) = self.level {
            record["lod"] = level.into();
        }
        record
    }
}

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No target can hold an empty mesh.
    #[error("there is nothing to export: the plant has no stems")]
    Empty,
    /// Past a limit.
    #[error(transparent)]
    TooLarge(#[from] spinney_core::Error),
    /// A texture could not be encoded.
    #[error("cannot encode a texture: {0}")]
    Texture(String),
    /// A mesh could not be compressed.
    #[error("cannot compress a mesh: {0}")]
    Compression(#[from] meshopt::Error),
    /// The JSON could not be written.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// A file could not be written.
    #[error("cannot write it: {0}")]
    Io(#[from] io::Error),
}
