use std::path::Path;
use std::sync::Arc;

use spinney_core::{Asset, Cancel, Level, Model, Planting, Skeleton};
use spinney_graph::eval::Failure;
use spinney_graph::{Document, Edit, Literal, Problem, file};
use spinney_pipeline::{Error, Export, Grower, Opened, Origin, Source, Written};

use crate::LIBRARY;

/// A plant graph with its own cache: after a change, [`Graph::model`] redoes only what depends on it.
///
/// A change that is refused leaves the graph as it was.
#[derive(Debug)]
pub struct Graph {
    opened: Opened,
    /// As it was opened or last saved. Exports record how the values differ from these.
    saved: Document,
    grower: Grower,
}

impl Default for Graph {
    fn default() -> Self {
        Self::new()
    }
}

impl Graph {
    fn of(opened: Opened) -> Self {
        Self { saved: opened.document.clone(), opened, grower: Grower::new(LIBRARY) }
    }

    /// On a thread of the pool, which takes up each parallel step itself. Any other would hand it over and sleep.
    fn grow<T: Send>(&self, work: impl FnOnce(&Grower, &Document) -> Result<T, Failure> + Send) -> Result<T, Error> {
        rayon::scope(|_| work(&self.grower, self.document())).map_err(|failure| self.opened.locate(failure.into()))
    }

    /// A graph with no nodes.
    pub fn new() -> Self {
        Self::of(Opened::empty(LIBRARY))
    }

    /// Reads a graph file, or the library graph of that name.
    pub fn open(path_or_name: impl AsRef<Path>) -> Result<Self, Error> {
        Opened::find(path_or_name.as_ref(), LIBRARY).map(Self::of)
    }

    /// Reads a graph from its text. Paths in it count from the working folder.
    pub fn from_ron(name: &str, ron: &str) -> Result<Self, Error> {
        Opened::named(name, ron, LIBRARY).map(Self::of)
    }

    /// The name that its exports carry.
    pub fn name(&self) -> &str {
        &self.opened.name
    }

    /// Its nodes, exposed parameters and seed.
    pub fn document(&self) -> &Document {
        &self.opened.document
    }

    /// Makes any edits, all or none.
    pub fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<&mut Self, Error> {
        self.opened.document.apply(edits)?;
        Ok(self)
    }

    /// Adds a node of `kind`, with default values.
    pub fn add(&mut self, id: &str, kind: &str) -> Result<&mut Self, Error> {
        self.edit([Edit::Add { id: id.into(), kind: kind.into() }])
    }

    /// Wires the node `from` into a pin of the node `to`.
    pub fn connect(&mut self, from: &str, to: &str, pin: &str) -> Result<&mut Self, Error> {
        self.edit([Edit::Connect { from: from.into(), to: to.into(), pin: pin.into() }])
    }

    /// Chooses another individual.
    pub fn set_seed(&mut self, seed: u64) -> Result<&mut Self, Error> {
        self.edit([Edit::Seed(seed)])
    }

    /// Sets an exposed parameter (`"depth"`) or any node's (`"trunk.height"`), replacing its wire if it has one.
    pub fn set(&mut self, target: &str, value: impl Into<Literal>) -> Result<&mut Self, Error> {
        self.edit(self.document().assignment(target, value.into()))
    }

    /// The same, with the value typed as for `--set`.
    pub fn set_from_text(&mut self, target: &str, text: &str) -> Result<&mut Self, Error> {
        self.set(target, self.document().parse_value(target, text)?)
    }

    /// Gives every terrain node your own mesh in place of its shape, and sets the seed to the one that made that mesh, so
    /// that the same seed gives the same world. With no `triangles`, each three vertices are one. The mesh is not saved.
    pub fn set_terrain(
        &mut self,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        seed: u64,
    ) -> Result<&mut Self, Error> {
        self.grower.set_ground(positions, triangles).map_err(|error| Problem::new(&[], error.to_string()))?;
        self.set_seed(seed)
    }

    /// Each variant of each species on the terrain, with the places where it stands. Nothing is meshed.
    pub fn plantings(&self) -> Result<Vec<Planting>, Error> {
        self.grow(|grower, document| grower.plantings(document, &Cancel::default()))
    }

    /// The meshes and materials of the plant's first level of detail.
    pub fn model(&self) -> Result<Arc<Model>, Error> {
        self.grow(|grower, document| grower.model(document, &Cancel::default()))
    }

    /// One level of detail. No other is built.
    pub fn level(&self, number: usize) -> Result<Level, Error> {
        self.grow(|grower, document| grower.level(document, number, &Cancel::default()))
    }

    /// Every level, with its silhouette's error and the distance from which it is shown.
    pub fn asset(&self) -> Result<Asset, Error> {
        self.grow(|grower, document| grower.asset(document, &Cancel::default()))
    }

    /// All its levels side by side along X.
    pub fn lineup(&self) -> Result<Arc<Model>, Error> {
        self.grow(|grower, document| grower.lineup(document))
    }

    /// The plant's internodes and leaves, each with its age, order and light.
    pub fn skeleton(&self) -> Result<Arc<Skeleton>, Error> {
        self.grow(|grower, document| grower.skeleton(document))
    }

    /// The errors of all nodes, even those that do not reach the output.
    pub fn errors(&self) -> Vec<Error> {
        self.grower
            .failures(self.document())
            .into_iter()
            .map(|failure| self.opened.locate(Problem::from(failure)))
            .collect()
    }

    /// What did not stop the plant from growing, such as a cut by hand whose stem is gone.
    pub fn warnings(&self) -> Vec<Error> {
        self.grower.warnings(self.document()).into_iter().map(|warning| self.opened.locate(warning)).collect()
    }

    /// Writes the plant as `.glb` or `.gltf`, or the placements as `.json` or `.csv`. On failure, a file that was there is left whole.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        if !Export::to(path.as_ref()).is_one_file() {
            return Err(Error::of_file(
                path.as_ref(),
                "an export's name must end in .glb or .gltf, or in .json or .csv for a list",
            ));
        }
        Self::export_all([self], &Export::to(path.as_ref()), |_, _| {}).map(drop)
    }

    /// Writes all of `graphs` in parallel, or nothing. `progress` hears how many assets are done, and of how many.
    pub fn export_all<'a>(
        graphs: impl IntoIterator<Item = &'a Self>,
        export: &Export,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Written>, Error> {
        Self::export_until(graphs, export, &Cancel::default(), progress)
    }

    /// The same, but it stops and writes nothing if another thread raises `cancel`.
    pub fn export_until<'a>(
        graphs: impl IntoIterator<Item = &'a Self>,
        export: &Export,
        cancel: &Cancel,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Written>, Error> {
        let source = |graph: &'a Self| Source {
            document: graph.document(),
            grower: &graph.grower,
            origin: Origin {
                graph: graph.name().into(),
                seed: graph.document().seed(),
                overrides: graph.document().overrides_of(&graph.saved),
                level: None,
            },
            locate: Box::new(|problem| graph.opened.locate(problem)),
        };
        export.run(&Vec::from_iter(graphs.into_iter().map(source)), cancel, &progress)
    }

    /// Writes the graph, which from then on is that file's. On failure, a file that was there is left whole.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        spinney_pipeline::save(self.document(), path.as_ref())?;
        self.opened = Opened::file(path.as_ref(), LIBRARY)?;
        self.saved = self.opened.document.clone();
        Ok(())
    }

    /// The graph's text. Paths that came from a file are absolute in it.
    pub fn to_ron(&self) -> Result<String, Error> {
        Ok(file::write(self.document())?)
    }
}
