//! The shade that a model casts from the sky's light, for the shaders' `sky_reach`.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use spinney_core::{Bounds, Canopy, Model, Shade, Terrain};

use crate::{Gpu, texture};

/// Cells along the grid's longest side.
const CELLS: u32 = 40;
/// Triangles that are looked at; of a larger model, an even sample.
const SAMPLES: u64 = 12_000;

/// The width of a texel over a land, in metres, and the most along its side.
const LAND_TEXELS: (f32, f32) = (2.0, 1024.0);

/// The texture, and the box that it covers.
pub fn reach(gpu: &Gpu, model: &Model, bounds: Bounds) -> (wgpu::TextureView, Bounds) {
    let byte = |share: f32| (share * 255.0 + 0.5) as u8;
    let (size, format, bytes, covered): (_, _, Vec<u8>, _) = match &model.terrain {
        Some(terrain) => {
            let (size, texels) = under_crowns(model, terrain, bounds);
            (
                size.extend(1),
                wgpu::TextureFormat::Rgba8Unorm,
                texels.iter().flat_map(|texel| texel.extend(0.0).to_array().map(byte)).collect(),
                bounds,
            )
        }
        None => {
            let shade = shade(model, bounds);
            (
                shade.cells().0.as_uvec3(),
                wgpu::TextureFormat::R8Unorm,
                shade.cells().1.iter().copied().map(byte).collect(),
                shade.bounds(),
            )
        }
    };
    let descriptor = wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        dimension: wgpu::TextureDimension::D3,
        ..texture::flat([1, 1], format, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    (texture::filled(gpu, &descriptor, &bytes), covered)
}

/// A map in X and Z of the open sky on the ground, and of the heights of the ground and the crowns within `bounds`.
fn under_crowns(land: &Model, terrain: &Terrain, bounds: Bounds) -> (UVec2, Vec<Vec3>) {
    let (origin, extent) = (bounds.min.xz(), bounds.size().xz());
    let size = (extent / LAND_TEXELS.0).clamp(Vec2::ONE, Vec2::splat(LAND_TEXELS.1)).as_uvec2();
    let (step, risen) = (extent / size.as_vec2(), |height: f32| (height - bounds.min.y) / bounds.size().y);
    let middle = |x: u32, z: u32| origin + (UVec2::new(x, z).as_vec2() + 0.5) * step;
    let bare = |at: u32| {
        let place = middle(at % size.x, at / size.x).clamp(terrain.bounds.min.xz(), terrain.bounds.max.xz());
        let ground = terrain.height_at(place).map_or(0.0, risen);
        Vec3::new(1.0, ground, ground)
    };
    let mut texels: Vec<Vec3> = (0..size.element_product()).map(bare).collect();
    for scatter in land.scatters.iter().filter(|scatter| !scatter.is_tile) {
        let own = scatter.model().bounds();
        let crown = own.size().xz().element_sum() / 4.0;
        for spot in scatter.spots.iter().filter(|_| crown >= Canopy::LEAST) {
            let (place, crown, top) =
                (spot.translation.xz(), crown * spot.scale, risen(spot.translation.y + own.max.y * spot.scale));
            let [from, to] =
                [-1.0, 1.0].map(|way| ((place + way * Canopy::REACH * crown - origin) / step).as_uvec2().min(size - 1));
            for (x, z) in (from.y..=to.y).flat_map(|z| (from.x..=to.x).map(move |x| (x, z))) {
                let (texel, open) =
                    (&mut texels[(z * size.x + x) as usize], Canopy::open(middle(x, z).distance_squared(place), crown));
                *texel = Vec3::new(texel.x * open, texel.y, if open < 1.0 { texel.z.max(top) } else { texel.z });
            }
        }
    }
    (size, texels)
}

/// The grid reaches well past the plant on each side, so that its shade on the ground fades out within it.
fn shade(model: &Model, bounds: Bounds) -> Shade {
    let reach = Vec3::new(1.0, 0.0, 1.0) * 1.1 * bounds.size().max_element();
    let around = if bounds.is_empty() {
        bounds
    } else {
        bounds.union(Bounds { min: bounds.centre() - reach, max: bounds.centre() + reach })
    };
    // An odd stride does not fall into step with the triangles of a leaf or a ring.
    let stride = (model.triangles() / SAMPLES) | 1;
    let primitives =
        model.meshes.iter().flat_map(|mesh| mesh.primitives.iter().map(move |primitive| (mesh, primitive)));
    let obstacles = primitives.flat_map(|(mesh, primitive)| {
        let (count, weight) = (primitive.triangles.len() as u64, stride as f32 * primitive.material.shading_share());
        (0..count * mesh.placements.len() as u64).step_by(stride as usize).map(move |drawn| {
            let ([a, b, c], placement) = (
                primitive.corners(primitive.triangles[(drawn % count) as usize]),
                mesh.placements[(drawn / count) as usize],
            );
            (
                placement.rotation * ((a + b + c) / 3.0) + placement.translation,
                weight * (b - a).cross(c - a).length() / 2.0,
            )
        })
    });
    Shade::cast(around, CELLS, obstacles).blurred()
}
