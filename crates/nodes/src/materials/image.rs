use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use spinney_core::{Image, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

node! {
    /// A picture from a file: PNG, JPEG, WebP, TGA or TIFF.
    image(Materials, "image") -> WireType::Image {
        /// The file. A saved graph holds its path from the graph's own folder.
        file: String = Param::path().featured(),
    }
}

fn evaluate(Params { file }: Params, call: &Call<'_>) -> Result<Arc<Image>, Failure> {
    if file.is_empty() {
        return Err(Failure::new("choose a `file`"));
    }
    let unreadable = |error: ImageError| Failure::new(format!("cannot read the image {file}: {error}"));
    let mut reader = ImageReader::new(Cursor::new(call.file(&file)?));
    // TGA has no signature, so the extension is the first guess.
    ImageFormat::from_path(&file).into_iter().for_each(|format| reader.set_format(format));
    reader.no_limits();
    let mut decoder = reader
        .with_guessed_format()
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder)
        .map_err(unreadable)?;

    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height).into(), &format!("the size of {file}"))?;
    if width == 0 || height == 0 {
        return Err(Failure::new(format!("the image {file} has no pixels")));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(Arc::new(Image::new([picture.width(), picture.height()], picture.into_rgba8().into_raw())))
}
