//! Sends what the worker delivers to the graphics adapter, on the worker's thread, and each thing once.

use std::collections::{BTreeMap, HashMap};

use egui::{ColorImage, TextureHandle};
use spinney_core::Digest;
use spinney_graph::eval::Failure;
use spinney_pipeline::{Aids, Figure, Update};
use spinney_render::{Gpu, Guides, Uploaded, Uploader};

use crate::textures;

pub type Thumbnails = BTreeMap<String, TextureHandle>;

/// What has gone to the graphics adapter with an update.
#[derive(Default)]
pub struct Sent {
    pub model: Option<Uploaded>,
    pub guides: Option<Guides>,
    pub thumbnails: Option<Thumbnails>,
}

pub struct Porter {
    ctx: egui::Context,
    models: Uploader,
    guides: Uploader,
    last_figure: Figure,
    thumbnails: HashMap<Digest, TextureHandle>,
}

impl Porter {
    pub fn new(ctx: &egui::Context, [models, guides]: [Uploader; 2]) -> Self {
        Self { ctx: ctx.clone(), models, guides, last_figure: Figure::default(), thumbnails: HashMap::new() }
    }

    /// A picture that the adapter cannot hold becomes a failure.
    pub fn carry(&mut self, update: &mut Update) -> Sent {
        Gpu::guarded(|| self.upload(update)).unwrap_or_else(|error| {
            if let Update::Picture(picture) = update {
                (picture.figure, self.last_figure) = (Err(Failure::new(error.to_string())), Figure::default());
            }
            Sent::default()
        })
    }

    fn upload(&mut self, update: &Update) -> Sent {
        match update {
            Update::Picture(picture) => {
                let figure = picture.figure.as_ref().ok().filter(|figure| !figure.is(&self.last_figure));
                let model = figure.map(|figure| {
                    self.last_figure = figure.clone();
                    match figure {
                        Figure::Model(model) => self.models.upload(model),
                        Figure::Skeleton(skeleton) => self.models.upload_skeleton(skeleton),
                    }
                });
                Sent { model, ..Sent::default() }
            }
            Update::Aids(aids) => {
                let reference = aids.reference.as_ref().and_then(|organ| organ.variants.first()?.first());
                Sent {
                    model: None,
                    guides: Some(self.guides.upload_guides(&aids.lit, reference)),
                    thumbnails: Some(self.thumbnails(aids)),
                }
            }
            Update::Reports(_) | Update::Levels(_) => Sent::default(),
        }
    }

    fn thumbnails(&mut self, aids: &Aids) -> Thumbnails {
        let known = std::mem::take(&mut self.thumbnails);
        let textures = aids.thumbnails.iter().map(|(id, image)| {
            let pixels = || {
                ColorImage::from_rgba_unmultiplied(
                    image.size().map(|side| side as usize),
                    image.texels().as_flattened(),
                )
            };
            let texture =
                known.get(&image.digest()).cloned().unwrap_or_else(|| textures::load(&self.ctx, id, pixels()));
            self.thumbnails.insert(image.digest(), texture.clone());
            (id.clone(), texture)
        });
        textures.collect()
    }
}
