//! A field of grass: a few tiles of blades, and the plots on which they stand. No blade is stored for each plot.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{Plant, Spot, Tint};

/// One blade of a tile, laid out as the shaders read it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Blade {
    /// In X and Z, from the tile's middle.
    pub root: Vec2,
    /// The unit direction in which it leans.
    pub facing: Vec2,
    /// Metres from root to tip.
    pub length: f32,
    /// Metres across its base.
    pub width: f32,
    /// Radians by which its tip leans at rest.
    pub lean: f32,
    /// Its colour, in linear light.
    pub color: Tint,
}

/// A small plant on a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flower {
    /// Which of the meadow's.
    pub plant: u32,
    /// In X and Z, from the tile's middle.
    pub root: Vec2,
    /// Radians about the vertical.
    pub turn: f32,
    /// Multiplies its size.
    pub scale: f32,
}

impl Flower {
    /// The upright blade whose springs it bends by, if its plant is this tall.
    pub fn as_blade(&self, height: f32) -> Blade {
        let (sine, cosine) = libm::sincosf(self.turn);
        let facing = Vec2::new(cosine, -sine);
        Blade { root: self.root, facing, length: height * self.scale, width: self.scale, lean: 0.0, color: Tint::NONE }
    }
}

/// A square of grass, and everywhere that it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// Metres along its side.
    pub side: f32,
    /// In no order of place, so that the first few are a fair sample.
    pub blades: Vec<Blade>,
    /// What grows among them.
    pub flowers: Vec<Flower>,
    /// Each is tilted to the ground.
    pub plots: Arc<[Spot]>,
}

impl Tile {
    /// The cards that stand for its blades far off, each as a blade. A single blade's colour and length would stand out.
    pub fn tufts(&self) -> impl Iterator<Item = Blade> {
        self.blades.chunks(Meadow::BLADES_A_TUFT).map(|blades| {
            let mean = blades.iter().map(|blade| blade.color.factors().extend(blade.length)).sum::<Vec4>()
                / blades.len() as f32;
            Blade { length: mean.w, color: Tint::NONE.times(mean.truncate()), ..blades[0] }
        })
    }
}

/// How blades bend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Springs {
    /// The radians a second at which a blade's lowest joint would swing undamped. A stiffer blade also bends less.
    pub rate: f32,
    /// Below 1 a spring overshoots, and above it creeps.
    pub damping: f32,
    /// Radians past which no part of a blade tilts.
    pub most_bend: f32,
}

/// A field of blades on the ground.
#[derive(Clone, Debug)]
pub struct Meadow {
    /// Each has blades and plots.
    pub tiles: Vec<Tile>,
    /// The plants that are mixed in.
    pub flowers: Vec<Arc<Plant>>,
    /// How the blades bend.
    pub springs: Springs,
    /// The rising distances at which each level of blade ends. Tufts follow the last.
    pub distances: [f32; 4],
}

impl PartialEq for Meadow {
    /// Its flowers are left to the meshes that are made of them.
    fn eq(&self, other: &Self) -> bool {
        (&self.tiles, self.springs, self.distances) == (&other.tiles, other.springs, other.distances)
    }
}

impl Meadow {
    /// The segments of a blade at each level. It has two triangles for each, less one.
    pub const SEGMENTS: [u32; 4] = [9, 5, 3, 2];
    /// One blade in this many becomes a tuft, far off.
    pub const BLADES_A_TUFT: usize = 14;
    /// A tuft's width, in lengths of its blade.
    pub const TUFT_WIDTH: f32 = 1.5;

    /// The blades on all its plots.
    pub fn blades(&self) -> u64 {
        self.tiles.iter().map(|tile| (tile.blades.len() * tile.plots.len()) as u64).sum()
    }

    /// The seconds in which its slowest spring loses all but a two-hundredth of a swing.
    pub fn settling_time(&self) -> f32 {
        let (Springs { damping, .. }, blades) = (self.springs, self.tiles.iter().flat_map(|tile| &tile.blades));
        let slowest = blades.map(|blade| self.springs.rate_at(blade, 0.0)).fold(f32::MAX, f32::min);
        5.3 / (slowest * (damping - (damping * damping - 1.0).max(0.0).sqrt()))
    }

    /// Memory held, in bytes.
    pub fn bytes(&self) -> usize {
        self.tiles.iter().map(|tile| size_of_val(&tile.blades[..]) + size_of_val(&tile.plots[..])).sum()
    }
}

impl Blade {
    /// The ends of its segments, from its root. `bends` holds each joint's two springs, in the radians that the whole
    /// blade would bend if all its joints were like that one. `blade_point` in grass.wgsl is its twin.
    pub fn spine(&self, bends: &[Vec2], most_bend: f32) -> Vec<Vec3> {
        let (count, mut point, mut bent) = (bends.len() as f32, Vec3::new(self.root.x, 0.0, self.root.y), Vec2::ZERO);
        let mut points = vec![point];
        for (joint, bend) in bends.iter().enumerate() {
            let along = (joint as f32 + 0.5) / count;
            let tilt = (self.facing * self.lean * (0.25 + 0.75 * along * along) + bent + bend / (2.0 * count))
                .clamp_length_max(most_bend);
            let ((out, up), way) = (libm::sincosf(tilt.length()), tilt.normalize_or_zero());
            point += Vec3::new(way.x * out, up, way.y * out) * (self.length / count);
            bent += bend / count;
            points.push(point);
        }
        points
    }
}

impl Springs {
    /// A spring's offset from where its force would hold it, and its speed, after `seconds`. It is the damped
    /// oscillator's own solution, so a step of any length is exact. `spring_after` in springs.wgsl is its twin.
    pub fn after(rate: f32, damping: f32, [offset, speed]: [Vec2; 2], seconds: f32) -> [Vec2; 2] {
        let (decay, spare) = (damping * rate, rate * (damping * damping - 1.0).abs().sqrt());
        let (even, odd) = if spare < 1e-2 * rate {
            (libm::expf(-decay * seconds), libm::expf(-decay * seconds) * seconds)
        } else if damping < 1.0 {
            let (fade, (sine, cosine)) = (libm::expf(-decay * seconds), libm::sincosf(spare * seconds));
            (fade * cosine, fade * sine / spare)
        } else {
            let [slow, quick] = [spare, -spare].map(|spare| libm::expf((spare - decay) * seconds));
            ((slow + quick) / 2.0, (slow - quick) / (2.0 * spare))
        };
        [offset * even + (speed + offset * decay) * odd, speed * even - (offset * rate * rate + speed * decay) * odd]
    }

    /// The rate of a joint this far along a blade. Tips are quicker, and long blades slower.
    pub fn rate_at(&self, blade: &Blade, along: f32) -> f32 {
        self.rate * (1.0 + 0.8 * along) / (0.6 + blade.length).sqrt()
    }

    /// The radians by which a steady wind of this speed bends a blade.
    pub fn bend_in(&self, speed: f32) -> f32 {
        let push = 1.6 * speed * speed / (self.rate * self.rate);
        2.0 * push / (1.0 + push)
    }
}

/// A clip that passes through each primitive's `swings` in turn, later on each plot downwind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// One loop.
    pub seconds: f32,
    /// The loops by which it lags for each metre in X and Z.
    pub lag: Vec2,
}
