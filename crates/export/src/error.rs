use std::io;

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
