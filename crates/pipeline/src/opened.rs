//! Opening and saving graphs. In memory a graph's paths are absolute, so that saving elsewhere or
//! undoing past a save cannot break them; in its file they are relative.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spinney_core::{Digest, limits};
use spinney_graph::file::{self, Source};
use spinney_graph::{Document, Problem, Shelf};

use crate::{Error, Library, catalog, write_atomically};

/// A graph as it was read. It has not been evaluated.
#[derive(Debug)]
pub struct Opened {
    /// The graph.
    pub document: Document,
    /// Its library name, or its file's name without the extension.
    pub name: String,
    /// Its file, if it came from one.
    pub path: Option<PathBuf>,
    source: Option<Source>,
}

impl Opened {
    /// A graph with no nodes.
    pub fn empty(library: Library) -> Self {
        let document = Document::new(catalog());
        Self {
            document: document.clone().linked(Arc::new(library)).unwrap_or(document),
            name: "plant".into(),
            path: None,
            source: None,
        }
    }

    /// The graph file at `graph`, or else the library graph of that name.
    pub fn find(graph: &Path, library: Library) -> Result<Self, Error> {
        let bare_word = graph.extension().is_none() && graph.components().count() == 1 && !graph.is_file();
        let Some(name) = graph.to_str().filter(|_| bare_word) else { return Self::file(graph, library) };
        Self::named(name, library.text(name).map_err(|why| Problem::new(&[], why))?, library)
    }

    /// The graph that `ron` holds. Its paths count from the working folder.
    pub fn named(name: &str, ron: &str, library: Library) -> Result<Self, Error> {
        let (document, source) =
            file::read(ron.as_bytes(), catalog()).map_err(|problem| Error { file: Some(name.into()), problem })?;
        Self { document, name: name.into(), path: None, source: Some(source) }.linked(library)
    }

    /// The graph file at `path`.
    pub fn file(path: &Path, library: Library) -> Result<Self, Error> {
        // The second time is for the paths that it gives to other graphs, which were not known to be paths before.
        Ok(Self::unlinked(path)?.linked(library)?.with_absolute_paths(path))
    }

    /// The same, with no pins for the graphs that it uses, which are not read.
    pub(crate) fn unlinked(path: &Path) -> Result<Self, Error> {
        let bytes = read_capped(path).map_err(|error| Error::of_file(path, format_args!("cannot read it: {error}")))?;
        let located = |problem| Error { file: Some(path.display().to_string()), problem };
        let (document, source) = file::read(&bytes, catalog()).map_err(located)?;
        Ok(Self { document, name: Self::name_of(path), path: Some(path.into()), source: Some(source) }
            .with_absolute_paths(path))
    }

    fn linked(self, library: Library) -> Result<Self, Error> {
        let document = self.document.clone().linked(Arc::new(library)).map_err(|problem| self.locate(problem))?;
        Ok(Self { document, ..self })
    }

    fn with_absolute_paths(self, file: &Path) -> Self {
        let folder = folder_of(file);
        Self {
            document: self
                .document
                .with_paths(&|relative| path_clean::clean(folder.join(relative)).to_string_lossy().into()),
            ..self
        }
    }

    /// The name of the graph in the file at `path`.
    pub fn name_of(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// A problem with this graph, with its place in the graph's text.
    pub fn locate(&self, problem: Problem) -> Error {
        let file = self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string());
        Error {
            file: Some(file),
            problem: self.source.as_ref().map_or(problem.clone(), |source| source.locate(problem)),
        }
    }
}

/// Stands for what a graph file holds now; none if it cannot be read.
pub fn fingerprint(path: &Path) -> Option<Digest> {
    read_capped(path).ok().map(Digest::of)
}

/// Writes `document` to a graph file, atomically.
pub fn save(document: &Document, path: &Path) -> Result<(), Error> {
    let folder = folder_of(path);
    let relative = |target: &str| {
        let relative = std::path::absolute(target)
            .ok()
            .and_then(|target| pathdiff::diff_paths(path_clean::clean(target), &folder));
        relative.map_or_else(|| target.into(), |relative| relative.to_string_lossy().into())
    };
    let text = file::write(&document.with_paths(&relative)).map_err(|problem| Error::of_file(path, problem))?;
    write_atomically(path, |writer| writer.write_all(text.as_bytes()))
}

/// The real folder of a file, since `..` from a linked folder leads somewhere else than it reads.
fn folder_of(path: &Path) -> PathBuf {
    let file = dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    let folder = file.parent().unwrap_or(&file);
    let real = dunce::canonicalize(folder).ok();
    // On a network drive Windows answers with a `\\?\` path, in which neither `/` nor `..` works.
    let is_plain = |real: &PathBuf| !real.to_string_lossy().starts_with(r"\\?\");
    real.filter(is_plain)
        .unwrap_or_else(|| std::path::absolute(path).unwrap_or_else(|_| path.into()).with_file_name(""))
}

/// A file's bytes, unless there are too many. A pipe has no size to ask for, so reading is capped too.
fn read_capped(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    limits::GRAPH_BYTES.check(file.metadata()?.len() as f64, "the file's size").map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    file.take(limits::GRAPH_BYTES.most + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Shelf for Library {
    fn names(&self) -> Vec<String> {
        Self::names(*self).map(String::from).collect()
    }

    fn library(&self, name: &str) -> Result<Document, String> {
        Opened::named(name, self.text(name)?, *self).map(|opened| opened.document).map_err(|error| error.to_string())
    }

    fn file(&self, path: &str) -> Option<Document> {
        // A device or a pipe may never end.
        Some(Opened::unlinked(Some(Path::new(path)).filter(|path| path.is_file())?).ok()?.document)
    }
}
