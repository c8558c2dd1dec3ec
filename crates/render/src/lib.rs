//! Draws a [`Model`](spinney_core::Model) into a wgpu texture, under a sun and a sky.

mod camera;
mod gpu;
mod look;
mod motion;
mod pipelines;
mod readback;
mod renderer;
mod sky;
mod sun;
mod texture;
mod upload;

pub use camera::Camera;
pub use gpu::{Error, Gpu};
pub use look::{Look, Measure};
pub use motion::{Moment, Playable};
pub use readback::read_texture;
pub use renderer::Renderer;
pub use sun::Sun;
pub use upload::{Uploaded, Uploader};
