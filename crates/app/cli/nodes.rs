//! The node reference, from the declarations. One node's text is Markdown, and docs/nodes.md is all of them.

use serde_json::{Value, json};
use spinney::catalog;
use spinney_graph::literal_ron;
use spinney_graph::{Declaration, Literal, Output, Param, Spec, Type};

use super::failure::Failure;

pub fn describe(kind: Option<&str>, as_json: bool) -> Result<String, Failure> {
    let chosen = kind.map(|kind| catalog().find(kind)).transpose().map_err(Failure::new)?;
    Ok(match (chosen, as_json) {
        (Some(declaration), true) => format!("{:#}\n", json!([node_json(declaration)])),
        (None, true) => format!("{:#}\n", catalog().0.iter().map(node_json).collect::<Value>()),
        (Some(declaration), false) => reference(declaration),
        (None, false) => catalog().0.iter().map(|node| format!("{:<16} {}\n", node.kind, node.summary())).collect(),
    })
}

fn output_name(declaration: &Declaration) -> String {
    match declaration.output {
        Output::Fixed(wire) => wire.to_string().to_lowercase(),
        Output::Exposed | Output::Chosen(..) => "any".into(),
    }
}

fn node_json(declaration: &Declaration) -> Value {
    let param = |param: &Param| {
        let mut entry = spec_json(param.key, &param.spec);
        entry["featured"] = param.featured.into();
        if param.many {
            entry["many"] = true.into();
        }
        if let Some((key, options)) = &param.when {
            entry["when"] = json!({ "key": key, "is": options });
        }
        entry
    };
    json!({
        "kind": declaration.kind,
        "category": format!("{:?}", declaration.category).to_lowercase(),
        "help": declaration.help,
        "output": output_name(declaration),
        "params": declaration.params.iter().map(param).collect::<Value>(),
    })
}

/// To a pipeline a shape is a number; `varies` and `spread` say the rest.
pub fn spec_json(key: &str, spec: &Spec) -> Value {
    let number = |number: f64| if spec.kind == Type::Integer { json!(number as i64) } else { json!(number) };
    let mut entry = json!({ "key": key, "type": spec.kind.name(), "help": spec.help });
    entry["default"] = match &spec.default {
        None => Value::Null,
        Some(Literal::Number(value)) => number(*value),
        Some(Literal::Shape(shape)) => {
            (entry["type"], entry["varies"], entry["spread"]) =
                (Type::Number.name().into(), true.into(), shape.spread.into());
            shape.value.into()
        }
        Some(Literal::Toggle(on)) => json!(on),
        Some(Literal::Color(color)) => json!(color.to_string()),
        Some(Literal::Vector(vector)) => json!(vector),
        Some(Literal::Curve(curve)) => json!(curve.points()),
        Some(Literal::Marks(marks)) => json!(marks),
        Some(Literal::Text(text) | Literal::Unknown(text)) => json!(text),
    };
    if spec.kind.is_numeric() {
        [entry["min"], entry["max"]] = spec.range.map(number);
        (entry["slider"], entry["unit"]) = (json!(spec.slider.map(number)), spec.unit.name().into());
    }
    if let Type::Choice(options) = &spec.kind {
        entry["options"] = json!(options);
    }
    entry
}

fn reference(declaration: &Declaration) -> String {
    let entry = |Param { key, spec, when, .. }: &Param| {
        let mut facts = vec![spec.kind.name().to_string()];
        match &spec.kind {
            Type::Choice(options) => facts = vec![options.join(" | ")],
            kind if kind.is_numeric() && spec.range != Spec::WIDEST => {
                facts.push(format!("{} to {}{}", spec.range[0], spec.range[1], spec.unit.suffix()));
            }
            _ => {}
        }
        facts.extend(spec.default.as_ref().map(|value| format!("default `{}`", literal_ron(&spec.kind, value))));
        facts.extend(when.as_ref().map(|(choice, options)| format!("when `{choice}` is {}", options.join(" | "))));
        format!("- `{key}` ({})\n  {}\n", facts.join("; "), spec.help)
    };
    let params: String = declaration.params.iter().map(entry).collect();
    format!("## {}\n\n{}\n\nGives: {}\n\n{params}", declaration.kind, declaration.help, output_name(declaration))
}
