//! The last level: four upright cards that cross on the plant's spine, each with the whole plant as seen from its side.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Build, Cancel, Color, Error, Give, Material, Primitive, Shade, Skin, Texel, Tint};

use super::atlas::{Atlas, Cell};
use super::spine::Spine;
use super::views::{FITTED, Silhouettes, axes};
use super::{Study, cards};
use crate::raster::{Facet, Raster, normal_texel};

/// The azimuth that each card faces. Its back shows the same picture, mirrored.
const SIDES: [f32; 4] = [0.0, 45.0, 90.0, 135.0];
/// What is left of a colour in the deepest shade, and in the open. Flat cards cannot cast a crown's shade on themselves.
const SHADED: [f32; 2] = [0.72, 1.0];

/// An impostor that fits worse than this is tried again another way.
const TOLERABLE_MISFIT: f32 = 0.28;
/// Tangents of the angle to either side of a card within which a sparse plant is drawn on it.
const WEDGES: [f32; 3] = [0.6, 0.25, 1.1];

/// An impostor, and how well it fits.
struct Attempt {
    mesh: Primitive,
    texel: f32,
    misfit: f32,
    coverage: f32,
}

/// The impostor, and the metres of one of its texels.
pub fn baked(study: &Study, cancel: &Cancel) -> Result<(Primitive, f32), Error> {
    let mut best = attempt(study, None, cancel)?;
    // Of a few solid parts, each would show four times. Then a card gets only what lies near it.
    for wedge in WEDGES {
        if best.misfit > TOLERABLE_MISFIT {
            best =
                Some(attempt(study, Some(wedge), cancel)?).filter(|sparse| sparse.misfit < best.misfit).unwrap_or(best);
        }
    }
    Ok((best.mesh, best.texel))
}

fn attempt(study: &Study, wedge: Option<f32>, cancel: &Cancel) -> Result<Attempt, Error> {
    let spine = Spine::of(&study.body, Primitive::bounds_of(&study.full));
    let upright = |piece: &Primitive| Primitive {
        positions: piece.positions.iter().map(|&point| spine.straightened(point)).collect(),
        ..piece.clone()
    };
    let pieces: Vec<Primitive> = study.full.iter().map(upright).collect();
    let (frames, points) =
        (SIDES.map(|azimuth| axes(azimuth, 0.0)), || pieces.iter().flat_map(|piece| &piece.positions));
    let outlines = frames.map(|frame| Bounds::around(points().map(|&point| frame.transpose() * point)));
    let sizes = outlines.map(|outline| outline.size().truncate());
    let side = study.lod.resolution * 5 / 8;
    let atlas = [[side, side], [side * 3 / 2, side * 2 / 3]].map(|size| Atlas::pack(&sizes, size));
    let atlas = &atlas[usize::from(atlas[1].texels_a_metre > atlas[0].texels_a_metre)];
    let shade = Shade::cast(
        Bounds::around(points().copied()),
        16,
        pieces.iter().flat_map(|piece| {
            let triangles = piece.triangles.iter().map(|&triangle| piece.corners(triangle));
            triangles.map(|[a, b, c]| {
                ((a + b + c) / 3.0, (b - a).cross(c - a).length() / 2.0 * piece.material.shading_share())
            })
        }),
    );
    let girth = study.body.points.iter().map(|point| point.radius).fold(0.0, f32::max);
    let pictures = frames.par_iter().zip(outlines).zip(&atlas.cells).map(|((&frame, outline), cell)| {
        let to_texels = atlas.to_cell()
            * Affine3A::from_translation(-outline.min.with_y(outline.max.y))
            * Affine3A::from_mat3(frame.transpose());
        let is_near = |piece: &Primitive, triangle: [u32; 3]| {
            let middle = frame.transpose() * piece.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
            wedge.is_none_or(|wedge| middle.z.abs() < wedge * middle.x.abs() + girth)
        };
        let mut raster = Raster::new(cell.size, Some(frame.z_axis.into()));
        for facet in Facet::all(&pieces, to_texels).filter(|facet| is_near(facet.piece, facet.triangle)) {
            cancel.check()?;
            raster.add(facet);
        }
        Ok(picture(&raster, (to_texels, frame), cell, &shade))
    });
    let pictures = pictures.collect::<Result<Vec<_>, Error>>()?;

    let leaves = study.leaves();
    let like = if leaves.is_empty() { Material::bark() } else { cards::material(&leaves) };
    let mut mesh = Primitive::new(Arc::new(Material {
        name: "impostor".into(),
        color: Color::WHITE,
        color_map: Some(Arc::new(atlas.image([0; 4], pictures.iter().map(|(colors, _)| colors)).bled())),
        normal_map: atlas
            .image(normal_texel(Vec3::Z), pictures.iter().map(|(_, normals)| normals))
            .halved()
            .map(Arc::new),
        build: Build::OneFace,
        individual: true,
        ..like
    }));
    let give_at = gives(study);
    for (index, (frame, outline)) in frames.iter().zip(outlines).enumerate() {
        for facing in [1.0, -1.0] {
            let first = mesh.positions.len() as u32;
            for (knot, across) in
                spine.knots.into_iter().flat_map(|knot| [outline.min.x, outline.max.x].map(|across| (knot, across)))
            {
                let uv = atlas.uv(index, Vec2::new(across - outline.min.x, knot.y - outline.max.y));
                mesh.push(knot + frame.x_axis * across, frame.z_axis * facing, uv, Tint::NONE);
                mesh.gives.extend(study.motion.gives.as_ref().map(|_| give_at(knot.y)));
                // Joint 1 grows from the origin.
                mesh.skins.extend(
                    study.motion.bands.as_ref().map(|_| Skin { joints: [1, 0, 0, 0], weights: [255, 0, 0, 0] }),
                );
                mesh.closings.extend(study.motion.opens.then_some(Vec3::ZERO));
            }
            let wound =
                |[a, b, c]: [u32; 3]| if facing > 0.0 { [a, b, c] } else { [a, c, b] }.map(|corner| first + corner);
            mesh.triangles.extend([[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]].map(wound));
        }
    }
    cut_to_fit(study, &mesh, atlas.texels_a_metre.recip(), cancel)
}

/// One card's colours, and its normals in the axes of `frame`.
fn picture(
    raster: &Raster<'_>,
    (to_texels, frame): (Affine3A, Mat3),
    cell: &Cell,
    shade: &Shade,
) -> (Vec<Texel>, Vec<Texel>) {
    let to_plant = to_texels.inverse();
    let texel = |(x, y): (u32, u32)| {
        let open = |depth: f32| shade.at(to_plant.transform_point3(Vec3::new(x as f32, y as f32, depth))).0;
        let (color, normal) = raster.resolved(x, y, |depth| SHADED[0] + (SHADED[1] - SHADED[0]) * open(depth));
        let normal = (frame.transpose() * normal).normalize_or(Vec3::Z);
        (color, normal_texel(normal.with_z(normal.z.max(0.05))))
    };
    (0..cell.size[1]).flat_map(|y| (0..cell.size[0]).map(move |x| (x, y))).map(texel).unzip()
}

/// Tries keeping more or less of each soft edge.
fn cut_to_fit(study: &Study, whole: &Primitive, texel: f32, cancel: &Cancel) -> Result<Attempt, Error> {
    let tried = |cutoff: f32| {
        let mesh =
            Primitive { material: Arc::new(Material { cutoff, ..Material::clone(&whole.material) }), ..whole.clone() };
        let (error, coverage) =
            Silhouettes::of(std::slice::from_ref(&mesh), study.stage, FITTED, cancel)?.against(&study.fitted);
        Ok::<_, Error>(Attempt { mesh, texel, misfit: error + 0.5 * (coverage - 1.0).abs(), coverage })
    };
    let first = tried(0.625)?;
    Ok(Some(tried(if first.coverage > 1.0 { 0.875 } else { 0.375 })?)
        .filter(|other| other.misfit < first.misfit)
        .unwrap_or(first))
}

/// The give at a height: the straight line from the ground that best fits the plant's own.
fn gives(study: &Study) -> impl Fn(f32) -> Give + use<> {
    let ground = Primitive::bounds_of(&study.full).min.y;
    let (mut sums, mut squares) = ([0.0; 6], 1e-30);
    for (position, give) in study.full.iter().flat_map(|piece| piece.positions.iter().zip(&piece.gives)) {
        sums.iter_mut().zip(give).for_each(|(sum, give)| *sum += give * (position.y - ground));
        squares += (position.y - ground) * (position.y - ground);
    }
    move |height| sums.map(|sum| sum / squares * (height - ground))
}
