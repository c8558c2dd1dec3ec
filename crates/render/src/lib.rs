//! Draws a [`Model`](spinney_core::Model) into a wgpu texture, under a sun and a sky.

mod camera;
mod compute;
mod crowd;
mod figure;
mod gpu;
mod grass;
mod look;
mod motion;
mod painter;
mod piece;
mod pipelines;
mod readback;
mod renderer;
mod shadows;
mod sky;
mod surroundings;
mod texture;
mod upload;
mod view;

pub use camera::Camera;
pub use crowd::{CrowdCounts, species_hue};
pub use figure::{FIGURE_HEIGHT, figure_bounds};
pub use gpu::{Error, Gpu};
pub use grass::{GrassCounts, PUSH_RADIUS};
pub use look::{Coding, GrassLook, GrassStyle, Look, Measure};
pub use motion::{Moment, Playable, WIND};
pub use readback::read_texture;
pub use renderer::Renderer;
pub use spinney_core::Sun;
pub use upload::{Guides, Uploaded, Uploader};
