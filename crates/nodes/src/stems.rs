//! Which stems of a plant a node acts on.

use spinney_core::plant::Body;
use spinney_graph::choice;

choice!(
    pub enum Stems {
        Newest = "newest",
        All = "all",
    }
);

impl Stems {
    /// The indices of the chosen stems that have fewer than `levels` generations of forks beyond them.
    /// With one level, those are the free tips.
    pub fn within(self, levels: u32, body: &Body) -> Vec<u32> {
        let stems = body.stems.iter().zip(body.generations_beyond()).zip(0..);
        stems
            .filter(|((stem, beyond), _)| *beyond < levels && (stem.newest || self == Self::All))
            .map(|(_, index)| index)
            .collect()
    }
}
