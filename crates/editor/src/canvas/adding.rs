//! The edits that put a new node on the canvas.

use egui::{Pos2, Rect, vec2};
use spinney_graph::{Declaration, Document, Edit, Output, Param, Spec, Type};

use super::wiring::End;
use super::{card, layout};

/// A new node with its corner at `at`, and the edits that add it.
///
/// With `wire`, it is wired to that end, and is none if it has no pin that fits.
pub fn adding(
    document: &Document,
    declaration: &Declaration,
    at: Pos2,
    wire: Option<&End>,
) -> Option<(String, Vec<Edit>)> {
    let id = Edit::fresh_id(declaration.kind);
    let to = if let Some(End::Input(..)) = wire { at - vec2(card::WIDTH, 0.0) } else { at };
    let mut edits = vec![
        Edit::Add { id: id.clone(), kind: declaration.kind.into() },
        Edit::Salt { id: id.clone(), salt: Edit::fresh_salt() },
        Edit::Move { id: id.clone(), to: [to.x as i32, to.y as i32] },
    ];
    let mut exposed = ("value", Spec::new(Type::Number, Some(1.0.into())));
    match wire {
        Some(End::Output(from)) => {
            let given = document.output_type(from)?;
            let fitting =
                declaration.params.iter().filter(|param| !param.decides && given.fits(param.spec.kind.wire()));
            let pin = fitting.min_by_key(|param| !param.featured)?.key;
            edits.push(Edit::Connect { from: from.clone(), to: id.clone(), pin: pin.into() });
        }
        Some(End::Input(to, pin)) => {
            let param = document.declaration(to)?.param(pin).ok()?;
            if matches!(declaration.output, Output::Fixed(given) if !given.fits(param.spec.kind.wire())) {
                return None;
            }
            if let Output::Chosen(key, types) = declaration.output {
                let (option, _) = types.iter().find(|(_, given)| given.fits(param.spec.kind.wire()))?;
                edits.push(Edit::Set { id: id.clone(), key: key.into(), value: (*option).into() });
            }
            exposed =
                (param.key, Spec { default: document.nodes()[to].values.get(pin).cloned(), ..param.spec.clone() });
            edits.push(Edit::Connect { from: id.clone(), to: to.clone(), pin: pin.clone() });
        }
        None => {}
    }
    if let Some(param) = declaration.params.iter().find(|param| param.spec.kind == Type::ExposedName) {
        let (wish, spec) = exposed;
        let mut names = std::iter::once(wish.into()).chain((2..).map(|number| format!("{wish}_{number}")));
        let name: String = names.find(|name| !document.exposed().contains_key(name))?;
        edits.extend([
            Edit::Set { id: id.clone(), key: param.key.into(), value: name.as_str().into() },
            Edit::Expose { name, spec },
        ]);
    }
    Some((id, edits))
}

/// The edits that make a parameter of the node `id` one of the graph's own, with the value that it has.
pub fn exposing(document: &Document, id: &str, param: &Param) -> Vec<Edit> {
    let beside = layout::rect(document, id).min - vec2(card::WIDTH + 50.0, 0.0);
    let at = layout::free_place(document, Rect::from_min_size(beside, vec2(card::WIDTH, 110.0))).right_top();
    let reader = document.catalog().0.iter().find(|declaration| declaration.output == Output::Exposed);
    let added = reader.and_then(|reader| adding(document, reader, at, Some(&End::Input(id.into(), param.key.into()))));
    added.map(|(_, edits)| edits).unwrap_or_default()
}
