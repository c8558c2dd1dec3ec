//! Which stems of a plant a node acts on.

use rayon::prelude::*;
use spinney_core::Site;
use spinney_core::plant::Body;
use spinney_graph::choice;

choice!(
    pub enum Stems {
        Newest = "newest",
        WithParents = "with_parents",
        All = "all",
    }
);

impl Stems {
    /// The indices of the chosen stems, rising.
    pub fn of(self, body: &Body) -> Vec<u32> {
        let mut chosen: Vec<bool> =
            body.stems.iter().map(|stem| (stem.newest || self == Self::All) && !body.style_of(stem).inert).collect();
        if self == Self::WithParents {
            body.stems
                .iter()
                .filter(|stem| stem.newest)
                .filter_map(|stem| stem.parent)
                .for_each(|at| chosen[at.stem as usize] = true);
        }
        (0..).zip(chosen).filter_map(|(index, chosen)| chosen.then_some(index)).collect()
    }

    /// Those with fewer than `levels` generations of forks beyond them. With one level, those are the free tips.
    pub fn within(self, levels: u32, body: &Body) -> Vec<u32> {
        let beyond = body.generations_beyond();
        self.of(body).into_iter().filter(|&index| beyond[index as usize] < levels).collect()
    }
}

/// What a field sees of each of the stems at `chosen` as a whole: its tip.
pub fn tip_sites(body: &Body, chosen: &[u32]) -> Vec<Site> {
    let stems = chosen.par_iter().with_min_len(2048).map(|&index| &body.stems[index as usize]);
    stems.map(|stem| stem.site(body.tip_of(stem), 1.0)).collect()
}

/// What a field sees at every point of the stems at `chosen`, in order.
pub fn point_sites(body: &Body, chosen: &[u32]) -> Vec<Site> {
    let mut sites =
        Vec::with_capacity(chosen.iter().map(|&index| body.stems[index as usize].point_count as usize).sum());
    for stem in chosen.iter().map(|&index| &body.stems[index as usize]) {
        let length = body.tip_of(stem).distance;
        sites.extend(body.points_of(stem).iter().map(|point| stem.site(point, point.distance / length)));
    }
    sites
}
