use std::io::Cursor;
use std::path::PathBuf;

use clap::Args;
use glam::{Vec3, Vec3Swizzles};
use image::ImageFormat;
use spinney::Graph;
use spinney_core::grouped;
use spinney_core::{Bounds, Terrain};
use spinney_pipeline::{Figure, Form, write_atomically};
use spinney_render::{
    Camera, Coding, Gpu, GrassLook, GrassStyle, Look, Measure, Moment, Playable, Renderer, Sun, read_texture,
};

use super::choice::one_of;
use super::failure::{Failure, without_graphics};

/// What to draw, and from where.
#[derive(Args)]
pub struct Picture {
    /// The .png file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x1024", value_parser = size)]
    size: [u32; 2],
    /// The camera's turn about the plant, from +Z towards +X [default: 20, or 0 for all levels]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    azimuth: Option<f32>,
    /// The camera's angle above the level [default: 6, or 10 over a terrain]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    elevation: Option<f32>,
    /// Stand the camera here; over a terrain, Y counts from the ground
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with_all = ["zoom", "at"])]
    eye: Option<Vec3>,
    /// The sun's turn about the plant [default: the sun node's, or -45]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    sun_azimuth: Option<f32>,
    /// The sun's angle above the horizon [default: the sun node's, or 40]
    #[arg(long, value_name = "DEGREES", value_parser = positive)]
    sun_elevation: Option<f32>,
    /// How much closer than the whole plant needs
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    zoom: f32,
    /// Look at the vertical through the origin, from 0 at the plant's bottom to 1 at its top [default: its middle]
    #[arg(long, value_name = "SHARE", value_parser = finite)]
    at: Option<f32>,
    /// Show the plant this far into its clip [default: at rest]
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    time: Option<f32>,
    /// grow, sway-loop or wind [default: the first of those that the graph has]
    #[arg(long, value_name = "NAME", requires = "time")]
    clip: Option<String>,
    /// Show the rig's bones through the plant
    #[arg(long)]
    bones: bool,
    /// Show the colliders through the plant
    #[arg(long)]
    colliders: bool,
    /// The level of detail, or `all` for every level side by side
    #[arg(long, value_name = "N", default_value = "0", value_parser = form, conflicts_with = "skeleton")]
    lod: Form,
    /// How a field is drawn [default: live; exported for a lower level]
    #[arg(long, value_name = "STYLE", value_parser = one_of(GrassStyle::ALL, GrassStyle::name))]
    grass: Option<GrassStyle>,
    /// What colours the plants on a terrain
    #[arg(long, value_name = "BY", default_value = "natural", value_parser = one_of(Coding::ALL, Coding::name))]
    color: Coding,
    /// Draw internodes and leaves in place of the mesh, coloured by this
    #[arg(long, value_name = "BY", value_parser = one_of(Measure::ALL, Measure::name), conflicts_with_all = ["time", "bones"])]
    skeleton: Option<Measure>,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers = text.split(',').map(|number| finite(number.trim())).collect::<Result<Vec<_>, _>>()?;
    <[f32; 3]>::try_from(numbers).map(Vec3::from).or(Err("write it as X,Y,Z, such as 0,0.5,8"))
}

fn form(text: &str) -> Result<Form, &'static str> {
    if text == "all" {
        Ok(Form::Lineup)
    } else {
        text.parse().map(Form::Level).map_err(|_| "it must be a level's number, or all")
    }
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
    let style =
        picture.grass.unwrap_or(if picture.lod == Form::Level(0) { GrassStyle::Live } else { GrassStyle::Exported });
    let figure = match picture.skeleton.map_or(picture.lod, |_| Form::Skeleton) {
        Form::Level(number) => Figure::Model(graph.level(number)?.model),
        Form::Lineup => Figure::Model(graph.lineup()?),
        Form::Skeleton => Figure::Skeleton(graph.skeleton()?),
    };
    let gpu = Gpu::headless().map_err(without_graphics)?;
    let mut renderer = Renderer::new(gpu.clone()).unhurried();
    let (uploaded, asked, drawn, unit) = match &figure {
        Figure::Model(model) => {
            let uploaded = renderer.uploader().upload(model);
            let drawn = uploaded.triangles();
            (uploaded, model.triangles(), drawn, "triangles")
        }
        Figure::Skeleton(skeleton) => {
            let uploaded = renderer.uploader().upload_skeleton(skeleton);
            let drawn = uploaded.strokes() as u64;
            (uploaded, (skeleton.internodes.len() + skeleton.leaves.len()) as u64, drawn, "internodes and leaves")
        }
    };
    if drawn < asked && uploaded.terrain().is_none() {
        let (asked, drawn) = (grouped(asked as f64), grouped(drawn as f64));
        return Err(Failure::new(format!(
            "the plant has {asked} {unit}, and {} can draw {drawn} of them",
            gpu.info.name
        )));
    }
    if picture.bones && uploaded.joints() == 0 {
        return Err(Failure::new(format!("{} has no bones to show; wire its plant through a rig node", graph.name())));
    }
    // Every level is framed as the first, so that their pictures can be compared.
    let bounds = if let Form::Level(1..) = picture.lod { graph.model()?.bounds() } else { uploaded.bounds };
    let moment = moment(graph, picture, &uploaded.playables())?;
    renderer.show(uploaded);

    let own = renderer.model().sun.unwrap_or_default();
    let sun = Sun {
        azimuth: picture.sun_azimuth.unwrap_or(own.azimuth),
        elevation: picture.sun_elevation.unwrap_or(own.elevation),
    };
    let camera = camera(picture, bounds, renderer.model().terrain());
    let look = Look {
        camera,
        sun,
        moment,
        grass: GrassLook { style, ..GrassLook::default() },
        coding: picture.color,
        bones: picture.bones,
        colliders: picture.colliders,
        measure: picture.skeleton.unwrap_or_default(),
        ..Look::default()
    };
    let mut png = Cursor::new(Vec::new());
    read_texture(&gpu, renderer.draw(&look, picture.size)?)?.write_to(&mut png, ImageFormat::Png)?;
    Ok(write_atomically(&picture.output, |file| file.write_all(png.get_ref()))?)
}

fn camera(picture: &Picture, bounds: Bounds, terrain: Option<&Terrain>) -> Camera {
    let usual = if terrain.is_some() { Camera::OVER_LAND } else { Camera::default() };
    // A lineup runs along X.
    let azimuth = picture.azimuth.unwrap_or(if picture.lod == Form::Lineup { 0.0 } else { usual.azimuth });
    let mut camera = Camera { azimuth, elevation: picture.elevation.unwrap_or(usual.elevation), ..usual };
    match terrain {
        Some(terrain) => camera.survey(terrain, bounds),
        None => camera.frame(bounds, picture.size[0] as f32 / picture.size[1] as f32),
    }
    camera.zoom(picture.zoom);
    if let Some(share) = picture.at.filter(|_| !bounds.is_empty()) {
        camera.target = [0.0, bounds.min.y + share * bounds.size().y, 0.0].into();
    }
    if let Some(eye) = picture.eye {
        camera.stand_at(eye + Vec3::Y * terrain.and_then(|terrain| terrain.height_at(eye.xz())).unwrap_or(0.0));
    }
    camera
}

/// A plant that cannot move is the same at any time, but a clip that it lacks is a mistake.
fn moment(graph: &Graph, picture: &Picture, playables: &[Playable]) -> Result<Option<Moment>, Failure> {
    let mut names = playables.iter().map(|playable| playable.name);
    let chosen = match &picture.clip {
        None => names.next(),
        Some(clip) => Some(names.clone().find(|name| name == clip).ok_or_else(|| {
            let has = if playables.is_empty() { "no rig and no wind".into() } else { Vec::from_iter(names).join(", ") };
            Failure::new(format!("{} has no clip `{clip}`; it has {has}", graph.name()))
        })?),
    };
    Ok(chosen.zip(picture.time).map(|(of, seconds)| Moment { of, seconds }))
}
