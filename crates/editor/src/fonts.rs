//! Finds letters that the editor's own font lacks among the system's fonts, when they first come on screen.

use std::collections::BTreeSet;
use std::sync::mpsc;

use ab_glyph::{Font, FontRef};
use egui::{FontData, FontId, LayerId, Shape};

use crate::theme;

#[derive(Default)]
pub struct Fallbacks {
    seen: BTreeSet<char>,
    /// The searching thread's ends. It starts when it is first needed, since listing the fonts takes a while.
    search: Option<(mpsc::Sender<Vec<char>>, mpsc::Receiver<FontData>)>,
    found: Vec<FontData>,
}

fn letters(shape: &Shape, note: &mut impl FnMut(char)) {
    match shape {
        Shape::Text(text) if !text.galley.text().is_ascii() => text.galley.text().chars().for_each(note),
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| letters(shape, note)),
        _ => {}
    }
}

impl Fallbacks {
    /// Call it once all is painted.
    pub fn follow(&mut self, ctx: &egui::Context) {
        let (mut fresh, layers) =
            (Vec::new(), ctx.memory(|memory| Vec::from_iter(memory.layer_ids().chain([LayerId::background()]))));
        // Icons lie in the private area.
        let mut note = |letter: char| {
            fresh.extend(
                (!letter.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&letter) && self.seen.insert(letter))
                    .then_some(letter),
            )
        };
        ctx.graphics(|graphics| {
            layers
                .iter()
                .filter_map(|&layer| graphics.get(layer))
                .flat_map(|list| list.all_entries())
                .for_each(|entry| letters(&entry.shape, &mut note));
        });
        fresh.retain(|&letter| !ctx.fonts(|fonts| fonts.has_glyph(&FontId::proportional(13.0), letter)));
        if !fresh.is_empty() {
            self.search.get_or_insert_with(|| search(ctx.clone())).0.send(fresh).ok();
        }
        let known = self.found.len();
        self.found.extend(self.search.iter().flat_map(|(_, found)| found.try_iter()));
        if self.found.len() > known {
            let mut fonts = theme::fonts();
            for (number, font) in self.found.iter().enumerate() {
                fonts.font_data.insert(format!("system {number}"), font.clone());
                fonts.families.values_mut().for_each(|family| family.push(format!("system {number}")));
            }
            ctx.set_fonts(fonts);
            ctx.request_repaint();
        }
    }
}

/// A font of pictures, as for emoji, has nothing that egui can draw.
fn draws(data: &[u8], index: u32, letter: char) -> bool {
    FontRef::try_from_slice_and_index(data, index)
        .is_ok_and(|font| font.glyph_id(letter).0 != 0 && font.outline(font.glyph_id(letter)).is_some())
}

fn search(ctx: egui::Context) -> (mpsc::Sender<Vec<char>>, mpsc::Receiver<FontData>) {
    let ((wishes, queue), (deliver, found)) = (mpsc::channel::<Vec<char>>(), mpsc::channel());
    std::thread::spawn(move || {
        let (mut system, mut sent) = (fontdb::Database::new(), Vec::<FontData>::new());
        system.load_system_fonts();
        let mut faces = Vec::from_iter(system.faces());
        faces.sort_by_key(|face| {
            (
                face.style != fontdb::Style::Normal,
                face.weight.0.abs_diff(400),
                face.monospaced,
                face.post_script_name.contains("Serif"),
            )
        });
        for letter in queue.iter().flatten() {
            if sent.iter().any(|font| draws(&font.font, font.index, letter)) {
                continue;
            }
            // Kept for good, so that handing it to egui again copies nothing.
            let kept = |data: &[u8], index| {
                draws(data, index, letter).then(|| FontData { index, ..FontData::from_static(data.to_vec().leak()) })
            };
            if let Some(font) = faces.iter().find_map(|face| system.with_face_data(face.id, kept)?) {
                sent.push(font.clone());
                deliver.send(font).ok();
                ctx.request_repaint();
            }
        }
    });
    (wishes, found)
}
