use std::hash::{Hash, Hasher};

use spinney_core::field::{Attribute, Operation};
use spinney_core::{Color, Curve, Error, Field, Key};

use crate::Mark;

/// A parameter's value as a document stores it.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// A number, whole or not.
    Number(f64),
    /// A number that varies.
    Shape(Shape),
    /// On or off.
    Toggle(bool),
    /// A colour.
    Color(Color),
    /// X, Y and Z.
    Vector([f64; 3]),
    /// A curve.
    Curve(Curve),
    /// A name, a choice or a path.
    Text(String),
    /// What was done by hand, in order.
    Marks(Vec<Mark>),
    /// The RON of a value on a node of unknown kind, kept as it was read.
    Unknown(String),
}

/// The inline form of a field: `(value ± spread) × along_parent × along_stem`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// The middle value.
    pub value: f64,
    /// How far each element's draw may lie from the value, in the value's unit.
    pub spread: f64,
    /// A multiplier by the stem's place on its parent.
    pub along_parent: Curve,
    /// A multiplier by the place on the stem.
    pub along_stem: Curve,
}

impl Shape {
    /// Whether it is more than its value.
    pub fn varies(&self) -> bool {
        self.spread != 0.0 || !self.along_parent.is_empty() || !self.along_stem.is_empty()
    }

    /// The same as an expression. `key` is asked for only if there is a spread.
    pub(crate) fn field(&self, key: impl FnOnce() -> Key) -> Result<Field, Error> {
        let constant = |number: f64| Field::constant(number as f32);
        let mut field = constant(self.value);
        if self.spread != 0.0 {
            field = Field::random(key())
                .between(&constant(self.value - self.spread), &constant(self.value + self.spread))?;
        }
        for (curve, place) in [(&self.along_parent, Attribute::AlongParent), (&self.along_stem, Attribute::AlongStem)] {
            if !curve.is_empty() {
                field = field.combine(Operation::Multiply, &Field::attribute(place).through(curve)?)?;
            }
        }
        Ok(field)
    }
}

impl Literal {
    /// With 0 for -0, which is equal to it but has other bits, and so another hash. Adding zero does that.
    pub(crate) fn without_minus_zero(self) -> Self {
        let plain =
            |curve: Curve| Curve::new(Vec::from_iter(curve.points().iter().map(|point| point.map(|part| part + 0.0))));
        match self {
            Self::Number(number) => Self::Number(number + 0.0),
            Self::Vector(vector) => Self::Vector(vector.map(|part| part + 0.0)),
            Self::Curve(curve) => Self::Curve(plain(curve)),
            Self::Shape(Shape { value, spread, along_parent, along_stem }) => Self::Shape(Shape {
                value: value + 0.0,
                spread: spread + 0.0,
                along_parent: plain(along_parent),
                along_stem: plain(along_stem),
            }),
            other => other,
        }
    }
}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Number(number) => number.to_bits().hash(state),
            Self::Shape(Shape { value, spread, along_parent, along_stem }) => {
                (value.to_bits(), spread.to_bits(), along_parent, along_stem).hash(state);
            }
            Self::Toggle(on) => on.hash(state),
            Self::Color(color) => color.hash(state),
            Self::Vector(vector) => vector.map(f64::to_bits).hash(state),
            Self::Curve(curve) => curve.hash(state),
            Self::Marks(marks) => marks.iter().for_each(|mark| mark.ron().hash(state)),
            Self::Text(text) | Self::Unknown(text) => text.hash(state),
        }
    }
}

macro_rules! literal_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Literal {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

literal_from! {
    f64 => Number,
    f32 => Number,
    i32 => Number,
    u32 => Number,
    Shape => Shape,
    bool => Toggle,
    Color => Color,
    [f64; 3] => Vector,
    Curve => Curve,
    Vec<Mark> => Marks,
    &str => Text,
    String => Text,
}
