//! Branch cards: each group of leaves and twigs is pressed flat into the plane that suits it best, and baked.
//!
//! Every sprig goes on exactly one card, at about its true size, so the crown keeps its density and its gaps.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use rayon::prelude::*;
use spinney_core::{Bounds, Build, Cancel, Error, Material, Primitive, Texel, Tint};

use super::atlas::Atlas;
use super::groups::grouped;
use super::sprigs::{Sprig, fit};
use super::{Draft, Study};
use crate::raster::Raster;

/// A smaller atlas would leave each card too few texels.
const LEAST_TEXELS_A_CARD: u32 = 200;

/// Leaves that lie flat in one plane catch more light than they did, and shade one another less.
const DIMMING: f32 = 0.962;

struct Card {
    members: Vec<u32>,
    /// From the card's right, up and normal to the plant's axes.
    frame: Affine3A,
}

/// The cards for `sprigs` in at most `budget` triangles.
pub fn baked(
    study: &Study,
    fixed: &[Primitive],
    mut sprigs: Vec<Sprig<'_>>,
    budget: usize,
    cancel: &Cancel,
) -> Result<Draft, Error> {
    let material = material(&sprigs);
    let resolution = study.lod.resolution;
    let count =
        (budget / (2 * material.faces() as usize)).min((resolution * resolution / LEAST_TEXELS_A_CARD) as usize);
    let extent = Bounds::around(sprigs.iter().map(|sprig| sprig.centre)).size().length().max(1e-3 * study.stage.side);
    let facing = 0.55 * extent / libm::cbrtf(count.max(1) as f32);
    let cards: Vec<Card> =
        grouped(&sprigs, count, facing).into_iter().map(|members| Card::through(members, &sprigs, facing)).collect();
    if cards.is_empty() {
        return Ok(Draft::default());
    }
    for card in &cards {
        let pressed = card.frame * Affine3A::from_scale(Vec3::ONE.with_z(0.0)) * card.frame.inverse();
        for sprig in &card.members {
            let sprig = &mut sprigs[*sprig as usize];
            sprig.placed = pressed;
            sprig.enlarge(sprig.normal.dot(card.frame.z_axis.into()).abs().max(0.4).sqrt().recip());
        }
    }
    fit(study, fixed, &mut sprigs, 2, cancel)?;

    // Depth still says which sprig lies in front.
    sprigs.iter_mut().for_each(|sprig| sprig.placed = Affine3A::IDENTITY);
    let outlines: Vec<Bounds> = cards.iter().map(|card| card.outline(&sprigs)).collect();
    let atlas = Atlas::pack(&Vec::from_iter(outlines.iter().map(|outline| outline.size().truncate())), [resolution; 2]);
    let pictures = cards.par_iter().zip(&outlines).zip(&atlas.cells).map(|((card, outline), cell)| {
        cancel.check()?;
        let to_texels =
            atlas.to_cell() * Affine3A::from_translation(-outline.min.with_y(outline.max.y)) * card.frame.inverse();
        let mut raster = Raster::new(cell.size, None);
        card.sprigs(&sprigs).flat_map(|sprig| sprig.facets(to_texels)).for_each(|facet| raster.add(facet));
        let texels = (0..cell.size[1]).flat_map(|y| (0..cell.size[0]).map(move |x| (x, y)));
        Ok(texels.map(|(x, y)| dithered(raster.resolved(x, y, |_| DIMMING).0, x, y)).collect())
    });
    let image = atlas.image([0; 4], pictures.collect::<Result<Vec<Vec<Texel>>, Error>>()?.into_iter());
    let opacity: u64 = image.texels().iter().map(|texel| u64::from(texel[3])).sum();
    let cutoff = image.cutoff_for(opacity as f32 / 255.0 / image.texels().len() as f32);
    let mut mesh = Primitive::new(Arc::new(Material { color_map: Some(Arc::new(image.bled())), cutoff, ..material }));
    for (index, (card, outline)) in cards.iter().zip(&outlines).enumerate() {
        let first = mesh.positions.len() as u32;
        for corner in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| share * outline.size().truncate()) {
            let position = card.frame.transform_point3((outline.min.truncate() + corner).extend(0.0));
            card.add_corner(&mut mesh, &sprigs, position, atlas.uv(index, corner - Vec2::Y * outline.size().y));
        }
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| first + corner)));
    }
    Ok((vec![mesh], atlas.texels_a_metre.recip()))
}

/// Spreads the few opacities that samples give, so that some cut keeps just as much as they add up to.
fn dithered([red, green, blue, alpha]: Texel, x: u32, y: u32) -> Texel {
    let offset = [-24, 8, 24, -8][(x % 2 + y % 2 * 2) as usize];
    [red, green, blue, if (1..255).contains(&alpha) { alpha.saturating_add_signed(offset) } else { alpha }]
}

/// Like the material that most of the sprigs wear, with no maps yet.
pub fn material(sprigs: &[Sprig<'_>]) -> Material {
    let total: f32 = sprigs.iter().map(|sprig| sprig.area).sum::<f32>().max(1e-30);
    let mean =
        |value: &dyn Fn(&Sprig<'_>) -> f32| sprigs.iter().map(|sprig| value(sprig) * sprig.area).sum::<f32>() / total;
    Material {
        name: "branches".into(),
        build: if mean(&|sprig| sprig.is_paired().into()) > 0.3 { Build::PairedFaces } else { Build::Sheet },
        roughness: mean(&|sprig| sprig.pieces[0].material.roughness).clamp(0.0, 1.0),
        translucency: mean(&|sprig| {
            sprig.pieces[0].material.translucency * f32::from(sprig.pieces[0].material.is_thin())
        }),
        individual: true,
        ..Material::leaf(spinney_core::Color::WHITE)
    }
}

/// The unit vector that a symmetric matrix with no negative stretch stretches most.
fn main_axis(matrix: Mat3) -> Option<Vec3> {
    let scaled = |matrix: Mat3| matrix / (matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z);
    let power = (0..7).fold(scaled(matrix), |power, _| scaled(power * power));
    let columns = [power.x_axis, power.y_axis, power.z_axis];
    columns.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
}

fn outer(vector: Vec3) -> Mat3 {
    Mat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Card {
    /// The plane that its members lie nearest to and most nearly in, with its longest way across as its right.
    fn through(members: Vec<u32>, sprigs: &[Sprig<'_>], facing: f32) -> Self {
        let each = || members.iter().map(|&index| &sprigs[index as usize]);
        let total: f32 = each().map(|sprig| sprig.area).sum();
        let centre = each().map(|sprig| sprig.centre * (sprig.area / total)).sum::<Vec3>();
        let scatter: Mat3 = each().map(|sprig| outer(sprig.centre - centre) * (sprig.area / total)).sum();
        let facings: Mat3 = each().map(|sprig| outer(sprig.normal * facing) * (sprig.area / total)).sum();
        let nearness = Mat3::IDENTITY * (scatter.x_axis.x + scatter.y_axis.y + scatter.z_axis.z) - scatter;
        let normal = main_axis(nearness + facings).unwrap_or(Vec3::Z);
        let corners = each().flat_map(Sprig::triangles).flat_map(|(piece, triangle)| piece.corners(triangle));
        let flat = corners.map(|corner| outer((corner - centre).reject_from_normalized(normal))).sum();
        let right = main_axis(flat).and_then(|way| way.reject_from_normalized(normal).try_normalize());
        let right = right.unwrap_or_else(|| normal.any_orthonormal_vector());
        Self {
            frame: Affine3A::from_mat3_translation(Mat3::from_cols(right, normal.cross(right), normal), centre),
            members,
        }
    }

    fn sprigs<'a, 'b>(&'a self, all: &'a [Sprig<'b>]) -> impl Iterator<Item = &'a Sprig<'b>> {
        self.members.iter().map(|&index| &all[index as usize])
    }

    /// The box around its members, in its own axes.
    fn outline(&self, sprigs: &[Sprig<'_>]) -> Bounds {
        let to_card = self.frame.inverse();
        Bounds::around(
            self.sprigs(sprigs).flat_map(|sprig| sprig.facets(to_card)).flat_map(|facet| facet.corners.map(Vec3::from)),
        )
    }

    /// A corner takes its normal and its motion from the sprigs near it.
    fn add_corner(&self, mesh: &mut Primitive, sprigs: &[Sprig<'_>], position: Vec3, uv: Vec2) {
        let (mut normal, mut give, mut total, mut nearest) = (Vec3::ZERO, [0.0; 6], 0.0, (0.0, None));
        for sprig in self.sprigs(sprigs) {
            let weight = sprig.area / (sprig.centre.distance_squared(position) + sprig.area);
            let Some((piece, triangle)) = sprig.triangles().next() else { continue };
            for vertex in triangle.map(|corner| corner as usize) {
                normal += piece.normals[vertex] * weight;
                give.iter_mut()
                    .zip(piece.gives.get(vertex).into_iter().flatten())
                    .for_each(|(sum, give)| *sum += give * weight);
                total += weight;
            }
            if weight >= nearest.0 {
                nearest = (weight, Some((piece, triangle[0] as usize)));
            }
        }
        let own = Vec3::from(self.frame.z_axis);
        mesh.push(
            position,
            if mesh.material.build == Build::Sheet { own } else { normal.normalize_or(own) },
            uv,
            Tint::NONE,
        );
        let Some((piece, vertex)) = nearest.1 else { return };
        // Its sprigs fluttered each their own way.
        give[5] = 0.0;
        mesh.gives.extend(piece.gives.first().map(|_| give.map(|sum| sum / total)));
        mesh.skins.extend(piece.skins.get(vertex));
        mesh.closings.extend(piece.closings.first().map(|_| 0.94 * (Vec3::from(self.frame.translation) - position)));
    }
}
