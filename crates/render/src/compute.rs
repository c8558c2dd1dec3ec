//! The plumbing that the compute passes share.

use bytemuck::Pod;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferBindingType, BufferUsages};

use crate::Gpu;

pub const UNIFORM: BufferBindingType = BufferBindingType::Uniform;
pub const READ: BufferBindingType = BufferBindingType::Storage { read_only: true };
pub const WRITTEN: BufferBindingType = BufferBindingType::Storage { read_only: false };

/// The shaders' `Draw`: the corners, the instances, and the first corner.
pub type IndirectDraw = [u32; 5];

/// A layout of buffers, numbered in order.
pub fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[BufferBindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(&ty, binding)| {
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// The pipeline of a module's `main`.
pub fn pipeline(device: &wgpu::Device, source: &str, layout: &wgpu::BindGroupLayout) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[layout], ..Default::default() };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        module,
        entry_point: "main",
        compilation_options: Default::default(),
        cache: None,
    })
}

impl Gpu {
    /// A buffer of these items.
    pub(crate) fn filled<T: Pod>(&self, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// A buffer of zeros, which can be written and read back.
    pub(crate) fn blank(&self, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn write<T: Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }

    /// The most bytes that a shader can be given in one buffer.
    pub(crate) fn storage_bytes(&self) -> usize {
        self.device.limits().max_storage_buffer_binding_size as usize
    }

    pub(crate) fn dispatch(&self, pipeline: &wgpu::ComputePipeline, group: &wgpu::BindGroup, [x, y, z]: [u32; 3]) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.dispatch_workgroups(x, y, z);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}
