//! Decoding an image file.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use spinney_core::{Image, limits};
use spinney_graph::eval::Failure;

/// The picture in `bytes`. Errors call it `name`.
pub fn decode(bytes: &[u8], name: &str) -> Result<Image, Failure> {
    let unreadable = |error: ImageError| Failure::new(format!("cannot read the image {name}: {error}"));
    let mut reader = ImageReader::new(Cursor::new(bytes));
    // TGA has no signature, so the extension is the first guess.
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    let mut room = image::Limits::default();
    room.max_alloc = Some(2 * limits::FILE_BYTES.most);
    reader.limits(room);
    let mut decoder = reader
        .with_guessed_format()
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder)
        .map_err(unreadable)?;

    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height).into(), &format!("the size of {name}"))?;
    if width == 0 || height == 0 {
        return Err(Failure::new(format!("the image {name} has no pixels")));
    }
    if is_cut_jpeg(bytes) {
        return Err(Failure::new(format!("the image {name} is cut short")));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(Image::new([picture.width(), picture.height()], bytemuck::cast_slice(&picture.into_rgba8()).to_vec()))
}

/// The decoder would fill what is missing with grey.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(&[0xff, 0xd8]) else { return false };
    // Up to the first scan, past any thumbnail, which has an end of its own.
    while let &[0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

/// The picture with its opacity in alpha, at the picture's size.
pub fn color_map(image: Option<&Image>, opacity: Option<&Image>) -> Option<Arc<Image>> {
    let size @ [width, height] = image.or(opacity)?.size();
    // An opacity map holds its mask in alpha if it has any, and otherwise in its greys.
    let mask = opacity.map(|mask| (mask, if mask.is_opaque() { 1 } else { 3 }));
    let combined = Image::from_fn(size, |x, y| {
        let [red, green, blue, alpha] = image.map_or([255; 4], |image| image.texel(x, y));
        let masked = |(mask, channel): (&Image, usize)| {
            mask.texel(x * mask.size()[0] / width, y * mask.size()[1] / height)[channel]
        };
        [red, green, blue, mask.map_or(alpha, masked)]
    });
    Some(Arc::new(combined.bled()))
}
