//! Writes a [`Model`] as glTF that opens untouched in any engine. It needs no GPU.

mod buffer;
mod container;
mod document;
mod materials;
mod rig;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use spinney_core::Model;
use spinney_core::limits::Limit;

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

/// What regrows an exported plant. It is recorded in `asset.extras`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The graph's name, which the scene and its nodes also take.
    pub graph: String,
    /// The seed.
    pub seed: u64,
    /// Values that differ from the graph's file, as `--set` takes them.
    pub overrides: BTreeMap<String, String>,
}

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// glTF cannot hold an empty mesh.
    #[error("there is nothing to export: the plant has no stems")]
    Empty,
    /// Past a limit.
    #[error(transparent)]
    TooLarge(#[from] spinney_core::Error),
    /// A texture could not be encoded.
    #[error("cannot encode a texture: {0}")]
    Texture(#[from] image::ImageError),
    /// The JSON could not be written.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// Refuses a number of placed meshes that a file cannot hold.
pub fn check_instances(count: u64) -> Result<(), Error> {
    if count == 0 { Err(Error::Empty) } else { Ok(NODES.check(count as f64, "`copies`")?) }
}

/// A model laid out as glTF, ready to write. It borrows the model's buffers instead of copying them.
pub struct Gltf<'a> {
    json: Vec<u8>,
    buffer: buffer::Buffer<'a>,
}

impl<'a> Gltf<'a> {
    /// Lays out `model`. All that can go wrong, but for the writing itself, does so here.
    pub fn new(model: &'a Model, origin: &Origin) -> Result<Self, Error> {
        check_instances(model.instances())?;
        let (root, buffer) = document::assemble(model, origin)?;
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
