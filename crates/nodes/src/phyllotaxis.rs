//! The order in which branches and leaves stand around a stem.

use std::f32::consts::TAU;

use spinney_core::Key;
use spinney_graph::choice;

choice!(
    pub enum Order {
        Spiral = "spiral",
        Alternate = "alternate",
        Opposite = "opposite",
        Whorled = "whorled",
        Ranked = "ranked",
        Even = "even",
    }
);

/// The orders in which the user says how many stand together.
pub const COUNTED: [Order; 3] = [Order::Whorled, Order::Ranked, Order::Even];

#[derive(Clone, Copy, Debug)]
pub struct Phyllotaxis {
    /// How many stand at each node of the stem.
    pub together: u32,
    /// Turns from one node to the next.
    step: f64,
    /// How far the pattern is disturbed, from 0 to 1.
    scatter: f32,
    /// Whether they all lie in one plane, as in a spray or a frond.
    pub flat: bool,
}

impl Phyllotaxis {
    pub fn new(order: Order, together: u32, scatter: f32) -> Self {
        let (together, degrees) = match order {
            Order::Spiral => (1, 137.507_764),
            Order::Alternate => (1, 180.0),
            Order::Opposite => (2, 90.0),
            Order::Whorled => (together, 180.0 / f64::from(together)),
            Order::Ranked => (together, 0.0),
            Order::Even => (1, 360.0 * f64::from(stride(together)) / f64::from(together)),
        };
        Self {
            together,
            step: degrees / 360.0,
            scatter,
            flat: order == Order::Alternate || (order, together) == (Order::Ranked, 2),
        }
    }

    /// The node that the `index`th stands at, and its angle in radians from the stem's side vector.
    #[inline]
    pub fn seat(&self, stem: Key, index: u64) -> (u64, f32) {
        let (node, member) = if self.together == 1 {
            (index, 0)
        } else {
            (index / u64::from(self.together), index % u64::from(self.together))
        };
        // Patterns with sides keep them, so that sprays lie level and ranks follow ribs.
        let start = if self.flat {
            (stem.0 & 1) as f32 / 2.0
        } else if self.step == 0.0 {
            0.0
        } else {
            stem.unit()
        };
        // Through signed numbers, which processors convert in one step.
        let shared = if member == 0 { 0.0 } else { member as i64 as f64 / f64::from(self.together) };
        let turns = node as i64 as f64 * self.step + shared;
        let jitter = self.scatter * stem.with(index).signed() / 4.0;
        (node, (start + (turns - turns as i64 as f64) as f32 + jitter) * TAU)
    }
}

/// The step that visits each of so many sides once, and never goes from one to the next if it can help it.
fn stride(sides: u32) -> u32 {
    let visits_all = |step: &u32| (1..sides).all(|taken| !(taken * step).is_multiple_of(sides));
    (1..=sides / 2).rfind(visits_all).unwrap_or(1)
}
