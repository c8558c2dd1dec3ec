//! What tells one variant of a graph from another, and how new ones come about.

use std::collections::BTreeMap;

use spinney_core::{Color, Key};
use spinney_graph::{Category, Document, Edit, Literal, Seeding, Shape, Spec, Type};

use crate::words;

#[derive(Clone, PartialEq)]
pub struct Variant {
    seed: u64,
    /// Of the exposed parameters.
    values: BTreeMap<String, Literal>,
    /// Of the nodes that shape an individual, and whose seed is not locked.
    shifts: BTreeMap<String, i64>,
}

impl Variant {
    pub fn of(document: &Document) -> Self {
        let shared = document.shared_by_individuals();
        let shapes = |id: &str| {
            let kind =
                document.declaration(id).filter(|kind| !matches!(kind.category, Category::Scene | Category::Output));
            kind.is_some_and(|kind| kind.category != Category::Arrange || kind.uses_graph())
                && document.exposed_name(id).is_none()
                && !shared.contains(id)
        };
        let free = document.nodes().iter().filter(|(id, node)| node.seeding.locked.is_none() && shapes(id));
        Self {
            seed: document.seed(),
            values: document
                .exposed()
                .iter()
                .filter_map(|(name, spec)| Some((name.clone(), spec.default.clone()?)))
                .collect(),
            shifts: free.map(|(id, node)| (id.clone(), node.seeding.shift)).collect(),
        }
    }

    /// The edits that make a graph this one.
    pub fn edits(&self) -> Vec<Edit> {
        let values =
            self.values.iter().map(|(name, value)| Edit::SetExposed { name: name.clone(), value: value.clone() });
        let shifts = self
            .shifts
            .iter()
            .map(|(id, &shift)| Edit::Seeding { id: id.clone(), seeding: Seeding { locked: None, shift } });
        [Edit::Seed(self.seed)].into_iter().chain(values).chain(shifts).collect()
    }

    pub fn reseeded(&self, later: u64) -> Self {
        Self { seed: self.seed.wrapping_add(later), ..self.clone() }
    }

    /// Each exposed parameter strays by up to `strength` of its slider.
    pub fn mutated(&self, document: &Document, strength: f32, key: Key) -> Self {
        let mutate = |(name, value): (&String, &Literal)| {
            (
                name.clone(),
                document
                    .exposed()
                    .get(name)
                    .map_or(value.clone(), |spec| mutation(spec, value, strength, key.with(Key::named(name).0))),
            )
        };
        Self { values: self.values.iter().map(mutate).collect(), ..self.clone() }
    }

    /// Each node draws as it does in one parent, and each parameter lies between theirs.
    pub fn crossed(&self, other: &Self, document: &Document, key: Key) -> Self {
        let draw = |name: &str| key.with(Key::named(name).0).unit();
        let shift = |(id, own): (&String, &i64)| {
            let theirs = other
                .shifts
                .get(id)
                .map_or(*own, |shift| shift.wrapping_add(other.seed.wrapping_sub(self.seed).cast_signed()));
            (id.clone(), if draw(id) < 0.5 { *own } else { theirs })
        };
        let blend = |(name, own): (&String, &Literal)| {
            let both = document.exposed().get(name).zip(other.values.get(name));
            (
                name.clone(),
                both.map_or(own.clone(), |(spec, theirs)| between(spec, own, theirs, draw(&format!("{name}.")))),
            )
        };
        Self {
            seed: self.seed,
            values: self.values.iter().map(blend).collect(),
            shifts: self.shifts.iter().map(shift).collect(),
        }
    }

    /// How it differs from `base`.
    pub fn caption(&self, base: &Self) -> String {
        let changed = self.values.iter().filter(|(name, value)| base.values.get(*name) != Some(value));
        let numbers = changed.filter_map(|(name, value)| Some(format!("{} {}", words::label(name), number(value)?)));
        let seed = (self.seed != base.seed && self.shifts == base.shifts).then(|| format!("Seed {}", self.seed));
        Vec::from_iter(seed.into_iter().chain(numbers)).join(" · ")
    }
}

pub fn can_mutate(spec: &Spec) -> bool {
    matches!(
        spec.kind,
        Type::Number | Type::Integer | Type::Shape | Type::Color | Type::Toggle | Type::Choice(_) | Type::Vector
    )
}

fn number(value: &Literal) -> Option<f64> {
    if let Literal::Number(value) | Literal::Shape(Shape { value, .. }) = value { Some(*value) } else { None }
}

/// `like` with another number, as short as its slider would give.
fn with_number(spec: &Spec, like: &Literal, number: f64) -> Literal {
    let decimals = if spec.kind == Type::Integer {
        0.0
    } else {
        (2.0 - (spec.slider[1] - spec.slider[0]).log10()).ceil().clamp(0.0, 8.0)
    };
    let value = Some(egui::emath::round_to_decimals(number, decimals as usize))
        .filter(|value| (spec.range[0]..=spec.range[1]).contains(value));
    match (like, value) {
        (Literal::Shape(shape), Some(value)) => Shape { value, ..shape.clone() }.into(),
        (_, value) => value.map_or(like.clone(), Literal::Number),
    }
}

fn mutation(spec: &Spec, value: &Literal, strength: f32, key: Key) -> Literal {
    let strayed = |from: f64, key: Key| {
        let (low, high) = (spec.slider[0].min(from), spec.slider[1].max(from));
        let reach = f64::from(strength) * (spec.slider[1] - spec.slider[0]);
        egui::lerp((from - reach).max(low)..=(from + reach).min(high), f64::from(key.unit()))
    };
    let flips = key.with(9).unit() < strength;
    match (value, &spec.kind) {
        (Literal::Toggle(on), _) => (on ^ flips).into(),
        (Literal::Text(_), Type::Choice(options)) if flips => {
            options[(key.unit() * options.len() as f32) as usize].as_str().into()
        }
        (Literal::Color(color), _) => {
            Color((color.levels() + key.signed3() * 110.0 * strength).to_array().map(|level| level as u8)).into()
        }
        (Literal::Vector(vector), _) => [0, 1, 2]
            .map(|axis| strayed(vector[axis], key.with(axis as u64)).clamp(spec.range[0], spec.range[1]))
            .into(),
        _ => number(value).map_or(value.clone(), |from| with_number(spec, value, strayed(from, key))),
    }
}

fn between(spec: &Spec, own: &Literal, theirs: &Literal, share: f32) -> Literal {
    match (own, theirs, number(own).zip(number(theirs))) {
        _ if own == theirs => own.clone(),
        (.., Some((from, to))) => with_number(spec, own, egui::lerp(from..=to, f64::from(share))),
        (Literal::Color(from), Literal::Color(to), _) => Color::along(&[(0.0, *from), (1.0, *to)], share).into(),
        _ => if share < 0.5 { own } else { theirs }.clone(),
    }
}
