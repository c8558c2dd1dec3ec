//! Grows and draws variants, on a thread of its own.

use std::sync::{Arc, mpsc};

use egui::{ColorImage, TextureHandle};
use spinney_core::{Bounds, Cancel};
use spinney_graph::Document;
use spinney_pipeline::Grower;
use spinney_render::{Camera, Gpu, Look, Renderer, Uploader, read_texture};

use crate::textures;

pub type Portrait = Result<TextureHandle, String>;

struct Sitting {
    /// Its size sets the frame, so that all are seen at one scale.
    base: Document,
    sitters: Vec<Document>,
    size: [u32; 2],
    cancel: Cancel,
    portraits: mpsc::Sender<Portrait>,
}

pub struct Studio {
    sittings: mpsc::Sender<Sitting>,
    cancel: Cancel,
}

impl Studio {
    pub fn new(ctx: &egui::Context, gpu: Gpu, grower: Arc<Grower>, camera: Camera) -> Self {
        let (ctx, (sittings, queue)) = (ctx.clone(), mpsc::channel::<Sitting>());
        std::thread::spawn(move || {
            let renderer = Renderer::new(gpu.clone());
            let mut painter = Painter { uploader: renderer.uploader(), renderer, gpu, grower, camera };
            for sitting in queue {
                let frame = painter
                    .grower
                    .model(&sitting.base, &sitting.cancel)
                    .map(|model| model.bounds())
                    .unwrap_or_default();
                for sitter in sitting.sitters.iter().take_while(|_| sitting.cancel.check().is_ok()) {
                    let picture = painter.paint(sitter, frame, &sitting);
                    sitting.portraits.send(picture.map(|picture| textures::load(&ctx, "variant", picture))).ok();
                    ctx.request_repaint();
                }
            }
        });
        Self { sittings, cancel: Cancel::default() }
    }

    /// Drops what it was asked before. The portraits come in order.
    pub fn portray(&mut self, base: Document, sitters: Vec<Document>, size: [u32; 2]) -> mpsc::Receiver<Portrait> {
        std::mem::take(&mut self.cancel).raise();
        let (portraits, receiver) = mpsc::channel();
        self.sittings.send(Sitting { base, sitters, size, cancel: self.cancel.clone(), portraits }).ok();
        receiver
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.cancel.raise();
    }
}

struct Painter {
    renderer: Renderer,
    uploader: Uploader,
    gpu: Gpu,
    grower: Arc<Grower>,
    camera: Camera,
}

impl Painter {
    fn paint(
        &mut self,
        sitter: &Document,
        frame: Bounds,
        Sitting { size, cancel, .. }: &Sitting,
    ) -> Result<ColorImage, String> {
        let model = self.grower.model(sitter, cancel).map_err(|failure| failure.error.to_string())?;
        Gpu::guarded(|| self.renderer.show(self.uploader.upload(&model))).map_err(|error| error.to_string())?;
        let (shown, mut camera) = (self.renderer.model(), Camera { is_flat: false, ..self.camera });
        match shown.terrain() {
            Some(terrain) => camera.survey(terrain, shown.bounds),
            None => camera.frame(frame.union(shown.bounds), size[0] as f32 / size[1] as f32),
        }
        let look = Look { sun: shown.sun.unwrap_or_default(), ..camera.into() };
        let picture = self
            .renderer
            .draw(&look, *size)
            .and_then(|texture| read_texture(&self.gpu, texture))
            .map_err(|error| error.to_string())?;
        Ok(ColorImage::from_rgba_premultiplied([picture.width(), picture.height()].map(|side| side as usize), &picture))
    }
}
