//! What the editor remembers between runs.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spinney_pipeline::write_atomically;

const FILE: &str = "editor.ron";
const MOST_RECENT: usize = 10;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    /// The graph's share of the width, and the inspector's of the height.
    pub across: f32,
    pub down: f32,
    /// The window's size and place while it is not maximised.
    pub size: [f32; 2],
    pub place: Option<[f32; 2]>,
    pub is_maximised: bool,
    /// Multiplies the size of everything.
    pub zoom: f32,
    pub scrolling_pans: bool,
    pub system_dialogs: bool,
    /// Graph files, the latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            across: 0.5,
            down: 0.36,
            size: [1600.0, 900.0],
            place: None,
            is_maximised: true,
            zoom: 1.0,
            scrolling_pans: false,
            system_dialogs: true,
            recent: Vec::new(),
        }
    }
}

/// Settings that cannot be read are no loss.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    ron::from_str(&std::fs::read_to_string(path).ok()?).ok()
}

/// Nor are those that cannot be written.
pub fn write(path: &Path, settings: &impl Serialize) -> Option<()> {
    let text = ron::ser::to_string_pretty(settings, ron::ser::PrettyConfig::new()).ok()?;
    write_atomically(path, |file| file.write_all(text.as_bytes())).ok()
}

impl Settings {
    pub fn read(home: Option<&Path>) -> Self {
        let sound = |own: &Self| {
            [own.across, own.down].iter().all(|share| (0.0..=1.0).contains(share))
                && own.size.iter().all(|side| (100.0..2e4).contains(side))
                && (0.2..=5.0).contains(&own.zoom)
        };
        home.and_then(|home| read(&home.join(FILE))).filter(sound).unwrap_or_default()
    }

    /// Keeps the recent files that other windows have noted.
    pub fn write(&mut self, home: &Path) {
        let others =
            Self::read(Some(home)).recent.into_iter().filter(|path| !self.recent.contains(path)).collect::<Vec<_>>();
        self.recent.extend(others);
        self.recent.truncate(MOST_RECENT);
        write(&home.join(FILE), self);
    }

    pub fn note_recent(&mut self, path: &Path) {
        // RON holds only text.
        if let Some(path) =
            std::path::absolute(path).ok().filter(|path| path.to_str().is_some() && self.recent.first() != Some(path))
        {
            self.recent.retain(|known| *known != path);
            self.recent.insert(0, path);
        }
    }

    pub fn note_window(&mut self, ctx: &egui::Context) {
        let (window, zoom) = (ctx.input(|input| input.viewport().clone()), ctx.zoom_factor());
        (self.is_maximised, self.zoom) = (window.maximized.unwrap_or(self.is_maximised), zoom);
        if window.maximized == Some(false) && window.minimized != Some(true) && window.fullscreen != Some(true) {
            self.size = (ctx.screen_rect().size() * zoom).round().into();
            // Another monitor may be gone next time.
            let first_monitor = egui::Rect::from_min_size(egui::Pos2::ZERO, window.monitor_size.unwrap_or_default());
            self.place = window
                .outer_rect
                .filter(|outer| first_monitor.contains(outer.min))
                .map(|outer| (outer.min * zoom).round().into());
        }
    }
}
