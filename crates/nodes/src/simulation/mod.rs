//! Trees that grow a year at a time. Each year is a pure function from one [`Stand`] to the next:
//! the light is cast, each shoot's takings are counted, and then the waves grow it.

mod beam;
mod branches;
mod harvest;
mod light;
mod obstacles;
mod season;
mod stand;
mod takings;
mod tip;
mod waves;

use glam::Vec3;
use spinney_core::{Cancel, Digest, Error, Field, Key};

pub use harvest::harvest;
pub use obstacles::Obstacles;
pub use stand::{Origin, Stand};

use crate::growth::LEAST_RADIUS;
use crate::phyllotaxis::Phyllotaxis;
use crate::volume::Volume;

/// How a species grows. The `grow_wave` node describes each value.
#[derive(Debug)]
pub struct Habit<'a> {
    pub growth: &'a Field,
    pub branching: &'a Field,
    pub angle: &'a Field,
    pub wander: &'a Field,
    pub pattern: Phyllotaxis,
    pub internode: f32,
    pub reach: f32,
    pub billows: f32,
    pub apical_control: f32,
    pub climb: f32,
    pub seek_light: f32,
    pub sag: f32,
    pub least_light: f32,
    pub shedding: f32,
    pub clear_trunk: f32,
    pub leaf_years: u32,
    pub room: f32,
    pub twig_radius: f32,
    pub exponent: f32,
}

impl Habit<'_> {
    /// The pipe model: the radius of a stem that carries `load` metres of wood.
    pub fn radius(&self, load: f32) -> f32 {
        (self.twig_radius * libm::powf(load, 1.0 / self.exponent)).max(LEAST_RADIUS)
    }
}

/// All that growth depends on.
pub struct World<'a> {
    pub habit: Habit<'a>,
    pub origins: &'a [Origin],
    pub obstacles: &'a Obstacles,
    /// The unit direction to the sun, which is above the horizon.
    pub sun: Vec3,
    pub key: Key,
    pub cancel: &'a Cancel,
}

impl World<'_> {
    /// Equal for worlds in which the same trees grow.
    pub fn digest(&self) -> Digest {
        let Self { habit, origins, obstacles: Obstacles { volumes, clearance }, sun, key, cancel: _ } = self;
        // Debug text covers every field, floats too, so that a new one cannot be left out.
        let text = format!("{:?}", (habit, origins, clearance, sun, key));
        Digest::of((text, volumes.iter().map(Volume::digest).collect::<Vec<_>>()))
    }

    /// The stand a year later.
    pub fn year_after(&self, stand: &Stand) -> Result<Stand, Error> {
        if self.origins.is_empty() {
            return Ok(Stand { year: stand.year + 1, ..Stand::default() });
        }
        let (light, mut takings) =
            rayon::join(|| light::Light::cast(self, stand), || takings::Takings::weigh(self.origins, stand));
        takings.gather(self.origins, stand, &light);
        waves::sweep(&season::Season {
            world: self,
            last: stand,
            light: &light,
            takings: &takings,
            key: self.key.with(stand.year.into()),
        })
    }
}
