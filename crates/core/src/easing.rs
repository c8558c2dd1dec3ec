use std::ops::{Mul, Sub};

/// The curve itself, for shares from 0 to 1: a number, a vector or lanes.
#[inline(always)]
pub fn smoothstep<T: Copy + Mul<Output = T>>(share: T) -> T
where
    f32: Mul<T, Output = T> + Sub<T, Output = T>,
{
    share * share * (3.0 - 2.0 * share)
}

/// Eases from 0 to 1 as `share` does, and stays there.
#[inline]
pub fn ease(share: f32) -> f32 {
    smoothstep::<f32>(share.min(1.0))
}

/// Eases from 0 at `from` to 1 at `to`, and is level beyond both.
#[inline]
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ease(((value - from) / (to - from)).max(0.0))
}
