use glam::Vec2;

/// What the wind shaders are told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wind {
    /// The unit direction that it blows towards, in X and Z.
    pub direction: Vec2,
    /// Metres a second.
    pub speed: f32,
    /// How far the speed strays, as a share of itself.
    pub gusts: f32,
    /// Swings of the trunk in a second. Branches swing at multiples of it.
    pub pace: f32,
}

/// How far a plant gives to the wind. One is usual for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flex {
    /// Of all its wood, downwind.
    pub bend: f32,
    /// Of each branch, to and fro.
    pub sway: f32,
    /// Of each leaf.
    pub flutter: f32,
}

/// The metres that each of six motions moves a vertex: the bend downwind, two slow sways, two quick ones, and flutter.
///
/// A vertex moves by their weighted sum. That is linear, so what sits between two rings moves exactly with the bark
/// there, however deep the branching.
pub type Give = [f32; 6];
