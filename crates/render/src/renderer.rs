use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Vec3};
use spinney_core::{Bounds, Build, Material, Model};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages;

use crate::motion::{Gait, MotionUniform};
use crate::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Layouts, Pass, Pipelines, SAMPLES, bind};
use crate::upload::Draw;
use crate::{Error, Gpu, Look, Moment, Sun, Uploaded, Uploader, texture};

const SHADOW_SIZE: u32 = 2048;

/// The shaders' `View`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
    clip_from_world: Mat4,
    ray_from_clip: Mat4,
    sun_from_world: Mat4,
    eye: Vec3,
    shadow_texel: f32,
    to_sun: Vec3,
    span: f32,
    sky_origin: Vec3,
    grid_step: f32,
    sky_scale: Vec3,
    pixel: f32,
}

/// What a frame is drawn into.
struct Target {
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::Texture,
}

/// Draws one model at a time. Its shadow is drawn only when it changes, so moving the camera is cheap.
pub struct Renderer {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    pipelines: Pipelines,
    view: wgpu::Buffer,
    motion: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    /// Bound for the backdrop, which shares the plant's layout but reads no surface.
    blank_surface: wgpu::BindGroup,
    shadow: wgpu::TextureView,
    model: Uploaded,
    light_group: wgpu::BindGroup,
    /// What the shadow map shows; none until the model's has been drawn.
    shadowed: Option<(Sun, Option<Moment>)>,
    target: Option<Target>,
}

impl Renderer {
    /// A renderer that shows the empty ground.
    pub fn new(gpu: Gpu) -> Self {
        let device = &gpu.device;
        let layouts = Arc::new(Layouts::new(device));
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let [view, motion] = [size_of::<ViewUniform>(), size_of::<MotionUniform>()].map(|size| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: size as u64,
                usage,
                mapped_at_creation: false,
            })
        });
        let shadow = texture::flat(
            [SHADOW_SIZE; 2],
            DEPTH_FORMAT,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        );
        let mut uploader = Uploader::new(gpu.clone(), layouts.clone());
        let (shadow, model) =
            (device.create_texture(&shadow).create_view(&Default::default()), uploader.upload(&Model::default()));
        Self {
            pipelines: Pipelines::new(device, &layouts),
            view_group: bind(device, &layouts.view, [view.as_entire_binding(), motion.as_entire_binding()]),
            blank_surface: uploader.surface(&Material::bark()),
            light_group: light_group(device, &layouts, &shadow, &model),
            shadowed: None,
            shadow,
            model,
            motion,
            target: None,
            view,
            layouts,
            gpu,
        }
    }

    /// What prepares models for this renderer.
    pub fn uploader(&self) -> Uploader {
        Uploader::new(self.gpu.clone(), self.layouts.clone())
    }

    /// Replaces the model.
    pub fn show(&mut self, model: Uploaded) {
        self.light_group = light_group(&self.gpu.device, &self.layouts, &self.shadow, &model);
        (self.model, self.shadowed) = (model, None);
    }

    /// The model that is shown.
    pub fn model(&self) -> &Uploaded {
        &self.model
    }

    /// The most pixels that a frame can have each way.
    pub fn largest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d.min(8192)
    }

    /// Draws a frame of `size` pixels, in sRGB. The texture is reused while the size stays the same.
    pub fn draw(&mut self, look: &Look, size: [u32; 2]) -> Result<&wgpu::Texture, Error> {
        if size.iter().any(|&side| side > self.largest_side()) {
            return Err(Error::TooLarge(self.largest_side()));
        }
        let size = size.map(|side| side.max(1));
        let target = self.target.take().filter(|target| [target.picture.width(), target.picture.height()] == size);
        let target = target.unwrap_or_else(|| self.new_target(size));
        let (gait, motion) = self.model.movements.at(look.moment);
        self.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&self.view_uniform(look, size)));
        self.gpu.queue.write_buffer(&self.motion, 0, bytemuck::bytes_of(&motion.measuring(look.measure)));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if self.shadowed.replace((look.sun, look.moment)) != self.shadowed {
            self.draw_shadow(&mut encoder, gait);
        }
        self.draw_scene(&mut encoder, &target, gait, look);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(&self.target.insert(target).picture)
    }

    fn new_target(&self, size: [u32; 2]) -> Target {
        let multisampled = |format| {
            let descriptor = wgpu::TextureDescriptor {
                sample_count: SAMPLES,
                ..texture::flat(size, format, TextureUsages::RENDER_ATTACHMENT)
            };
            self.gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let picture = self.gpu.device.create_texture(&texture::flat(size, COLOR_FORMAT, usage));
        Target { samples: multisampled(COLOR_FORMAT), depth: multisampled(DEPTH_FORMAT), picture }
    }

    fn view_uniform(&self, Look { camera, sun, .. }: &Look, size: [u32; 2]) -> ViewUniform {
        let bounds = if self.model.bounds.is_empty() {
            Bounds { min: Vec3::splat(-2.0), max: Vec3::splat(2.0) }
        } else {
            self.model.bounds
        };
        let (radius, span) = ((bounds.size().length() * 0.51).max(1e-3), bounds.size().max_element());
        let sun_view = view::look_to_mat4(bounds.centre(), -sun.direction(), Vec3::Y);
        let (view, projection) = camera.matrices(size[0] as f32 / size[1] as f32);
        ViewUniform {
            clip_from_world: projection * view,
            ray_from_clip: (projection * Mat4::from_mat3(Mat3::from_mat4(view))).inverse(),
            sun_from_world: directx::orthographic(-radius, radius, -radius, radius, -radius, radius) * sun_view,
            eye: camera.eye(),
            shadow_texel: 2.0 * radius / SHADOW_SIZE as f32,
            to_sun: sun.direction(),
            span,
            sky_origin: self.model.sky_box.min,
            grid_step: [0.1, 1.0, 10.0].into_iter().find(|step| span < 25.0 * step).unwrap_or(100.0),
            sky_scale: self.model.sky_box.size().recip(),
            pixel: 2.0 / (projection.y_axis.y * size[1] as f32),
        }
    }

    fn draw_shadow(&mut self, encoder: &mut wgpu::CommandEncoder, gait: Gait) {
        let depth_stencil_attachment = depth_attachment(&self.shadow, 1.0, wgpu::StoreOp::Store);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        self.draw_model(&mut pass, gait, |draw| Pass::Shadow(gait, draw.build != Build::Solid && draw.textured));
    }

    fn draw_scene(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target, gait: Gait, look: &Look) {
        let picture = target.picture.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.samples,
                resolve_target: Some(&picture),
                ops,
            })],
            depth_stencil_attachment: depth_attachment(&target.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(2, &self.light_group, &[]);
        self.draw_model(&mut pass, gait, |draw| Pass::Plant(gait, draw.build));
        pass.set_bind_group(1, &self.blank_surface, &[]);
        let (bones, colliders) =
            (self.model.bones.iter().filter(|_| look.bones), self.model.colliders.iter().filter(|_| look.colliders));
        for strokes in self.model.skeleton.iter().chain(bones).chain(colliders) {
            pass.set_pipeline(self.pipelines.get(&self.gpu.device, Pass::Strokes(strokes.shader)));
            pass.set_vertex_buffer(0, strokes.instances.slice(..));
            pass.draw(0..strokes.corners, 0..strokes.count);
        }
        // Last, so that it is shaded only where it shows.
        pass.set_pipeline(self.pipelines.get(&self.gpu.device, Pass::Backdrop));
        pass.draw(0..3, 0..1);
    }

    fn draw_model(&mut self, pass: &mut wgpu::RenderPass<'_>, gait: Gait, kind: impl Fn(&Draw) -> Pass) {
        pass.set_bind_group(0, &self.view_group, &[]);
        for draw in &self.model.draws {
            pass.set_pipeline(self.pipelines.get(&self.gpu.device, kind(draw)));
            pass.set_bind_group(1, &draw.surface, &[]);
            let moving = match gait {
                Gait::Still => &[],
                Gait::Blown => draw.gives.as_slice(),
                Gait::Posed => draw.skins.as_slice().as_flattened(),
            };
            for (buffer, slot) in draw.attributes.iter().chain([&*draw.placements]).chain(moving).zip(0..) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.triangles * 3, 0, 0..draw.instances);
        }
    }
}

fn light_group(
    device: &wgpu::Device,
    layouts: &Layouts,
    shadow: &wgpu::TextureView,
    model: &Uploaded,
) -> wgpu::BindGroup {
    let sampler = |compare| {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, compare, ..Default::default() })
    };
    let (comparing, plain) = (sampler(Some(wgpu::CompareFunction::LessEqual)), sampler(None));
    bind(device, &layouts.light, [TextureView(shadow), Sampler(&comparing), TextureView(&model.sky), Sampler(&plain)])
}

fn depth_attachment(
    view: &wgpu::TextureView,
    clear: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
