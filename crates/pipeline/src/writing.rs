//! Replacing a file whole, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// The real file that `path` names, with its folder made, if a new one may take its place.
pub fn replaceable(path: &Path) -> io::Result<PathBuf> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    // Renaming into place would get past both, and neither is the user's wish.
    match fs::metadata(&target) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => target.parent().map_or(Ok(()), fs::create_dir_all).map(|()| target),
    }
}

/// Writes a file whole or not at all, making its folder if need be. A link is written through.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let attempt = || {
        let mut file = AtomicWriteFile::open(replaceable(path)?)?;
        write(&mut file)?;
        file.commit()
    };
    attempt().map_err(|error| Error::unwritable(path, &error))
}
