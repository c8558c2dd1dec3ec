use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use spinney_core::terrain::Facets;
use spinney_core::{Digest, limits};
use spinney_graph::Document;
use spinney_graph::eval::{Contents, Files};

use crate::{Library, Opened};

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
        self.remembered.lock().keys().cloned().collect()
    }

    fn read(&self, path: &str) -> io::Result<Bytes> {
        let stamp = stamp(Path::new(path))?;
        let mut remembered = self.remembered.lock();
        if let Some((_, contents)) = remembered.get(path).filter(|(known, _)| *known == stamp) {
            return Ok(contents.clone());
        }
        check_before_reading(Path::new(path), stamp.0)?;
        let bytes: Arc<[u8]> = fs::read(path)?.into();
        check_genuine(&bytes)?;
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
        let size = stamp(Path::new(path)).map_or(0, |(size, _)| size);
        limits::GRAPH_BYTES.check(size as f64, &format!("the size of {path}")).map_err(|error| error.to_string())?;
        let digest = self.file(path)?.digest;
        if let Some(known) = self.graphs.lock().get(path).filter(|known| known.digest == digest) {
            return Ok(known.clone());
        }
        let value = Opened::file(Path::new(path), self.library).map_err(|error| error.to_string())?.document;
        let contents = Contents { value, digest };
        self.graphs.lock().insert(path.into(), contents.clone());
        Ok(contents)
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn check_before_reading(path: &Path, bytes: u64) -> io::Result<()> {
    let named = extension(path);
    // These have no signature, so whatever a link led to would pass for numbers and end up in an export.
    if ["bin", "raw", "r16"].contains(&&*named) && extension(&fs::canonicalize(path)?) != named {
        return Err(io::Error::other("it is a link to another kind of file"));
    }
    let (limit, amount) =
        if ["raw", "r16"].contains(&&*named) { (limits::HEIGHTS, bytes / 2) } else { (limits::FILE_BYTES, bytes) };
    limit.check(amount as f64, "the file's size").map_err(io::Error::other)
}

/// Names what often stands in for a file that was meant.
fn check_genuine(bytes: &[u8]) -> io::Result<()> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]).trim_start().to_lowercase();
    Err(io::Error::other(if bytes.is_empty() {
        "it is empty"
    } else if start.starts_with("version https://git-lfs") {
        "it is a Git LFS pointer, not the file itself; run `git lfs pull`"
    } else if start.starts_with("<!doctype html") || start.starts_with("<html") {
        "it is a web page, not the file itself; download it again"
    } else {
        return Ok(());
    }))
}
