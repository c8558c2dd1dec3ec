use image::RgbaImage;

use crate::{Error, Gpu};

/// Waits for an eight-bit RGBA texture and copies it into memory.
pub fn read_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<RgbaImage, Error> {
    let (width, height) = (texture.width(), texture.height());
    let padded_row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(padded_row) * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::ImageDataLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::ImageCopyBuffer { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);

    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.slice(..).map_async(wgpu::MapMode::Read, move |result| sender.send(result).unwrap_or_default());
    gpu.device.poll(wgpu::Maintain::Wait);
    mapped.recv().ok().and_then(Result::ok).ok_or(Error::Readback)?;
    let rows = buffer.slice(..).get_mapped_range();
    let pixels = rows.chunks(padded_row as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
    RgbaImage::from_raw(width, height, pixels).ok_or(Error::Readback)
}
