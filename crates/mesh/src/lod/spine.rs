//! The line on which an impostor's cards cross. It follows a bare trunk, which would otherwise show once on each card.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use spinney_core::Bounds;
use spinney_core::plant::Body;

const SLICES: usize = 32;

/// A line with one bend, and how far the plant's middle strays from it.
pub struct Spine {
    /// Its foot, its bend and its top.
    pub knots: [Vec3; 3],
    strays: [Vec2; SLICES],
}

/// Where the thick wood is at one height.
#[derive(Clone, Copy)]
struct Slice {
    middle: Vec2,
    /// From 0 for spreading limbs to 1 for a lone trunk.
    narrowness: f32,
}

impl Spine {
    /// `bounds` holds the plant, leaves and all.
    pub fn of(body: &Body, bounds: Bounds) -> Self {
        let (bottom, height) = (bounds.min.y, bounds.size().y.max(1e-3 * bounds.size().max_element()).max(1e-9));
        let slices = slices(body, bounds.centre().xz(), bottom, height);
        let fits = (4..SLICES - 3).step_by(2).map(|bend| fitted(&slices, bend as f32 / SLICES as f32));
        let (_, bend, places) = fits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let knots = [0, 1, 2].map(|knot| places[knot].extend(bottom + height * [0.0, bend, 1.0][knot]).xzy());
        let stray =
            |index: usize| (slices[index].middle - on_line(places, bend, share_of(index))) * slices[index].narrowness;
        Self { knots, strays: std::array::from_fn(stray) }
    }

    /// Where `point` goes when the spine is stood upright on the origin, with the trunk along it.
    pub fn straightened(&self, point: Vec3) -> Vec3 {
        let [foot, bend, top] = self.knots.map(|knot| knot.y);
        let share = (point.y - foot) / (top - foot);
        let at = (share * SLICES as f32 - 0.5).clamp(0.0, SLICES as f32 - 1.001);
        let stray = self.strays[at as usize].lerp(self.strays[at as usize + 1], at.fract());
        point
            - (on_line(self.knots.map(Vec3Swizzles::xz), (bend - foot) / (top - foot), share) + stray).extend(0.0).xzy()
    }
}

fn share_of(slice: usize) -> f32 {
    (slice as f32 + 0.5) / SLICES as f32
}

fn blend(bend: f32, share: f32) -> Vec3 {
    let (lower, upper) = ((1.0 - share / bend).max(0.0), ((share - bend) / (1.0 - bend)).max(0.0));
    Vec3::new(lower, 1.0 - lower - upper, upper)
}

fn on_line(places: [Vec2; 3], bend: f32, share: f32) -> Vec2 {
    places.into_iter().zip(blend(bend, share).to_array()).map(|(place, weight)| place * weight).sum()
}

fn slices(body: &Body, origin: Vec2, bottom: f32, height: f32) -> [Slice; SLICES] {
    // The weight, and its first and second moments.
    let mut sums = [(1e-30, Vec2::ZERO, 0.0); SLICES];
    for ends in body.stems.iter().flat_map(|stem| body.points_of(stem).array_windows()) {
        let [low, high] = if ends[0].position.y < ends[1].position.y { *ends } else { [ends[1], ends[0]] };
        let [first, last] =
            [low, high].map(|end| (((end.position.y - bottom) / height * SLICES as f32) as usize).min(SLICES - 1));
        let (steps, girth) = ((last - first + 1) as f32, (low.radius + high.radius) / height);
        let weight = girth * girth * girth * (high.distance - low.distance).abs() / height / steps;
        for (step, sum) in sums[first..=last].iter_mut().enumerate() {
            let place = low.position.lerp(high.position, (step as f32 + 0.5) / steps).xz() - origin;
            *sum = (sum.0 + weight, sum.1 + place * weight, sum.2 + place.length_squared() * weight);
        }
    }
    sums.map(|(weight, first, second)| {
        let spread = (second / weight - (first / weight).length_squared()).max(0.0) / (0.05 * height * 0.05 * height);
        Slice { middle: origin + first / weight, narrowness: f32::from(weight > 1e-20) / (1.0 + spread * spread) }
    })
}

/// By least squares: the misfit, the bend, and the three knots.
fn fitted(slices: &[Slice; SLICES], bend: f32) -> (f32, f32, [Vec2; 3]) {
    let weighted = || {
        slices
            .iter()
            .enumerate()
            .map(|(index, slice)| (blend(bend, share_of(index)), slice.middle, slice.narrowness + 0.03))
    };
    let normal: Mat3 = weighted()
        .map(|(blend, _, weight)| Mat3::from_cols(blend * blend.x, blend * blend.y, blend * blend.z) * weight)
        .sum();
    let [xs, zs] = [0, 1].map(|axis| {
        normal.inverse() * weighted().map(|(blend, middle, weight)| blend * middle[axis] * weight).sum::<Vec3>()
    });
    let misfit = weighted()
        .map(|(blend, middle, weight)| weight * middle.distance_squared(Vec2::new(xs.dot(blend), zs.dot(blend))));
    (misfit.sum(), bend, [0, 1, 2].map(|knot| Vec2::new(xs[knot], zs[knot])))
}
