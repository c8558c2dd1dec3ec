use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Cancel, Color, Error, Image, Material, Organ, OrganShape, Plant, Primitive, Texel};
use spinney_graph::eval::{Call, Deferred, Failure, Override};
use spinney_graph::{Param, Unit, WireType, choice, node};
use spinney_mesh::{Raster, normal_texel};

use crate::{card, specimens};

choice!(
    enum View {
        Front = "front",
        Top = "top",
    }
);

node! {
    /// Bakes a twig into cards with colour, alpha and normals, trimmed to their outline. This is how a full crown fits a game's budget.
    cluster(Organs, "cards-three") -> WireType::Organ {
        /// A small plant. It is grown under fixed seeds, so all individuals share the cards.
        twig: Deferred<Arc<Plant>> = Param::pin(WireType::Plant),
        /// An organ to bake in place of a twig, such as a frond.
        organ: Deferred<Arc<Organ>> = Param::pin(WireType::Organ),
        /// Seen from +Z, or from above, as suits a flower.
        view: View = Param::choice(View::Front).group("Baking"),
        /// Different twigs in the atlas.
        variants: u32 = Param::integer(4).range(1.0, 16.0).slider(1.0, 9.0),
        /// The atlas's width and height in pixels.
        resolution: u32 = Param::integer(1024).range(64.0, 4096.0).slider(256.0, 2048.0).featured(),
        /// A card's corners. More fit the twig closer, and each adds a triangle.
        corners: u32 = Param::integer(4).range(4.0, 16.0).slider(4.0, 8.0).group("Card"),
        /// How far a card's sides rise. Below zero they hang.
        fold: f32 = Param::number(-18.0).unit(Unit::Degrees).range(-60.0, 60.0),
        /// How far its end sinks.
        curl: f32 = Param::number(8.0).unit(Unit::Degrees).range(-60.0, 60.0),
        /// How much darker the back of the twig is than its front.
        depth_shade: f32 = Param::number(0.3).range(0.0, 1.0).group("Shading"),
        /// How much of the leaves' own tilt shows in the light.
        relief: f32 = Param::number(0.7).range(0.0, 1.0),
        /// The share of light that passes through.
        translucency: f32 = Param::number(0.35).range(0.0, 1.0),
    }
}

/// One variant's picture: a colour and a normal for each texel of its cell.
type Cell = Vec<(Texel, Vec3)>;

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let (p, cancel) = (&params, call.cancel());
    let source = match (specimens::grown(&p.twig, p.variants, call)?, p.organ.under(call, Override::FIXED_SEED)?) {
        (Some(grown), None) => Arc::new(grown),
        (None, Some(organ)) => organ,
        _ => return Err(Failure::new("wire either a Plant into `twig` or an Organ into `organ`")),
    };
    let facing = |shape: &OrganShape| {
        if p.view == View::Front {
            return shape.clone();
        }
        let mut turned = Vec::new();
        Primitive::gather(&mut turned, shape, Affine3A::from_rotation_x(FRAC_PI_2));
        turned.into()
    };
    let shapes: Vec<OrganShape> = source.variants.iter().take(p.variants as usize).map(facing).collect();
    let polygons: Vec<Vec<Vec2>> = shapes.iter().map(|shape| silhouette(shape, p.corners)).collect();
    if polygons.iter().any(|polygon| polygon.len() < 3) {
        return Err(Failure::new("there is nothing to bake: the twig has no stems"));
    }
    let [columns, rows] = grid(&polygons);
    let size = [p.resolution / columns, p.resolution / rows];
    let cells = shapes
        .par_iter()
        .zip(&polygons)
        .map(|(shape, polygon)| bake(p, shape, polygon, size, cancel))
        .collect::<Result<Vec<Cell>, Error>>()?;

    // For each column and each row of the atlas: its cell's, and its own within that.
    let [across, down] = size.map(|side| Vec::from_iter((0..p.resolution).map(|at| (at / side, at % side))));
    let texel = |x: u32, y: u32| {
        let ((column, x), (row, y)) = (across[x as usize], down[y as usize]);
        let cell = cells.get((row * columns + column) as usize).filter(|_| column < columns);
        cell.map_or(([0; 4], Vec3::ZERO), |cell| cell[(y * size[0] + x) as usize])
    };
    // Normals change slowly, so half the size is enough.
    let normal = |x: u32, y: u32| {
        let sum: Vec3 = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .into_iter()
            .map(|(right, down)| texel(2 * x + right, 2 * y + down).1)
            .sum();
        normal_texel(Vec3::Z.lerp(sum.normalize_or(Vec3::Z), p.relief))
    };
    let (color_map, normal_map) = rayon::join(
        || Image::from_fn([p.resolution; 2], |x, y| texel(x, y).0).bled(),
        || Image::from_fn([p.resolution / 2; 2], normal),
    );
    let material = Arc::new(Material {
        name: "twigs".into(),
        cutoff: lasting_cutoff(&color_map),
        color_map: Some(Arc::new(color_map)),
        normal_map: Some(Arc::new(normal_map)),
        roughness: 0.9,
        translucency: p.translucency,
        ..Material::leaf(Color::WHITE)
    });
    let card = |(polygon, index): (&Vec<Vec2>, u32)| {
        let ((low, high), cell) =
            (card::extent(polygon), Vec2::new((index % columns) as f32, (index / columns) as f32));
        let uv = |place: Vec2| {
            (cell + Vec2::new(place.x - low.x, high.y - place.y) / (high - low))
                * Vec2::from(size.map(|side| side as f32))
                / p.resolution as f32
        };
        vec![card::mesh(polygon, &material, [p.fold, p.curl].map(f32::to_radians), uv)]
    };
    Ok(Arc::new(polygons.iter().zip(0..).map(card).collect()))
}

fn silhouette(shape: &[Primitive], corners: u32) -> Vec<Vec2> {
    let points = shape.iter().flat_map(|piece| &piece.positions).map(|position| position.truncate());
    card::outline(points, corners as usize, 0.012 * Primitive::bounds_of(shape).size().truncate().max_element())
}

/// The columns and rows of cells in which the twigs get the most texels.
fn grid(polygons: &[Vec<Vec2>]) -> [u32; 2] {
    let ((low, high), count) = (card::extent(&polygons[0]), polygons.len() as u32);
    let coarsest = |&[columns, rows]: &[u32; 2]| ((high - low) * Vec2::new(columns as f32, rows as f32)).max_element();
    (1..=count)
        .map(|columns| [columns, count.div_ceil(columns)])
        .min_by(|a, b| coarsest(a).total_cmp(&coarsest(b)))
        .unwrap_or([1, 1])
}

fn bake(p: &Params, shape: &[Primitive], polygon: &[Vec2], size: [u32; 2], cancel: &Cancel) -> Result<Cell, Error> {
    let ((low, high), depth) = (card::extent(polygon), Primitive::bounds_of(shape));
    let scale =
        Vec3::new(size[0] as f32 / (high.x - low.x), size[1] as f32 / (low.y - high.y), 1.0 / depth.size().z.max(1e-6));
    let to_pixels = Affine3A::from_scale_rotation_translation(
        scale,
        Quat::IDENTITY,
        -scale * Vec3::new(low.x, high.y, depth.max.z),
    );
    let raster = Raster::draw(size, shape, to_pixels, cancel)?;
    let resolved = |x: u32, y: u32| raster.resolved(x, y, |depth| 1.0 + p.depth_shade * (depth + 0.35).min(0.0));
    let mut cell = Vec::with_capacity((size[0] * size[1]) as usize);
    (0..size[1]).for_each(|y| cell.extend((0..size[0]).map(|x| resolved(x, y))));
    Ok(cell)
}

/// Engines make plain mip levels, in which thin leaves fade. This cutoff keeps their coverage at the usual distances.
fn lasting_cutoff(atlas: &Image) -> f32 {
    let distant = std::iter::successors(atlas.halved(), Image::halved).take_while(|level| level.size()[0] >= 32).last();
    distant.map_or(0.5, |level| level.cutoff_for(atlas.coverage(0.5)).clamp(0.25, 0.46))
}
