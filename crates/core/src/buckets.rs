/// Items in the order of their buckets.
#[derive(Clone, Debug, PartialEq)]
pub struct Buckets<T> {
    /// Where each bucket's run of `items` starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Each item comes with its bucket, which is below `count`.
    pub fn of(count: usize, placed: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        placed.clone().for_each(|(bucket, _)| starts[bucket] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut items = vec![T::default(); starts[count] as usize];
        placed.for_each(|(bucket, item)| {
            starts[bucket] -= 1;
            items[starts[bucket] as usize] = item;
        });
        Self { starts, items }
    }

    /// Those of the buckets from `first` to `last`.
    #[inline]
    pub fn between(&self, first: usize, last: usize) -> &[T] {
        &self.items[self.starts[first] as usize..self.starts[last + 1] as usize]
    }
}
