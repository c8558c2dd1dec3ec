use std::sync::Arc;

use crate::Primitive;

/// The geometry of one leaf, card, flower or fruit.
///
/// It is attached at the origin, points along +Y, and its upper face looks along +Z.
pub type OrganShape = Arc<[Primitive]>;

/// Something that is placed on stems many times over.
#[derive(Clone, Debug, PartialEq)]
pub struct Organ {
    /// One or more shapes, of which each place gets one by chance.
    pub variants: Vec<OrganShape>,
}

impl Organ {
    /// The triangles of its largest variant.
    pub fn triangles(&self) -> f64 {
        self.variants.iter().map(|shape| Primitive::count(shape)).max().unwrap_or(0) as f64
    }
}

impl FromIterator<Vec<Primitive>> for Organ {
    fn from_iter<I: IntoIterator<Item = Vec<Primitive>>>(variants: I) -> Self {
        Self { variants: variants.into_iter().map(Into::into).collect() }
    }
}
