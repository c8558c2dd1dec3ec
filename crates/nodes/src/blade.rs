//! A leaf's blade as a function of place: its edge, its veins and its colour. Lengths are shares of the blade's.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use spinney_core::{Curve, ramp};

use crate::paint::Paint;

/// Half the width of the stalk, and of the midrib where it begins.
pub const RIB: f32 = 0.011;

/// How far a full heart pushes the outline back.
const NOTCH: f32 = 0.45;

pub struct Blade<'a> {
    pub outline: &'a Curve,
    pub half_width: f32,
    pub stalk: f32,
    /// How far the base reaches back beside the stalk.
    pub heart: f32,
    /// Each is a count and a depth.
    pub lobes: (u32, f32),
    pub teeth: (u32, f32),
    /// Pairs of side veins, and how much they show.
    pub veins: (u32, f32),
    /// How far veins and lobes run forward for each step outward.
    pub slant: f32,
}

impl Blade<'_> {
    /// How far the leaf reaches behind the base of its blade.
    pub fn behind(&self) -> f32 {
        self.stalk.max(NOTCH * self.heart / (1.0 - NOTCH * self.heart))
    }

    /// The half width at `along`, for a point whose vein leaves the midrib at `vein`.
    pub fn edge(&self, along: f32, vein: f32) -> f32 {
        let ((lobes, lobe_depth), (teeth, tooth_depth)) = (self.lobes, self.teeth);
        let sinus =
            if lobes == 0 { 0.0 } else { 1.0 - libm::sinf(PI * (lobes as f32 * vein + 64.0).fract()).max(0.0).sqrt() };
        let notch = if teeth == 0 { 0.0 } else { 1.0 - (teeth as f32 * vein + 256.0).fract() };
        let ends = ramp(0.0, 0.01, along) * ramp(1.0, 0.99, along);
        self.half_width
            * self.outline.at(along).clamp(0.0, 1.0)
            * (1.0 - lobe_depth * sinus)
            * (1.0 - tooth_depth * notch)
            * ends
    }

    /// The blade at `place`, with its base at the origin. Its height is in blade lengths; `texel` is the width of one.
    /// `blotch`, from about -1 to 1, mottles it.
    pub fn paint(&self, place: Vec2, color: Vec3, blotch: f32, texel: f32) -> Paint {
        let out = place.x.abs();
        let along = place.y
            + NOTCH
                * self.heart
                * ramp(-0.1, 0.6, out / self.half_width)
                * (1.0 - place.y).min(1.0)
                * (1.0 - place.y).max(0.0);
        let vein = along - self.slant * out;
        let (edge, rib) = (self.edge(along, vein), RIB * (1.0 - 0.75 * place.y.max(0.0)));
        let stalk = if (-self.stalk..0.9).contains(&place.y) { rib - out } else { -1.0 };
        let blade = if edge > 0.0 { edge - out } else { -1.0 };

        let pairs = if self.lobes.0 > 0 { self.lobes.0 } else { self.veins.0 } as f32;
        let from_vein = if pairs > 0.0 { ((pairs * vein + 256.0).fract() - 0.5).abs() / pairs } else { 1.0 };
        let veined = ramp(rib + texel, 0.4 * rib, out)
            .max(0.6 * ramp(0.006 + texel, 0.0, from_vein) * ramp(1.3, 0.2, out / self.half_width));

        let tissue = color * (1.0 + 0.09 * blotch + 0.07 * ramp(0.05, 0.0, blade) + 0.08 * (place.y - 0.5));
        Paint {
            color: tissue.lerp(color * Vec3::new(1.4, 1.3, 1.25) + 12.0, veined * self.veins.1),
            opacity: (blade.max(stalk) / texel + 0.5).clamp(0.0, 1.0),
            height: self.veins.1 * (0.012 * ramp(-0.01, 0.06, from_vein.min(out)) + 0.006 * blotch),
            roughness: 1.0,
        }
    }
}

/// One blade, or several that fan out from one stalk.
pub struct Hand<'a> {
    blade: &'a Blade<'a>,
    /// The way that each points, as long as that blade is.
    fingers: Vec<Vec2>,
}

impl<'a> Hand<'a> {
    /// `fan` is the radians between the outermost two.
    pub fn new(blade: &'a Blade<'a>, count: u32, fan: f32) -> Self {
        let finger = |index: u32| {
            let outward = (2.0 * index as f32 + 1.0 - count as f32) / (count as f32 - 1.0).max(1.0);
            Vec2::from(libm::sincosf(outward * fan / 2.0)) * (1.0 - 0.42 * outward * outward)
        };
        Self { blade, fingers: (0..count).map(finger).collect() }
    }

    /// How far it reaches to each side, and behind its base.
    pub fn reach(&self) -> Vec2 {
        if self.fingers.len() == 1 {
            return Vec2::new(self.blade.half_width, self.blade.behind());
        }
        let edge = (0..=32)
            .map(|step| step as f32 / 32.0)
            .map(|along| (along, self.blade.half_width * self.blade.outline.at(along).clamp(0.0, 1.0)));
        let corners = edge.flat_map(|(along, out)| self.fingers.iter().map(move |&way| way * along - way.perp() * out));
        corners
            .fold(Vec2::new(RIB, self.blade.behind()), |reach, corner| reach.max(Vec2::new(corner.x.abs(), -corner.y)))
    }

    /// As [`Blade::paint`]. Where blades overlap, a place belongs to the one whose midrib is nearest.
    pub fn paint(&self, place: Vec2, color: Vec3, blotch: f32, texel: f32) -> Paint {
        if self.fingers.len() == 1 {
            return self.blade.paint(place, color, blotch, texel);
        }
        let (finger, stalk) =
            (Blade { stalk: 0.0, heart: 0.0, ..*self.blade }, Blade { half_width: 1e-6, ..*self.blade });
        let painted = self.fingers.iter().map(|&way| {
            let within = Vec2::new(-way.perp_dot(place), way.dot(place)) / way.length_squared();
            (within.normalize_or_zero().y, finger.paint(within, color, blotch, texel / way.length()))
        });
        let stalk = (place.y < 0.02).then(|| (-1.0, stalk.paint(place, color, blotch, texel)));
        let rank = |(nearness, paint): &(f32, Paint)| 100.0 * paint.opacity + nearness;
        let best = painted.chain(stalk).max_by(|a, b| rank(a).total_cmp(&rank(b)));
        best.map_or_else(|| self.blade.paint(place, color, blotch, texel), |(_, paint)| paint)
    }
}
