//! Exports: one file, or a batch of graphs and variants in parallel.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use spinney_core::limits::Limit;
use spinney_core::{Asset, Cancel};
use spinney_export::{Format, Gltf, List, Origin, Shared, Target, Textures};
use spinney_graph::{Document, Edit, Problem};

use crate::staging::Staging;
use crate::{Error, Grower, write_atomically};

const ASSETS: Limit = Limit { most: 10_000, unit: "assets in one export" };

/// What to export, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    /// A `.glb` or `.gltf` file, a `.json` or `.csv` list of placements, or a folder.
    pub destination: PathBuf,
    /// What it is for.
    pub target: Target,
    /// So many individuals of each graph, numbered from 1, with the graph's seed and those after it.
    pub variants: Option<u32>,
    /// This level of detail alone.
    pub level: Option<usize>,
}

/// A graph that is to be exported.
pub struct Source<'a> {
    /// Its nodes.
    pub document: &'a Document,
    /// What evaluates it.
    pub grower: &'a Grower,
    /// What its files record.
    pub origin: Origin,
    /// Says where in the graph's file a problem lies.
    pub locate: Box<dyn Fn(Problem) -> Error + Sync + 'a>,
}

/// One asset that was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The file that it is opened by.
    pub path: PathBuf,
    /// The triangles of each of its levels.
    pub triangles: Vec<u64>,
    /// If it is a list, the plants in it.
    pub placements: Option<u64>,
}

impl Export {
    /// All levels of the graph's own individual, as portable glTF.
    pub fn to(destination: impl Into<PathBuf>) -> Self {
        Self { destination: destination.into(), ..Self::default() }
    }

    /// Whether the destination names one file, and not a folder.
    pub fn is_one_file(&self) -> bool {
        !self.is_spelt_as_folder() && (Format::of(&self.destination).is_some() || List::of(&self.destination).is_some())
    }

    fn is_spelt_as_folder(&self) -> bool {
        self.destination.is_dir() || self.destination.to_string_lossy().ends_with(std::path::is_separator)
    }

    fn misfit_of_one_file(&self, graphs: usize) -> Option<String> {
        let misfits = [
            (self.target != Target::Gltf, format!("the {} target needs a folder, not one file", self.target.name())),
            (graphs > 1, "several graphs need a folder, not one file".into()),
            (self.variants.is_some(), "variants need a folder, not one file".into()),
            (
                self.level.is_some() && List::of(&self.destination).is_some(),
                "a list of placements has no levels of detail".into(),
            ),
        ];
        misfits.into_iter().find_map(|(holds, why)| holds.then_some(why))
    }

    fn names(&self, graph: &str) -> Vec<String> {
        self.variants
            .map_or(vec![graph.into()], |count| (1..=count).map(|number| format!("{graph}_{number}")).collect())
    }

    /// The file that each asset of these graphs will be opened by, or why this export makes no sense for them.
    pub fn paths(&self, graphs: &[&str]) -> Result<Vec<PathBuf>, String> {
        let (path, shown) = (&self.destination, self.destination.display());
        ASSETS
            .check(graphs.len() as f64 * f64::from(self.variants.unwrap_or(1)), "the variants")
            .map_err(|error| error.to_string())?;
        if self.is_one_file() {
            return self.misfit_of_one_file(graphs.len()).map_or(Ok(vec![path.clone()]), Err);
        }
        if path.extension().is_some() && !self.is_spelt_as_folder() {
            return Err(format!(
                "{shown} must end in .glb or .gltf, in .json or .csv for a list of placements, or in / for a folder"
            ));
        }
        let (mut paths, mut taken) = (Vec::new(), HashMap::new());
        for (graph, name) in
            graphs.iter().flat_map(|graph| self.names(graph).into_iter().map(move |name| (graph, name)))
        {
            let file = self.target.file_name(&name);
            if Path::new(&file).file_name() != Some(file.as_ref()) {
                return Err(format!("the graph's name, {graph:?}, cannot be a file's"));
            }
            // Some file systems ignore case.
            if let Some(other) = taken.insert(name.to_lowercase(), graph) {
                return Err(format!("{other} and {graph} would both be written to {}", path.join(file).display()));
            }
            paths.push(path.join(file));
        }
        Ok(paths)
    }

    /// Grows and writes everything, or nothing. `progress` hears how many assets are done, and of how many.
    pub fn run(
        &self,
        sources: &[Source<'_>],
        cancel: &Cancel,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Vec<Written>, Error> {
        let graphs: Vec<&str> = sources.iter().map(|source| source.origin.graph.as_str()).collect();
        let paths = self.paths(&graphs).map_err(|why| Problem::new(&[], why))?;

        progress(0, paths.len());
        if let (Some(list), [source], [path]) =
            (List::of(&self.destination).filter(|_| self.is_one_file()), sources, &paths[..])
        {
            let plantings =
                source.grower.plantings(source.document, cancel).map_err(|failure| (source.locate)(failure.into()))?;
            spare_inputs(sources, &paths)?;
            write_atomically(path, |file| list.write(&plantings, file))?;
            let placements = Some(plantings.iter().map(|planting| planting.spots.len() as u64).sum());
            return Ok(vec![Written { path: path.clone(), triangles: Vec::new(), placements }]);
        }
        // First each graph once: a bad one then fails early, and its variants all find its textures in the cache.
        let checked: Vec<_> = rayon::scope(|_| {
            sources
                .par_iter()
                .map(|source| {
                    source
                        .grower
                        .check_export(source.document, self.target, self.level.unwrap_or(0), cancel)
                        .map_err(|failure| (source.locate)(failure.into()))
                })
                .collect()
        });
        checked.into_iter().collect::<Result<(), Error>>()?;
        spare_inputs(sources, &paths)?;

        let (textures, done) = (Textures::default(), AtomicUsize::new(0));
        let staging = (!self.is_one_file()).then(|| Staging::new(&self.destination)).transpose()?;
        let jobs = sources
            .iter()
            .flat_map(|source| self.names(&source.origin.graph).into_iter().zip(0..).map(move |job| (source, job)));
        let write = |((source, (name, variant)), path): ((&Source<'_>, (String, u64)), &PathBuf)| {
            let (asset, origin) = self.grown(source, variant, cancel)?;
            let failed = |error: spinney_export::Error| Error::of_file(path, error);
            match (&staging, Format::of(path)) {
                (Some(folder), _) => {
                    self.target.write(&asset, &name, &origin, Shared { folder, textures: &textures }).map_err(failed)?
                }
                (None, format) => {
                    let gltf = Gltf::new(&asset, &origin, &textures).map_err(failed)?;
                    cancel.check().map_err(|error| Error::of_file(path, error))?;
                    write_atomically(path, |file| gltf.write(format.unwrap_or(Format::Glb), file))?;
                }
            }
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, paths.len());
            Ok(Written {
                path: path.clone(),
                triangles: asset.levels.iter().map(|level| level.model.triangles()).collect(),
                placements: None,
            })
        };
        let jobs = Vec::from_iter(jobs.zip(&paths)).into_par_iter().with_max_len(1);
        let written = rayon::scope(|_| jobs.map(write).collect::<Result<Vec<_>, Error>>())?;
        let Some(staging) = staging else { return Ok(written) };
        if self.target == Target::Three {
            let files: Vec<String> =
                paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect();
            spinney_export::write_page(&staging, &files)
                .map_err(|error| Error::unwritable(&self.destination, &error))?;
        }
        cancel.check().map_err(|error| Error::of_file(&self.destination, error))?;
        staging.commit().map(|()| written)
    }

    fn grown(&self, source: &Source<'_>, variant: u64, cancel: &Cancel) -> Result<(Asset, Origin), Error> {
        let (mut document, seed) = (source.document.clone(), source.document.seed().wrapping_add(variant));
        document.apply([Edit::Seed(seed)])?;
        let asset = match self.level {
            Some(number) => source.grower.level(&document, number, cancel).map(|level| {
                let alone =
                    if level.model.scatters.is_empty() { level } else { Arc::new(level.model.held_at(0)).into() };
                Asset::new(vec![alone])
            }),
            None => source.grower.exported_asset(&document, cancel),
        };
        let asset = asset.map_err(|failure| {
            let mut problem = Problem::from(failure);
            problem.message += &if variant > 0 { format!(" (with seed {seed})") } else { String::new() };
            (source.locate)(problem)
        })?;
        Ok((asset, Origin { seed, level: self.level, ..source.origin.clone() }))
    }
}

/// A folder export names its own files, and one might be a mesh that a graph reads. What the graphs within it
/// read is known only once they have been evaluated.
fn spare_inputs(sources: &[Source<'_>], paths: &[PathBuf]) -> Result<(), Error> {
    let inputs: Vec<PathBuf> = sources
        .iter()
        .flat_map(|source| source.document.paths().into_iter().chain(source.grower.files_read()))
        .filter_map(|path| dunce::canonicalize(path).ok())
        .collect();
    let read = paths.iter().find(|path| dunce::canonicalize(path).is_ok_and(|real| inputs.contains(&real)));
    read.map_or(Ok(()), |path| Err(Error::of_file(path, "the graph reads this file, so it cannot be exported over")))
}
