use std::sync::Arc;

use spinney_core::{Bounds, Material, Model};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BufferUsages, TextureUsages};

use crate::crowd::Cull;
use crate::figure::{self, figure_bounds};
use crate::grass::Simulation;
use crate::motion::{Gait, MotionUniform};
use crate::painter::Painter;
use crate::piece::Piece;
use crate::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Layouts, Pass, Pipelines, SAMPLES, bind};
use crate::shadows::{self, Cascade};
use crate::view::{self, View};
use crate::{
    CrowdCounts, Error, Gpu, GrassCounts, GrassLook, GrassStyle, Guides, Look, Moment, Uploaded, Uploader, texture,
};

/// What a frame is drawn into.
struct Target {
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::Texture,
}

/// All that a shadow map depends on, but for the model. Only the nearest over a land follows the grass and the camera.
type Shadowed = (Cascade, Option<Moment>, GrassStyle, Option<(GrassLook, crate::Camera)>, Option<glam::Vec3>);

/// Draws one model at a time. A shadow is drawn only when it changes, so moving the camera round a plant is cheap.
pub struct Renderer {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    pipelines: Pipelines,
    view: wgpu::Buffer,
    motion: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    /// Bound for the backdrop, while there is no reference picture.
    blank_surface: wgpu::BindGroup,
    /// Bound in place of the light while a shadow is drawn.
    no_light: wgpu::BindGroup,
    shadows: wgpu::Texture,
    model: Uploaded,
    guides: Guides,
    /// A human figure, and its one placement.
    figure: Option<(Piece, wgpu::Buffer)>,
    light_group: wgpu::BindGroup,
    /// What each shadow map shows; none until the model's has been drawn.
    shadowed: [Option<Shadowed>; shadows::MOST],
    target: Option<Target>,
    /// While a field is drawn live.
    simulation: Option<Simulation>,
    /// What the last frame listed of the scattered copies.
    culled: Option<Cull>,
    /// Multiplies the triangles that the adapter is trusted with.
    patience: u64,
}

impl Renderer {
    /// A renderer that shows the empty ground.
    pub fn new(gpu: Gpu) -> Self {
        let device = &gpu.device;
        let layouts = Arc::new(Layouts::new(device));
        let [view, motion] =
            [size_of::<View>(), size_of::<MotionUniform>()].map(|size| gpu.blank(size, BufferUsages::UNIFORM));
        let mut uploader = Uploader::new(gpu.clone(), layouts.clone());
        let (shadows, model) = (shadow_maps(device, 1), uploader.upload(&Model::default()));
        Self {
            pipelines: Pipelines::new(device, layouts.clone()),
            view_group: bind(device, &layouts.view, [view.as_entire_binding(), motion.as_entire_binding()]),
            blank_surface: uploader.surface(&Material::bark()),
            no_light: bind(device, &layouts.nothing, []),
            light_group: light_group(device, &layouts, &shadows, &model),
            shadowed: Default::default(),
            guides: Guides::default(),
            figure: uploader.piece(&figure::figure(), 1.0).map(|piece| (piece, gpu.blank(28, BufferUsages::VERTEX))),
            shadows,
            model,
            motion,
            target: None,
            simulation: None,
            culled: None,
            patience: 1,
            view,
            layouts,
            gpu,
        }
    }

    /// The same for one picture, which may take its time: a land keeps its levels of detail on a slow adapter.
    #[must_use]
    pub fn unhurried(self) -> Self {
        Self { patience: if self.gpu.is_software() { 10 } else { 1 }, ..self }
    }

    /// What prepares models for this renderer.
    pub fn uploader(&self) -> Uploader {
        Uploader::new(self.gpu.clone(), self.layouts.clone())
    }

    /// Replaces the model. If its field is the same, the springs go on as they were.
    pub fn show(&mut self, model: Uploaded) {
        if model.terrain().is_some() && self.shadows.depth_or_array_layers() == 1 {
            self.shadows = shadow_maps(&self.gpu.device, shadows::MOST as u32);
        }
        self.light_group = light_group(&self.gpu.device, &self.layouts, &self.shadows, &model);
        self.simulation.take_if(|simulation| model.sown.as_ref().is_none_or(|sown| !simulation.is_of(sown)));
        (self.model, self.shadowed, self.culled) = (model, Default::default(), None);
    }

    /// Replaces what is drawn over and behind it.
    pub fn guide(&mut self, guides: Guides) {
        self.guides = guides;
    }

    /// Those.
    pub fn guides(&self) -> &Guides {
        &self.guides
    }

    /// The last frame.
    pub fn picture(&self) -> Option<&wgpu::Texture> {
        self.target.as_ref().map(|target| &target.picture)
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
        let target = Gpu::guarded(|| self.drawn(look, size.map(|side| side.max(1))))?;
        Ok(&self.target.insert(target).picture)
    }

    fn drawn(&mut self, look: &Look, size: [u32; 2]) -> Target {
        let target = self.target.take().filter(|target| [target.picture.width(), target.picture.height()] == size);
        let target = target.unwrap_or_else(|| self.new_target(size));
        let (gait, motion) = self.model.movements.at(look.moment);
        let stage = look.figure.map(figure_bounds).into_iter().fold(view::stage(&self.model), Bounds::union);
        let cascades = shadows::cascades(look, stage, self.model.terrain(), self.model.sown.is_some());
        let mut view = View::new(look, size, &self.model, &cascades);
        view.reference = self.guides.reference.as_ref().map_or(view.reference, |(_, place)| *place);
        if let Some((foot, (_, placement))) = look.figure.zip(self.figure.as_ref()) {
            self.gpu.write(placement, &[0.0, 0.0, 0.0, 1.0, foot.x, foot.y, foot.z]);
        }
        self.gpu.write(&self.motion, &[motion.measuring(look.measure as u32)]);
        self.advance_grass(look, &view);
        let (with_tiles, budget) = (self.simulation.is_none(), self.patience * self.gpu.triangle_budget());
        self.culled = self
            .model
            .crowd
            .as_ref()
            .map(|crowd| crowd.cull(view.clip_from_world, look.camera.eye(), with_tiles, budget));
        for (layer, &cascade) in cascades.iter().enumerate() {
            // Past the second, a texel is wider than anything sways.
            let near = (layer == 0 && self.model.terrain().is_some()).then_some((look.grass, look.camera));
            let shows = Some((cascade, look.moment.filter(|_| layer < 2), look.grass.style, near, look.figure));
            if std::mem::replace(&mut self.shadowed[layer], shows) != shows {
                self.draw_shadow(layer as u32, view.seen_by(cascade), gait, look);
            }
        }
        self.draw_scene(&target, view, gait, look);
        target
    }

    /// What the last frame drew of a live field. It waits for that frame.
    pub fn grass_counts(&self) -> Option<GrassCounts> {
        self.simulation.as_ref()?.counts(&self.gpu).ok()
    }

    /// What the last frame drew of scattered copies. It waits for that frame.
    pub fn crowd_counts(&self) -> Option<CrowdCounts> {
        self.model.crowd.as_ref()?.counts(&self.gpu, self.culled.as_ref()?).ok()
    }

    /// All the room that a live field has for springs, as the last frame left it. The nearest plot's blades come first,
    /// each with nine joints, and each of those with two bends and then their speeds.
    pub fn springs(&self) -> Option<Vec<[[f32; 4]; 9]>> {
        self.simulation.as_ref()?.springs(&self.gpu).ok()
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

    fn advance_grass(&mut self, look: &Look, view: &View) {
        let Some(sown) = self.model.sown.as_ref().filter(|_| look.grass.style != GrassStyle::Exported) else {
            return self.simulation = None;
        };
        let simulation = self.simulation.get_or_insert_with(|| Simulation::new(&self.gpu, sown.clone(), &self.layouts));
        let (pipeline, wind) = (self.pipelines.simulation(&self.gpu.device), self.model.movements.blowing(look.moment));
        simulation.advance(&self.gpu, pipeline, (look, view.clip_from_world), wind);
    }

    /// Tells the shaders the view, and lists the copies that it sees.
    fn look_through(&mut self, view: View, range: f32) {
        self.gpu.write(&self.view, &[view]);
        if let Some((crowd, mut cull)) = self.model.crowd.as_ref().zip(self.culled) {
            (cull.clip_from_world, cull.range) = (view.clip_from_world, cull.range * range);
            crowd.list(&self.gpu, self.pipelines.culling(&self.gpu.device), cull);
        }
    }

    fn draw_shadow(&mut self, layer: u32, view: View, gait: Gait, look: &Look) {
        // The wider maps are too coarse to show a level's detail.
        self.look_through(view, [1.0, 0.6, 0.01][layer as usize]);
        let map = self.shadows.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        });
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let depth_stencil_attachment = depth_attachment(&map, 1.0, wgpu::StoreOp::Store);
        let pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        let mut painter = Painter { pass, device: &self.gpu.device, pipelines: &mut self.pipelines, is_shadow: true };
        painter.pass.set_bind_group(0, &self.view_group, &[]);
        painter.pass.set_bind_group(2, &self.no_light, &[]);
        self.model.draw(&mut painter, gait, self.simulation.is_none() && layer == 0);
        draw_figure(&mut painter, self.figure.as_ref(), look);
        self.simulation
            .iter()
            .filter(|_| layer == 0)
            .for_each(|simulation| simulation.draw(&mut painter, GrassStyle::Live));
        drop(painter);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_scene(&mut self, target: &Target, view: View, gait: Gait, look: &Look) {
        self.look_through(view, 1.0);
        let picture = target.picture.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.samples,
                resolve_target: Some(&picture),
                ops,
            })],
            depth_stencil_attachment: depth_attachment(&target.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        let mut painter = Painter { pass, device: &self.gpu.device, pipelines: &mut self.pipelines, is_shadow: false };
        painter.pass.set_bind_group(0, &self.view_group, &[]);
        painter.pass.set_bind_group(2, &self.light_group, &[]);
        self.simulation.iter().for_each(|simulation| simulation.draw(&mut painter, look.grass.style));
        self.model.draw(&mut painter, gait, self.simulation.is_none());
        draw_figure(&mut painter, self.figure.as_ref(), look);
        let reference = self.guides.reference.as_ref().map(|(surface, _)| surface);
        painter.pass.set_bind_group(1, reference.unwrap_or(&self.blank_surface), &[]);
        let (bones, colliders) =
            (self.model.bones.iter().filter(|_| look.bones), self.model.colliders.iter().filter(|_| look.colliders));
        for strokes in
            self.model.skeleton.iter().chain(bones).chain(colliders).chain(self.guides.lit.iter().filter(|_| look.lit))
        {
            painter.take_up(Pass::Strokes(strokes.shader));
            painter.pass.set_vertex_buffer(0, strokes.instances.slice(..));
            painter.pass.draw(0..strokes.corners, 0..strokes.count);
        }
        // Last, so that it is shaded only where it shows.
        painter.take_up(Pass::Backdrop(match self.model.terrain() {
            _ if look.camera.is_flat => "flat_fragment",
            Some(_) => "daylight_fragment",
            None => "studio_fragment",
        }));
        painter.pass.draw(0..3, 0..1);
        drop(painter);
        self.gpu.queue.submit([encoder.finish()]);
    }
}

fn draw_figure(painter: &mut Painter<'_>, figure: Option<&(Piece, wgpu::Buffer)>, look: &Look) {
    if let Some((piece, placement)) = figure.filter(|_| look.figure.is_some()) {
        painter.hold(piece, Gait::Still, placement.slice(..));
        painter.pass.draw_indexed(0..piece.triangles * 3, 0, 0..1);
    }
}

fn shadow_maps(device: &wgpu::Device, count: u32) -> wgpu::Texture {
    let mut maps = texture::flat(
        [shadows::SIZE; 2],
        DEPTH_FORMAT,
        TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
    );
    maps.size.depth_or_array_layers = count;
    device.create_texture(&maps)
}

fn light_group(device: &wgpu::Device, layouts: &Layouts, shadows: &wgpu::Texture, model: &Uploaded) -> wgpu::BindGroup {
    let sampler = |compare| {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, compare, ..Default::default() })
    };
    let (comparing, plain) = (sampler(Some(wgpu::CompareFunction::LessEqual)), sampler(None));
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let maps = shadows.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    bind(device, &layouts.light, [TextureView(&maps), Sampler(&comparing), TextureView(&model.sky), Sampler(&plain)])
}

fn depth_attachment(
    view: &wgpu::TextureView,
    clear: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
