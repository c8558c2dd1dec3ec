//! Reading the user's heightmaps: PNG, TIFF, EXR and bare 16-bit numbers.

use std::io::Cursor;

use exr::prelude::{ReadChannels, ReadLayers};
use spinney_core::limits::{self, HEIGHTS};
use spinney_graph::choice;
use spinney_graph::eval::Failure;
use tiff::ColorType::{Gray, GrayA, Multiband, RGB, RGBA};
use tiff::decoder::DecodingResult;
use tiff::tags::Tag;

use super::raw::failed;

choice!(
    pub enum Channel {
        Only = "only",
        Red = "red",
        Green = "green",
        Blue = "blue",
    }
);
choice!(
    pub enum ByteOrder {
        Smoother = "smoother",
        Little = "little",
        Big = "big",
    }
);

/// What survey data writes for a hole, whether or not the file says so.
const HOLES: [f32; 3] = [-9999.0, -32767.0, -32768.0];

/// Text, floats and packed data have a mean step of more than this many levels in 65,535.
const NOISE: f32 = 6000.0;

/// What a file may leave open.
pub struct Reading {
    pub channel: Channel,
    pub byte_order: ByteOrder,
    /// Zero for a square.
    pub columns: u32,
}

/// In rows from the top. A hole is not a number.
pub struct Heights {
    pub size: [u32; 2],
    pub values: Vec<f32>,
    /// The value of white, if the file holds levels and not metres.
    pub white: Option<f32>,
}

/// `extension` is in lower case.
pub fn read(bytes: &[u8], extension: &str, reading: &Reading) -> Result<Heights, Failure> {
    let mut heights = match extension {
        "png" => png(bytes, reading.channel),
        "tif" | "tiff" => tiff(bytes, reading.channel),
        "exr" => exr(bytes, reading.channel),
        "raw" | "r16" => raw(bytes, reading),
        _ => Err(Failure::new(
            "its name must end in .png, .tif, .exr, .raw or .r16 for a heightmap, or .glb, .gltf or .obj for a mesh",
        )),
    }?;
    heights
        .values
        .iter_mut()
        .filter(|value| value.abs() > 1e7 || HOLES.contains(value))
        .for_each(|value| *value = f32::NAN);
    match heights.size {
        [..2, _] | [_, ..2] => Err(Failure::new("it must have at least two rows and two columns")),
        _ if heights.values.iter().all(|value| value.is_nan()) => Err(Failure::new("it is all holes")),
        _ => Ok(heights),
    }
}

fn checked([width, height]: [u32; 2]) -> Result<[u32; 2], Failure> {
    limits::IMAGE_SIDE.check(width.max(height).into(), "its size")?;
    HEIGHTS.check(f64::from(width) * f64::from(height), "its size")?;
    Ok([width, height])
}

/// The heights among a picture's colour channels. Unless one is named, all that vary must agree.
fn chosen(mut channels: Vec<Vec<f32>>, channel: Channel) -> Result<Vec<f32>, Failure> {
    let same = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits());
    let varying = Vec::from_iter(
        (0..channels.len()).filter(|&at| !same(&channels[at], channels[at].get(1..).unwrap_or_default())),
    );
    let index = match channel {
        Channel::Only if varying.windows(2).all(|pair| same(&channels[pair[0]], &channels[pair[1]])) => {
            varying.first().copied().unwrap_or(0)
        }
        Channel::Only => {
            return Err(Failure::new("it is in colour, so set `channel` to the one that holds the heights"));
        }
        named => (named as usize - 1).min(channels.len().saturating_sub(1)),
    };
    if channels.is_empty() {
        Err(Failure::new("it has no channel but opacity"))
    } else {
        Ok(channels.swap_remove(index))
    }
}

/// The same for samples that lie side by side. With two or four to a pixel, the last is opacity, and clear is a hole.
fn interleaved(samples: Vec<f32>, size: [u32; 2], channel: Channel) -> Result<Vec<f32>, Failure> {
    let each = samples.len() / (size[0] as usize * size[1] as usize).max(1);
    if each <= 1 {
        return if each == 1 { Ok(samples) } else { Err(Failure::new("it must have at least 8 bits for each height")) };
    }
    let channels = (0..if each < 3 { 1 } else { 3 }).map(|at| samples.iter().skip(at).step_by(each).copied().collect());
    let mut values = chosen(channels.collect(), channel)?;
    let clear = samples.chunks(each).map(|pixel| matches!(pixel, [_, 0.0] | [_, _, _, 0.0]));
    values.iter_mut().zip(clear).filter(|(_, clear)| *clear).for_each(|(value, _)| *value = f32::NAN);
    Ok(values)
}

fn png(bytes: &[u8], channel: Channel) -> Result<Heights, Failure> {
    let reader = || {
        let mut reader = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
        reader.no_limits();
        reader
    };
    let size = checked(reader().into_dimensions().map_err(failed)?.into())?;
    let picture = reader().decode().map_err(failed)?;
    let (samples, white) = match picture.as_flat_samples_u16() {
        Some(deep) => (deep.samples.iter().copied().map(f32::from).collect(), 65535.0),
        None => (picture.as_bytes().iter().copied().map(f32::from).collect(), 255.0),
    };
    Ok(Heights { size, values: interleaved(samples, size, channel)?, white: Some(white) })
}

fn unreadable(error: tiff::TiffError) -> Failure {
    let is_exotic = matches!(error, tiff::TiffError::UnsupportedError(_));
    failed(format!("{error}{}", if is_exotic { "; save it in grey, with LZW, Deflate or no compression" } else { "" }))
}

fn tiff(bytes: &[u8], channel: Channel) -> Result<Heights, Failure> {
    let mut room = tiff::decoder::Limits::default();
    [room.decoding_buffer_size, room.intermediate_buffer_size] = [16 * HEIGHTS.most as usize; 2];
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.with_limits(room);
    if !matches!(decoder.colortype().map_err(unreadable)?, Gray(_) | GrayA(_) | RGB(_) | RGBA(_) | Multiband { .. }) {
        return Err(Failure::new("save it in grey or RGB"));
    }
    if decoder.get_tag_u32(Tag::Orientation).is_ok_and(|orientation| orientation > 1) {
        return Err(Failure::new("it is stored turned or mirrored; save it again with its top row first"));
    }
    let size = checked(decoder.dimensions().map_err(failed)?.into())?;
    let hole = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f32>().ok());
    macro_rules! floats {
        ($samples:expr) => {
            $samples.into_iter().map(|sample| sample as f32).collect()
        };
    }
    let mut read = DecodingResult::U8(Vec::new());
    let planes = decoder.read_image_to_buffer(&mut read).map_err(unreadable)?.planes;
    let (mut samples, white): (Vec<f32>, _) = match read {
        DecodingResult::U8(samples) => (floats!(samples), Some(255.0)),
        DecodingResult::U16(samples) => (floats!(samples), Some(65535.0)),
        DecodingResult::U32(samples) => (floats!(samples), None),
        DecodingResult::I16(samples) => (floats!(samples), None),
        DecodingResult::I32(samples) => (floats!(samples), None),
        DecodingResult::F64(samples) => (floats!(samples), None),
        DecodingResult::F16(samples) => (samples.into_iter().map(f32::from).collect(), None),
        DecodingResult::F32(samples) => (samples, None),
        _ => return Err(Failure::new("save it with 8-, 16- or 32-bit integers, or with floats")),
    };
    if planes > 1 {
        let each = samples.len() / planes;
        samples = (0..each * planes).map(|at| samples[at % planes * each + at / planes]).collect();
    }
    let mut values = interleaved(samples, size, channel)?;
    values.iter_mut().filter(|value| Some(**value) == hole).for_each(|value| *value = f32::NAN);
    Ok(Heights { size, values, white })
}

fn exr(bytes: &[u8], channel: Channel) -> Result<Heights, Failure> {
    let sides =
        |size: exr::math::Vec2<usize>| checked([size.0, size.1].map(|side| side.try_into().unwrap_or(u32::MAX)));
    for header in exr::meta::MetaData::read_from_buffered(Cursor::new(bytes), false).map_err(failed)?.headers {
        sides(header.layer_size)?;
    }
    let reader = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer()
        .all_attributes();
    let layer = reader.non_parallel().from_buffered(Cursor::new(bytes)).map_err(failed)?.layer_data;
    // Channels are stored in the order of their names, which puts red last.
    let colors = layer.channel_data.list.iter().rev().filter(|channel| !channel.name.eq_case_insensitive("A"));
    let channels = colors.map(|channel| channel.sample_data.values_as_f32().collect()).collect();
    Ok(Heights { size: sides(layer.size)?, values: chosen(channels, channel)?, white: None })
}

fn raw(bytes: &[u8], &Reading { byte_order, columns, .. }: &Reading) -> Result<Heights, Failure> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    HEIGHTS.check(pairs.len() as f64, "its size")?;
    if !odd.is_empty() || pairs.len() < 4 {
        return Err(Failure::new(format!("it has {} bytes, so it is cut short or is not 16-bit", bytes.len())));
    }
    let value = |at: usize, big: bool| {
        f32::from(if big { u16::from_be_bytes(pairs[at]) } else { u16::from_le_bytes(pairs[at]) })
    };
    // The mean step from a height to the one `apart` after it. Read the right way, ground is smooth.
    let roughness = |apart: usize, big: bool| {
        let sample = (0..pairs.len() - apart).step_by((pairs.len() / 20_000) | 1);
        sample.clone().map(|at| (value(at, big) - value(at + apart, big)).abs()).sum::<f32>() / sample.len() as f32
    };
    let big = byte_order == ByteOrder::Big
        || (byte_order == ByteOrder::Smoother && 3.0 * roughness(1, true) < roughness(1, false));
    let (count, side) = (pairs.len(), pairs.len().isqrt());
    // On ground, however steep, two steps go further than one.
    if count >= 1024 && roughness(1, big) > NOISE && roughness(2, big) < 1.3 * roughness(1, big) {
        return Err(Failure::new(
            "as 16-bit heights it is noise; if it is a heightmap, check `byte_order`, or save it with 16 bits",
        ));
    }
    let widths = (side.div_ceil(4).max(2)..=(4 * side).min(count / 2)).filter(|width| count.is_multiple_of(*width));
    // Rows that are narrower than a square's leave cliffs within those, and wider ones make its columns rough.
    let has_cliffs = |width: usize| {
        let ends = (width..count).step_by(width).filter(|end| !end.is_multiple_of(side));
        let steps = |back: usize| {
            ends.clone().map(|end| (value(end - back, big) - value(end - back - 1, big)).abs()).sum::<f32>()
        };
        steps(0) > 8.0 * steps(1) + count as f32 / width as f32
    };
    let fits = |&width: &usize| {
        if width < side { has_cliffs(width) } else { 3.0 * roughness(width, big) < roughness(side, big) }
    };
    let is_square = side * side == count && !widths.clone().any(|width| fits(&width));
    let likeliest = widths.min_by(|a, b| roughness(*a, big).total_cmp(&roughness(*b, big)));
    let width = match columns as usize {
        0 if is_square => side,
        0 if bytes.len().isqrt().pow(2) == bytes.len() && likeliest == Some(bytes.len().isqrt() / 2) => {
            let half = bytes.len().isqrt() / 2;
            return Err(Failure::new(format!(
                "it looks 8-bit, so save it with 16 bits; or if it has them, set `columns` to {half}"
            )));
        }
        0 => {
            let guess = likeliest.map_or("it may be cut short".into(), |width| format!("it looks like {width}"));
            return Err(Failure::new(format!(
                "its {count} heights do not make a square, so set `columns` to its width; {guess}"
            )));
        }
        width if count.is_multiple_of(width) => width,
        width => {
            return Err(Failure::new(format!("its {count} heights do not fill rows of {width}; correct `columns`")));
        }
    };
    let size = checked([width as u32, (count / width) as u32])?;
    Ok(Heights { size, values: (0..count).map(|at| value(at, big)).collect(), white: Some(65535.0) })
}
