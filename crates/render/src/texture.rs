//! Textures: images with their mip levels, and things to draw into.

use spinney_core::Image;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureFormat, TextureUsages};

use crate::Gpu;

/// A plain two-dimensional texture.
pub fn flat(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A texture of `data`, which holds all its levels.
pub fn filled(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor<'_>, data: &[u8]) -> wgpu::TextureView {
    let texture = gpu.device.create_texture_with_data(&gpu.queue, descriptor, TextureDataOrder::LayerMajor, data);
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

/// `image` with mip levels, less those that are larger than the adapter allows. With a `cutoff` they keep its coverage.
pub fn mipmapped(gpu: &Gpu, image: &Image, format: TextureFormat, cutoff: Option<f32>) -> wgpu::TextureView {
    let (smaller, largest) = (image.mip_levels(cutoff), gpu.device.limits().max_texture_dimension_2d);
    let levels: Vec<&Image> =
        [image].into_iter().chain(&smaller).filter(|level| level.size().iter().all(|&side| side <= largest)).collect();
    let data = levels.iter().map(|level| level.texels().as_flattened()).collect::<Vec<_>>().concat();
    let descriptor = flat(levels[0].size(), format, TextureUsages::TEXTURE_BINDING);
    filled(gpu, &wgpu::TextureDescriptor { mip_level_count: levels.len() as u32, ..descriptor }, &data)
}
