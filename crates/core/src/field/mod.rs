//! Numbers that vary over a plant: expressions, evaluated in batches where they are used.

mod mask;
mod noise;
mod operation;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use mask::Mask;
pub use noise::Noise;
pub use operation::Operation;

use crate::reliance::Reliance;
use crate::{Curve, Digest, Error, Key, limits};

/// What a field can know about the stem, point or organ that it is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    /// The element's random key. All points of a stem share the stem's.
    pub key: Key,
    /// Where it is.
    pub position: Vec3,
    /// Its place on its stem, from 0 at the base to 1 at the tip.
    pub along_stem: f32,
    /// That stem's place on its parent.
    pub along_parent: f32,
    /// Generations from the ground: 0 for a trunk.
    pub order: f32,
    /// The stem's radius there.
    pub radius: f32,
    /// Where it lies on a terrain, from 0 at the lowest to 1 at the highest.
    pub altitude: f32,
    /// The degrees by which that terrain slopes there.
    pub slope: f32,
    /// The share of the sky there that the crowns of earlier layers take.
    pub shade: f32,
}

/// A number that a [`Site`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// [`Site::along_stem`].
    AlongStem,
    /// [`Site::along_parent`].
    AlongParent,
    /// Metres above the ground.
    Height,
    /// [`Site::order`].
    Order,
    /// [`Site::radius`].
    Radius,
    /// [`Site::altitude`].
    Altitude,
    /// [`Site::slope`].
    Slope,
    /// [`Site::shade`].
    Shade,
}

/// One step of an expression. Indices name earlier steps.
#[derive(Clone, Debug)]
enum Step {
    Constant(f32),
    Attribute(Attribute),
    Random(Key),
    Noise(Noise),
    Mask(Mask),
    Curve(usize, Curve),
    Operation(Operation, usize, usize),
}

/// A number for each [`Site`]. Cheap to clone.
///
/// It is a flat list of distinct steps, so a part that is used twice is computed once.
#[derive(Clone, Debug)]
pub struct Field {
    steps: Arc<[Step]>,
}

/// Sites evaluated together: few enough that every step's results stay in the CPU's cache.
const BATCH: usize = 256;
/// The sites that one thread takes at a time.
const SHARE: usize = 16 * BATCH;

impl Field {
    fn single(step: Step) -> Self {
        Self { steps: Arc::new([step]) }
    }

    /// The same everywhere.
    pub fn constant(value: f32) -> Self {
        Self::single(Step::Constant(value))
    }

    /// Reads an attribute of the site.
    pub fn attribute(attribute: Attribute) -> Self {
        Self::single(Step::Attribute(attribute))
    }

    /// A draw from 0 up to 1 for each element.
    pub fn random(key: Key) -> Self {
        Self::single(Step::Random(key))
    }

    /// Smooth noise through space, from 0 to 1.
    pub fn noise(noise: Noise) -> Self {
        Self::single(Step::Noise(noise))
    }

    /// A picture on the ground, from 0 to 1.
    pub fn mask(mask: Mask) -> Self {
        Self::single(Step::Mask(mask))
    }

    /// The height of `curve` at this field's value.
    pub fn through(&self, curve: &Curve) -> Result<Self, Error> {
        if let Some(value) = self.as_constant() {
            return Ok(Self::constant(curve.at(value)));
        }
        Self::ending(self.steps.to_vec(), Step::Curve(self.steps.len() - 1, curve.clone()))
    }

    /// `operation` applied to this field and `other`.
    pub fn combine(&self, operation: Operation, other: &Self) -> Result<Self, Error> {
        if let (Some(a), Some(b)) = (self.as_constant(), other.as_constant()) {
            return Ok(Self::constant(operation.apply(a, b)));
        }
        let mut steps = self.steps.to_vec();
        let mut known: FxHashMap<Digest, usize> = steps.iter().map(Digest::of).zip(0..).collect();
        let mut moved = Vec::with_capacity(other.steps.len());
        for step in other.steps.iter() {
            let step = match step {
                Step::Curve(input, curve) => Step::Curve(moved[*input], curve.clone()),
                Step::Operation(operation, a, b) => Step::Operation(*operation, moved[*a], moved[*b]),
                source => source.clone(),
            };
            moved.push(*known.entry(Digest::of(&step)).or_insert_with(|| {
                steps.push(step);
                steps.len() - 1
            }));
        }
        Self::ending(steps, Step::Operation(operation, self.steps.len() - 1, moved[moved.len() - 1]))
    }

    /// This field stretched so that 0 becomes `low` and 1 becomes `high`.
    pub fn between(&self, low: &Self, high: &Self) -> Result<Self, Error> {
        self.combine(Operation::Multiply, &high.combine(Operation::Subtract, low)?)?.combine(Operation::Add, low)
    }

    /// This field kept within a range.
    pub fn clamped(&self, min: f32, max: f32) -> Result<Self, Error> {
        self.combine(Operation::Max, &Self::constant(min))?.combine(Operation::Min, &Self::constant(max))
    }

    fn ending(mut steps: Vec<Step>, last: Step) -> Result<Self, Error> {
        steps.push(last);
        limits::FIELD_STEPS.check(steps.len() as f64, "the number of field nodes that feed it")?;
        Ok(Self { steps: steps.into() })
    }

    /// Its value, if that is the same everywhere.
    pub fn as_constant(&self) -> Option<f32> {
        match *self.steps {
            [Step::Constant(value)] => Some(value),
            _ => None,
        }
    }

    /// Whether it reads anything of a site but its random key.
    pub fn reads_site(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Attribute(_) | Step::Noise(_) | Step::Mask(_)))
    }

    /// Whether it reads this attribute.
    pub fn reads(&self, attribute: Attribute) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Attribute(read) if *read == attribute))
    }

    /// What it needs to know of the world around a stem.
    pub fn reliance(&self) -> Reliance {
        let of_step = |step: &Step| match step {
            Step::Noise(_) | Step::Mask(_) => Reliance::Position,
            Step::Attribute(Attribute::Height) => Reliance::Vertical,
            _ => Reliance::Nothing,
        };
        self.steps.iter().map(of_step).max().unwrap_or_default()
    }

    /// Its value at each site.
    pub fn sample(&self, sites: &[Site]) -> Vec<f32> {
        let mut values = vec![self.as_constant().unwrap_or(0.0); sites.len()];
        match self.as_constant() {
            Some(_) => {}
            None if sites.len() <= SHARE => self.fill(sites, &mut values),
            None => sites
                .par_chunks(SHARE)
                .zip(values.par_chunks_mut(SHARE))
                .for_each(|(sites, values)| self.fill(sites, values)),
        }
        values
    }

    fn fill(&self, sites: &[Site], values: &mut [f32]) {
        let width = sites.len().min(BATCH);
        let mut rows = vec![0.0; self.steps.len() * width];
        for (batch, values) in sites.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            for (index, step) in self.steps.iter().enumerate() {
                let (earlier, row) = rows.split_at_mut(index * width);
                step.run(batch, |input| &earlier[input * width..][..batch.len()], &mut row[..batch.len()]);
            }
            values.copy_from_slice(&rows[rows.len() - width..][..batch.len()]);
        }
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.steps)
    }
}

impl Step {
    fn run<'a>(&self, sites: &[Site], row_of: impl Fn(usize) -> &'a [f32], row: &mut [f32]) {
        fn fill(row: &mut [f32], values: impl Iterator<Item = f32>) {
            row.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        }
        match self {
            Self::Constant(value) => row.fill(*value),
            Self::Attribute(attribute) => fill(
                row,
                sites.iter().map(|site| match attribute {
                    Attribute::AlongStem => site.along_stem,
                    Attribute::AlongParent => site.along_parent,
                    Attribute::Height => site.position.y,
                    Attribute::Order => site.order,
                    Attribute::Radius => site.radius,
                    Attribute::Altitude => site.altitude,
                    Attribute::Slope => site.slope,
                    Attribute::Shade => site.shade,
                }),
            ),
            Self::Random(key) => fill(row, sites.iter().map(|site| key.with(site.key.0).unit())),
            Self::Noise(noise) => noise.fill(sites.iter().map(|site| site.position), row),
            Self::Mask(mask) => fill(row, sites.iter().map(|site| mask.at(site.position))),
            Self::Curve(input, curve) => fill(row, row_of(*input).iter().map(|&x| curve.at(x))),
            Self::Operation(operation, a, b) => operation.fill(row_of(*a), row_of(*b), row),
        }
    }
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Constant(value) => value.to_bits().hash(state),
            Self::Attribute(attribute) => attribute.hash(state),
            Self::Random(key) => key.hash(state),
            Self::Noise(noise) => (noise.key, noise.size.to_bits(), noise.octaves).hash(state),
            Self::Mask(mask) => {
                (mask.image.digest(), [mask.origin, mask.size].map(|pair| pair.to_array().map(f32::to_bits)))
                    .hash(state)
            }
            Self::Curve(input, curve) => (input, curve).hash(state),
            Self::Operation(operation, a, b) => (operation, a, b).hash(state),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites(count: u64) -> Vec<Site> {
        (0..count).map(|index| Site { key: Key(index), position: Vec3::Y * index as f32, ..Site::default() }).collect()
    }

    #[test]
    fn a_value_does_not_depend_on_its_batch() {
        let field = Field::random(Key(3)).combine(Operation::Add, &Field::attribute(Attribute::Height)).unwrap();
        let sites = sites(700);
        let alone: Vec<f32> = sites.iter().map(|&site| field.sample(&[site])[0]).collect();
        assert_eq!(field.sample(&sites), alone);
        assert!(field.sample(&[]).is_empty());
    }

    #[test]
    fn a_part_used_twice_is_stored_once() {
        let mut field = Field::attribute(Attribute::Height);
        for _ in 0..60 {
            field = field.combine(Operation::Add, &field).unwrap();
        }
        assert_eq!(field.steps.len(), 61);
        assert_eq!(field.sample(&sites(2))[1], (1u64 << 60) as f32);
    }

    #[test]
    fn clamping_leaves_no_nan() {
        let broken = Field::attribute(Attribute::Height).combine(Operation::Multiply, &Field::constant(f32::INFINITY));
        let values = broken.unwrap().clamped(1.0, 2.0).unwrap().sample(&sites(2));
        assert!(values.iter().all(|value| (1.0..=2.0).contains(value)), "{values:?}");
    }
}
