use spinney_core::Curve;

use crate::{Literal, Shape, WireType, unknown};

/// The type of a node's parameter or of a graph's exposed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// One number.
    Number,
    /// One whole number.
    Integer,
    /// A number that may vary: a [`Shape`] or a wired field.
    Shape,
    /// On or off. A wired number is on from one half.
    Toggle,
    /// One of these names.
    Choice(Vec<String>),
    /// A colour.
    Color,
    /// X, Y and Z.
    Vector,
    /// A curve.
    Curve,
    /// Any text.
    Text,
    /// A file's path. In a graph file it is relative to that file.
    Path,
    /// The name of an exposed parameter. It decides a pin's type, so it takes no wire itself.
    ExposedName,
    /// A list of what was done by hand. It names the stems of one plant, so it takes no wire.
    Marks,
    /// Only ever wired.
    Pin(WireType),
}

impl Type {
    /// The types that a graph can expose, by their names in files.
    pub const EXPOSABLE: [(&str, Self); 17] = [
        ("number", Self::Number),
        ("integer", Self::Integer),
        ("shape", Self::Shape),
        ("toggle", Self::Toggle),
        ("choice", Self::Choice(Vec::new())),
        ("color", Self::Color),
        ("vector", Self::Vector),
        ("curve", Self::Curve),
        ("text", Self::Text),
        ("path", Self::Path),
        ("image", Self::Pin(WireType::Image)),
        ("material", Self::Pin(WireType::Material)),
        ("organ", Self::Pin(WireType::Organ)),
        ("plant", Self::Pin(WireType::Plant)),
        ("terrain", Self::Pin(WireType::Terrain)),
        ("species", Self::Pin(WireType::Species)),
        ("scene", Self::Pin(WireType::Scene)),
    ];

    /// Its name in files.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Choice(_) => "choice",
            Self::Marks => "marks",
            Self::Pin(WireType::Number) => "number pin",
            Self::Pin(WireType::Color) => "color pin",
            _ => Self::EXPOSABLE.iter().find(|(_, kind)| kind == self).map_or("text", |(name, _)| name),
        }
    }

    /// The wire that it takes.
    pub fn wire(&self) -> WireType {
        match self {
            Self::Number | Self::Integer | Self::Shape | Self::Toggle => WireType::Number,
            Self::Choice(_) | Self::Text | Self::Path | Self::ExposedName | Self::Marks => WireType::Text,
            Self::Color => WireType::Color,
            Self::Vector => WireType::Vector,
            Self::Curve => WireType::Curve,
            Self::Pin(wire) => *wire,
        }
    }

    /// Whether it has a range.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Number | Self::Integer | Self::Shape | Self::Vector)
    }

    /// What a value of it looks like, for messages.
    pub(crate) fn expected(&self) -> String {
        match self {
            Self::Number => "a number".into(),
            Self::Integer => "a whole number".into(),
            Self::Shape => "a number, or a shape such as (value: 1.0, spread: 0.2)".into(),
            Self::Toggle => "true or false".into(),
            Self::Choice(options) => format!("one of {}", options.join(", ")),
            Self::Color => "a colour such as \"#4a7a2c\"".into(),
            Self::Vector => "three numbers such as (0.0, 1.0, 0.0)".into(),
            Self::Curve => "points such as [(0.0, 1.0), (1.0, 0.5)]".into(),
            Self::Text | Self::Path | Self::ExposedName => "text in quotes".into(),
            Self::Marks => "a list such as [Cut(stem: 81, at: 0.5)]".into(),
            Self::Pin(wire) => format!("wired to {}, under `wires`", wire.with_article()),
        }
    }
}

/// What a number measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// A count or a ratio.
    #[default]
    None,
    /// A length.
    Metres,
    /// An angle.
    Degrees,
    /// A count for each metre.
    PerMetre,
    /// A time.
    Seconds,
    /// A speed.
    MetresPerSecond,
}

impl Unit {
    /// Every unit.
    pub const ALL: [Self; 6] =
        [Self::None, Self::Metres, Self::Degrees, Self::PerMetre, Self::Seconds, Self::MetresPerSecond];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Metres => "metres",
            Self::Degrees => "degrees",
            Self::PerMetre => "per metre",
            Self::Seconds => "seconds",
            Self::MetresPerSecond => "metres per second",
        }
    }

    /// What follows a number.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Metres => " m",
            Self::Degrees => "°",
            Self::PerMetre => " /m",
            Self::Seconds => " s",
            Self::MetresPerSecond => " m/s",
        }
    }
}

/// What a parameter accepts. A graph's exposed parameter is a spec whose default is its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    /// Its type.
    pub kind: Type,
    /// None only for a [`Type::Pin`].
    pub default: Option<Literal>,
    /// What it measures.
    pub unit: Unit,
    /// The least and greatest number allowed.
    pub range: [f64; 2],
    /// The numbers that a slider spans.
    pub slider: [f64; 2],
    /// What it does.
    pub help: String,
}

impl Spec {
    /// The range of a number that declares none.
    pub const WIDEST: [f64; 2] = [-1e7, 1e7];

    /// A spec with no unit, range or help.
    pub fn new(kind: Type, default: Option<Literal>) -> Self {
        let slider = if kind == Type::Integer { [0.0, 10.0] } else { [0.0, 1.0] };
        Self { kind, default, unit: Unit::None, range: Self::WIDEST, slider, help: String::new() }
    }

    /// `literal` in the form that this type stores. A bare number keeps the variation of `current`.
    pub(crate) fn coerce(&self, literal: Literal, current: Option<&Literal>) -> Literal {
        match (&self.kind, literal.without_minus_zero()) {
            (Type::Shape, Literal::Number(value)) => Literal::Shape(match current {
                Some(Literal::Shape(shape)) => Shape { value, ..shape.clone() },
                _ => Shape { value, ..Shape::default() },
            }),
            (Type::Color, Literal::Text(text)) => text.trim().parse().map_or(Literal::Text(text), Literal::Color),
            (Type::Choice(options), Literal::Text(text)) => {
                let exact = options.iter().find(|option| **option == text);
                let loose = || options.iter().find(|option| option.eq_ignore_ascii_case(text.trim()));
                Literal::Text(exact.or_else(loose).cloned().unwrap_or(text))
            }
            (Type::Path, Literal::Text(path)) => Literal::Text(with_forward_slashes(&path)),
            (_, literal) => literal,
        }
    }

    /// Says what is wrong with `literal` as the value of `key`.
    pub fn check(&self, key: &str, literal: &Literal) -> Result<(), String> {
        let check_curve = |curve: &Curve| {
            let sound = curve.points().as_flattened().iter().all(|number| f64::from(number.abs()) <= Self::WIDEST[1]);
            if sound { Ok(()) } else { Err(format!("a curve of `{key}` has a point beyond ±{}", Self::WIDEST[1])) }
        };
        match (&self.kind, literal) {
            (Type::Integer, Literal::Number(number)) if number.fract() != 0.0 => {
                Err(format!("`{key}` must be a whole number, not {number}"))
            }
            (Type::Number | Type::Integer, Literal::Number(number)) => self.check_range(key, *number),
            (Type::Shape, Literal::Shape(shape)) => {
                self.check_range(key, shape.value)?;
                let widest = self.range[1] - self.range[0];
                if !(0.0..=widest).contains(&shape.spread) {
                    return Err(format!("the spread of `{key}` must be from 0 to {widest}, not {}", shape.spread));
                }
                check_curve(&shape.along_parent).and(check_curve(&shape.along_stem))
            }
            (Type::Vector, Literal::Vector(vector)) => {
                vector.iter().try_for_each(|&number| self.check_range(key, number))
            }
            (Type::Curve, Literal::Curve(curve)) => check_curve(curve),
            (Type::Marks, Literal::Marks(marks)) => (1..).zip(marks).try_for_each(|(number, mark)| {
                mark.check().map_err(|why| format!("in entry {number} of `{key}`, {why}"))
            }),
            (Type::Choice(options), Literal::Text(text)) if !options.contains(text) => {
                Err(unknown(key, text, options.iter().map(String::as_str)))
            }
            (Type::Choice(_) | Type::Text | Type::Path | Type::ExposedName, Literal::Text(_))
            | (Type::Toggle, Literal::Toggle(_))
            | (Type::Color, Literal::Color(_)) => Ok(()),
            (kind, _) => Err(format!("`{key}` must be {}", kind.expected())),
        }
    }

    /// Says if `number` is outside the hard range, at the precision that nodes work in.
    pub(crate) fn check_range(&self, key: &str, number: f64) -> Result<(), String> {
        let [min, max] = self.range;
        if (min as f32..=max as f32).contains(&(number as f32)) {
            return Ok(());
        }
        let shown = if number.abs() < 1e15 { (number as f32).to_string() } else { format!("{number:e}") };
        Err(format!("`{key}` must be from {min} to {max}{}, not {shown}", self.unit.suffix()))
    }
}

/// One spelling for a path, however its separators were typed. A leading pair names a network share.
fn with_forward_slashes(path: &str) -> String {
    let separator = ['/', '\\'];
    let leading = path.len() - path.trim_start_matches(separator).len();
    let names: Vec<&str> = path.split(separator).filter(|name| !name.is_empty()).collect();
    "/".repeat(leading.min(2)) + &names.join("/")
}
