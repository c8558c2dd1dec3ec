//! A render pass that picks each piece's pipeline: for the picture, or for a shadow.

use crate::motion::Gait;
use crate::piece::Piece;
use crate::pipelines::{Pass, Pipelines};

pub(crate) struct Painter<'a> {
    pub pass: wgpu::RenderPass<'a>,
    pub device: &'a wgpu::Device,
    pub pipelines: &'a mut Pipelines,
    pub is_shadow: bool,
}

impl Painter<'_> {
    pub fn take_up(&mut self, pass: Pass) {
        self.pass.set_pipeline(self.pipelines.get(self.device, pass));
    }

    /// Readies the pass to draw `piece` at `instances`.
    pub fn hold(&mut self, piece: &Piece, gait: Gait, instances: wgpu::BufferSlice<'_>) {
        let gait = piece.gait(gait);
        self.take_up(if self.is_shadow { Pass::Shadow(gait, piece.is_cut) } else { Pass::Plant(gait, piece.build) });
        piece.bind(&mut self.pass, gait, instances);
    }
}
