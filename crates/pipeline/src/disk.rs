use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use spinney_core::Digest;
use spinney_core::terrain::Facets;
use spinney_graph::Document;
use spinney_graph::eval::{Contents, Files};

use crate::{Error, Library, Opened};

/// Past this many bytes of remembered files, all are forgotten.
const REMEMBERED_BYTES: usize = 256 << 20;

/// A file's length and the time of its last change.
pub type Stamp = (u64, SystemTime);
type Bytes = Contents<Arc<[u8]>>;

/// What nodes may read. A file is read again only when its stamp changes.
#[derive(Debug)]
pub struct Disk {
    library: Library,
    remembered: Mutex<HashMap<String, (Stamp, Bytes)>>,
    graphs: Mutex<HashMap<String, Contents<Document>>>,
    pub ground: Option<Contents<Arc<Facets>>>,
}

impl Disk {
    pub fn new(library: Library) -> Self {
        Self { library, remembered: Mutex::default(), graphs: Mutex::default(), ground: None }
    }

    pub fn paths(&self) -> Vec<String> {
        self.remembered.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    fn read(&self, path: &str) -> io::Result<Bytes> {
        let stamp = stamp(Path::new(path))?;
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, contents)) = remembered.get(path).filter(|(known, _)| *known == stamp) {
            return Ok(contents.clone());
        }
        let bytes: Arc<[u8]> = fs::read(path)?.into();
        if remembered.values().map(|(_, contents)| contents.value.len()).sum::<usize>() > REMEMBERED_BYTES {
            remembered.clear();
        }
        let contents = Contents { digest: Digest::of(&bytes), value: bytes };
        remembered.insert(path.into(), (stamp, contents.clone()));
        Ok(contents)
    }
}

impl Files for Disk {
    fn file(&self, path: &str) -> Result<Bytes, String> {
        self.read(path).map_err(|error| format!("cannot read {path}: {error}"))
    }

    fn graph(&self, path: &str) -> Result<Contents<Document>, String> {
        let digest = self.file(path)?.digest;
        let known = self
            .graphs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(path)
            .filter(|known| known.digest == digest)
            .cloned();
        known.map_or_else(
            || {
                let contents = Contents {
                    value: Opened::file(Path::new(path), self.library).map_err(|error| error.to_string())?.document,
                    digest,
                };
                self.graphs.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), contents.clone());
                Ok(contents)
            },
            Ok,
        )
    }

    fn ground(&self) -> Option<Contents<Arc<Facets>>> {
        self.ground.clone()
    }
}

/// Changes whenever the file does.
pub fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(path)?;
    // A device or a pipe may never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok((metadata.len(), metadata.modified()?))
}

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
