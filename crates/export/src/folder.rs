use std::io::{self, Write};

use crate::{Error, Textures, signature};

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
    pub(crate) fn write_code(&self, path: &str, code: &str) -> Result<(), Error> {
        if self.folder.earlier_text(path).is_some_and(|old| !signature::is_untouched(&old)) {
            return Ok(());
        }
        self.write_once(path, || Ok(signature::signed(code, ["// ", ""]).into()))
    }

    /// Writes what `make` gives, unless another asset has done so or is about to.
    pub(crate) fn write_once(&self, path: &str, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        if self.folder.claim(path) {
            let bytes = make()?;
            self.folder.write(path, &|file| file.write_all(&bytes))?;
        }
        Ok(())
    }
}
