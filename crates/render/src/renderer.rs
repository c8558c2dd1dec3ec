use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Vec3};
use spinney_core::{Bounds, Build, Material, Model};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages;

use crate::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Layouts, Pipelines, SAMPLES, bind};
use crate::upload::Draw;
use crate::{Camera, Error, Gpu, Sun, Uploaded, Uploader, texture};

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
    padding: f32,
}

/// What a frame is drawn into.
struct Target {
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::Texture,
}

/// Draws one model at a time. Its shadow is drawn once, so moving the camera is cheap.
pub struct Renderer {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    pipelines: Pipelines,
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    /// Bound for the backdrop, which shares the plant's layout but reads no surface.
    blank_surface: wgpu::BindGroup,
    shadow: wgpu::TextureView,
    model: Uploaded,
    sun: Sun,
    /// None until the model's shadow has been drawn.
    light_group: Option<wgpu::BindGroup>,
    target: Option<Target>,
}

impl Renderer {
    /// A renderer that shows the empty ground.
    pub fn new(gpu: Gpu) -> Self {
        let device = &gpu.device;
        let layouts = Arc::new(Layouts::new(device));
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let view = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<ViewUniform>() as u64,
            usage,
            mapped_at_creation: false,
        });
        let shadow = texture::flat(
            [SHADOW_SIZE; 2],
            DEPTH_FORMAT,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        );
        let mut uploader = Uploader::new(gpu.clone(), layouts.clone());
        Self {
            pipelines: Pipelines::new(device, &layouts),
            view_group: bind(device, &layouts.view, [view.as_entire_binding()]),
            shadow: device.create_texture(&shadow).create_view(&Default::default()),
            model: uploader.upload(&Model::default()),
            blank_surface: uploader.surface(&Material::bark()),
            sun: Sun::default(),
            light_group: None,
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
        (self.model, self.light_group) = (model, None);
    }

    /// Moves the sun.
    pub fn set_sun(&mut self, sun: Sun) {
        if std::mem::replace(&mut self.sun, sun) != sun {
            self.light_group = None;
        }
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
    pub fn draw(&mut self, camera: &Camera, size: [u32; 2]) -> Result<&wgpu::Texture, Error> {
        if size.iter().any(|&side| side > self.largest_side()) {
            return Err(Error::TooLarge(self.largest_side()));
        }
        let size = size.map(|side| side.max(1));
        let target = self.target.take().filter(|target| [target.picture.width(), target.picture.height()] == size);
        let target = target.unwrap_or_else(|| self.new_target(size));
        self.gpu.queue.write_buffer(
            &self.view,
            0,
            bytemuck::bytes_of(&self.view_uniform(camera, size[0] as f32 / size[1] as f32)),
        );

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let light_group = self.light_group.take().unwrap_or_else(|| self.draw_shadow(&mut encoder));
        self.draw_scene(&mut encoder, &target, &light_group);
        self.gpu.queue.submit([encoder.finish()]);
        self.light_group = Some(light_group);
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

    fn view_uniform(&self, camera: &Camera, aspect: f32) -> ViewUniform {
        let bounds = if self.model.bounds.is_empty() {
            Bounds { min: Vec3::splat(-2.0), max: Vec3::splat(2.0) }
        } else {
            self.model.bounds
        };
        let (radius, span) = ((bounds.size().length() * 0.51).max(1e-3), bounds.size().max_element());
        let sun_view = view::look_to_mat4(bounds.centre(), -self.sun.direction(), Vec3::Y);
        let (view, projection) = camera.matrices(aspect);
        ViewUniform {
            clip_from_world: projection * view,
            ray_from_clip: (projection * Mat4::from_mat3(Mat3::from_mat4(view))).inverse(),
            sun_from_world: directx::orthographic(-radius, radius, -radius, radius, -radius, radius) * sun_view,
            eye: camera.eye(),
            shadow_texel: 2.0 * radius / SHADOW_SIZE as f32,
            to_sun: self.sun.direction(),
            span,
            sky_origin: self.model.sky_box.min,
            grid_step: [0.1, 1.0, 10.0].into_iter().find(|step| span < 25.0 * step).unwrap_or(100.0),
            sky_scale: self.model.sky_box.size().recip(),
            padding: 0.0,
        }
    }

    /// Draws the shadow map, and gives the bind group that lights the model.
    fn draw_shadow(&self, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
        let depth_stencil_attachment = depth_attachment(&self.shadow, 1.0, wgpu::StoreOp::Store);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        let Pipelines { shadow, cutout_shadow, .. } = &self.pipelines;
        self.draw_model(
            &mut pass,
            |draw| if draw.build != Build::Solid && draw.textured { cutout_shadow } else { shadow },
        );

        let sampler = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        };
        let (comparing, plain) = (sampler(Some(wgpu::CompareFunction::LessEqual)), sampler(None));
        let resources = [TextureView(&self.shadow), Sampler(&comparing), TextureView(&self.model.sky), Sampler(&plain)];
        bind(&self.gpu.device, &self.layouts.light, resources)
    }

    fn draw_scene(&self, encoder: &mut wgpu::CommandEncoder, target: &Target, light_group: &wgpu::BindGroup) {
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
        pass.set_bind_group(2, light_group, &[]);
        self.draw_model(&mut pass, |draw| match draw.build {
            Build::Solid => &self.pipelines.solid,
            Build::Sheet => &self.pipelines.thin,
            Build::PairedFaces => &self.pipelines.paired,
        });
        // Last, so that it is shaded only where it shows.
        pass.set_pipeline(&self.pipelines.backdrop);
        pass.set_bind_group(1, &self.blank_surface, &[]);
        pass.draw(0..3, 0..1);
    }

    fn draw_model<'a>(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: impl Fn(&Draw) -> &'a wgpu::RenderPipeline) {
        pass.set_bind_group(0, &self.view_group, &[]);
        for draw in &self.model.draws {
            pass.set_pipeline(pipeline(draw));
            pass.set_bind_group(1, &draw.surface, &[]);
            for (buffer, slot) in draw.attributes.iter().chain([&*draw.placements]).zip(0..) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.triangles * 3, 0, 0..draw.instances);
        }
    }
}

fn depth_attachment(
    view: &wgpu::TextureView,
    clear: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
