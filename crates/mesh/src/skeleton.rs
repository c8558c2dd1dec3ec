//! A plant's structure as strokes, each with its age, order and light.

use glam::Mat3;
use spinney_core::plant::{Body, Point, Stem};
use spinney_core::{Bounds, Error, Plant, Primitive, Shade, Skeleton, Stroke};

/// Cells across the grid that lights wood which was not simulated.
const CELLS: u32 = 24;

/// Wood that was drawn, not simulated, counts as older the further it lies from its last tip, and is lit past its leaves.
pub fn skeleton(plant: &Plant) -> Result<Skeleton, Error> {
    let body = &*plant.whole("the skeleton view draws one by one")?;
    let oldest = body.points.iter().map(|point| point.age).max().unwrap_or(0);
    let highest_order = body.stems.iter().map(|stem| stem.order).max().unwrap_or(0);
    let (beyond, shade) = (lengths_beyond(body), shade(body));
    let longest = beyond.iter().copied().fold(1e-9, f32::max);
    let measures = |index: usize, stem: &Stem, point: &Point| {
        let (age, light) = match point.age {
            0 if oldest > 0 => (1.0, shade.at(point.position).0),
            0 => ((beyond[index] - point.distance) / longest, shade.at(point.position).0),
            years => (f32::from(years - 1) / f32::from(oldest.max(2) - 1), f32::from(point.light) / 255.0),
        };
        [age, stem.order as f32 / highest_order.max(1) as f32, light, 0.0].map(|share| (share * 255.0 + 0.5) as u8)
    };

    let wood = body.stems.iter().enumerate().filter(|(_, stem)| !body.style_of(stem).inert);
    let internodes = wood.flat_map(|(index, stem)| {
        body.points_of(stem)
            .array_windows()
            .map(move |[from, to]| Stroke { measures: measures(index, stem, to), ..Stroke::between(from, to) })
    });
    let leaves = body.organs.iter().flat_map(|set| {
        let size = Primitive::bounds_of(&set.shape).size();
        let borne = set.anchors.iter().filter(|anchor| !body.style_of(&body.stems[anchor.stem as usize]).inert);
        borne.map(move |anchor| {
            let (stem, scale) = (&body.stems[anchor.stem as usize], anchor.scale * set.scale);
            let point = body.point_at(stem, anchor.place);
            let axes = point.frame(stem.mirrored).axes() * Mat3::from_quat(anchor.rotation);
            // A spray of leaves at its full size would hide the wood.
            let shown = scale * (0.3 / (size.y * scale)).clamp(0.3, 1.0);
            let radius = size.x.min(size.y) * shown / 3.0;
            let to = point.position + axes.y_axis * size.y * shown;
            Stroke {
                measures: measures(anchor.stem as usize, stem, &point),
                ..Stroke::new([point.position, to], [radius; 2], axes.x_axis)
            }
        })
    });
    let (internodes, leaves): (Vec<Stroke>, Vec<Stroke>) = (internodes.collect(), leaves.collect());
    let bounds = Bounds::around(internodes.iter().chain(&leaves).flat_map(|stroke| [stroke.from, stroke.to]));
    Ok(Skeleton { internodes, leaves, bounds, oldest, highest_order })
}

/// For each stem, the longest way along the wood from its base to a tip.
fn lengths_beyond(body: &Body) -> Vec<f32> {
    let mut beyond: Vec<f32> = body.stems.iter().map(|stem| body.tip_of(stem).distance).collect();
    for (index, at) in body.stems.iter().enumerate().rev().filter_map(|(index, stem)| Some((index, stem.parent?))) {
        let parent = at.stem as usize;
        beyond[parent] = beyond[parent].max(at.place * body.tip_of(&body.stems[parent]).distance + beyond[index]);
    }
    beyond
}

fn shade(body: &Body) -> Shade {
    let organs = body.organs.iter().flat_map(|set| {
        let area = Primitive::shading_area(&set.shape) * set.scale * set.scale;
        set.anchors.iter().map(move |anchor| {
            (
                body.point_at(&body.stems[anchor.stem as usize], anchor.place).position,
                area * anchor.scale * anchor.scale,
            )
        })
    });
    Shade::cast(Bounds::around(body.points.iter().map(|point| point.position)), CELLS, organs)
}
