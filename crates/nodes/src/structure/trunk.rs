use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use spinney_core::plant::{Body, Stem, Style};
use spinney_core::{Field, Frame, Material, Plant, Site};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth::{self, Gnarl};

node! {
    /// One stem that stands on the ground at the origin. Most plants start here.
    trunk(Structure, "tree-evergreen") -> WireType::Plant {
        /// Its surface. Unwired, it is plain brown bark.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// Its length from the ground to the tip.
        height: Field = Param::per_stem(2.0, 0.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.1, 12.0).featured().group("Size"),
        /// Its radius above the flare.
        radius: Field = Param::per_point(0.24, 0.0).unit(Unit::Metres).range(0.0001, 100.0).slider(0.005, 1.0).featured(),
        /// The share of the radius that is lost by the tip. Keep it low under a fork; raise it to end in a point.
        taper: Field = Param::per_stem(0.1, 0.0).range(0.0, 1.0),
        /// How much wider the foot is, as a share of the radius.
        flare: Field = Param::per_stem(0.6, 0.0).range(0.0, 10.0).slider(0.0, 2.0).group("Shape"),
        /// How far it bends from upright by the tip, towards +X.
        lean: Field = Param::per_stem(0.0, 0.0).unit(Unit::Degrees).range(-150.0, 150.0).slider(-60.0, 60.0),
        /// How crooked it is.
        gnarl: Field = Param::per_stem(7.0, 0.0).unit(Unit::Degrees).range(0.0, 90.0).slider(0.0, 45.0),
        /// How far it reaches below the ground, so that it does not float on a slope.
        sink: f32 = Param::number(0.0).unit(Unit::Metres).range(0.0, 100.0).slider(0.0, 1.0),
        /// Faces around it. All that grows on it gets fewer as it gets thinner.
        sides: u32 = Param::integer(14).range(3.0, 128.0).slider(3.0, 32.0).group("Mesh"),
        /// Steps along it, at which it can bend; they crowd towards the foot. Those that it does not need cost no triangles.
        segments: u32 = Param::integer(16).range(1.0, 10_000.0).slider(1.0, 64.0),
    }
}

/// The turn between rings, as a share of the turn between sides.
const RING_TURN: f32 = 0.25;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let stem = Stem { point_count: params.segments + 1, ..Stem::root(call.salt(), 0, 0) };
    let once = |field: &Field| field.sample(&[Site { key: stem.key, ..Site::default() }])[0];
    let (height, taper, lean) = (once(&params.height), once(&params.taper), once(&params.lean));
    let gnarl = Gnarl::new(call.key(), once(&params.gnarl));
    let style = Style {
        full_radius: once(&params.radius),
        ring_angle: RING_TURN * TAU / params.sides as f32,
        flare: once(&params.flare),
        ..Style::tube(params.material, params.sides as u8)
    };
    let mut body = Body { styles: vec![style], ..Body::default() };
    growth::grow(&mut body, &[stem], call.cancel(), |_, points| {
        let course =
            |place: f32| (growth::tilted(lean.to_radians() * place, 0.0) + gnarl.at(place), 1.0 - taper * place);
        growth::sweep(
            points,
            Frame::upright(Vec3::NEG_Y * params.sink),
            height + params.sink,
            |share| share * share.sqrt(),
            course,
        );
        growth::scale_radii(&stem, points, &params.radius, 1.0, 0.0);
        Ok(())
    })?;
    Ok(Arc::new(body.into()))
}
