//! A land: its ground, MultiMeshes in chunks that switch level, and the trunks' collision.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, UVec2, Vec3, Vec3Swizzles};
use spinney_core::terrain::Surface;
use spinney_core::{Bounds, Model, Scatter, Spot, Terrain, Wind};

use super::text::{aabb, node_name, numbers, quoted, safe_name, transform};
use super::{Builder, swept};
use crate::Error;

/// Past this many chunks of one variant at one level, they are made larger.
const MOST_CHUNKS: usize = 800;
/// The metres along the side of a square of trunks that share a body.
const BODY_SIDE: f32 = 64.0;

type Chunks<T> = BTreeMap<[i32; 2], Vec<T>>;

fn chunk_of(spot: &Spot, side: f32) -> [i32; 2] {
    (spot.translation.xz() / side).floor().as_ivec2().to_array()
}

fn chunked(spots: &[Spot], side: f32) -> Chunks<Spot> {
    let mut chunks = Chunks::new();
    spots.iter().for_each(|spot| chunks.entry(chunk_of(spot, side)).or_default().push(*spot));
    chunks
}

impl<'a> Builder<'a> {
    pub fn add_land(&mut self, land: &'a Model, terrain: &Terrain) -> Result<(), Error> {
        for mesh in land.meshes.iter().filter(|_| terrain.exported) {
            let stored = self.stored(mesh, None)?;
            self.scene.node("terrain", "type=\"MeshInstance3D\" parent=\".\"", &[("mesh", stored)]);
            self.add_floor(terrain);
        }
        for (scatter, number) in land.scatters.iter().zip(1..) {
            // The number keeps apart two species whose names differ only in what a node's cannot hold.
            let group = safe_name(&format!("{number}_{}", scatter.name()));
            self.scene.node(&group, "type=\"Node3D\" parent=\".\"", &[("metadata/species", quoted(&scatter.species))]);
            let own = scatter.model().wind;
            self.add_chunks(scatter, &group, land.wind.zip(own).map(|(wind, own)| Wind { pace: own.pace, ..wind }))?;
        }
        self.add_trunks(&land.scatters);
        Ok(())
    }

    /// Far levels have larger chunks. Each chunk shows while the one around it is too near, so exactly one always does.
    fn add_chunks(&mut self, scatter: &'a Scatter, group: &str, wind: Option<Wind>) -> Result<(), Error> {
        let (levels, own) = (scatter.asset.distinct(), swept(scatter.model()));
        let (mut side, mut sides) = (4.0, Vec::new());
        for index in 0..levels.len() {
            let begins = levels.get(index.max(1)).map_or(scatter.reach().min(200.0) / 2.0, |(_, level)| level.distance);
            while side < 0.7 * begins || chunked(&scatter.spots, side).len() > MOST_CHUNKS {
                side *= 2.0;
            }
            sides.push(side);
        }
        let name = |index: usize, [x, z]: [i32; 2]| format!("LOD{}_{x}_{z}", levels[index].0);
        for (index, (_, level)) in levels.iter().enumerate().rev() {
            let stored = self.stored(&level.model.meshes[0], wind)?;
            for (chunk, spots) in chunked(&scatter.spots, sides[index]) {
                let corners =
                    spots.iter().flat_map(|spot| own.corners().map(|corner| spot.affine().transform_point3(corner)));
                let (bounds, feet) =
                    (Bounds::around(corners), Bounds::around(spots.iter().map(|spot| spot.translation)));
                // Distance is measured to the chunk's middle, and some of it is nearer.
                let slack = feet.size().length() / 3.0;
                let mut properties =
                    vec![("custom_aabb", aabb(bounds)), ("multimesh", self.multimesh(&stored, &spots))];
                properties
                    .extend((index > 0).then(|| ("visibility_range_begin", format!("{:?}", level.distance + slack))));
                match sides.get(index + 1) {
                    Some(&wider) => {
                        let around = name(index + 1, chunk_of(&spots[0], wider));
                        properties.push(("visibility_parent", format!("NodePath(\"../{around}\")")));
                    }
                    None if scatter.is_tile => {}
                    None => properties.push(("visibility_range_end", format!("{:?}", scatter.reach() + 2.0 * slack))),
                }
                let heading = format!("type=\"MultiMeshInstance3D\" parent={}", node_name(group));
                self.scene.node(&name(index, chunk), &heading, &properties);
            }
        }
        Ok(())
    }

    fn add_trunks(&mut self, scatters: &[Scatter]) {
        let mut bodies = Chunks::new();
        for scatter in scatters {
            for trunk in scatter.trunks() {
                let (shape, own) = self.shape(&trunk);
                for spot in scatter.spots.iter() {
                    bodies.entry(chunk_of(spot, BODY_SIDE)).or_default().push((shape.clone(), spot.affine() * own));
                }
            }
        }
        for ([x, z], shapes) in bodies {
            self.add_body(".", &format!("Trunks_{x}_{z}"), shapes);
        }
    }

    fn add_floor(&mut self, terrain: &Terrain) {
        let floor = match &terrain.surface {
            Surface::Grid(grid) => {
                // Its corners lie one unit apart, and it splits its cells along the other diagonal unless it is turned.
                let (step, corners) = (grid.size.x / grid.cells.x as f32, grid.cells + 1);
                let turned =
                    (0..corners.x).flat_map(|column| (0..corners.y).rev().map(move |row| UVec2::new(column, row)));
                let heights = numbers("PackedFloat32Array", turned.map(|corner| grid.corner(corner).y / step));
                let properties =
                    [("map_width", corners.y.to_string()), ("map_depth", corners.x.to_string()), ("map_data", heights)];
                let placed = Affine3A::from_mat3(Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X) * step);
                (self.scene.resource("HeightMapShape3D", &properties), placed)
            }
            Surface::Facets(facets) => {
                let corners = facets.triangles.as_flattened().iter().map(|&corner| facets.positions[corner as usize]);
                let data = numbers("PackedVector3Array", corners.flat_map(|corner| corner.to_array()));
                let properties = [("data", data), ("backface_collision", "true".into())];
                (self.scene.resource("ConcavePolygonShape3D", &properties), Affine3A::IDENTITY)
            }
        };
        self.add_body("terrain", "Body", vec![floor]);
    }

    /// A static body of these shapes, each with its place.
    pub fn add_body(&mut self, parent: &str, name: &str, shapes: Vec<(String, Affine3A)>) {
        if !shapes.is_empty() {
            self.scene.node(name, &format!("type=\"StaticBody3D\" parent=\"{parent}\""), &[]);
        }
        let heading =
            format!("type=\"CollisionShape3D\" parent=\"{}\"", format!("{parent}/{name}").trim_start_matches("./"));
        for ((shape, placed), number) in shapes.into_iter().zip(1..) {
            self.scene.node(&format!("Shape{number}"), &heading, &[("transform", transform(placed)), ("shape", shape)]);
        }
    }
}
