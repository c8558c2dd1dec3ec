//! The placements alone, as JSON or CSV.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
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

const HEADING: &str = "species,variant,x,y,z,qx,qy,qz,qw,scale\n";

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
    pub fn write(self, plantings: &[Planting], mut writer: impl Write) -> io::Result<()> {
        let pieces =
            plantings.iter().flat_map(|planting| planting.spots.chunks(4096).map(move |spots| (planting, spots)));
        let (heading, ending) = if self == Self::Json { ("[", "\n]\n") } else { (HEADING, "") };
        // The first entry of a JSON list has no comma before it.
        let mut skipped = usize::from(self == Self::Json);
        writer.write_all(heading.as_bytes())?;
        for pieces in Vec::from_iter(pieces).chunks(16) {
            let texts = pieces.par_iter().map(|(planting, spots)| self.entries(planting, spots));
            for text in texts.collect::<io::Result<Vec<_>>>()? {
                writer.write_all(&text[std::mem::take(&mut skipped)..])?;
            }
        }
        writer.write_all(ending.as_bytes())
    }

    fn entries(self, Planting { species, number, .. }: &Planting, spots: &[Spot]) -> io::Result<Vec<u8>> {
        // A spreadsheet would run it as a formula.
        let is_formula = self == Self::Csv && species.starts_with(['=', '+', '-', '@']);
        let (species, mut text) = (if is_formula { &format!("'{species}") } else { species }, Vec::new());
        let mut entries = spots.iter().map(|&Spot { translation, rotation, scale, .. }| Entry {
            species,
            variant: number + 1,
            position: translation.into(),
            rotation: rotation.into(),
            scale,
        });
        match self {
            Self::Json => entries.try_for_each(|entry| {
                text.extend(b",\n");
                serde_json::to_writer(&mut text, &entry)
            })?,
            Self::Csv => {
                let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(&mut text);
                entries.try_for_each(|entry| rows.serialize(entry))?;
                rows.flush()?;
            }
        }
        Ok(text)
    }
}
