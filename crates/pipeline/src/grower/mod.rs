mod grown;
mod landscape;

use std::sync::Arc;

use spinney_core::terrain::Facets;
use spinney_core::{Asset, Cancel, Digest, Error, Level, Model, Planting, Scene, Skeleton};
use spinney_export::Target;
use spinney_graph::eval::{Contents, Evaluator, Failure, Run};
use spinney_graph::{Document, Problem, WireType};

use crate::Library;
use crate::disk::Disk;
use grown::Grown;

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

    /// Gives every terrain node this shape in place of its own. With no `triangles`, each three vertices are one.
    pub fn set_ground(&mut self, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<(), Error> {
        let digest =
            Digest::of((Vec::from_iter(positions.as_flattened().iter().map(|number| number.to_bits())), triangles));
        let in_threes =
            || (0..positions.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let facets = Facets::checked(
            positions.iter().map(|&position| position.into()).collect(),
            if triangles.is_empty() { in_threes() } else { triangles.into() },
        )?;
        self.disk.ground = Some(Contents { value: Arc::new(facets), digest });
        Ok(())
    }

    /// Where the plants on the document's land stand. Nothing is meshed.
    pub fn plantings(&self, document: &Document, cancel: &Cancel) -> Result<Vec<Planting>, Failure> {
        let grown = self.output(document, cancel)?;
        let none = || {
            Failure::new("a list holds the plants on a terrain, and this graph has none; add a species_placement node")
                .on(&grown.id)
        };
        grown.scene.land.as_ref().map(|land| land.plantings.clone()).ok_or_else(none)
    }

    /// Prepares to evaluate the nodes of `document`.
    pub fn run<'a>(&'a self, document: &'a Document, cancel: &'a Cancel) -> Run<'a> {
        self.evaluator.run(document, &self.disk, cancel)
    }

    /// The first level of the document's output.
    pub fn model(&self, document: &Document, cancel: &Cancel) -> Result<Arc<Model>, Failure> {
        Ok(self.level(document, 0, cancel)?.model)
    }

    /// One level of it. No other is built.
    pub fn level(&self, document: &Document, number: usize, cancel: &Cancel) -> Result<Level, Failure> {
        self.output(document, cancel)?.level(number)
    }

    /// All its levels.
    pub fn asset(&self, document: &Document, cancel: &Cancel) -> Result<Asset, Failure> {
        self.output(document, cancel)?.asset()
    }

    /// Those that an export holds: of a rigged plant the first alone, and so of a land, whose scatters have their own.
    pub(crate) fn exported_asset(&self, document: &Document, cancel: &Cancel) -> Result<Asset, Failure> {
        let grown = self.output(document, cancel)?;
        if grown.scene.rigging.is_some() || grown.scene.land.is_some() {
            Ok(Asset::new(vec![grown.level(0)?]))
        } else {
            grown.asset()
        }
    }

    /// All its levels side by side.
    pub fn lineup(&self, document: &Document) -> Result<Arc<Model>, Failure> {
        self.output(document, &Cancel::default())?.lineup()
    }

    /// Its structure, with no mesh.
    pub fn skeleton(&self, document: &Document) -> Result<Arc<Skeleton>, Failure> {
        self.output(document, &Cancel::default())?.skeleton()
    }

    /// Refuses what can be known to fail before anything is meshed.
    pub(crate) fn check_export(
        &self,
        document: &Document,
        target: Target,
        level: usize,
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let grown = self.output(document, cancel)?;

        let standing = grown.scene.plant.parts().iter().filter(|part| !part.body.stems.is_empty());
        let instances: u64 = standing.map(|part| part.instances.len() as u64).sum::<u64>()
            + grown.scene.land.as_ref().map_or(0, |land| land.things());
        let as_nodes = if target == Target::Gltf { instances } else { instances.min(1) };
        spinney_export::check_instances(as_nodes, grown.scene.land.is_some())
            .map_err(|error| Failure::new(error.to_string()).on(&grown.id))?;
        grown.check_level(level)
    }

    /// Every node's failure, once each, whether or not the node reaches the output.
    pub fn failures(&self, document: &Document) -> Vec<Failure> {
        let cancel = Cancel::default();
        let run = self.run(document, &cancel);
        let own_failure = |id: &str| run.node(id).err().filter(|failure| failure.node.as_deref() == Some(id));
        let failures: Vec<Failure> = document.upstream_first().into_iter().filter_map(own_failure).collect();
        let exported = || {
            self.check_export(document, Target::Gltf, 0, &cancel).and_then(|()| self.exported_asset(document, &cancel))
        };
        if failures.is_empty() { exported().err().into_iter().collect() } else { failures }
    }

    /// What the nodes that feed the output have to say.
    pub fn warnings(&self, document: &Document) -> Vec<Problem> {
        let cancel = Cancel::default();
        let run = self.run(document, &cancel);
        run.output_id()
            .and_then(|id| run.node(id))
            .map(|result| result.warnings(document).collect())
            .unwrap_or_default()
    }

    /// The files that nodes have read.
    pub fn files_read(&self) -> Vec<String> {
        self.disk.paths()
    }

    /// What was made under `key`, or is made now.
    pub(crate) fn cached<T: Send + Sync + 'static, E>(
        &self,
        key: Digest,
        make: impl FnOnce() -> Result<T, E>,
        bytes: impl FnOnce(&T) -> usize,
    ) -> Result<Arc<T>, E> {
        if let Some(made) = self.evaluator.recall(key) {
            return Ok(made);
        }
        let made = Arc::new(make()?);
        self.evaluator.store(key, made.clone(), bytes(&made));
        Ok(made)
    }

    fn output<'a>(&'a self, document: &Document, cancel: &'a Cancel) -> Result<Grown<'a>, Failure> {
        let run = self.run(document, cancel);
        self.grown(&run, run.output_id()?, cancel)
    }

    /// The result of a node that gives a plant or a scene.
    pub(crate) fn grown<'a>(&'a self, run: &Run<'_>, id: &str, cancel: &'a Cancel) -> Result<Grown<'a>, Failure> {
        let result = run.node(id)?;
        let scene = Arc::<Scene>::try_from(result.value.clone().entering(WireType::Scene));
        let scene = scene.map_err(|given| {
            Failure::new(format!("{} cannot be exported; only a graph that gives a scene can", given.with_article()))
                .on(id)
        })?;
        Ok(Grown { scene, id: id.into(), identity: result.identity, grower: self, cancel })
    }
}
