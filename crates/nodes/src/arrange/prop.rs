use std::sync::Arc;

use glam::{Quat, Vec3};
use spinney_core::plant::{Anchor, Body, OrganSet, Point, Stem, Style};
use spinney_core::{Frame, Organ, Plant, Tint};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

use crate::growth::{LEAST_LENGTH, LEAST_RADIUS};

node! {
    /// Stands an organ, such as a wall, a rock or a pot, where it is, so that it can be merged with plants.  It bears nothing, and neither wind nor bones move it.
    prop(Arrange, "wall") -> WireType::Plant {
        /// What is shown.
        organ: Arc<Organ> = Param::pin(WireType::Organ),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    // Only a stem can bear an organ. This one is too small to see.
    let shape = params.organ.variants[0].clone();
    let style = Style { inert: true, ..Style::tube(shape.first().map(|piece| piece.material.clone()), 3) };
    let mut body = Body { styles: vec![style], ..Body::default() };
    let point = |height: f32| Point::at(Frame::upright(Vec3::Y * height), LEAST_RADIUS, height);
    let stem = Stem { point_count: 2, newest: false, ..Stem::root(call.salt(), 0, 0) };
    body.push(stem, [0.0, LEAST_LENGTH].map(point).into_iter());
    let anchor =
        Anchor { rotation: Quat::IDENTITY, stem: 0, place: 0.0, scale: 1.0, tint: Tint::NONE, outward: Vec3::ZERO };
    body.organs.push(OrganSet { shape, bent: false, node: call.salt(), scale: 1.0, anchors: Arc::new(vec![anchor]) });
    Ok(Arc::new(body.into()))
}
