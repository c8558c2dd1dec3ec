//! The definition of an exposed parameter, shown on the node that reads it.

use egui::Ui;
use spinney_core::{Color, Curve};
use spinney_graph::{Document, Edit, Literal, Shape, Spec, Type};

use super::rows::{Rows, columns, space};
use crate::widgets::{Change, ValueRow};

/// `reader` is the parameter that holds `name`, named as for `--set`.
pub fn show(ui: &mut Ui, rows: &mut Rows<'_>, document: &Document, reader: &str, name: &str) {
    let spec = &document.exposed()[name];
    let redefined = |spec: Spec| Some(vec![Edit::Expose { name: name.into(), spec }]);
    columns(ui, &[2.0, 2.0, 2.0], |ui, column| {
        let mut field = |ui: &mut Ui, label: &str, field: Spec, value: Literal| {
            let rect = space(ui, 1.0);
            match (ValueRow { name: &format!("{label} of {name}"), label, spec: &field, value: &value, roomy: true })
                .show(ui, rect)
                .1?
            {
                Change::Set(value) => return Some(value),
                Change::Refused(why) => rows.session.refuse(&why),
                Change::Browse => {}
            }
            None
        };
        let mut edits = None;
        if column == 0 {
            if let Some(Literal::Text(to)) = field(ui, "Name", Spec::new(Type::Text, None), name.into()) {
                // The name of another exposed parameter means: read that one instead.
                let known = document.exposed().contains_key(&to);
                edits = Some(if known {
                    document.assignment(reader, to.into())
                } else {
                    vec![Edit::RenameExposed { name: name.into(), to }]
                });
            }
            let types = Type::EXPOSABLE.into_iter().filter(|(_, kind)| !matches!(kind, Type::Choice(_)));
            let choice = Spec::new(Type::Choice(types.clone().map(|(name, _)| name.into()).collect()), None);
            if let Some(Literal::Text(chosen)) = field(ui, "Type", choice, spec.kind.name().into()) {
                edits = types.filter(|(name, _)| *name == chosen).find_map(|(_, kind)| redefined(retyped(spec, kind)));
            }
        } else if column == 1 && spec.kind.is_numeric() {
            for (end, label) in ["Slider from", "Slider to"].into_iter().enumerate() {
                let reach = spec.slider[0].abs().max(spec.slider[1].abs()).max(1.0).log10().floor() + 1.0;
                let bounds =
                    Spec { slider: [-1.0, 1.0].map(|sign| sign * 10f64.powf(reach)), ..Spec::new(Type::Number, None) };
                if let Some(Literal::Number(bound)) = field(ui, label, bounds, spec.slider[end].into()) {
                    // Each end pushes the other before it.
                    let (bound, [low, high]) = (bound.clamp(spec.range[0], spec.range[1]), spec.slider);
                    let slider = if end == 0 { [bound, high.max(bound)] } else { [low.min(bound), bound] };
                    edits = redefined(Spec { slider, ..spec.clone() });
                }
            }
        } else if column == 2 {
            if let Some(Literal::Text(help)) = field(ui, "Help", Spec::new(Type::Text, None), spec.help.as_str().into())
            {
                edits = redefined(Spec { help, ..spec.clone() });
            }
            if let Some(value) = &spec.default {
                let rect = space(ui, ValueRow::rows(spec));
                rows.value(ui, rect, name, (spec, value), true);
            }
        }
        if let Some(edits) = edits {
            rows.session.apply(edits);
        }
    });
}

/// The same parameter with another type, keeping its number where both have one.
fn retyped(spec: &Spec, kind: Type) -> Spec {
    let number = match spec.default {
        Some(Literal::Number(value) | Literal::Shape(Shape { value, .. })) => value,
        _ => 1.0,
    };
    let default = match kind {
        Type::Number | Type::Shape => Some(number.into()),
        Type::Integer => Some(number.round().into()),
        Type::Toggle => Some(true.into()),
        Type::Color => Some(Color::WHITE.into()),
        Type::Vector => Some([0.0; 3].into()),
        Type::Curve => Some(Curve::default().into()),
        Type::Choice(_) | Type::Text | Type::Path | Type::ExposedName => Some("".into()),
        Type::Pin(_) | Type::Marks => None,
    };
    if kind.is_numeric() && spec.kind.is_numeric() {
        Spec { kind, default, ..spec.clone() }
    } else {
        Spec { help: spec.help.clone(), ..Spec::new(kind, default) }
    }
}
