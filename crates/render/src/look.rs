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

/// How a field of grass is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GrassStyle {
    /// Live, on its springs.
    #[default]
    Live,
    /// The same, coloured by level.
    Levels,
    /// The same, as edges.
    Wireframe,
    /// As the tiles that are exported.
    Exported,
}

impl GrassStyle {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Live, Self::Levels, Self::Wireframe, Self::Exported];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["live", "levels", "wireframe", "exported"][self as usize]
    }
}

/// What colours the plants of a land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coding {
    /// Their own materials.
    #[default]
    Natural,
    /// A hue for each species.
    Species,
    /// From blue where a plant barely holds on to yellow where it thrives.
    Suitability,
}

impl Coding {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Natural, Self::Species, Self::Suitability];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["natural", "species", "suitability"][self as usize]
    }
}

/// What a frame of a field depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GrassLook {
    /// How it is drawn.
    pub style: GrassStyle,
    /// The ends of the stroke along which the grass is pushed aside.
    pub push: Option<[glam::Vec3; 2]>,
    /// Seconds that move the springs while the wind's time stands still.
    pub clock: f32,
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
    /// Whether the parts that are lit up do.
    pub lit: bool,
    /// Where a human figure stands, for scale.
    pub figure: Option<glam::Vec3>,
    /// What colours a skeleton.
    pub measure: Measure,
    /// How a field is shown.
    pub grass: GrassLook,
    /// What colours the plants of a land.
    pub coding: Coding,
}

impl From<Camera> for Look {
    fn from(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}
