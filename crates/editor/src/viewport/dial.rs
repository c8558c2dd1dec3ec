//! A number of a node that a control in the viewport sets.

use spinney_graph::{Document, Edit, Literal, WireType};

/// The node's own value, or the exposed parameter that is wired to it.
pub struct Dial<'a> {
    /// As `--set` names it.
    target: String,
    pub value: &'a Literal,
}

impl<'a> Dial<'a> {
    /// None if another node feeds it.
    pub fn of(document: &'a Document, id: &str, key: &str) -> Option<Self> {
        let node = &document.nodes()[id];
        let Some(source) = node.sources(key).first() else {
            return Some(Self { target: format!("{id}.{key}"), value: node.values.get(key)? });
        };
        let (_, name) = document.exposed_name(source)?;
        Some(Self { target: name.into(), value: document.exposed().get(name)?.default.as_ref()? })
    }

    /// Two numbers of the last node of this kind before the output.
    pub fn pair(document: &'a Document, kind: &str, keys: [&str; 2]) -> Option<[Self; 2]> {
        let before = |id: &&str| {
            let pin =
                document.declaration(id)?.params.iter().find(|param| param.spec.kind.wire() == WireType::Scene)?;
            document.nodes()[*id].sources(pin.key).first().map(String::as_str)
        };
        let id = std::iter::successors(document.output(), before)
            .find(|id| document.nodes()[*id].kind == kind && !document.nodes()[*id].muted)?;
        let [first, second] =
            keys.map(|key| Self::of(document, id, key).filter(|dial| matches!(dial.value, Literal::Number(_))));
        Some([first?, second?])
    }

    /// A number counts for all three axes.
    pub fn vector(&self) -> glam::DVec3 {
        match self.value {
            Literal::Vector(vector) => (*vector).into(),
            Literal::Number(number) => glam::DVec3::splat(*number),
            _ => glam::DVec3::ZERO,
        }
    }

    pub fn number(&self) -> f32 {
        self.vector().x as f32
    }

    pub fn set(&self, document: &Document, value: impl Into<Literal>) -> Vec<Edit> {
        document.assignment(&self.target, value.into())
    }
}
