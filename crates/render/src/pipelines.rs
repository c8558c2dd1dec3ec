//! The bind group layouts and render pipelines of the viewport's shaders.

use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureFormat, TextureSampleType, TextureViewDimension};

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
            view: layout(&[uniform]),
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

pub struct Pipelines {
    pub solid: wgpu::RenderPipeline,
    pub thin: wgpu::RenderPipeline,
    pub paired: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    pub cutout_shadow: wgpu::RenderPipeline,
    pub backdrop: wgpu::RenderPipeline,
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

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let source = wgpu::ShaderSource::Wgsl(spinney_shaders::VIEWPORT.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("viewport"), source });
        let groups = [&layouts.view, &layouts.surface, &layouts.light];
        let [unlit, lit] = [&groups[..2], &groups].map(|bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        });
        let vertex = |entry_point, buffers| wgpu::VertexState {
            module,
            entry_point,
            buffers,
            compilation_options: Default::default(),
        };
        let fragment = |entry_point, targets| {
            Some(wgpu::FragmentState { module, entry_point, targets, compilation_options: Default::default() })
        };
        let depth = |depth_compare| {
            let (stencil, bias) = Default::default();
            Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: true,
                depth_compare,
                stencil,
                bias,
            })
        };
        // Alpha is coverage only: the picture itself stays opaque.
        let color =
            [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend: None, write_mask: wgpu::ColorWrites::COLOR })];

        let shadow = wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&unlit),
            vertex: vertex("shadow_vertex", &BUFFERS),
            fragment: None,
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: depth(CompareFunction::Less),
            multisample: wgpu::MultisampleState::default(),
            multiview: None,
            cache: None,
        };
        let cutout_shadow =
            wgpu::RenderPipelineDescriptor { fragment: fragment("cutout_shadow_fragment", &[]), ..shadow.clone() };
        let solid = wgpu::RenderPipelineDescriptor {
            layout: Some(&lit),
            vertex: vertex("plant_vertex", &BUFFERS),
            fragment: fragment("solid_fragment", &color),
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: depth(CompareFunction::GreaterEqual),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            ..shadow.clone()
        };
        let thin = wgpu::RenderPipelineDescriptor {
            fragment: fragment("thin_fragment", &color),
            primitive: wgpu::PrimitiveState::default(),
            multisample: wgpu::MultisampleState { alpha_to_coverage_enabled: true, ..solid.multisample },
            ..solid.clone()
        };
        let paired = wgpu::RenderPipelineDescriptor { primitive: solid.primitive, ..thin.clone() };
        let backdrop = wgpu::RenderPipelineDescriptor {
            vertex: vertex("backdrop_vertex", &[]),
            fragment: fragment("backdrop_fragment", &color),
            ..solid.clone()
        };
        let [solid, thin, paired, shadow, cutout_shadow, backdrop] =
            [solid, thin, paired, shadow, cutout_shadow, backdrop]
                .map(|descriptor| device.create_render_pipeline(&descriptor));
        Self { solid, thin, paired, shadow, cutout_shadow, backdrop }
    }
}
