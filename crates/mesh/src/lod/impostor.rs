//! The last level: upright cards that cross at the plant's middle, each with the whole plant as seen from its side.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Build, Cancel, Error, Give, Image, Material, Primitive, Skin, Texel, Tint};

use super::atlas::Atlas;
use super::views::{FITTED, Silhouettes, axes};
use super::{Study, cards};
use crate::raster::{Raster, normal_texel};

/// The azimuth and elevation that each card faces. The last lies level, and is seen only from above.
const SIDES: [(f32, f32); 5] = [(0.0, 0.0), (45.0, 0.0), (90.0, 0.0), (135.0, 0.0), (0.0, 90.0)];

/// The impostor, and the metres of one of its texels.
pub fn baked(study: &Study, cancel: &Cancel) -> Result<(Primitive, f32), Error> {
    let points = || study.full.iter().flat_map(|piece| &piece.positions);
    let heart = points().sum::<Vec3>() / points().count() as f32;
    let frames = SIDES.map(|(azimuth, elevation)| Affine3A::from_mat3_translation(axes(azimuth, elevation), heart));
    let outlines = frames
        .map(|frame| frame.inverse())
        .map(|back| Bounds::around(points().map(|&point| back.transform_point3(point))));
    let size = [study.lod.resolution * 3 / 4, study.lod.resolution / 2];
    let atlas = Atlas::pack(&outlines.map(|outline| outline.size().truncate()), size);
    let pictures = frames.par_iter().zip(outlines).zip(&atlas.cells).map(|((frame, outline), cell)| {
        let to_texels =
            atlas.to_cell() * Affine3A::from_translation(-outline.min.with_y(outline.max.y)) * frame.inverse();
        let (raster, to_card) =
            (Raster::draw(cell.size, &study.full, to_texels, cancel)?, Mat3::from(frame.matrix3).transpose());
        let texels = (0..cell.size[1]).flat_map(|y| (0..cell.size[0]).map(move |x| (x, y)));
        let texel = |(color, normal): (Texel, Vec3)| {
            let normal = (to_card * normal).normalize_or(Vec3::Z);
            (color, normal_texel(normal.with_z(normal.z.max(0.05))))
        };
        Ok(texels.map(|(x, y)| texel(raster.resolved(x, y, |_| 1.0))).unzip())
    });
    let pictures = pictures.collect::<Result<Vec<(Vec<Texel>, Vec<Texel>)>, Error>>()?;
    let color = atlas.image([0; 4], pictures.iter().map(|(colors, _)| colors));
    let normals = atlas.image(normal_texel(Vec3::Z), pictures.iter().map(|(_, normals)| normals));

    let leaves = study.leaves();
    let like =
        if leaves.is_empty() { Material { translucency: 0.0, ..Material::bark() } } else { cards::material(&leaves) };
    let wearing = |color: Image, cutoff: f32| {
        Arc::new(Material {
            name: "impostor".into(),
            color: spinney_core::Color::WHITE,
            color_map: Some(Arc::new(color)),
            normal_map: normals.halved().map(Arc::new),
            build: Build::OneFace,
            individual: true,
            cutoff,
            ..like.clone()
        })
    };
    let (color, cutoff) = color.crisp();
    let mut mesh = Primitive::new(wearing(color.bled(), cutoff));
    let give_at = gives(study);
    for (index, (frame, outline)) in frames.iter().zip(outlines).enumerate() {
        for side in if SIDES[index].1 == 0.0 { &[1.0, -1.0][..] } else { &[1.0] } {
            let first = mesh.positions.len() as u32;
            for corner in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| share * outline.size().truncate()) {
                let position = frame.transform_point3((outline.min.truncate() + corner).extend(0.0));
                mesh.push(
                    position,
                    Vec3::from(frame.z_axis) * side,
                    atlas.uv(index, corner - Vec2::Y * outline.size().y),
                    Tint::NONE,
                );
                mesh.gives.extend(study.motion.gives.as_ref().map(|_| give_at(position.y)));
                // Joint 1 grows from the origin.
                mesh.skins.extend(
                    study.motion.bands.as_ref().map(|_| Skin { joints: [1, 0, 0, 0], weights: [255, 0, 0, 0] }),
                );
                mesh.closings.extend(study.motion.opens.then_some(Vec3::ZERO));
            }
            let triangles = if *side > 0.0 { [[0, 1, 2], [0, 2, 3]] } else { [[0, 2, 1], [0, 3, 2]] };
            mesh.triangles.extend(triangles.map(|triangle| triangle.map(|corner| first + corner)));
        }
    }
    thin_to_fit(study, &mut mesh, cancel)?;
    Ok((mesh, atlas.texels_a_metre.recip()))
}

/// Each card fills the gaps in the others. Cutting more away brings the coverage back.
fn thin_to_fit(study: &Study, mesh: &mut Primitive, cancel: &Cancel) -> Result<(), Error> {
    let mut best = (f32::MAX, mesh.material.clone());
    for cutoff in [0.2, 0.4, 0.6, 0.8] {
        mesh.material = Arc::new(Material { cutoff, ..Material::clone(&mesh.material) });
        let seen = Silhouettes::of(std::slice::from_ref(mesh), study.stage, FITTED, false, cancel)?;
        let (error, coverage) = seen.against(&study.fitted);
        if error + (coverage - 1.0).abs() < best.0 {
            best = (error + (coverage - 1.0).abs(), mesh.material.clone());
        }
    }
    mesh.material = best.1;
    Ok(())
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
