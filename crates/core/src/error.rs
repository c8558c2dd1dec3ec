use crate::count::grouped;

/// Why a piece of a plant could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The work was asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The request is past one of the [limits](crate::limits).
    #[error("this asks for {} {unit}, and the limit is {}; lower {lower}", grouped(*asked), grouped(*most as f64))]
    TooLarge {
        /// What is counted, in the plural.
        unit: &'static str,
        /// The amount asked for.
        asked: f64,
        /// The limit.
        most: u64,
        /// What the user can lower.
        lower: String,
    },
    /// A fault in Spinney, with the words of its panic.
    #[error("internal error: {0}")]
    Internal(String),
    /// Anything else, in words for the user.
    #[error("{0}")]
    Invalid(String),
}
