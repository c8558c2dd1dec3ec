/// What a change to a plant needs to know beyond each stem's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    /// Nothing: every copy comes out alike.
    #[default]
    Nothing,
    /// Which way is up, or how high something is.
    Vertical,
    /// Where something is.
    Position,
}
