//! An asset as one glTF file.

mod buffer;
mod colliders;
mod container;
mod document;
mod land;
mod levels;
mod materials;
mod meshes;
mod primitive;
mod rig;
mod wave;

use std::io::{self, Write};
use std::path::Path;

use gltf_json::Root;
use spinney_core::Asset;
use spinney_core::limits::Limit;

use crate::{Error, Origin, Shared, Textures};
use buffer::Buffer;
use materials::Store;

/// Plain nodes that share a mesh are the only instancing that every engine reads, and engines crawl past this many.
const NODES: Limit = Limit { most: 100_000, unit: "instances in one glTF file" };

/// The kind of file. Both hold everything, textures included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Binary: `.glb`.
    Glb,
    /// JSON: `.gltf`.
    Gltf,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "glb" => Some(Self::Glb),
            "gltf" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Refuses a number of placed meshes that a portable file cannot hold.
pub fn check_instances(count: u64, is_land: bool) -> Result<(), Error> {
    let lower = "the size of the land or how densely it is planted, or export it with `--target godot`, with `--target three`, or as a .json or .csv list";
    if count == 0 {
        Err(Error::Empty)
    } else {
        Ok(NODES.check(count as f64, if is_land { lower } else { "`copies`" })?)
    }
}

/// An asset laid out as glTF, ready to write. It borrows the models' buffers instead of copying them.
pub struct Gltf<'a> {
    json: Vec<u8>,
    buffer: Buffer<'a>,
}

impl<'a> Gltf<'a> {
    /// Lays out a file that needs no other, and no extension. All that can go wrong, but for the writing, does so here.
    pub fn new(asset: &'a Asset, origin: &Origin, textures: &Textures) -> Result<Self, Error> {
        let model = &asset.levels[0].model;
        check_instances(
            model.instances() - u64::from(model.terrain.is_some() && !model.scatters.is_empty()),
            model.terrain.is_some(),
        )?;
        Self::assembled(asset, origin, Store::Embedded(textures))
    }

    /// Lays out a small file for three.js, and writes its species' textures beside it.
    pub(crate) fn compact(asset: &'a Asset, origin: &Origin, shared: Shared<'_>) -> Result<Self, Error> {
        Self::assembled(asset, origin, Store::Beside(shared, &origin.graph))
    }

    fn assembled(asset: &'a Asset, origin: &Origin, store: Store<'_>) -> Result<Self, Error> {
        let (root, buffer) = document::assemble(asset, origin, store)?;
        let json = serde_json::to_vec(&root)?;
        container::BYTES.check((json.len() + buffer.len()) as f64, "the size of the plant or its images")?;
        Ok(Self { json, buffer })
    }

    /// Writes the file's bytes.
    pub fn write(&self, format: Format, writer: impl Write) -> io::Result<()> {
        match format {
            Format::Glb => container::write_glb(&self.json, &self.buffer, writer),
            Format::Gltf => container::write_gltf(&self.json, &self.buffer, writer),
        }
    }
}

/// Lists an extension as used, and gives its name.
fn using(root: &mut Root, extension: &str) -> String {
    if !root.extensions_used.iter().any(|used| used == extension) {
        root.extensions_used.push(extension.into());
    }
    extension.into()
}

/// The same for one without which the file cannot be read.
fn requiring(root: &mut Root, extension: &str) -> String {
    if !root.extensions_required.iter().any(|required| required == extension) {
        root.extensions_required.push(extension.into());
    }
    using(root, extension)
}
