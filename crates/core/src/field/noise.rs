use glam::Vec3;

use crate::Key;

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
    /// The value at `position`, from 0 to 1.
    pub fn at(&self, position: Vec3) -> f32 {
        let (mut sum, mut total, mut strength) = (0.0, 0.0, 1.0);
        for octave in 0..self.octaves {
            let key = self.key.with(octave.into());
            // Gradient noise is zero on its lattice, so keep the lattice off the plant's axis.
            sum += strength * layer(key, position / (self.size * strength) + key.signed3());
            total += strength;
            strength /= 2.0;
        }
        (0.5 + sum / total).clamp(0.0, 1.0)
    }
}

fn layer(key: Key, point: Vec3) -> f32 {
    let cell = point.floor();
    let within = point - cell;
    let corner = |x: u8, y: u8, z: u8| {
        let step = Vec3::new(x.into(), y.into(), z.into());
        let lattice = (cell + step).to_array().map(|coordinate| coordinate as i64 as u64 & 0x1f_ffff);
        key.with(lattice[0] | lattice[1] << 21 | lattice[2] << 42).signed3().dot(within - step)
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let edge = |y, z| mix(corner(0, y, z), corner(1, y, z), ease.x);
    let face = |z| mix(edge(0, z), edge(1, z), ease.y);
    mix(face(0), face(1), ease.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_smooth_and_uses_its_range() {
        let noise = Noise { key: Key(5), size: 1.0, octaves: 1 };
        let values: Vec<f32> = (-5000..5000).map(|step| noise.at(Vec3::Y * step as f32 / 100.0)).collect();
        assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.03));
        assert!(values.iter().any(|&value| value < 0.2) && values.iter().any(|&value| value > 0.8));
    }
}
