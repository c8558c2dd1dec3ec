use glam::{Vec3, Vec4, Vec4Swizzles};

use crate::Key;
use crate::easing::smoothstep;

/// Layered gradient noise through space.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// Chooses the pattern.
    pub key: Key,
    /// The width of its largest features, in metres.
    pub size: f32,
    /// Layers, each half the size and strength of the last.
    pub octaves: u32,
}

impl Noise {
    /// Writes the value at each of `positions`, from 0 to 1.
    pub fn fill(&self, positions: impl Iterator<Item = Vec3> + Clone, values: &mut [f32]) {
        self.fill_unbounded(positions, values);
        values.iter_mut().for_each(|value| *value = (0.5 + *value).clamp(0.0, 1.0));
    }

    /// The same about zero, with its rare peaks not cut off.
    pub fn fill_unbounded(&self, positions: impl Iterator<Item = Vec3> + Clone, values: &mut [f32]) {
        let (mut total, mut strength) = (0.0, 1.0);
        values.fill(0.0);
        for octave in 0..self.octaves {
            // Gradient noise is zero on its lattice, so keep the lattice off the plant's axis.
            let key = self.key.with(octave.into());
            let (scale, shift) = (1.0 / (self.size * strength), key.signed3());
            for (value, position) in values.iter_mut().zip(positions.clone()) {
                *value += strength * layer(key.0 as u32, position * scale + shift);
            }
            total += strength;
            strength /= 2.0;
        }
        values.iter_mut().for_each(|value| *value /= total);
    }
}

/// Works on four corners of the lattice's cell at a time.
#[inline]
fn layer(seed: u32, point: Vec3) -> f32 {
    let point = point.clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
    let cell = point.to_array().map(|coordinate| coordinate as i32 - i32::from(coordinate < 0.0));
    let within = point - Vec3::from(cell.map(|whole| whole as f32));
    let ease = smoothstep::<Vec3>(within);
    let line = |axis: usize, step: i32, prime: u32| ((cell[axis] + step) as u32).wrapping_mul(prime);
    let face = |z: i32| {
        let hashes = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            let mixed = seed ^ line(0, x, 0x8da6_b343) ^ line(1, y, 0xd816_3841) ^ line(2, z, 0xcb1a_b31f);
            let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
            mixed ^ (mixed >> 14)
        });
        let slopes = |shift: u32| Vec4::from(hashes.map(|hash| ((hash >> shift) & 1023) as i32 as f32)) / 511.5 - 1.0;
        slopes(2) * (within.x - Vec4::new(0.0, 1.0, 0.0, 1.0))
            + slopes(12) * (within.y - Vec4::new(0.0, 0.0, 1.0, 1.0))
            + slopes(22) * (within.z - z as f32)
    };
    let corners = face(0).lerp(face(1), ease.z);
    let edge = corners.xy().lerp(corners.zw(), ease.y);
    edge.x + (edge.y - edge.x) * ease.x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_smooth_and_uses_its_range() {
        let noise = Noise { key: Key(5), size: 1.0, octaves: 1 };
        let mut values = vec![0.0; 10_000];
        noise.fill((-5000..5000).map(|step| Vec3::Y * step as f32 / 100.0), &mut values);
        assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.03));
        assert!(values.iter().any(|&value| value < 0.2) && values.iter().any(|&value| value > 0.8));
    }
}
