//! Single values, to and from RON. Numbers are read with or without a decimal point.

use ron::Value;
use spinney_core::Curve;

use crate::{Literal, Shape, Spec, Type, unknown};

fn number(value: &Value) -> Option<f64> {
    match value {
        // Adding zero turns -0 into 0, so that the two spellings give the same bytes.
        Value::Number(number) => Some(number.into_f64() + 0.0),
        _ => None,
    }
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    match value {
        Value::Seq(items) => items.iter().map(item).collect(),
        _ => None,
    }
}

fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    list(value, number)?.try_into().ok()
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        _ => None,
    }
}

fn curve(value: &Value) -> Option<Curve> {
    list(value, |point| Some(numbers::<2>(point)?.map(|number| number as f32))).map(Curve::new)
}

fn shape(fields: &ron::Map, spec: &Spec, key: &str) -> Result<Shape, String> {
    let value = if let Some(Literal::Shape(default)) = &spec.default { default.value } else { 0.0 };
    let mut shape = Shape { value, ..Shape::default() };
    for (name, given) in fields.iter() {
        let name = text(name).unwrap_or_default();
        let must_be = |kind: Type| format!("the `{name}` of `{key}` must be {}", kind.expected());
        match name.as_str() {
            "value" => shape.value = number(given).ok_or_else(|| must_be(Type::Number))?,
            "spread" => shape.spread = number(given).ok_or_else(|| must_be(Type::Number))?,
            "along_parent" => shape.along_parent = curve(given).ok_or_else(|| must_be(Type::Curve))?,
            "along_stem" => shape.along_stem = curve(given).ok_or_else(|| must_be(Type::Curve))?,
            _ => return Err(unknown("key", &name, ["value", "spread", "along_parent", "along_stem"])),
        }
    }
    Ok(shape)
}

fn mistyped(key: &str, expected: &str, ron: &str) -> String {
    let shown: String = ron.trim().chars().take(60).collect();
    format!("`{key}` must be {expected}, not {}", if shown.is_empty() { "nothing" } else { &shown })
}

/// Reads RON as a value of `key`. Its range is the validator's concern.
pub fn parse(spec: &Spec, key: &str, ron: &str) -> Result<Literal, String> {
    if spec.kind == Type::Marks {
        return ron::from_str(ron)
            .map(Literal::Marks)
            .map_err(|error| format!("`{key}` must be {}: {}", spec.kind.expected(), error.code));
    }
    let parsed = match (&spec.kind, ron::from_str::<Value>(ron)) {
        (Type::Pin(_), _) | (_, Err(_)) => None,
        (Type::Shape, Ok(Value::Map(fields))) => Some(shape(&fields, spec, key)?.into()),
        (Type::Number | Type::Integer | Type::Shape, Ok(value)) => number(&value).map(Literal::Number),
        (Type::Toggle, Ok(Value::Bool(on))) => Some(on.into()),
        (Type::Toggle, _) => None,
        (Type::Vector, Ok(value)) => numbers(&value).map(Literal::Vector),
        (Type::Curve, Ok(value)) => curve(&value).map(Literal::Curve),
        // A bare word, as RON writes an enum.
        (Type::Choice(_), Ok(Value::Unit)) => Some(ron.trim().into()),
        (_, Ok(value)) => text(&value).map(Literal::Text),
    };
    parsed.ok_or_else(|| mistyped(key, &spec.kind.expected(), ron))
}

/// Reads a value as it is typed in a shell: text needs no quotes, nor a vector its brackets.
pub fn parse_argument(spec: &Spec, key: &str, typed: &str) -> Result<Literal, String> {
    match spec.kind {
        Type::Choice(_) | Type::Color | Type::Text | Type::Path | Type::ExposedName => Ok(typed.into()),
        Type::Vector if !typed.trim_start().starts_with(['(', '[']) => parse(spec, key, &format!("({typed})")),
        _ => parse(spec, key, typed),
    }
}

/// Reads a seed, a salt or a format number.
pub fn parse_whole(key: &str, ron: &str) -> Result<u64, String> {
    let exact = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
    let from_float = || ron::from_str::<f64>(ron).ok().filter(exact).map(|number| number as u64);
    ron::from_str(ron).ok().or_else(from_float).ok_or_else(|| mistyped(key, "a whole number from 0 up", ron))
}

/// Reads a range or a position.
pub fn parse_pair(key: &str, ron: &str) -> Result<[f64; 2], String> {
    ron::from_str(ron).ok().as_ref().and_then(numbers).ok_or_else(|| mistyped(key, "two numbers such as (0, 10)", ron))
}

/// Reads one node's id, or a list of them.
pub fn parse_sources(pin: &str, ron: &str) -> Result<Vec<String>, String> {
    let sources = ron::from_str(ron).ok().and_then(|value| list(&value, text).or_else(|| Some(vec![text(&value)?])));
    sources.ok_or_else(|| mistyped(pin, "a node's id in quotes, or a list of them", ron))
}

/// A text in quotes.
pub fn quoted(text: &str) -> String {
    // RON's escapes are Rust's.
    format!("{text:?}")
}

/// A value of the given type as RON, on one line; but each mark has its own.
pub fn literal_ron(kind: &Type, literal: &Literal) -> String {
    let curve = |curve: &Curve| {
        let points: Vec<String> = curve.points().iter().map(|[x, y]| format!("({x:?}, {y:?})")).collect();
        format!("[{}]", points.join(", "))
    };
    match literal {
        Literal::Number(number) if *kind == Type::Integer => number.to_string(),
        Literal::Number(number) => format!("{number:?}"),
        Literal::Shape(shape) if !shape.varies() => format!("{:?}", shape.value),
        Literal::Shape(Shape { value, spread, along_parent, along_stem }) => {
            let mut fields = vec![format!("value: {value:?}")];
            fields.extend((*spread != 0.0).then(|| format!("spread: {spread:?}")));
            fields.extend((!along_parent.is_empty()).then(|| format!("along_parent: {}", curve(along_parent))));
            fields.extend((!along_stem.is_empty()).then(|| format!("along_stem: {}", curve(along_stem))));
            format!("({})", fields.join(", "))
        }
        Literal::Toggle(on) => on.to_string(),
        Literal::Color(color) => format!("\"{color}\""),
        Literal::Vector([x, y, z]) => format!("({x:?}, {y:?}, {z:?})"),
        Literal::Curve(points) => curve(points),
        // In a path, reading takes the backslash of a short escape for a slash.
        Literal::Text(text) if *kind == Type::Path => {
            let escaped = |letter: char| match letter {
                '"' | '\\' => letter.escape_debug().to_string(),
                _ if letter.is_control() => letter.escape_unicode().to_string(),
                _ => letter.into(),
            };
            format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
        }
        Literal::Text(text) => quoted(text),
        Literal::Marks(marks) if marks.is_empty() => "[]".into(),
        Literal::Marks(marks) => {
            let margin = " ".repeat(16);
            format!(
                "[\n{}{margin}]",
                String::from_iter(marks.iter().map(|mark| format!("{margin}    {},\n", mark.ron())))
            )
        }
        Literal::Unknown(ron) => ron.clone(),
    }
}
