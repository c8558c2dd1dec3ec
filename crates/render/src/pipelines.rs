//! The bind group layouts and render pipelines of the viewport's shaders.

use std::collections::HashMap;

use spinney_core::Build;
use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::motion::Gait;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

/// The three bind groups, by their numbers in the shaders.
pub struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub surface: wgpu::BindGroupLayout,
    pub light: wgpu::BindGroupLayout,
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
            view: layout(&[uniform, uniform]),
            surface: layout(&[uniform, map, map, map, filtering]),
            light: layout(&[
                texture(TextureSampleType::Depth, TextureViewDimension::D2),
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
    Backdrop,
}

/// Each is compiled when it is first needed: that takes a software adapter a while.
pub struct Pipelines {
    module: wgpu::ShaderModule,
    unlit: wgpu::PipelineLayout,
    lit: wgpu::PipelineLayout,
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

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let source = wgpu::ShaderSource::Wgsl(spinney_shaders::VIEWPORT.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("viewport"), source });
        let groups = [&layouts.view, &layouts.surface, &layouts.light];
        let [unlit, lit] = [&groups[..2], &groups].map(|bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        });
        Self { module, unlit, lit, compiled: HashMap::new() }
    }

    pub fn get(&mut self, device: &wgpu::Device, pass: Pass) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&pass) {
            self.compiled.insert(pass, self.compile(device, pass));
        }
        &self.compiled[&pass]
    }

    fn compile(&self, device: &wgpu::Device, pass: Pass) -> wgpu::RenderPipeline {
        let moving = |gait, entry: &str| match gait {
            Gait::Still => (format!("still_{entry}"), BUFFERS.to_vec()),
            Gait::Blown => (format!("blown_{entry}"), [&BUFFERS[..], &[GIVES]].concat()),
            Gait::Posed => (format!("posed_{entry}"), [&BUFFERS[..], &SKINS].concat()),
        };
        let ((vertex, buffers), fragment) = match pass {
            Pass::Plant(gait, Build::Solid) => (moving(gait, "vertex"), Some("solid_fragment")),
            Pass::Plant(gait, Build::Sheet) => (moving(gait, "vertex"), Some("sheet_fragment")),
            Pass::Plant(gait, _) => (moving(gait, "vertex"), Some("card_fragment")),
            Pass::Shadow(gait, cut) => (moving(gait, "shadow_vertex"), cut.then_some("cutout_shadow_fragment")),
            Pass::Strokes(vertex) => ((vertex.into(), vec![STROKES]), Some("stroke_fragment")),
            Pass::Backdrop => (("backdrop_vertex".into(), Vec::new()), Some("backdrop_fragment")),
        };
        let (module, is_shadow) = (&self.module, matches!(pass, Pass::Shadow(..)));
        // Alpha is coverage only: the picture itself stays opaque.
        let color =
            [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend: None, write_mask: wgpu::ColorWrites::COLOR })];
        let (targets, count) = if is_shadow { (&[][..], 1) } else { (&color[..], SAMPLES) };
        let (stencil, bias) = Default::default();
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(if is_shadow { &self.unlit } else { &self.lit }),
            vertex: wgpu::VertexState {
                module,
                entry_point: &vertex,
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
                    Pass::Strokes(_) => wgpu::PrimitiveTopology::TriangleStrip,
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
                alpha_to_coverage_enabled: matches!(pass, Pass::Plant(_, build) if build != Build::Solid),
                ..Default::default()
            },
            multiview: None,
            cache: None,
        })
    }
}
