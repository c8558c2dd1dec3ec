//! Ways to look at what is not yet a plant: organs, surfaces, pictures and fields.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use spinney_core::plant::{Body, End, Point, Stem, Style};
use spinney_core::{
    Bounds, Cancel, Error, Field, Frame, Image, Key, Material, Model, Plant, Primitive, Site, Skeleton, Stroke,
    Terrain, Tint,
};

use crate::{Raster, finish};

/// Marks each way across the ground on which a field is shown.
const MARKS: u32 = 96;
/// The side of that ground, where there is no terrain.
const LEVEL_SIDE: f32 = 10.0;

/// Shapes side by side along X, standing on the ground.
pub fn row<'a>(shapes: impl IntoIterator<Item = &'a [Primitive]>) -> Vec<Primitive> {
    let (mut whole, mut right) = (Vec::new(), 0.0);
    for shape in shapes.into_iter().filter(|shape| !shape.is_empty()) {
        let bounds = Primitive::bounds_of(shape);
        let shift = Vec3::new(right - bounds.min.x, -bounds.min.y, -bounds.centre().z);
        Primitive::gather(&mut whole, shape, Affine3A::from_translation(shift));
        right += bounds.size().x + 0.06 * bounds.size().max_element();
    }
    let mut centred = Vec::new();
    Primitive::gather(
        &mut centred,
        &whole,
        Affine3A::from_translation(Vec3::X * -Primitive::bounds_of(&whole).centre().x),
    );
    centred
}

/// Loose geometry as a model.
pub fn shown(pieces: Vec<Primitive>) -> Model {
    let pieces = Vec::from_iter(pieces.into_iter().filter(|piece| !piece.triangles.is_empty()).map(finish::finished));
    Model { meshes: Vec::from_iter((!pieces.is_empty()).then(|| pieces.into())), ..Model::default() }
}

/// An upright rectangle that shows one repeat of a material's maps in its height, and `repeats` in its width.
pub fn swatch(material: Arc<Material>, repeats: f32) -> Vec<Primitive> {
    let aspect = material.color_map.as_ref().map_or(1.0, |map| map.size()[0] as f32 / map.size()[1] as f32);
    let mut card = Primitive { triangles: vec![[0, 1, 2], [0, 2, 3]], ..Primitive::new(material) };
    for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|corner| corner * Vec2::new(repeats, 1.0)) {
        card.push(Vec3::new((uv.x - repeats / 2.0) * aspect, 1.0 - uv.y, 0.0), Vec3::Z, uv, Tint::NONE);
    }
    vec![card]
}

/// A stretch of trunk that wears a material.
pub fn log(material: Arc<Material>) -> Plant {
    let (height, radius) = (2.0 * material.tile_size, 0.35 * material.tile_size);
    let mut body = Body { styles: vec![Style::tube(Some(material), 48)], ..Body::default() };
    let point = |rise: f32| Point::at(Frame::upright(Vec3::Y * rise), radius, rise);
    let stem = Stem { point_count: 2, end: End::Domed, ..Stem::root(0, 0, 0) };
    body.push(stem, [0.0, height].map(point).into_iter());
    body.into()
}

/// A small lit picture of geometry from the front, clear where there is none.
pub fn thumbnail(pieces: &[Primitive], size: [u32; 2], cancel: &Cancel) -> Result<Image, Error> {
    let (bounds, room) = (Primitive::bounds_of(pieces), Vec2::from(size.map(|side| side as f32)));
    let scale = (room / bounds.size().truncate().max(Vec2::splat(1e-9))).min_element() * Vec3::new(1.0, -1.0, 1.0);
    let to_texels = Affine3A::from_scale_rotation_translation(
        scale,
        Quat::IDENTITY,
        (room / 2.0).extend(0.0) - scale * bounds.centre(),
    );
    let raster = Raster::draw(size, pieces, to_texels, cancel)?;
    Ok(Image::from_fn(size, |x, y| {
        let ([red, green, blue, alpha], normal) = raster.resolved(x, y, |_| 1.0);
        let light = 0.6 + 0.6 * normal.normalize_or_zero().dot(Vec3::new(-0.55, 0.45, 0.7)).max(0.0);
        let [red, green, blue] = [red, green, blue].map(|level| (f32::from(level) * light) as u8);
        [red, green, blue, alpha]
    }))
}

/// A plant's internodes, measured by a field from its least to its greatest value there; and those two.
pub fn field_on_plant(field: &Field, plant: &Plant) -> Result<(Skeleton, [f32; 2]), Error> {
    let body = plant.whole("a field is shown on")?;
    let internodes = body.stems.iter().flat_map(|stem| {
        let length = body.tip_of(stem).distance;
        body.points_of(stem)
            .array_windows()
            .map(move |[from, to]| (Stroke::between(from, to), stem.site(to, to.distance / length)))
    });
    let (internodes, span) = measured(field, internodes.unzip());
    Ok((sketch(internodes, Vec::new()), span))
}

/// The same for marks that lie on a terrain, or on level ground.
pub fn field_on_ground(field: &Field, terrain: Option<&Terrain>) -> (Skeleton, [f32; 2]) {
    let level = Vec3::new(LEVEL_SIDE, 0.0, LEVEL_SIDE) / 2.0;
    let bounds = terrain.map_or(Bounds { min: -level, max: level }, |terrain| terrain.bounds);
    let step = bounds.size().x.max(bounds.size().z) / MARKS as f32;
    let marks = (0..MARKS * MARKS * 2).filter_map(|index| {
        // Every other row is shifted, so that the diamonds close up.
        let (column, row) = (index % MARKS, index / MARKS);
        let place = Vec2::new(bounds.min.x, bounds.min.z)
            + step * Vec2::new(column as f32 + (row % 2) as f32 / 2.0, row as f32 / 2.0);
        let (key, height) = (Key(0).with(index.into()), terrain.map_or(Some(0.0), |terrain| terrain.height_at(place))?);
        let position = Vec3::new(place.x, height, place.y);
        let normal = terrain.map_or(Vec3::Y, |terrain| terrain.normal_at(position, step / 2.0));
        let site =
            terrain.map_or(Site { key, position, ..Site::default() }, |terrain| terrain.site(key, position, normal));
        let [side, along] = [Vec3::X, Vec3::Z].map(|way| way.reject_from_normalized(normal).normalize_or(way));
        Some((Stroke::new([position - along * step / 2.0, position + along * step / 2.0], [step / 2.0; 2], side), site))
    });
    let (marks, span) = measured(field, marks.unzip());
    (sketch(Vec::new(), marks), span)
}

fn measured(field: &Field, (mut strokes, sites): (Vec<Stroke>, Vec<Site>)) -> (Vec<Stroke>, [f32; 2]) {
    let values = field.sample(&sites);
    let [least, most] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
    for (stroke, value) in strokes.iter_mut().zip(values) {
        stroke.measures = [(255.0 * (value - least) / (most - least)) as u8; 4];
    }
    (strokes, [least, most])
}

fn sketch(internodes: Vec<Stroke>, leaves: Vec<Stroke>) -> Skeleton {
    let bounds = Bounds::around(internodes.iter().chain(&leaves).flat_map(|stroke| [stroke.from, stroke.to]));
    Skeleton { internodes, leaves, bounds, oldest: 0, highest_order: 0 }
}
