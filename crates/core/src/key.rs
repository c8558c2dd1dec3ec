use glam::Vec3;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The source of every random draw: a hash of the seed, a node's salt and an element's own key.
///
/// No draw depends on the order in which elements are visited. Saved plants depend on these exact
/// hashes, so they never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The key that a name stands for.
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }

    /// An unrelated key for each `part`.
    #[inline]
    #[must_use]
    pub fn with(self, part: u64) -> Self {
        // The SplitMix64 finaliser, over an asymmetric sum so that order matters.
        let mut bits =
            (self.0.rotate_left(23) ^ 0x6a09_e667_f3bc_c909).wrapping_add(part.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// A uniform draw from 0 up to 1.
    #[inline]
    pub fn unit(self) -> f32 {
        (self.0 >> 40) as i32 as f32 / (1 << 24) as f32
    }

    /// A uniform draw from -1 up to 1.
    #[inline]
    pub fn signed(self) -> f32 {
        self.unit() * 2.0 - 1.0
    }

    /// Three independent draws from -1 up to 1.
    #[inline]
    pub fn signed3(self) -> Vec3 {
        let draw = |shift: u32| ((self.0 >> shift) & 0x1f_ffff) as i32 as f32 / (1 << 20) as f32 - 1.0;
        Vec3::new(draw(0), draw(21), draw(42))
    }

    /// Rounds `amount` up or down by chance, so that it is right on average.
    pub fn round(self, amount: f32) -> u64 {
        (f64::from(amount) + f64::from(self.unit())) as u64
    }

    /// A stream of draws for one stem or walk.
    pub fn stream(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_even_and_unrelated_between_neighbours() {
        let draws: Vec<f32> = (0..20_000).map(|index| Key(1).with(index).signed()).collect();
        let mean = draws.iter().sum::<f32>() / 20_000.0;
        let correlation = draws.windows(2).map(|pair| pair[0] * pair[1]).sum::<f32>() / 20_000.0;
        assert!(mean.abs() < 0.02 && correlation.abs() < 0.01, "{mean} {correlation}");
    }

    #[test]
    fn the_order_of_parts_matters() {
        assert_ne!(Key(1).with(2), Key(2).with(1));
        assert_ne!(Key(0).with(1).with(2), Key(0).with(2).with(1));
    }
}
