//! The editor in a window of its own.

use std::sync::Arc;

use eframe::egui_wgpu::WgpuConfiguration;
use spinney_graph::Document;
use spinney_pipeline::{Library, Opened};
use spinney_render::Gpu;

use crate::{Editor, Host};

/// Why the window did not open.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no desktop to open it on.
    #[error("no display was found to open the editor on; on Linux, DISPLAY or WAYLAND_DISPLAY must name a running one")]
    NoDisplay,
    /// There is nothing to draw it with.
    #[error(transparent)]
    Graphics(#[from] spinney_render::Error),
    /// Anything else.
    #[error("the editor's window failed: {0}")]
    Other(String),
}

/// Edits `opened` until the window closes. It starts as `changed`, which counts as unsaved if it differs.
pub fn run(opened: Opened, changed: Document, library: Library) -> Result<(), Error> {
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("spinney")
            .with_maximized(true)
            .with_inner_size([1600.0, 900.0])
            .with_min_inner_size([900.0, 560.0]),
        wgpu_options: WgpuConfiguration {
            supported_backends: Gpu::backends(),
            device_descriptor: Arc::new(Gpu::descriptor),
            ..Default::default()
        },
        ..Default::default()
    };
    let create = |creation: &eframe::CreationContext<'_>| -> Result<Box<dyn eframe::App>, _> {
        // Some window managers ignore the request until the window is there.
        creation.egui_ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        let state = creation.wgpu_render_state.as_ref().ok_or("it has no wgpu device")?;
        let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone(), info: state.adapter.get_info() };
        let export_settings =
            directories::ProjectDirs::from("", "", "spinney").map(|own| own.config_dir().join("export.ron"));
        let host = Host { gpu, painter: state.renderer.clone(), library, system_dialogs: true, export_settings };
        Ok(Box::new(Editor::new(&creation.egui_ctx, host, opened, changed)))
    };
    eframe::run_native("Spinney", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => Error::NoDisplay,
        eframe::Error::Wgpu(eframe::egui_wgpu::WgpuError::RequestDeviceError(refusal)) => {
            Error::Graphics(refusal.into())
        }
        eframe::Error::Wgpu(_) => spinney_render::Error::NoAdapter.into(),
        other => Error::Other(other.to_string()),
    })
}

impl eframe::App for Editor {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        self.pace_input(ctx, input);
    }

    fn update(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.show(ctx);
    }
}
