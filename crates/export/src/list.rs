//! The placements alone, as JSON or CSV.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use spinney_core::{Planting, Spot};

/// The kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// A list of objects, one to a line.
    Json,
    /// A heading, and a row for each plant.
    Csv,
}

#[derive(Serialize)]
struct Entry<'a> {
    species: &'a str,
    variant: u32,
    position: [f32; 3],
    rotation: [f32; 4],
    scale: f32,
}

const HEADING: [&str; 10] = ["species", "variant", "x", "y", "z", "qx", "qy", "qz", "qw", "scale"];

impl List {
    /// The kind that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            _ => None,
        }
    }

    /// Writes an entry for each plant.
    pub fn write(self, plantings: &[Planting], writer: impl Write) -> io::Result<()> {
        let entries = plantings.iter().flat_map(|planting| {
            planting.spots.iter().map(|&Spot { translation, rotation, scale, .. }| Entry {
                species: &planting.species,
                variant: planting.number + 1,
                position: translation.into(),
                rotation: rotation.into(),
                scale,
            })
        });
        let mut writer = BufWriter::with_capacity(1 << 16, writer);
        match self {
            Self::Json => {
                writer.write_all(b"[")?;
                for (index, entry) in entries.enumerate() {
                    writer.write_all(if index == 0 { b"\n" } else { b",\n" })?;
                    serde_json::to_writer(&mut writer, &entry)?;
                }
                writer.write_all(b"\n]\n")?;
            }
            Self::Csv => {
                let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(&mut writer);
                rows.write_record(HEADING)?;
                for entry in entries {
                    // A spreadsheet would run it as a formula.
                    let quoted = entry.species.starts_with(['=', '+', '-', '@']).then(|| format!("'{}", entry.species));
                    rows.serialize(Entry { species: quoted.as_deref().unwrap_or(entry.species), ..entry })?;
                }
                rows.flush()?;
            }
        }
        writer.flush()
    }
}
