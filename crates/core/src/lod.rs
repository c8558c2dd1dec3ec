/// What is asked of the levels of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Lod {
    /// The most triangles of each level, falling. At least one.
    pub budgets: Vec<u32>,
    /// Whether an impostor follows them.
    pub impostor: bool,
    /// The width in pixels of each atlas that is baked.
    pub resolution: u32,
    /// Multiplies the distances at which levels switch.
    pub range: f32,
}

impl Lod {
    /// How many levels there are.
    pub fn levels(&self) -> usize {
        self.budgets.len() + usize::from(self.impostor)
    }
}
