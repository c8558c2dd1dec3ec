//! The structure of a plant: stems, the organs on them, and instanced copies. No triangles.

mod body;
mod merge;
mod pick;
mod placement;
mod reshape;
mod stem;
mod style;

use std::sync::Arc;

use glam::Affine3A;

pub use body::{Anchor, Body, OrganSet};
pub use pick::{Hit, Ray, Standing};
pub use placement::{Instance, Placement};
pub use stem::{Attachment, End, Point, Stem, StemId, by_stem};
pub use style::{Ridges, Style};

pub use crate::reliance::Reliance;
use crate::{Bounds, Error, Key, limits};

/// A body, and every place where it stands.
#[derive(Clone, Debug)]
pub struct Part {
    /// Stored once.
    pub body: Arc<Body>,
    /// Either just [`Instance::ORIGINAL`], or several turned copies.
    pub instances: Arc<[Instance]>,
}

impl Part {
    fn single(body: Body) -> Self {
        Self { body: Arc::new(body), instances: Arc::new([Instance::ORIGINAL]) }
    }

    /// The same stems, with each instance stored for itself.
    fn realised(&self) -> Self {
        let mut body = Body::default();
        for instance in self.instances.iter() {
            body.append(&self.body.moved(instance.placement.affine(), instance.tag));
        }
        Self::single(body)
    }

    /// The part moved by a similarity, with `tag` added to its ids.
    fn moved(&self, affine: Affine3A, tag: u64) -> Self {
        let follow = |instance: &Instance| Instance { placement: instance.placement.seen_through(affine), ..*instance };
        Self { body: Arc::new(self.body.moved(affine, tag)), instances: self.instances.iter().map(follow).collect() }
    }
}

/// What a change to one body is told of the rest of the plant.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    /// The triangles that other bodies store.
    pub triangles: f64,
    /// Where this body stands.
    pub instances: &'a [Instance],
}

/// An immutable plant. Every change gives a new one that shares what it can.
#[derive(Clone, Debug, Default)]
pub struct Plant {
    parts: Vec<Part>,
}

impl From<Body> for Plant {
    fn from(body: Body) -> Self {
        Self { parts: vec![Part::single(body)] }
    }
}

impl Plant {
    /// Its bodies, each with its instances.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// About the most triangles that meshing will store.
    pub fn stored_triangles(&self) -> f64 {
        self.parts.iter().map(|part| part.body.triangles()).sum()
    }

    /// The same, counting every instance.
    pub fn triangles(&self) -> f64 {
        self.parts.iter().map(|part| part.body.triangles() * part.instances.len() as f64).sum()
    }

    fn instances(&self) -> f64 {
        self.parts.iter().map(|part| part.instances.len() as f64).sum()
    }

    /// Its usual swings in a second: slower as it is taller, as a pendulum's are.
    pub fn pace(&self) -> f32 {
        let points = self.parts.iter().flat_map(|part| &part.body.points);
        0.9 / (Bounds::around(points.map(|point| point.position)).size().y + 1.0).sqrt()
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        self.parts.iter().map(|part| part.body.bytes() + size_of_val(&*part.instances)).sum()
    }

    /// Applies `change` to a copy of each body, telling it what lies around that body.
    ///
    /// Instances stay instances if a change with this `reliance` would treat them all alike.
    /// Otherwise they become real stems first.
    pub fn changed(
        &self,
        reliance: Reliance,
        mut change: impl FnMut(&mut Body, Surroundings<'_>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let differ = |part: &Part| !part.instances.iter().all(|instance| instance.placement.preserves(reliance));
        let mut plant = self.realised_where(differ)?;
        // Counting takes a pass over the stems, which a plant of one part never needs.
        let is_alone = plant.parts.len() == 1;
        let count = |part: &Part| if is_alone { 0.0 } else { part.body.triangles() };
        let mut stored: f64 = plant.parts.iter().map(count).sum();
        for part in &mut plant.parts {
            let elsewhere = stored - count(part);
            change(Arc::make_mut(&mut part.body), Surroundings { triangles: elsewhere, instances: &part.instances })?;
            stored = elsewhere + count(part);
        }
        Ok(plant)
    }

    /// The same plant as one body, with every instance stored for itself. `why` ends the sentence of a refusal.
    pub fn whole(&self, why: &str) -> Result<Arc<Body>, Error> {
        limits::TRIANGLES.check(self.triangles(), &format!("the size of the plant, or the `copies` that {why}"))?;
        Ok(self.realised_where(|_| true)?.parts.first().map(|part| part.body.clone()).unwrap_or_default())
    }

    fn realised_where(&self, chosen: impl Fn(&Part) -> bool) -> Result<Self, Error> {
        let chosen: Vec<bool> = self.parts.iter().map(|part| part.instances.len() > 1 && chosen(part)).collect();
        if !chosen.contains(&true) {
            return Ok(self.clone());
        }
        let parts = || self.parts.iter().zip(&chosen);
        let copies = |part: &Part, chosen: bool| if chosen { part.instances.len() as f64 } else { 1.0 };
        let stored = parts().map(|(part, &chosen)| part.body.triangles() * copies(part, chosen)).sum();
        limits::TRIANGLES.check(stored, "the `copies` of the symmetry before it, which become real stems here")?;
        Ok(Self::gathered(parts().map(|(part, &chosen)| if chosen { part.realised() } else { part.clone() })))
    }

    /// A copy under a similarity, which may mirror. Its stems get new ids and keep their random keys.
    #[must_use]
    pub fn moved(&self, affine: Affine3A, tag: Key) -> Self {
        Self { parts: self.parts.iter().map(|part| part.moved(affine, tag.0)).collect() }
    }

    /// The same plant, with the same ids, scaled about the origin.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        self.moved(Affine3A::from_scale(glam::Vec3::splat(factor)), Key(0))
    }

    /// The plant and `copies - 1` more of it, stored once. `place` says where each but the original stands.
    pub fn instanced(&self, copies: u32, place: impl Fn(u32) -> Placement, tag: Key) -> Result<Self, Error> {
        limits::INSTANCES.check(self.instances() * f64::from(copies), "`copies`")?;
        let repeat = |part: &Part| {
            let each = part.instances.len();
            let instance = |at: usize| match (at / each, part.instances[at % each]) {
                // The original keeps its ids, so merging it with its copies doubles nothing.
                (0, inner) => inner,
                (copy, inner) => {
                    Instance { placement: place(copy as u32), tag: tag.with(copy as u64).0 }.around(&inner)
                }
            };
            Part { body: part.body.clone(), instances: (0..each * copies.max(1) as usize).map(instance).collect() }
        };
        Ok(Self { parts: self.parts.iter().map(repeat).collect() })
    }
}
