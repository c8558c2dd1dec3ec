//! What every shader is told of the camera, the sun and the scene.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec3, Vec4};
use spinney_core::Bounds;

use crate::shadows::{self, Cascade};
use crate::{Look, Uploaded};

/// The light that a white surface facing the sun gives back: when that is high, and when it is about to set.
const SUNLIGHT: [Vec3; 2] = [Vec3::new(1.95, 1.76, 1.42), Vec3::new(2.5, 1.65, 0.85)];

/// The shaders' `View`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct View {
    pub clip_from_world: Mat4,
    ray_from_clip: Mat4,
    sun_from_world: [Mat4; shadows::MOST],
    shadow_texels: Vec4,
    eye: Vec3,
    haze: f32,
    to_sun: Vec3,
    span: f32,
    sky_origin: Vec3,
    grid_step: f32,
    sky_scale: Vec3,
    pixel: f32,
    sun: Vec3,
    coding: u32,
    plain: Vec3,
    floor: f32,
    pub reference: Vec4,
}

/// The box that is lit: the model's, or a small one if it is empty.
pub(crate) fn stage(model: &Uploaded) -> Bounds {
    if model.bounds.is_empty() { Bounds { min: Vec3::splat(-2.0), max: Vec3::splat(2.0) } } else { model.bounds }
}

impl View {
    /// The same from the sun.
    pub fn seen_by(self, cascade: Cascade) -> Self {
        Self { clip_from_world: cascade.clip_from_world, ..self }
    }

    pub fn new(look: &Look, size: [u32; 2], model: &Uploaded, cascades: &[Cascade]) -> Self {
        let (span, terrain) = (stage(model).size().max_element(), model.terrain());
        let (view, projection) = look.camera.matrices(size[0] as f32 / size[1] as f32);
        let lowness = terrain.map_or(0.0, |_| (1.0 - look.sun.elevation / 32.0).clamp(0.0, 1.0));
        Self {
            clip_from_world: projection * view,
            ray_from_clip: (projection * Mat4::from_mat3(Mat3::from_mat4(view))).inverse(),
            sun_from_world: std::array::from_fn(|at| cascades.get(at).map_or(Mat4::ZERO, |each| each.clip_from_world)),
            shadow_texels: std::array::from_fn(|at| cascades.get(at).map_or(0.0, |cascade| cascade.texel)).into(),
            eye: look.camera.eye(),
            haze: terrain.map_or(0.0, |_| 1.0 / (900.0 + 2.0 * span)),
            to_sun: look.sun.direction(),
            span,
            sky_origin: model.sky_box.min,
            grid_step: [0.1, 1.0, 10.0].into_iter().find(|step| span < 25.0 * step).unwrap_or(100.0),
            sky_scale: model.sky_box.size().recip(),
            pixel: look.camera.span_at(look.camera.distance) / (look.camera.distance * size[1] as f32),
            sun: SUNLIGHT[0].lerp(SUNLIGHT[1], lowness),
            coding: terrain.map_or(0, |_| look.coding as u32),
            plain: model.plain,
            floor: terrain.map_or(0.0, |terrain| terrain.bounds.min.y),
            reference: Vec4::ZERO,
        }
    }
}
