/// Eases from 0 to 1 as `share` does, and stays there.
#[inline]
pub fn ease(share: f32) -> f32 {
    let share = share.min(1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Eases from 0 at `from` to 1 at `to`, and is level beyond both.
#[inline]
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ease(((value - from) / (to - from)).max(0.0))
}
