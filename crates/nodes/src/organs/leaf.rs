use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use spinney_core::{Color, Material, Organ};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

choice!(
    enum Outline {
        Blade = "blade",
        Card = "card",
    }
);

node! {
    /// The shape of one leaf, folded along its midrib. Wire it into a foliage node to place it.
    leaf(Organs, "leaf") -> WireType::Organ {
        /// Its surface, in place of `color`.
        material: Option<Arc<Material>> = Param::pin(WireType::Material),
        /// From its base to its tip.
        length: f32 = Param::number(0.18).unit(Unit::Metres).range(0.001, 100.0).slider(0.01, 1.0).featured(),
        /// Its width as a share of its length.
        width: f32 = Param::number(0.58).range(0.01, 10.0).slider(0.05, 1.5),
        /// Its colour in full light, when it has no material.
        color: Color = Param::color(Color([110, 134, 48])).featured(),
        /// How far each half rises from flat.
        fold: f32 = Param::number(18.0).unit(Unit::Degrees).range(-80.0, 80.0),
        /// A pointed blade, or a rectangle for a material whose image has the outline in its alpha.
        outline: Outline = Param::choice(Outline::Blade),
        /// Where it is widest, from 0 at the base to 1 at the tip.
        widest: f32 = Param::number(0.42).range(0.1, 0.9).when("outline", &[Outline::Blade]),
        /// Triangles in each half.
        detail: u32 = Param::integer(2).range(1.0, 32.0).slider(1.0, 8.0).when("outline", &[Outline::Blade]),
    }
}

fn evaluate(params: Params, _: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    // Points on the right edge: x is a share of the half width, and y of the length.
    let edge: Vec<Vec2> = match params.outline {
        Outline::Card => vec![Vec2::X, Vec2::ONE],
        Outline::Blade => blade_edge(params.detail, params.widest),
    };
    let (rise, spread) = libm::sincosf(params.fold.to_radians());
    let half_width = params.length * params.width / 2.0;

    let plain = || Material {
        name: "leaf".into(),
        color: params.color,
        roughness: 0.6,
        translucency: 0.35,
        ..Material::bark()
    };
    let material = Material { thin: true, ..params.material.as_deref().cloned().unwrap_or_else(plain) };
    let mut leaf = Organ {
        positions: vec![Vec3::ZERO, Vec3::Y * params.length],
        normals: vec![Vec3::Z; 2],
        uvs: vec![Vec2::new(0.5, 1.0), Vec2::new(0.5, 0.0)],
        triangles: Vec::new(),
        material: Arc::new(material),
    };
    for side in [1.0, -1.0] {
        let first = leaf.positions.len() as u32;
        for point in &edge {
            let out = point.x * half_width;
            leaf.positions.push(Vec3::new(side * out * spread, point.y * params.length, out * rise));
            leaf.normals.push(Vec3::new(-side * rise, 0.0, spread));
            leaf.uvs.push(Vec2::new(0.5 + side * point.x / 2.0, 1.0 - point.y));
        }
        // A fan from the base, along the edge, to the tip.
        let rim: Vec<u32> = (first..leaf.positions.len() as u32).chain([1]).collect();
        leaf.triangles
            .extend(rim.windows(2).map(|pair| if side > 0.0 { [0, pair[0], pair[1]] } else { [0, pair[1], pair[0]] }));
    }
    Ok(Arc::new(leaf))
}

/// An arch from base to tip whose top lies at `widest`, and whose widest point has the full width.
fn blade_edge(points: u32, widest: f32) -> Vec<Vec2> {
    let skew = libm::logf(widest) / libm::logf(0.5);
    let arch = |point: u32| {
        let share = point as f32 / (points + 1) as f32;
        Vec2::new(libm::sinf(PI * share), libm::powf(share, skew))
    };
    let edge: Vec<Vec2> = (1..=points).map(arch).collect();
    let top = edge.iter().map(|point| point.x).fold(0.0, f32::max);
    edge.into_iter().map(|point| Vec2::new(point.x / top, point.y)).collect()
}
