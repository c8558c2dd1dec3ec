use image::RgbaImage;

use crate::{Error, Gpu};

/// Waits for an eight-bit RGBA texture and copies it into memory.
pub fn read_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<RgbaImage, Error> {
    let (width, height) = (texture.width(), texture.height());
    let padded_row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = mappable(gpu, u64::from(padded_row) * u64::from(height));
    let layout = wgpu::ImageDataLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::ImageCopyBuffer { buffer: &buffer, layout },
        texture.size(),
    );
    finish(gpu, encoder, &buffer)?;
    let rows = buffer.slice(..).get_mapped_range();
    let pixels = rows.chunks(padded_row as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
    RgbaImage::from_raw(width, height, pixels).ok_or(Error::Readback)
}

/// Waits for a buffer and copies it into memory.
pub(crate) fn read_buffer<T: bytemuck::Pod>(gpu: &Gpu, source: &wgpu::Buffer) -> Result<Vec<T>, Error> {
    let (buffer, mut encoder) = (mappable(gpu, source.size()), gpu.device.create_command_encoder(&Default::default()));
    encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, source.size());
    finish(gpu, encoder, &buffer)?;
    Ok(bytemuck::pod_collect_to_vec(&buffer.slice(..).get_mapped_range()))
}

fn mappable(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Runs the copy, and maps its target.
fn finish(gpu: &Gpu, encoder: wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Result<(), Error> {
    gpu.queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.slice(..).map_async(wgpu::MapMode::Read, move |result| sender.send(result).unwrap_or_default());
    gpu.device.poll(wgpu::Maintain::Wait);
    mapped.recv().ok().and_then(Result::ok).ok_or(Error::Readback)
}
