use std::sync::Arc;

use spinney_core::Image;
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, WireType, node};

use crate::picture;

node! {
    /// A picture from a file: PNG, JPEG, WebP, TGA or TIFF. Wire it into a material.
    image(Materials, "image") -> WireType::Image {
        /// The file. A saved graph holds its path from the graph's own folder.
        file: String = Param::path().featured(),
    }
}

fn evaluate(Params { file }: Params, call: &Call<'_>) -> Result<Arc<Image>, Failure> {
    picture::decode(&call.file(&file)?, &file).map(Arc::new)
}
