use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use spinney_core::{Cancel, Digest, Model, Scene, Skeleton};
use spinney_export::{Format, Gltf, Origin};
use spinney_graph::eval::{Evaluator, Failure, Run};
use spinney_graph::{Document, Value, WireType};

use crate::disk::Disk;
use crate::{Error, Library, write_atomically};

/// Turns documents into models, and remembers enough to redo only what an edit changed.
#[derive(Debug)]
pub struct Grower {
    evaluator: Evaluator,
    disk: Disk,
}

impl Grower {
    /// A grower with an empty cache.
    pub fn new(library: Library) -> Self {
        Self { evaluator: Evaluator::default(), disk: Disk::new(library) }
    }

    /// Prepares to evaluate the nodes of `document`.
    pub fn run<'a>(&'a self, document: &'a Document, cancel: &'a Cancel) -> Run<'a> {
        self.evaluator.run(document, &self.disk, cancel)
    }

    /// The model of the document's output.
    pub fn model(&self, document: &Document, cancel: &Cancel) -> Result<Arc<Model>, Failure> {
        let run = self.run(document, cancel);
        self.model_of(&run, run.output_id()?, cancel)
    }

    /// The same, unless glTF could not hold it. That is known before it is meshed.
    pub fn exportable_model(&self, document: &Document) -> Result<Arc<Model>, Failure> {
        let cancel = Cancel::default();
        let run = self.run(document, &cancel);
        let output = run.output_id()?;
        if let Value::Scene(scene) = &run.node(output)?.value {
            let standing = scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty());
            let instances = standing.map(|part| part.instances.len() as u64).sum();
            spinney_export::check_instances(instances).map_err(|error| Failure::new(error.to_string()).on(output))?;
        }
        self.model_of(&run, output, &cancel)
    }

    /// Every node's failure, once each, whether or not the node reaches the output.
    pub fn failures(&self, document: &Document) -> Vec<Failure> {
        let cancel = Cancel::default();
        let run = self.run(document, &cancel);
        let own_failure = |id: &str| run.node(id).err().filter(|failure| failure.node.as_deref() == Some(id));
        let failures: Vec<Failure> = document.upstream_first().into_iter().filter_map(own_failure).collect();
        if failures.is_empty() { self.exportable_model(document).err().into_iter().collect() } else { failures }
    }

    /// The structure of the document's output, with no mesh.
    pub fn skeleton(&self, document: &Document) -> Result<Arc<Skeleton>, Failure> {
        let cancel = Cancel::default();
        let run = self.run(document, &cancel);
        self.skeleton_of(&run, run.output_id()?)
    }

    /// The model of a node that gives a plant or a scene.
    pub(crate) fn model_of(&self, run: &Run<'_>, id: &str, cancel: &Cancel) -> Result<Arc<Model>, Failure> {
        self.made(run, id, "model", |scene| spinney_mesh::model(scene, cancel), Model::bytes)
    }

    pub(crate) fn skeleton_of(&self, run: &Run<'_>, id: &str) -> Result<Arc<Skeleton>, Failure> {
        let bytes = |made: &Skeleton| size_of_val(&made.internodes[..]) + size_of_val(&made.leaves[..]);
        self.made(run, id, "skeleton", |scene| spinney_mesh::skeleton(&scene.plant), bytes)
    }

    /// What `make` gives for the scene of a node. It is cached under `kind`.
    fn made<T: Send + Sync + 'static>(
        &self,
        run: &Run<'_>,
        id: &str,
        kind: impl Hash,
        make: impl FnOnce(&Scene) -> Result<T, spinney_core::Error>,
        bytes: impl FnOnce(&T) -> usize,
    ) -> Result<Arc<T>, Failure> {
        let result = run.node(id)?;
        let key = Digest::of((kind, result.identity));
        if let Some(made) = self.evaluator.recall(key) {
            return Ok(made);
        }
        let scene = Arc::<Scene>::try_from(result.value.clone().entering(WireType::Scene));
        let scene = scene.map_err(|given| Failure::new(format!("{} cannot be shown", given.with_article())).on(id))?;
        let made = Arc::new(make(&scene).map_err(|error| Failure::from(error).on(id))?);
        self.evaluator.store(key, made.clone(), bytes(&made));
        Ok(made)
    }
}

/// Writes `model` as the kind of glTF file that `path` ends in, atomically.
pub fn export(model: &Model, origin: &Origin, path: &Path) -> Result<(), Error> {
    let format = Format::of(path).ok_or_else(|| Error::of_file(path, "an export's name must end in .glb or .gltf"))?;
    let gltf = Gltf::new(model, origin).map_err(|error| Error::of_file(path, error))?;
    write_atomically(path, |writer| gltf.write(format, writer))
}
