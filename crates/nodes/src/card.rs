//! Cards: small polygons that hug a picture's outline, so that few clear pixels are drawn.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Material, Primitive, Tint};

/// A counter-clockwise polygon of at most `corners` (four or more) around `points`, at least `margin` clear of them.
pub fn outline(points: impl IntoIterator<Item = Vec2>, corners: usize, margin: f32) -> Vec<Vec2> {
    let padded = hull(points.into_iter().collect())
        .into_iter()
        .flat_map(|point| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| point + way * margin));
    let mut polygon = hull(padded.collect());
    // Drop the edge whose neighbours, run on until they meet, add least area.
    while polygon.len() > corners {
        let at = |index: usize| polygon[index % polygon.len()];
        let meeting = |edge: usize| {
            let (before, along, after) =
                (at(edge + 1) - at(edge), at(edge + 2) - at(edge + 1), at(edge + 3) - at(edge + 2));
            let reach = before * (along.perp_dot(after) / before.perp_dot(after));
            (before.perp_dot(after) > 0.0).then(|| (reach.perp_dot(along).abs(), edge, at(edge + 1) + reach))
        };
        let Some((_, edge, corner)) = (0..polygon.len()).filter_map(meeting).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let count = polygon.len();
        polygon[(edge + 1) % count] = corner;
        polygon.remove((edge + 2) % count);
    }
    polygon
}

/// The lowest and highest corner of the box around a polygon.
pub fn extent(polygon: &[Vec2]) -> (Vec2, Vec2) {
    polygon
        .iter()
        .fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), &corner| (low.min(corner), high.max(corner)))
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// The mesh of a card in metres, with its stalk at the origin. Its sides rise by `fold` radians, and its far end sinks by `curl`.
pub fn mesh(
    polygon: &[Vec2],
    material: &Arc<Material>,
    [fold, curl]: [f32; 2],
    uv: impl Fn(Vec2) -> Vec2,
) -> Primitive {
    let length = polygon.iter().map(|corner| corner.length()).fold(1e-6, f32::max);
    let (side_slope, end_slope) = (libm::tanf(fold), libm::tanf(curl));
    let lifted = |corner: Vec2| corner.extend(side_slope * corner.x.abs() - end_slope * corner.y * corner.y / length);
    // A fan from the corner nearest the stalk, so that its crease runs along the twig.
    let nearest = (0..polygon.len())
        .min_by(|&a, &b| polygon[a].length_squared().total_cmp(&polygon[b].length_squared()))
        .unwrap_or(0);
    let corners: Vec<Vec3> =
        (0..polygon.len()).map(|index| lifted(polygon[(nearest + index) % polygon.len()])).collect();
    let triangles: Vec<[u32; 3]> = (2..corners.len() as u32).map(|last| [0, last - 1, last]).collect();

    // Bending lifted the triangle under the stalk off the origin; put it back.
    let weights = |&triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        let weights = Vec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
        (weights / weights.element_sum(), Vec3::new(a.z, b.z, c.z))
    };
    let under_stalk = triangles
        .iter()
        .map(weights)
        .filter(|(weights, _)| weights.is_finite())
        .max_by(|a, b| a.0.min_element().total_cmp(&b.0.min_element()));
    let lift = under_stalk.map_or(0.0, |(weights, heights)| weights.dot(heights));
    let mut card = Primitive { triangles, ..Primitive::new(material.clone()) };
    for corner in corners {
        let normal = Vec3::new(-side_slope * corner.x / length, 2.0 * end_slope * corner.y / length, 1.0);
        card.push(corner - Vec3::Z * lift, normal, uv(corner.truncate()), Tint::NONE);
    }
    card
}
