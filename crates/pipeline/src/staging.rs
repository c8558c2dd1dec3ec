//! Files that are written aside, and only moved into their folder once all are whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use spinney_export::Folder;
use tempfile::TempDir;

use crate::Error;
use crate::writing::replaceable;

const HIDDEN: &str = ".spinney-";

/// Dropped before it is committed, it leaves nothing behind.
pub struct Staging {
    folder: PathBuf,
    aside: TempDir,
    claimed: Mutex<BTreeSet<String>>,
    written: Mutex<Vec<String>>,
}

impl Staging {
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let aside = || {
            // On the same file system, and hidden, so that no engine imports it.
            let whole = std::path::absolute(folder)?;
            let nearest = whole.ancestors().find(|above| above.exists()).unwrap_or(&whole);
            if !nearest.is_dir() {
                return Err(io::Error::other(format!("{} is not a folder", nearest.display())));
            }
            tempfile::Builder::new().prefix(HIDDEN).tempdir_in(nearest)
        };
        let aside = aside().map_err(|error| Error::unwritable(folder, &error))?;
        Ok(Self { folder: folder.into(), aside, claimed: Mutex::default(), written: Mutex::default() })
    }

    /// Moves every file into place, in the order written, so that none arrives before what it refers to.
    pub fn commit(self) -> Result<(), Error> {
        let (claimed, mut written) = (self.claimed.into_inner(), self.written.into_inner());
        written.sort_by_key(|path| !claimed.contains(path));
        // First to beside their targets: whatever can fail does so before anything is replaced.
        let beside = |path: &String| {
            let target = replaceable(&self.folder.join(path))?;
            let moved = |beside: &Path| fs::rename(self.aside.path().join(path), beside);
            Ok((tempfile::Builder::new().prefix(HIDDEN).make_in(target.with_file_name(""), moved)?, target))
        };
        let waiting =
            written.iter().map(|path| beside(path).map_err(|error| Error::unwritable(&self.folder.join(path), &error)));
        waiting.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(|(file, target)| {
            file.persist(&target).map_err(|failed| Error::unwritable(&target, &failed.error))
        })
    }
}

impl Folder for Staging {
    fn claim(&self, path: &str) -> bool {
        self.claimed.lock().insert(path.into())
    }

    fn had(&self, path: &str) -> bool {
        self.folder.join(path).exists()
    }

    fn earlier_text(&self, path: &str) -> Option<String> {
        self.had(path).then(|| fs::read_to_string(self.folder.join(path)).unwrap_or_default())
    }

    fn write(&self, path: &str, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let aside = self.aside.path().join(path);
        aside.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create_new(aside)?);
        contents(&mut file)?;
        file.into_inner()?.sync_all()?;
        self.written.lock().push(path.into());
        Ok(())
    }
}
