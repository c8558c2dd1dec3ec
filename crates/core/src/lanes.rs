//! Eight vectors at a time. Nothing here fuses a multiplication with an addition, as the libraries for this do on
//! some processors, so every platform gives the same bits.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};
pub use wide::{f32x8 as Numbers, u32x8 as Words};

use crate::easing::smoothstep;

/// How many are worked on together.
pub const LANES: usize = 8;

/// One vector in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pub [Numbers; 3]);

/// A number for each lane.
#[inline(always)]
pub fn numbers(lane: impl FnMut(usize) -> f32) -> Numbers {
    Numbers::from_array(from_fn(lane))
}

/// The nearest whole numbers, up to four million.
#[inline(always)]
pub fn nearest(numbers: Numbers) -> Numbers {
    /// A sum with it has no bits left for a fraction.
    const ROUNDER: f32 = 12_582_912.0;
    (numbers + ROUNDER) - ROUNDER
}

/// [`ramp`](crate::ramp) in each lane.
#[inline(always)]
pub fn ramp(from: f32, to: f32, values: Numbers) -> Numbers {
    smoothstep::<Numbers>(((values - from) * (1.0 / (to - from))).fast_max(Numbers::ZERO).fast_min(Numbers::ONE))
}

/// The sines and cosines of angles in radians, to a few parts in ten million within a turn or two.
#[inline(always)]
pub fn sin_cos(angles: Numbers) -> [Numbers; 2] {
    let turns = angles * (1.0 / TAU);
    [sine_of_turns(turns), sine_of_turns(turns + 0.25)]
}

#[inline(always)]
fn sine_of_turns(turns: Numbers) -> Numbers {
    let within = turns - nearest(turns);
    let angle = within.fast_min(0.5 - within).fast_max(-0.5 - within) * TAU;
    let (square, mut sum) = (angle * angle, Numbers::splat(-1.0 / 39_916_800.0));
    for term in [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0] {
        sum = sum * square + term;
    }
    sum * angle
}

impl Vectors {
    /// A vector for each lane.
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> Vec3) -> Self {
        Self([numbers(|at| lane(at).x), numbers(|at| lane(at).y), numbers(|at| lane(at).z)])
    }

    /// The same in every lane.
    #[inline(always)]
    pub fn splat(Vec3 { x, y, z }: Vec3) -> Self {
        Self([Numbers::splat(x), Numbers::splat(y), Numbers::splat(z)])
    }

    /// The vector in one lane.
    #[inline(always)]
    pub fn lane(&self, at: usize) -> Vec3 {
        Vec3::new(self.0[0].as_array()[at], self.0[1].as_array()[at], self.0[2].as_array()[at])
    }

    /// The dot products.
    #[inline(always)]
    pub fn dot(self, Self([a, b, c]): Self) -> Numbers {
        self.0[0] * a + self.0[1] * b + self.0[2] * c
    }

    /// The cross products.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, Self([a, b, c]): Self) -> Self {
        let [x, y, z] = self.0;
        Self([y * c - z * b, z * a - x * c, x * b - y * a])
    }

    /// Their parts along each of three axes.
    #[inline(always)]
    #[must_use]
    pub fn along(self, [x, y, z]: [Self; 3]) -> Self {
        Self([self.dot(x), self.dot(y), self.dot(z)])
    }

    /// A share of the way to `other`.
    #[inline(always)]
    #[must_use]
    pub fn lerp(self, other: Self, share: Numbers) -> Self {
        self + (other - self) * share
    }

    /// At length one, or `fallback` where one is hardly more than rounding error.
    #[inline(always)]
    #[must_use]
    pub fn normalize_or(self, Self([a, b, c]): Self) -> Self {
        let square = self.dot(self);
        let (is_long, Self([x, y, z])) = (square.simd_gt(Numbers::splat(1e-8)), self * (1.0 / square.sqrt()));
        Self([is_long.select(x, a), is_long.select(y, b), is_long.select(z, c)])
    }

    /// Unit vectors at right angles to these, which must be of length one.
    #[inline(always)]
    #[must_use]
    pub fn any_across(self) -> Self {
        self.cross(Self::splat(Vec3::Z)).normalize_or(Self::splat(Vec3::X))
    }
}

/// The rotations that take X, Y and Z to these axes.
#[inline(always)]
pub fn rotations([Vectors(x), Vectors(y), Vectors(z)]: [Vectors; 3]) -> [Quat; LANES] {
    // Each row is the answer times one of its own parts. That of the largest part is the most exact.
    let (xy, xz, yz, xw, yw, zw) = (x[1] + y[0], x[2] + z[0], y[2] + z[1], y[2] - z[1], z[0] - x[2], x[1] - y[0]);
    let rows = [
        [1.0 + x[0] - y[1] - z[2], xy, xz, xw],
        [xy, 1.0 - x[0] + y[1] - z[2], yz, yw],
        [xz, yz, 1.0 - x[0] - y[1] + z[2], zw],
        [xw, yw, zw, 1.0 + x[0] + y[1] + z[2]],
    ];
    let (mut best, mut most) = (rows[0], rows[0][0]);
    for (part, row) in rows.iter().enumerate().skip(1) {
        let is_better = row[part].simd_gt(most);
        (best, most) = (from_fn(|at| is_better.select(row[at], best[at])), most.fast_max(row[part]));
    }
    let scale = 1.0 / (best[0] * best[0] + best[1] * best[1] + best[2] * best[2] + best[3] * best[3]).sqrt();
    let [x, y, z, w] = from_fn(|part| (best[part] * scale).to_array());
    from_fn(|at| Quat::from_xyzw(x[at], y[at], z[at], w[at]))
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl Mul<Numbers> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: Numbers) -> Self {
        Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Key;

    #[test]
    fn sines_and_cosines_are_true() {
        for angle in (-1300..1300).map(|step| step as f32 / 100.0) {
            let ([sine, cosine], exact) = (sin_cos(angle.into()).map(|all| all.to_array()[0]), libm::sincosf(angle));
            assert!((sine - exact.0).abs() < 2e-6 && (cosine - exact.1).abs() < 2e-6, "{angle}");
        }
    }

    #[test]
    fn a_rotation_is_found_from_its_axes() {
        for seed in 0..100 {
            let turns: [Quat; LANES] = from_fn(|at| Quat::from_scaled_axis(3.0 * Key(seed).with(at as u64).signed3()));
            let found = rotations(Vec3::AXES.map(|axis| Vectors::from_fn(|at| turns[at] * axis)));
            assert!(found.iter().zip(turns).all(|(found, turn)| found.dot(turn).abs() > 0.999_999), "{seed}");
        }
    }
}
