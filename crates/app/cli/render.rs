use std::io::Cursor;
use std::path::PathBuf;

use clap::Args;
use image::ImageFormat;
use spinney::Graph;
use spinney_core::limits::grouped;
use spinney_pipeline::write_atomically;
use spinney_render::{Camera, Gpu, Renderer, Sun, read_texture};

use super::{Failure, without_graphics};

/// What to draw, and from where.
#[derive(Args)]
pub struct Picture {
    /// The .png file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x1024", value_parser = size)]
    size: [u32; 2],
    /// The camera's turn about the plant, from +Z towards +X
    #[arg(long, value_name = "DEGREES", default_value_t = Camera::default().azimuth, value_parser = finite, allow_negative_numbers = true)]
    azimuth: f32,
    /// The camera's angle above the level
    #[arg(long, value_name = "DEGREES", default_value_t = Camera::default().elevation, value_parser = finite, allow_negative_numbers = true)]
    elevation: f32,
    /// The sun's turn about the plant
    #[arg(long, value_name = "DEGREES", default_value_t = Sun::default().azimuth, value_parser = finite, allow_negative_numbers = true)]
    sun_azimuth: f32,
    /// The sun's angle above the horizon
    #[arg(long, value_name = "DEGREES", default_value_t = Sun::default().elevation, value_parser = positive)]
    sun_elevation: f32,
    /// How much closer than the whole plant needs
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    zoom: f32,
    /// Look at the vertical through the origin, from 0 at the plant's bottom to 1 at its top [default: its middle]
    #[arg(long, value_name = "SHARE", value_parser = finite)]
    at: Option<f32>,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write it as WIDTHxHEIGHT, such as 1280x720")
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.abs() < 1e6).ok_or("it must be a number below a million")
}

fn positive(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("it must be a number above zero")
}

pub fn run(graph: &Graph, picture: &Picture) -> Result<(), Failure> {
    if ImageFormat::from_path(&picture.output).ok() != Some(ImageFormat::Png) {
        return Err(Failure::usage(format!("{} must end in .png", picture.output.display())));
    }
    let model = graph.model()?;
    let gpu = Gpu::headless().map_err(without_graphics)?;
    let mut renderer = Renderer::new(gpu.clone());
    renderer.set_sun(Sun { azimuth: picture.sun_azimuth, elevation: picture.sun_elevation });
    renderer.show(renderer.uploader().upload(&model));
    let (bounds, drawn) = (renderer.model().bounds, renderer.model().triangles());
    if drawn < model.triangles() {
        let (asked, drawn) = (grouped(model.triangles() as f64), grouped(drawn as f64));
        return Err(Failure::new(format!(
            "the plant has {asked} triangles, and {} can draw {drawn} of them",
            gpu.info.name
        )));
    }

    let mut camera = Camera { azimuth: picture.azimuth, elevation: picture.elevation, ..Camera::default() };
    camera.frame(bounds, picture.size[0] as f32 / picture.size[1] as f32);
    camera.zoom(picture.zoom);
    if let Some(share) = picture.at.filter(|_| !bounds.is_empty()) {
        camera.target = [0.0, bounds.min.y + share * bounds.size().y, 0.0].into();
    }
    let mut png = Cursor::new(Vec::new());
    read_texture(&gpu, renderer.draw(&camera, picture.size)?)?.write_to(&mut png, ImageFormat::Png)?;
    Ok(write_atomically(&picture.output, |file| file.write_all(png.get_ref()))?)
}
