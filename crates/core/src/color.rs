use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use glam::Vec3;

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Leaves a texture as it is.
    pub const WHITE: Self = Self([255; 3]);

    /// Its channels from 0 to 255, for painting.
    pub fn levels(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from))
    }

    /// The colour at `at` on a ramp of these places and colours, which may come in any order.
    pub fn along(stops: &[(f32, Self)], at: f32) -> Self {
        let by_place = |a: &&(f32, Self), b: &&(f32, Self)| a.0.total_cmp(&b.0);
        match (
            stops.iter().filter(|stop| stop.0 <= at).max_by(by_place),
            stops.iter().filter(|stop| stop.0 > at).min_by(by_place),
        ) {
            (Some((from, before)), Some((to, after))) => {
                before.linear().lerp(after.linear(), (at - from) / (to - from)).into()
            }
            (before, after) => before.or(after).map_or(Self::WHITE, |stop| stop.1),
        }
    }

    /// The colour in linear light, as glTF and shaders take it.
    pub fn linear(self) -> Vec3 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| match level as f32 / 255.0 {
                encoded @ ..=0.04045 => encoded / 12.92,
                encoded => libm::powf((encoded + 0.055) / 1.055, 2.4),
            })
        });
        Vec3::from(self.0.map(|level| LINEAR[usize::from(level)]))
    }
}

impl From<Vec3> for Color {
    /// From linear light.
    fn from(linear: Vec3) -> Self {
        let encode = |light: f32| {
            if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
        };
        Self(linear.to_array().map(|light| (encode(light) * 255.0 + 0.5) as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Color {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(());
        }
        let [_, rgb @ ..] = u32::from_str_radix(digits, 16).map_err(drop)?.to_be_bytes();
        Ok(Self(rgb))
    }
}
