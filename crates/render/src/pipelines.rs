//! The bind group layouts and render pipelines of the viewport's shaders.

use std::collections::HashMap;
use std::sync::Arc;

use spinney_core::Build;
use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::compute::{self, READ, UNIFORM, WRITTEN};
use crate::motion::Gait;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

/// The bind groups, by their numbers in the shaders.
pub struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub surface: wgpu::BindGroupLayout,
    pub light: wgpu::BindGroupLayout,
    /// The fourth, for whatever a compute pass has listed.
    pub listed: wgpu::BindGroupLayout,
    /// Those of the compute passes.
    pub simulation: wgpu::BindGroupLayout,
    pub culling: wgpu::BindGroupLayout,
    /// In place of the light, while a shadow is drawn.
    pub nothing: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (float, filtering) =
            (TextureSampleType::Float { filterable: true }, BindingType::Sampler(SamplerBindingType::Filtering));
        let map = texture(float, TextureViewDimension::D2);
        Self {
            listed: compute::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, READ, READ, READ]),
            simulation: compute::layout(
                device,
                wgpu::ShaderStages::COMPUTE,
                &[UNIFORM, READ, READ, WRITTEN, WRITTEN, WRITTEN],
            ),
            culling: compute::layout(device, wgpu::ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITTEN, WRITTEN]),
            nothing: layout(&[]),
            view: layout(&[uniform, uniform]),
            surface: layout(&[uniform, map, map, map, filtering]),
            light: layout(&[
                texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
                BindingType::Sampler(SamplerBindingType::Comparison),
                texture(float, TextureViewDimension::D3),
                filtering,
            ]),
        }
    }
}

/// A bind group of `resources`, numbered in order.
pub fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Plant(Gait, Build),
    /// With whether its texture cuts holes in it.
    Shadow(Gait, bool),
    /// With its vertex shader.
    Strokes(&'static str),
    /// With its vertex shader, and its fragment shader unless it is for a shadow.
    Grass(&'static str, Option<&'static str>),
    /// With its fragment shader.
    Backdrop(&'static str),
}

/// Each is compiled when it is first needed: that takes a software adapter a while.
pub struct Pipelines {
    module: wgpu::ShaderModule,
    layouts: Arc<Layouts>,
    simulation: Option<wgpu::ComputePipeline>,
    culling: Option<wgpu::ComputePipeline>,
    compiled: HashMap<Pass, wgpu::RenderPipeline>,
}

const fn per_vertex(attributes: &'static [wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'static> {
    wgpu::VertexBufferLayout {
        array_stride: attributes[0].format.size(),
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    }
}

/// A primitive's own buffers as the model holds them, then the placements.
const BUFFERS: [wgpu::VertexBufferLayout<'static>; 6] = [
    per_vertex(&wgpu::vertex_attr_array![0 => Float32x3]),
    per_vertex(&wgpu::vertex_attr_array![1 => Float32x3]),
    per_vertex(&wgpu::vertex_attr_array![2 => Float32x2]),
    per_vertex(&wgpu::vertex_attr_array![3 => Unorm8x4]),
    per_vertex(&wgpu::vertex_attr_array![4 => Snorm8x4]),
    wgpu::VertexBufferLayout {
        array_stride: 28,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x3],
    },
];

const GIVES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: 24,
    ..per_vertex(&wgpu::vertex_attr_array![7 => Float32x2, 8 => Float32x2, 9 => Float32x2])
};
const SKINS: [wgpu::VertexBufferLayout<'static>; 2] = [
    wgpu::VertexBufferLayout { array_stride: 8, ..per_vertex(&wgpu::vertex_attr_array![7 => Uint8x4, 8 => Unorm8x4]) },
    per_vertex(&wgpu::vertex_attr_array![9 => Float32x3]),
];
const STROKES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: 40,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Snorm8x4, 3 => Unorm8x4],
};

const SPOTS: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    step_mode: wgpu::VertexStepMode::Instance,
    ..per_vertex(&wgpu::vertex_attr_array![5 => Uint32])
};
const BLADES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    step_mode: wgpu::VertexStepMode::Instance,
    ..per_vertex(&wgpu::vertex_attr_array![0 => Uint32])
};

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: Arc<Layouts>) -> Self {
        let source = wgpu::ShaderSource::Wgsl(spinney_shaders::VIEWPORT.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("viewport"), source });
        Self { module, layouts, simulation: None, culling: None, compiled: HashMap::new() }
    }

    pub fn simulation(&mut self, device: &wgpu::Device) -> &wgpu::ComputePipeline {
        self.simulation
            .get_or_insert_with(|| compute::pipeline(device, spinney_shaders::SIMULATION, &self.layouts.simulation))
    }

    pub fn culling(&mut self, device: &wgpu::Device) -> &wgpu::ComputePipeline {
        self.culling.get_or_insert_with(|| compute::pipeline(device, spinney_shaders::CULLING, &self.layouts.culling))
    }

    pub fn get(&mut self, device: &wgpu::Device, pass: Pass) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&pass) {
            self.compiled.insert(pass, self.compile(device, pass));
        }
        &self.compiled[&pass]
    }

    fn compile(&self, device: &wgpu::Device, pass: Pass) -> wgpu::RenderPipeline {
        let Layouts { view, surface, light, listed: fourth, nothing, .. } = &*self.layouts;
        let listed = [&BUFFERS[..5], &[SPOTS]].concat();
        let moving = |gait| match gait {
            Gait::Still => ("still_vertex", BUFFERS.to_vec(), None),
            Gait::Blown => ("blown_vertex", [&BUFFERS[..], &[GIVES]].concat(), None),
            Gait::Posed => ("posed_vertex", [&BUFFERS[..], &SKINS].concat(), None),
            Gait::Scattered => ("scattered_vertex", listed.clone(), Some(fourth)),
            Gait::ScatteredBlown => ("scattered_blown_vertex", [&listed[..], &[GIVES]].concat(), Some(fourth)),
            Gait::Flower => ("flower_vertex", listed.clone(), Some(fourth)),
        };
        let ((vertex, buffers, fourth), fragment) = match pass {
            Pass::Plant(gait, Build::Solid) => (moving(gait), Some("solid_fragment")),
            Pass::Plant(gait, Build::Sheet) => (moving(gait), Some("sheet_fragment")),
            Pass::Plant(gait, _) => (moving(gait), Some("card_fragment")),
            Pass::Shadow(gait, cut) => (moving(gait), cut.then_some("cutout_shadow_fragment")),
            Pass::Strokes(vertex) => ((vertex, vec![STROKES], None), Some("stroke_fragment")),
            Pass::Grass(vertex, fragment) => ((vertex, vec![BLADES], Some(fourth)), fragment),
            Pass::Backdrop(fragment) => (("backdrop_vertex", Vec::new(), None), Some(fragment)),
        };
        let (module, is_shadow) = (&self.module, matches!(pass, Pass::Shadow(..) | Pass::Grass(_, None)));
        let groups: Vec<_> =
            [view, surface, if is_shadow { nothing } else { light }].into_iter().chain(fourth).collect();
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        // Alpha is coverage only: the picture itself stays opaque.
        let color =
            [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend: None, write_mask: wgpu::ColorWrites::COLOR })];
        let (targets, count) = if is_shadow { (&[][..], 1) } else { (&color[..], SAMPLES) };
        let (stencil, bias) = Default::default();
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                buffers: &buffers,
                compilation_options: Default::default(),
            },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point,
                targets,
                compilation_options: Default::default(),
            }),
            primitive: wgpu::PrimitiveState {
                topology: match pass {
                    Pass::Strokes(_) | Pass::Grass(..) => wgpu::PrimitiveTopology::TriangleStrip,
                    _ => wgpu::PrimitiveTopology::TriangleList,
                },
                cull_mode: matches!(pass, Pass::Plant(_, Build::Solid | Build::OneFace)).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: true,
                depth_compare: if is_shadow { CompareFunction::Less } else { CompareFunction::GreaterEqual },
                stencil,
                bias,
            }),
            multisample: wgpu::MultisampleState {
                count,
                alpha_to_coverage_enabled: matches!(
                    fragment,
                    Some("sheet_fragment" | "card_fragment" | "tuft_fragment" | "coded_grass_fragment")
                ),
                ..Default::default()
            },
            multiview: None,
            cache: None,
        })
    }
}
