//! Textures: images with their mip levels, and things to draw into.

use image::imageops::thumbnail;
use image::{ImageBuffer, Rgba};
use spinney_core::Image;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureFormat, TextureUsages};

use crate::Gpu;
use crate::pipelines::COLOR_FORMAT;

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

/// `image` with mip levels, less those that are larger than the adapter allows.
pub fn mipmapped(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let full = ImageBuffer::<Rgba<u8>, _>::from_raw(image.size[0], image.size[1], image.rgba.clone());
    let halved = |level: &ImageBuffer<_, _>| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let largest = gpu.device.limits().max_texture_dimension_2d;
    let (mut size, mut count, mut data) = (None, 0, Vec::new());
    for level in std::iter::successors(full, halved).filter(|level| level.width().max(level.height()) <= largest) {
        size.get_or_insert([level.width(), level.height()]);
        data.extend_from_slice(&level);
        count += 1;
    }
    let descriptor = flat(size.unwrap_or([1, 1]), COLOR_FORMAT, TextureUsages::TEXTURE_BINDING);
    filled(gpu, &wgpu::TextureDescriptor { mip_level_count: count, ..descriptor }, &data)
}
