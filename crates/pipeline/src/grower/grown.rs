use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use spinney_core::{Asset, Cancel, Digest, Error, Level, Model, Scene, Skeleton, caught};
use spinney_graph::eval::Failure;
use spinney_mesh::Study;

use super::Grower;

/// A scene, and what is made of it on demand.
pub(crate) struct Grown<'a> {
    pub scene: Arc<Scene>,
    /// The node that gave it.
    pub id: String,
    pub identity: Digest,
    pub grower: &'a Grower,
    pub cancel: &'a Cancel,
}

impl Grown<'_> {
    pub fn levels(&self) -> usize {
        self.scene.levels()
    }

    pub fn check_level(&self, number: usize) -> Result<(), Failure> {
        let has = match self.levels() {
            count if number < count => return Ok(()),
            1 if self.scene.lod.is_none() => "only level 0; a lod node makes more".into(),
            count => format!("levels 0 to {}", count - 1),
        };
        Err(Failure::new(format!("there is no level {number}: the graph has {has}")))
    }

    pub fn skeleton(&self) -> Result<Arc<Skeleton>, Failure> {
        if self.scene.land.is_some() {
            return Err(Failure::new("one plant has a skeleton, but a terrain has none").on(&self.id));
        }

        self.cached("skeleton", || spinney_mesh::skeleton(&self.scene.plant), Skeleton::bytes)
    }

    pub fn level(&self, number: usize) -> Result<Level, Failure> {
        self.check_level(number)?;
        Ok(self.built(&[number])?.remove(0))
    }

    pub fn asset(&self) -> Result<Asset, Failure> {
        Ok(Asset::new(self.built(&Vec::from_iter(0..self.levels()))?))
    }

    pub fn lineup(&self) -> Result<Arc<Model>, Failure> {
        if self.scene.land.is_some() {
            return Err(Failure::new("levels stand side by side for one plant, not for a terrain").on(&self.id));
        }
        let asset = self.asset()?;
        self.cached("lineup", || Ok(asset.lineup()), Model::bytes)
    }

    /// The levels of these numbers. Those with the same budget are one model.
    fn built(&self, numbers: &[usize]) -> Result<Vec<Level>, Failure> {
        if let Some(land) = &self.scene.land {
            let whole = self.landscape(land)?;
            let held = |&number: &usize| match number {
                0 => Ok(whole.clone().into()),
                _ => self.cached(("held", number), || Ok(whole.held_at(number)), Model::bytes).map(Level::from),
            };
            return numbers.iter().map(held).collect();
        }
        let full = self.cached("model", || spinney_mesh::model(&self.scene, self.cancel), Model::bytes)?;
        let fits =
            |budget: &Option<u32>| full.meshes.is_empty() || budget.is_some_and(|most| full.triangles() <= most.into());
        let Some(lod) = &self.scene.lod else { return Ok(vec![full.into()]) };
        let budgets: Vec<Option<u32>> = numbers.iter().map(|&number| lod.budgets.get(number).copied()).collect();
        let mut needed: Vec<Option<u32>> = budgets.iter().copied().filter(|budget| !fits(budget)).collect();
        needed.dedup();
        let study = (!needed.is_empty())
            .then(|| self.cached("study", || Study::of(&self.scene, lod, self.cancel), Study::bytes));
        let reduced = match study.transpose()? {
            Some(study) => {
                let bytes = |level: &Level| level.model.bytes() + 6 * (lod.resolution * lod.resolution) as usize;
                let level = |&budget| self.cached(("level", budget), || study.level(budget, self.cancel), bytes);
                needed.par_iter().map(level).collect::<Result<Vec<_>, _>>()?
            }
            None => Vec::new(),
        };
        let level = |budget| {
            needed
                .iter()
                .position(|known| known == budget)
                .map_or_else(|| full.clone().into(), |at| Level::clone(&reduced[at]))
        };
        Ok(budgets.iter().map(level).collect())
    }

    pub fn cached<T: Send + Sync + 'static>(
        &self,
        kind: impl Hash,
        make: impl FnOnce() -> Result<T, Error>,
        bytes: impl FnOnce(&T) -> usize,
    ) -> Result<Arc<T>, Failure> {
        self.grower
            .cached(Digest::of((kind, self.identity)), || caught(make).map_err(Error::Internal)?, bytes)
            .map_err(|error| Failure::from(error).on(&self.id))
    }
}
