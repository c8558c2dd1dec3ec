//! The editor in a window of its own.

use std::sync::Arc;

use eframe::egui_wgpu::WgpuConfiguration;
use spinney_pipeline::Library;
use spinney_render::Gpu;

use crate::settings::Settings;
use crate::{Editor, Host, Launch, Thumbnails};

/// Why the window did not open, or did not stay open.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no desktop to open it on.
    #[error("no display was found to open the editor on; on Linux, DISPLAY or WAYLAND_DISPLAY must name a running one")]
    NoDisplay,
    /// There is nothing to draw it with.
    #[error(transparent)]
    Graphics(#[from] spinney_render::Error),
    /// It could not go on, as when the graphics adapter is lost.
    #[error("the editor had to stop: {0}\nStart it again, and it will offer your unsaved edits back.")]
    Stopped(String),
    /// Anything else.
    #[error("the editor's window failed: {0}")]
    Other(String),
}

/// Edits a graph until the window closes.
pub fn run(launch: Launch, library: Library, thumbnails: Thumbnails) -> Result<(), Error> {
    let home = directories::ProjectDirs::from("", "", "spinney").map(|own| own.config_dir().to_path_buf());
    let Settings { size, place, is_maximised, .. } = Settings::read(home.as_deref());
    let window = egui::ViewportBuilder::default()
        .with_app_id("spinney")
        .with_maximized(is_maximised)
        .with_inner_size(size)
        .with_min_inner_size([900.0, 560.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder { position: place.map(Into::into), ..window },
        wgpu_options: WgpuConfiguration {
            supported_backends: Gpu::backends(),
            device_descriptor: Arc::new(Gpu::descriptor),
            ..Default::default()
        },
        ..Default::default()
    };
    let create = |creation: &eframe::CreationContext<'_>| -> Result<Box<dyn eframe::App>, _> {
        // Some window managers ignore the request until the window is there.
        creation.egui_ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(is_maximised));
        let state = creation.wgpu_render_state.as_ref().ok_or("it has no wgpu device")?;
        let gpu = Gpu::new(state.device.clone(), state.queue.clone(), state.adapter.get_info());
        let host = Host { gpu, painter: state.renderer.clone(), library, thumbnails, system_dialogs: true, home };
        Ok(Box::new(Editor::new(&creation.egui_ctx, host, launch)))
    };
    // Unwinding drops the editor, which writes its unsaved edits aside.
    let ended = spinney_core::caught(|| eframe::run_native("Spinney", options, Box::new(create)));
    ended.map_err(Error::Stopped)?.map_err(|error| match error {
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
