use crate::{Camera, Moment, Sun};

/// What colours a skeleton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// From the youngest wood to the oldest.
    #[default]
    Age,
    /// From the trunk to the last branches.
    Order,
    /// From the deepest shade to the open sky.
    Light,
}

impl Measure {
    /// Each, in the order in which a stroke holds them.
    pub const ALL: [Self; 3] = [Self::Age, Self::Order, Self::Light];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["age", "order", "light"][self as usize]
    }
}

/// All that a frame depends on, but for the model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// Where it is seen from.
    pub camera: Camera,
    /// Where it is lit from.
    pub sun: Sun,
    /// None for the plant at rest.
    pub moment: Option<Moment>,
    /// Whether a rig's bones show through.
    pub bones: bool,
    /// Whether its colliders do.
    pub colliders: bool,
    /// What colours a skeleton.
    pub measure: Measure,
}

impl From<Camera> for Look {
    fn from(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}
