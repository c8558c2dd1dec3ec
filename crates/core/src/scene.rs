use std::sync::Arc;

use crate::Plant;

/// The recipe for everything that is shown and exported. It holds no triangles.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The plant, with its base at the origin.
    pub plant: Arc<Plant>,
}
