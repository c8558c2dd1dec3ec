//! Decoding an image file.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use spinney_core::{Image, limits};
use spinney_graph::eval::Failure;

/// The picture in `bytes`. Errors call it `name`.
pub fn decode(bytes: &[u8], name: &str) -> Result<Image, Failure> {
    let unreadable = |error: ImageError| Failure::new(format!("cannot read the image {name}: {error}"));
    let mut reader = ImageReader::new(Cursor::new(bytes));
    // TGA has no signature, so the extension is the first guess.
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    reader.no_limits();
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
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(Image::new([picture.width(), picture.height()], bytemuck::cast_slice(&picture.into_rgba8()).to_vec()))
}
