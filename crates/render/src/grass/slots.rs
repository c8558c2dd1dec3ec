//! Shares out the room for springs among the plots that are near enough to need it.

/// Which plot has each slot, and which slot each plot.
pub struct Slots {
    owners: Vec<Option<u32>>,
    of_plots: Vec<Option<u32>>,
}

impl Slots {
    pub fn new(slots: usize, plots: usize) -> Self {
        Self { owners: vec![None; slots], of_plots: vec![None; plots] }
    }

    /// Gives a slot to each of `near`, as far as they go. A plot keeps the one that it has. Returns those that gain or lose one.
    pub fn assign(&mut self, near: &[u32]) -> Vec<u32> {
        let mut wanted = vec![false; self.of_plots.len()];
        near.iter().take(self.owners.len()).for_each(|&plot| wanted[plot as usize] = true);
        let mut changed: Vec<u32> =
            self.owners.iter_mut().filter_map(|owner| owner.take_if(|plot| !wanted[*plot as usize])).collect();
        changed.iter().for_each(|&plot| self.of_plots[plot as usize] = None);
        let waiting: Vec<u32> =
            near.iter().copied().filter(|&plot| wanted[plot as usize] && self.of(plot).is_none()).collect();
        let free = self.owners.iter_mut().zip(0..).filter(|(owner, _)| owner.is_none());
        for ((owner, slot), &plot) in free.zip(&waiting) {
            (*owner, self.of_plots[plot as usize]) = (Some(plot), Some(slot));
        }
        changed.extend(waiting);
        changed
    }

    pub fn of(&self, plot: u32) -> Option<u32> {
        self.of_plots[plot as usize]
    }
}
